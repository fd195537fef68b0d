//! The names of a table's columns, and finding one.

use std::{collections::HashMap, ops::RangeInclusive};

use crate::{
    Error, Result,
    text::{listed, quoted, shortened},
};

/// Names that are all different and never empty.
#[derive(Clone, Debug, Default)]
pub struct Names {
    names: Vec<String>,
    exact: HashMap<String, usize>,
    /// `None` where several names differ only in letter case.
    folded: HashMap<String, Option<usize>>,
    /// The place of each name that was a repeat, after that of the first like it.
    repeats: Vec<(usize, usize)>,
}

impl Names {
    /// An empty name becomes `column3`, and a repeated one `name.3`, after its place.
    pub fn new<S: AsRef<str>>(given: impl IntoIterator<Item = S>) -> Self {
        let mut all = Self::default();
        for (place, name) in given.into_iter().enumerate() {
            let mut name = match name.as_ref() {
                "" => format!("column{}", place + 1),
                name => name.to_owned(),
            };
            all.repeats.extend(all.exact.get(&name).map(|&first| (first, place)));
            while all.exact.contains_key(&name) {
                name = format!("{name}.{}", place + 1);
            }
            all.folded.entry(fold(&name)).and_modify(|only| *only = None).or_insert(Some(place));
            all.exact.insert(name.clone(), place);
            all.names.push(name);
        }
        all
    }

    pub fn numbered(count: usize) -> Self {
        Self::new(std::iter::repeat_n("", count))
    }

    pub fn all(&self) -> &[String] {
        &self.names
    }

    pub fn repeats(&self) -> &[(usize, usize)] {
        &self.repeats
    }

    pub fn find_exactly(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied()
    }

    /// In any letter case, where that leaves no doubt.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.find_exactly(name).or_else(|| *self.folded.get(&fold(name))?)
    }

    /// The column that the user gave to `flag`: by name, or else by number from 1.
    pub fn pick(&self, given: &str, flag: &str) -> Result<usize> {
        let by_number = || given.parse::<usize>().ok()?.checked_sub(1).filter(|&place| place < self.names.len());
        self.find(given).or_else(by_number).ok_or_else(|| {
            Error::failure(format!("there is no column {} for {flag}", quoted(given))).cure(format!(
                "Give a number from 1 to {}, or one of: {}.",
                self.names.len(),
                self.listed()
            ))
        })
    }

    /// Marks the columns of a list, whose items may be ranges such as `3..7`.
    pub fn pick_all(&self, list: &[String], flag: &str) -> Result<Vec<bool>> {
        let mut picked = vec![false; self.names.len()];
        for given in list {
            picked[self.pick_range(given, flag)?].fill(true);
        }
        Ok(picked)
    }

    /// One column, or a range of them.
    pub fn pick_range(&self, given: &str, flag: &str) -> Result<RangeInclusive<usize>> {
        let (low, high) = given.split_once("..").filter(|_| self.find(given).is_none()).unwrap_or((given, given));
        let (low, high) = (self.pick(low, flag)?, self.pick(high, flag)?);
        Ok(low.min(high)..=low.max(high))
    }

    pub fn listed(&self) -> String {
        listed(self.names.iter().map(|name| shortened(name)))
    }
}

fn fold(name: &str) -> String {
    name.trim_start_matches('#').trim().to_lowercase()
}
