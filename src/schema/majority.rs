//! The value that most of a stream has, if one does, in constant memory (Boyer and Moore's vote).

#[derive(Default)]
pub struct Majority {
    value: String,
    lead: u64,
    /// Since it took the lead, so no more than it has had.
    cells: u64,
}

impl Majority {
    pub fn add(&mut self, value: &str) {
        if self.value == value {
            (self.lead, self.cells) = (self.lead + 1, self.cells + 1);
        } else if self.lead == 0 {
            value.clone_into(&mut self.value);
            (self.lead, self.cells) = (1, 1);
        } else {
            self.lead -= 1;
        }
    }

    /// With its share of `all` cells, at the least.
    pub fn leader(&self, all: u64) -> Option<(String, f64)> {
        (self.cells > 1).then(|| (self.value.clone(), self.cells as f64 / all as f64))
    }
}
