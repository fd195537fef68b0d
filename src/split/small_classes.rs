//! Classes, among many, with too few rows for every side of a split.

use super::{Assignment, Partition, reservoir::Reservoir};
use crate::{
    notice::Notice,
    spec::{SplitSpec, ValidationRule},
    task::Label,
    text::{counted, listed, quoted},
};

/// A class with this many rows that has none for training shows a fault in the split.
const ORDINARY_ROWS: u64 = 10;

pub fn is_small(reservoir: &Reservoir, class: usize) -> bool {
    reservoir.found[class].iter().sum::<u64>() < ORDINARY_ROWS
}

/// Calibration rows stay where they are, since a coverage holds only if chance alone chose them.
pub fn keep_in_training(reservoir: &mut Reservoir, is_grouped: bool) {
    // A group is parted only as a last resort.
    let wanted = if is_grouped { 1 } else { 2 };
    let is_short = |class| is_small(reservoir, class) && reservoir.found[class][Partition::Training as usize] < wanted;
    let short: Vec<bool> = (0..reservoir.found.len()).map(is_short).collect();
    for row in 0..reservoir.tags.len() {
        let tag = reservoir.tags[row];
        if short[tag.stratum()] && tag.assignment.partition != Partition::Calibration {
            reservoir.reassign(row, Assignment { partition: Partition::Training, ..tag.assignment });
        }
    }
}

pub fn warning(reservoir: &Reservoir, spec: &SplitSpec, label: &Label) -> Option<Notice> {
    let is_unvalidated = |found: &[u64]| match spec.validation {
        ValidationRule::Folds(folds) => found[Partition::Training as usize] < folds as u64,
        _ => found[Partition::Validation as usize] == 0,
    };
    let trained = reservoir.found.iter().enumerate().filter(|(_, found)| found[Partition::Training as usize] > 0);
    let classes = listed(trained.filter(|(_, found)| is_unvalidated(&found[..])).map(|(class, found)| {
        format!("{} ({})", quoted(label.class_name(class)), counted(found.iter().sum::<u64>(), "row"))
    }));
    (!classes.is_empty()).then(|| {
        Notice::Warning(format!(
            "too few rows for every side of the split: {classes}; such a class stays in training, and the metrics say \
             little about it"
        ))
    })
}
