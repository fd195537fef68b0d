//! The columns of a LIBSVM file, which a table needs before its rows.

use std::collections::HashSet;

use super::{HIGHEST_INDEX, LABEL, WEIGHT, checked_pair, pair, parts, weighted};
use crate::{
    Error, Result,
    source::{Expected, SPARSE_COLUMN, stays_sparse, text::records::Records},
    spec::{InputSpec, ReadingRules},
    text::DecimalMark,
};

pub struct Shape {
    /// The lowest index and the highest.
    pub first: usize,
    pub last: usize,
    /// Whether every row is known to start with a label, and whether some with `label:weight`.
    pub has_labels: bool,
    pub has_weights: bool,
    /// Whether all indices are one input.
    pub is_sparse: bool,
}

/// What the rows say of a first word such as `1:0.5`, which may be a label with its weight or a row's first feature.
#[derive(Default)]
struct Starts {
    has_bare_label: bool,
    has_colon: bool,
    cannot_be_feature: bool,
    cannot_be_label: bool,
}

impl Shape {
    /// That of the model or the first file, if it was in this format.
    pub fn known(expected: &Expected) -> Option<Self> {
        let (_, names) = expected.columns.split_last().filter(|(last, _)| *last == LABEL)?;
        let has_weights = names.last()? == WEIGHT;
        let names = &names[..names.len() - usize::from(has_weights)];
        if let Some(first) = expected.first_sparse_index.filter(|_| names == [SPARSE_COLUMN]) {
            return Some(Self {
                first: first as usize,
                last: HIGHEST_INDEX,
                has_labels: false,
                has_weights,
                is_sparse: true,
            });
        }
        let first = names.first()?.parse().ok().filter(|&first| first <= 1)?;
        let are_indices = names.iter().zip(first..).all(|(name, index)| name.parse() == Ok(index));
        are_indices.then(|| Self {
            first,
            last: first + names.len() - 1,
            has_labels: false,
            has_weights,
            is_sparse: false,
        })
    }

    /// Unless the indices are known, reads the file once more, or else as far ahead as a pipe allows.
    pub fn of(records: &mut Records, spec: &InputSpec, expected: &Expected) -> Result<Self> {
        let (known, knows_weights) = (Self::known(expected), spec.rules >= ReadingRules::V3);
        let number = |text: &str| DecimalMark::Point.parse(text).map(|number| (number + 0.0).to_bits());
        let labels: HashSet<u64> = expected.values.iter().flatten().filter_map(|value| number(value)).collect();
        let (mut first, mut last, mut starts, mut rows, mut entries) = (1, 1, Starts::default(), 0, 0);
        // Faults wait for their turn, when the rows are read.
        let mut visit = |line: &str| {
            let Some((start, words)) = parts(line) else { return true };
            let mut words = words.peekable();
            rows += 1;
            starts.has_bare_label |= !start.contains(':');
            if let Some((label, weight)) = weighted(start) {
                let lowest = known.as_ref().map_or(0, |known| known.first);
                let next = words.peek().copied().and_then(pair).map_or(usize::MAX, |(index, _)| index);
                starts.has_colon = true;
                starts.cannot_be_feature |= pair(start).is_none_or(|(index, _)| !(lowest..next).contains(&index));
                starts.cannot_be_label |=
                    weight < 0.0 || !(labels.is_empty() || number(label).is_some_and(|it| labels.contains(&it)));
            }
            let feature = Some(start).filter(|start| start.contains(':') && !knows_weights);
            known.is_some()
                || feature.into_iter().chain(words).all(|word| {
                    entries += 1;
                    checked_pair(word, HIGHEST_INDEX)
                        .map(|(index, _)| (first, last) = (index.min(first), index.max(last)))
                        .is_ok()
                })
        };
        match known.is_none().then(|| records.reopened()).transpose()?.flatten() {
            Some(mut again) => while again.advance().unwrap_or(false) && visit(again.current().cell(0)) {},
            None => drop(records.look_ahead(|record| visit(record.cell(0)))),
        }

        // Rows may be empty only where they are to be predicted, and only there may they lack labels.
        let are_shown = starts.has_bare_label || (starts.cannot_be_feature && !starts.cannot_be_label);
        let has_labels = knows_weights && (!expected.has_empty_rows || are_shown);
        let may_be_weighted = known.as_ref().is_none_or(|known| known.has_weights && !starts.cannot_be_label);
        if knows_weights && starts.has_colon && !has_labels && may_be_weighted {
            return Err(Error::failure("each row may start with a label and its weight, or with a feature")
                .at(&records.file)
                .cure("Start each row with a bare label, such as 0; predict does not use it."));
        }
        let has_weights = has_labels && starts.has_colon;
        // A flag that names an index needs it as a column.
        let is_sparse = expected.may_become_sparse(spec)
            && spec.time_column.is_none()
            && !spec.names_numbers
            && expected.names.all().iter().all(|name| name == LABEL || name == WEIGHT)
            && stays_sparse(last + 1 - first, rows, entries);
        let last = if is_sparse { HIGHEST_INDEX } else { last };
        Ok(Self {
            has_labels,
            has_weights,
            ..known.unwrap_or(Self { first, last, has_labels, has_weights, is_sparse })
        })
    }
}
