//! From seated rows to a split whose every part has both classes.

use super::{Pile, store::Store, thinning::Counts};
use crate::{
    Error, Result,
    schema::label::Side,
    spec::{SplitOrder, SplitSpec, TestRule, ValidationRule},
    split::{Part, Samples, Split, Validation},
    task::binary::ByClass,
    text::counted,
};

/// The rows of one or more files, each in its seat.
pub struct Seated {
    /// With the validation rule resolved.
    pub options: SplitSpec,
    pub store: Store,
    /// A hash of the group of every row of the main files, if they are grouped.
    pub groups: Option<String>,
    pub(super) found: Counts,
}

impl Seated {
    /// Adds the rows of a validation or test file, in which the sides may be the other way round.
    pub fn join(&mut self, positive: Side, mut other: Self, other_positive: Side) {
        if positive != other_positive {
            other.found.iter_mut().for_each(|sides| sides.reverse());
            other.store.tags.iter_mut().for_each(|tag| tag.side = Side::of(tag.side == Side::Second, true));
        }
        self.found.as_flattened_mut().iter_mut().zip(other.found.as_flattened()).for_each(|(rows, more)| *rows += more);
        self.store.append(other.store);
    }

    pub fn into_split(self, positive: Side) -> Result<(Samples, Split)> {
        let shares = self.options.shares();
        let has_test = shares.test > 0.0 || matches!(self.options.test, TestRule::File(_));
        let split = Split {
            training: self.part(Pile::Training, positive)?,
            validation: match self.options.validation {
                ValidationRule::Folds(folds) => Validation::Folds(self.folds(folds, positive)?),
                _ => Validation::HeldOut(self.part(Pile::Validation, positive)?),
            },
            calibration: (shares.calibration > 0.0).then(|| self.part(Pile::Calibration, positive)).transpose()?,
            test: has_test.then(|| self.part(Pile::Test, positive)).transpose()?,
        };
        Ok((self.store.into_samples(), split))
    }

    fn part(&self, pile: Pile, positive: Side) -> Result<Part> {
        let rows: Vec<u32> =
            (0..).zip(&self.store.tags).filter(|(_, tag)| tag.seat.pile == pile).map(|(row, _)| row).collect();
        let kept = self.require_both_classes(&rows, pile, positive)?;
        let found = positive.as_positive(self.found[pile as usize]);
        Ok(Part { rows, kept: vec![kept.negative, kept.positive], found: vec![found.negative, found.positive] })
    }

    fn folds(&self, count: usize, positive: Side) -> Result<Vec<Vec<u32>>> {
        let mut folds = vec![Vec::new(); count];
        for (row, tag) in (0..).zip(&self.store.tags).filter(|(_, tag)| tag.seat.pile == Pile::Training) {
            folds[usize::from(tag.seat.fold)].push(row);
        }
        folds.iter().try_for_each(|fold| self.require_both_classes(fold, Pile::Validation, positive).map(drop))?;
        Ok(folds)
    }

    fn require_both_classes(&self, rows: &[u32], pile: Pile, positive: Side) -> Result<ByClass<u64>> {
        let mut kept = [0; 2];
        rows.iter().for_each(|&row| kept[self.store.tags[row as usize].side as usize] += 1);
        let Some(side) = kept.iter().position(|&rows| rows == 0) else { return Ok(positive.as_positive(kept)) };

        let class = if side == positive as usize { "positive" } else { "negative" };
        let (part, flag) = match (pile, &self.options.validation, &self.options.test) {
            (Pile::Validation, ValidationRule::File(file), _) | (Pile::Test, _, TestRule::File(file)) => {
                let error = Error::failure(format!("{} has no {class} rows", crate::files::display_name(file)));
                return Err(error.cure("Rates need samples of both classes."));
            }
            (Pile::Training, ..) => ("the training rows", "hold fewer rows out"),
            (Pile::Validation, ValidationRule::Folds(_), _) => ("one of the folds", "give fewer --folds"),
            (Pile::Validation, ..) => ("the validation rows", "raise --validation-fraction"),
            (Pile::Calibration, ..) => ("the calibration rows", "raise --calibration-fraction"),
            (Pile::Test, ..) => ("the test rows", "raise --test-fraction"),
        };
        let is_thinned =
            self.options.max_samples.is_some_and(|cap| self.found[Pile::Training as usize].iter().sum::<u64>() > cap);
        let cure = match (self.options.order, &self.options.group) {
            (SplitOrder::Stratified, None)
                if is_thinned
                    && matches!((pile, &self.options.validation), (Pile::Validation, ValidationRule::Folds(_))) =>
            {
                format!("Raise --max-samples, add samples of that class, or {flag}.")
            }
            (SplitOrder::Ordered, Some(_)) => {
                "A group goes where its first row does: sort the file by group, or leave out --split ordered."
                    .to_owned()
            }
            (SplitOrder::Ordered, None) => "If the file is sorted by class, leave out --split ordered.".to_owned(),
            (_, Some(_)) => format!("It needs more groups: add some, try another --split-seed, or {flag}."),
            (_, None) => format!("Add samples of that class, or {flag}."),
        };
        let total = counted(self.found.iter().map(|sides| sides[side]).sum::<u64>(), "row");
        Err(Error::failure(format!("the {class} class has {total}, which leaves none for {part}")).cure(cure))
    }
}
