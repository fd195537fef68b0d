//! What to do about rows that trained or chose a model: keep them out of a promise, and otherwise warn.

use super::{Model, ScoredSamples};
use crate::{
    Error, Result,
    notice::Notice,
    spec::{Objective, SplitSpec},
    split::{Dataset, Overlap, Part, SeenRows, Validation},
};

const OPTIMISTIC: &str =
    "figures on them are optimistic, and a cutoff or coverage chosen on them will not hold; use fresh samples";

impl Model {
    /// Says so if the model cannot tell which rows it has seen. It matters most to a promise.
    fn cannot_know(&self, objective: Objective) -> Option<Notice> {
        let text =
            "the model has no full record of the rows that trained it, so it cannot tell whether these are fresh";
        (!self.history.seen.as_ref().is_some_and(SeenRows::is_reliable)).then(|| match objective.is_promise() {
            true => Notice::Warning(format!("{text}; {} holds only if they are", objective.promise_flag())),
            false => Notice::Note(text.to_owned()),
        })
    }

    /// For samples that nothing is promised on.
    pub fn warn_if_seen(&self, samples: &ScoredSamples) -> Option<Notice> {
        let share = samples.overlap.as_ref().map(|overlap| overlap.describe(""));
        Some(Notice::Warning(if self.history.trained_on.contains(&samples.fingerprint) {
            let share = share.map(|share| format!(" ({share})")).unwrap_or_default();
            format!("the model was trained or ranked on these samples{share}: {OPTIMISTIC}")
        } else if let Some(share) = share {
            format!("{share}: {OPTIMISTIC}")
        } else if self.history.calibrated_on.as_ref() == Some(&samples.fingerprint) {
            let rule =
                if self.task.objective().is_some_and(|it| it.coverage.is_some()) { "coverage" } else { "cutoff" };
            format!("the model's {rule} was chosen on these samples, so its rates on them are optimistic")
        } else {
            return self.cannot_know(Objective::default());
        }))
    }

    /// Leaves only the rows that a promise may rest on. Gives what became of the others, and what to tell.
    pub fn keep_fresh(
        &self,
        samples: &mut ScoredSamples,
        objective: Objective,
    ) -> Result<(Option<String>, Vec<Notice>)> {
        let is_reliable = self.history.seen.as_ref().is_some_and(SeenRows::is_reliable);
        let rows: Option<Vec<usize>> =
            samples.overlap.as_ref().map(|it| (0..it.is_fresh.len()).filter(|&row| it.is_fresh[row]).collect());
        if rows.as_ref().is_some_and(Vec::is_empty)
            || (!is_reliable && self.history.trained_on.contains(&samples.fingerprint))
        {
            return Err(no_fresh_rows(objective));
        }
        samples.scored = rows.iter().fold(samples.scored.clone(), |all, rows| all.select(rows));
        let withheld = samples.overlap.take().map(|overlap| format!("{}, and were left out", overlap.describe("")));
        let notices = withheld.clone().map(Notice::Warning).into_iter().chain(self.cannot_know(objective));
        Ok((withheld, notices.collect()))
    }

    /// If more of these rows trained or chose it than fresh ones would seem to.
    pub fn overlap(&self, dataset: &Dataset, rows: &[u32]) -> Option<Overlap> {
        self.history.seen.as_ref()?.overlap(&dataset.keys(rows.iter().copied(), &*self.task), false)
    }

    /// Whether its means of the label have seen too few of the training rows for that to matter, and so can stay.
    pub fn keeps_means(&self, dataset: &Dataset) -> bool {
        let keys = || dataset.keys(dataset.split.training.rows.iter().copied(), &*self.task);
        let seen = self.history.seen.as_ref().filter(|_| self.encoder.means().next().is_some());
        seen.and_then(|seen| seen.overlap(&keys(), false))
            .is_none_or(|overlap| overlap.seen() * 10 < overlap.is_fresh.len())
    }

    /// Readies a dataset for training on from the model, which had the `earlier` split. Gives what became of any
    /// calibration rows that were not fresh.
    pub fn guard(&self, dataset: &mut Dataset, objective: Objective, earlier: &SplitSpec) -> Result<Option<String>> {
        let is_same_table = self.history.trained_on.first() == Some(&dataset.fingerprints.main);
        let has_moved = is_same_table && dataset.split_spec.sides() != earlier.sides();
        let overlap = |rows: &[u32]| self.overlap(dataset, rows);
        let is_blind = self.cannot_know(objective).is_some();
        if is_blind && has_moved && objective.is_promise() {
            return Err(no_fresh_rows(objective));
        }

        let split = &dataset.split;
        let (side, judged) = match &split.validation {
            Validation::HeldOut(part) => ("validation ", part),
            Validation::Folds(_) => ("out-of-fold ", &split.training),
        };
        // On the same split, the validation rows only go on choosing.
        let sides = [(side, Some(judged).filter(|_| !is_same_table || has_moved)), ("test ", split.test.as_ref())];
        let shares = sides.into_iter().filter_map(|(side, part)| Some(overlap(&part?.rows)?.describe(side)));
        let mut warnings: Vec<String> =
            shares.map(|share| format!("{share}, so their figures are optimistic")).collect();
        if has_moved && dataset.fingerprints.validation_file.is_none() {
            warnings.push(
                "the split differs from the model's, so some held-out rows trained it and their figures are optimistic"
                    .to_owned(),
            );
        }
        let seen = split.calibration.as_ref().and_then(|Part { rows, .. }| overlap(rows));
        let withheld = seen.map(|seen| {
            dataset.withhold_from_calibration(&seen, &*self.task);
            format!("{}, and were kept out of calibration", seen.describe("calibration "))
        });
        dataset.notices.extend(warnings.into_iter().chain(withheld.clone()).map(Notice::Warning));
        dataset.notices.extend(self.cannot_know(objective).filter(|_| !is_same_table));
        Ok(withheld)
    }
}

fn no_fresh_rows(objective: Objective) -> Error {
    Error::failure(format!(
        "the model was trained or ranked on these samples, so {} cannot hold",
        objective.promise_flag()
    ))
    .cure("Calibrate it on fresh samples.")
}
