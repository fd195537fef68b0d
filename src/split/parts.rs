//! From assigned rows to a split whose every part has the classes that it needs.

use super::{Part, Partition, Split, Validation, reservoir::Reservoir, small_classes};
use crate::{
    Error, Result,
    schema::Reading,
    spec::{Shares, SplitOrder, SplitSpec, TaskKind, TestRule, ValidationRule},
    text::{counted, shortened},
};

/// `reservoir` must be concluded, and the validation rule resolved.
pub fn divide(reservoir: &Reservoir, spec: &SplitSpec, reading: &Reading) -> Result<Split> {
    let tags = |partition| (0..).zip(&reservoir.tags).filter(move |(_, tag)| tag.assignment.partition == partition);
    let by_class = |rows: &[u32], partition| {
        let (label, mut kept) = (&reading.schema.label, vec![0; reservoir.found.len()]);
        rows.iter().for_each(|&row| kept[reservoir.tags[row as usize].stratum()] += 1);
        let is_needed = |class: usize| match partition {
            _ if label.needs_every_class() => true,
            Partition::Training => !small_classes::is_small(reservoir, class),
            _ => false,
        };
        match reading.classes.iter().find(|&&class| kept[class] == 0 && is_needed(class)) {
            _ if rows.is_empty() && label.task() != TaskKind::Binary => Err(lacks(None, partition, reservoir, spec)),
            Some(&class) => Err(lacks(Some((class, label.class_name(class))), partition, reservoir, spec)),
            None => Ok(kept),
        }
    };
    let part = |partition| -> Result<Part> {
        let rows: Vec<u32> = tags(partition).map(|(row, _)| row).collect();
        Ok(Part { kept: by_class(&rows, partition)?, found: reservoir.found_in(partition as usize), rows })
    };
    let training = part(Partition::Training)?;
    let validation = if let ValidationRule::Folds(count) = spec.validation {
        let mut folds = vec![Vec::new(); count];
        tags(Partition::Training).for_each(|(row, tag)| folds[usize::from(tag.assignment.fold)].push(row));
        folds.iter().try_for_each(|fold| by_class(fold, Partition::Validation).map(drop))?;
        Validation::Folds(folds)
    } else {
        Validation::HeldOut(part(Partition::Validation)?)
    };
    let has_test = spec.shares().test > 0.0 || matches!(spec.test, TestRule::Given(_));
    let calibration = (spec.shares().calibration > 0.0).then(|| part(Partition::Calibration)).transpose()?;
    Ok(Split { training, validation, calibration, test: has_test.then(|| part(Partition::Test)).transpose()? })
}

/// Why a partition has no row of a class, which comes with its name, or no row at all.
fn lacks(class: Option<(usize, &str)>, partition: Partition, reservoir: &Reservoir, spec: &SplitSpec) -> Error {
    let name = shortened(class.map_or("labelled", |(_, name)| name));
    let (subject, total, samples) = match class {
        Some((class, _)) => (format!("the {name} class"), reservoir.found[class].iter().sum(), "samples of that class"),
        None => ("the table".to_owned(), reservoir.found.as_flattened().iter().sum::<u64>(), "samples"),
    };
    let is_fold = partition == Partition::Validation && matches!(spec.validation, ValidationRule::Folds(_));
    let (part, flag) = match (partition, &spec.validation, &spec.test) {
        (Partition::Validation, ValidationRule::Given(file), _) | (Partition::Test, _, TestRule::Given(file)) => {
            return Error::failure(format!("{} has no {name} rows", file.name()))
                .cure("Rates need samples of both classes.");
        }
        _ if is_fold => ("one of the folds", "give fewer --folds"),
        (Partition::Training, ..) => ("the training rows", "hold fewer rows out"),
        (Partition::Validation, ..) => ("the validation rows", "raise --validation-fraction"),
        (Partition::Calibration, ..) => ("the calibration rows", "raise --calibration-fraction"),
        (Partition::Test, ..) => ("the test rows", "raise --test-fraction"),
    };
    let training: u64 = reservoir.found_in(Partition::Training as usize).iter().sum();
    let Shares { validation, calibration, test } = spec.shares();
    let sides = 1 + [validation, calibration, test].into_iter().filter(|&share| share > 0.0).count() as u64;
    let cure = match (spec.order, &spec.group) {
        // No flag could give every side a row.
        _ if total < sides + u64::from(is_fold) => format!("Add {samples}."),
        _ if spec.time_column.is_some() => {
            format!("Each day goes whole to one side: add {samples} on more days, or {flag}.")
        }
        (SplitOrder::Ordered, Some(_)) => {
            "A group goes where its first row does: sort the file by group, or leave out --split ordered.".to_owned()
        }
        (SplitOrder::Ordered, None) => "If the file is sorted by class, leave out --split ordered.".to_owned(),
        (_, Some(_)) => format!("It needs more groups: add some, try another --split-seed, or {flag}."),
        _ if is_fold && spec.max_samples.is_some_and(|cap| training > cap) => {
            format!("Raise --max-samples, add {samples}, or {flag}.")
        }
        _ => format!("Add {samples}, or {flag}."),
    };
    Error::failure(format!("{subject} has {}, which leaves none for {part}", counted(total, "row"))).cure(cure)
}
