//! What the indices of a column's bags stand for.

use super::{Bag, SparseColumns, SparseLayout, Terms};

#[derive(Clone, Debug, PartialEq)]
pub enum Vocabulary {
    /// These two hold until the training rows are known. They leave a bag as it was read.
    RawText,
    RawSparse(SparseLayout),
    Text(Terms),
    Sparse(SparseColumns),
}

impl Vocabulary {
    pub fn is_text(&self) -> bool {
        matches!(self, Self::RawText | Self::Text(_))
    }

    pub fn terms(&self) -> Option<&Terms> {
        if let Self::Text(terms) = self { Some(terms) } else { None }
    }

    /// For a sparse input: the index of a matrix's first column.
    pub fn first_index(&self) -> Option<u32> {
        match self {
            Self::RawSparse(SparseLayout { first, .. }) | Self::Sparse(SparseColumns { first, .. }) => Some(*first),
            Self::RawText | Self::Text(_) => None,
        }
    }

    /// The `most` commonest terms that the `fewest` groups share. Each row comes with its group, and next to its others.
    pub fn fitted(&self, rows: &[(u64, &Bag)], fewest: usize, most: usize) -> Self {
        match self {
            Self::RawText => Self::Text(Terms::fit(rows, fewest, most)),
            Self::RawSparse(layout) => Self::Sparse(SparseColumns::fit(layout, rows, fewest, most)),
            Self::Text(_) | Self::Sparse(_) => self.clone(),
        }
    }

    /// From a cell as it was read.
    pub fn bag(&self, raw: &Bag) -> Bag {
        match self {
            Self::RawText | Self::RawSparse(_) => raw.clone(),
            Self::Text(terms) => terms.bag(raw),
            Self::Sparse(columns) => columns.bag(raw),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::RawText | Self::RawSparse(_) => 0,
            Self::Text(terms) => terms.terms.len(),
            Self::Sparse(columns) => columns.indices.len(),
        }
    }

    pub fn name(&self, term: usize) -> String {
        match self {
            Self::Text(terms) if term < self.len() => terms.name(term),
            Self::Sparse(it) if term < self.len() => {
                it.names.get(term).cloned().unwrap_or(it.indices[term].to_string())
            }
            _ => String::new(),
        }
    }

    pub fn is_fragment(&self, term: usize) -> bool {
        self.terms().is_some_and(|terms| terms.is_fragment(term))
    }

    /// With only the terms at these rising places.
    pub fn keeping(&self, kept: &[u32]) -> Self {
        fn select<T: Clone>(all: &[T], kept: &[u32]) -> Vec<T> {
            kept.iter().filter_map(|&term| all.get(term as usize).cloned()).collect()
        }
        match self {
            Self::RawText | Self::RawSparse(_) => self.clone(),
            Self::Text(it) => Self::Text(Terms::new(it.alphabet.clone(), select(&it.terms, kept))),
            Self::Sparse(it) => {
                Self::Sparse(SparseColumns::new(it.first, select(&it.indices, kept), select(&it.names, kept)))
            }
        }
    }

    /// The first column that a table with this `layout` does not have in its place.
    pub fn misplaced<'a>(&'a self, layout: &SparseLayout) -> Option<&'a String> {
        let differs =
            |&(index, name): &(usize, &String)| !layout.names.is_empty() && layout.names.get(index) != Some(name);
        match self {
            Self::RawSparse(own) => own.names.iter().enumerate().find(differs),
            Self::Sparse(own) => own.indices.iter().map(|&index| index as usize).zip(&own.names).find(differs),
            Self::RawText | Self::Text(_) => None,
        }
        .map(|(_, name)| name)
    }

    pub fn is_sound(&self) -> bool {
        match self {
            Self::RawText | Self::RawSparse(_) => true,
            Self::Text(terms) => terms.is_sound(),
            Self::Sparse(columns) => columns.is_sound(),
        }
    }
}
