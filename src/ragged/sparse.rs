//! The columns of a sparse table that a model knows.

use std::{collections::HashMap, sync::Arc};

use super::{Bag, terms::shared};

/// How a table numbers its sparse columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SparseLayout {
    /// The index of a matrix's first column: 1 for most LIBSVM files.
    pub first: u32,
    /// By index; empty if the columns have none.
    pub names: Arc<[String]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SparseColumns {
    pub first: u32,
    /// The commonest first.
    pub indices: Vec<u32>,
    /// One for each of those, or none.
    pub names: Vec<String>,
    places: HashMap<u32, u32>,
}

impl SparseColumns {
    pub fn new(first: u32, indices: Vec<u32>, names: Vec<String>) -> Self {
        Self { first, places: indices.iter().copied().zip(0..).collect(), indices, names }
    }

    /// A cell such as `3:0.5 7:-1`, without its zeros and missing values. `None` if it is not one.
    pub fn raw(text: &str) -> Option<Bag> {
        let pair = |word: &str| {
            let (index, value) = word.split_once(':')?;
            Some((index.parse().ok()?, fast_float2::parse::<f64, _>(value).ok()? as f32))
                .filter(|it| !it.1.is_infinite())
        };
        let mut pairs: Vec<(u32, f32)> = text.split_ascii_whitespace().map(pair).collect::<Option<_>>()?;
        pairs.retain(|&(_, value)| value.abs() > 0.0);
        Some(Bag::of_pairs(pairs)).filter(|bag| bag.indices.is_sorted_by(|a, b| a < b))
    }

    /// The `most` commonest of those that the `fewest` groups share.
    pub(super) fn fit(layout: &SparseLayout, rows: &[(u64, &Bag)], fewest: usize, most: usize) -> Self {
        let mut indices =
            shared(rows.iter().flat_map(|&(group, raw)| raw.indices.iter().map(move |&it| (group, it))), fewest);
        indices.truncate(most);
        let names = indices.iter().filter_map(|&index| layout.names.get(index as usize).cloned()).collect();
        Self::new(layout.first, indices, names)
    }

    pub(super) fn bag(&self, raw: &Bag) -> Bag {
        Bag::of_pairs(raw.entries().filter_map(|(index, value)| Some((*self.places.get(&index)?, value))).collect())
    }

    pub(super) fn is_sound(&self) -> bool {
        self.places.len() == self.indices.len() && [0, self.indices.len()].contains(&self.names.len())
    }
}
