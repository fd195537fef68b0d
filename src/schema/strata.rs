//! Classes numbered in order of first appearance, which is all that is known of them while a table streams by.

pub type Stratum = u16;

#[derive(Default)]
pub struct Strata {
    /// By stratum.
    pub rows: Vec<u64>,
    /// By provisional class number.
    strata: Vec<Option<Stratum>>,
}

impl Strata {
    /// Counts a row.
    #[inline]
    pub fn add(&mut self, class: usize) -> Stratum {
        if class >= self.strata.len() {
            self.strata.resize(class + 1, None);
        }
        let stratum = *self.strata[class].get_or_insert_with(|| {
            self.rows.push(0);
            (self.rows.len() - 1) as Stratum
        });
        self.rows[usize::from(stratum)] += 1;
        stratum
    }

    /// If the class has had a row.
    pub fn of_class(&self, class: usize) -> Option<Stratum> {
        *self.strata.get(class)?
    }

    /// The stratum of each class, given the final number of each provisional one. A class with no rows gets a new one.
    pub fn by_class(&self, final_numbers: &[usize]) -> Vec<usize> {
        let (mut strata, mut new) = (vec![0; final_numbers.len()], self.rows.len()..);
        for (provisional, &class) in final_numbers.iter().enumerate().rev() {
            let known = self.of_class(provisional);
            strata[class] = known.map(usize::from).or_else(|| new.next()).unwrap_or_default();
        }
        strata
    }
}

/// How often something occurs, and whether in more than one stratum.
#[derive(Clone, Copy, Default)]
pub struct Occurrences {
    pub cells: u64,
    pub is_mixed: bool,
    latest: Stratum,
}

impl Occurrences {
    #[inline]
    pub fn add(&mut self, stratum: Stratum) {
        self.is_mixed |= (self.cells > 0) & (stratum != self.latest);
        self.latest = stratum;
        self.cells += 1;
    }

    pub fn merge(&mut self, other: Self) {
        if self.cells == 0 {
            *self = other;
        } else if other.cells > 0 {
            self.is_mixed |= other.is_mixed || other.latest != self.latest;
            self.cells += other.cells;
        }
    }
}
