//! Odd cells of one kind, for a message.

use crate::{
    source::Cell,
    text::{counted, quoted},
};

#[derive(Default)]
pub struct OddCells {
    pub count: u64,
    /// The first, with its place.
    example: String,
}

impl OddCells {
    pub fn add(&mut self, cell: Cell<'_>) {
        if self.count == 0 {
            self.example = format!("{} at {}", quoted(&cell.category()), cell.place());
        }
        self.count += 1;
    }

    /// If the column `name` has any.
    pub fn describe(&self, name: &str) -> Option<String> {
        (self.count > 0).then(|| format!("{} of {name} (such as {})", counted(self.count, "cell"), self.example))
    }
}
