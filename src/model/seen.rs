//! What to do about rows that trained or chose a model: they set no cutoff or coverage, and figures on them get a warning.

use super::{Model, ScoredSamples};
use crate::{
    Error, Result,
    notice::Notice,
    spec::{Objective, Spec, Target, ValidationRule},
    split::{Dataset, Overlap, Part, RowKey, Validation, one_of_each},
    text::{count, counted},
};

const OPTIMISTIC: &str = "metrics on them are optimistic; use fresh samples";
/// Fewer rows than these, once the seen ones are left out, can set no cutoff.
pub(super) const FEWEST_FRESH_ROWS: u64 = 30;

impl Model {
    /// Says so if the model cannot tell which rows it has seen. It matters most to a guarantee.
    fn cannot_know(&self, objective: Objective) -> Option<Notice> {
        let seen = &self.history.seen;
        let text = match seen.rows.is_none() && !seen.sketches.is_empty() {
            true => "the model's .seen file is not beside it, so it cannot tell whether a few of these rows trained it",
            false => {
                "the model has no full record of the rows that trained it, so it cannot tell whether these are fresh"
            }
        };
        (!seen.is_reliable()).then(|| match objective.is_guarantee() {
            true => Notice::Warning(format!("{text}; {} holds only for fresh rows", objective.guarantee_flag())),
            false => Notice::Note(text.to_owned()),
        })
    }

    /// For samples that nothing is chosen on.
    pub fn warn_if_seen(&self, samples: &ScoredSamples) -> Option<Notice> {
        let share = samples.overlap.as_ref().map(|overlap| overlap.describe(""));
        Some(Notice::Warning(if self.history.trained_on.contains(&samples.fingerprint) {
            let share = share.map(|share| format!(" ({share})")).unwrap_or_default();
            format!("the model was trained or ranked on these samples{share}: {OPTIMISTIC}")
        } else if let Some(share) = share {
            format!("{share}: {OPTIMISTIC}")
        } else if samples.is_suspect {
            format!("many of these rows were used to train or select the model: {OPTIMISTIC}")
        } else if self.history.calibrated_on.as_ref() == Some(&samples.fingerprint) {
            let rule =
                if self.task.objective().is_some_and(|it| it.coverage.is_some()) { "coverage" } else { "cutoff" };
            format!("the model's {rule} was chosen on these samples, so its rates on them are optimistic")
        } else {
            return self.cannot_know(Objective::default());
        }))
    }

    /// Leaves only the rows that a cutoff or a coverage may rest on. Gives what became of the seen ones, and what to tell.
    pub fn keep_fresh(
        &self,
        samples: &mut ScoredSamples,
        objective: Objective,
    ) -> Result<(Option<String>, Vec<Notice>)> {
        let is_same_table = self.history.trained_on.contains(&samples.fingerprint);
        let overlap = samples.overlap.take();
        let is_fresh = |&row: &usize| overlap.as_ref().is_none_or(|it| it.is_fresh[row]);
        let mut rows = Vec::from_iter((0..samples.scored.truth.targets.len()).filter(is_fresh));
        if rows.is_empty() || samples.is_suspect || (is_same_table && !self.history.seen.is_reliable()) {
            return Err(self.no_fresh_rows(objective));
        }
        let withheld = overlap.as_ref().map(|overlap| format!("{}, and were left out", overlap.describe("")));
        let class = |row: usize| self.task.class(samples.scored.truth.targets[row]);
        if let Some(withheld) = withheld.as_ref().filter(|_| !objective.is_guarantee()) {
            check_enough(objective, [0, 1].map(|it| rows.iter().filter(|&&row| class(row) == it).count() as u64))
                .map_err(|error| error.at(withheld))?;
        }
        let mut notices =
            Vec::from_iter(withheld.clone().map(Notice::Warning).into_iter().chain(self.cannot_know(objective)));
        if objective.is_guarantee() && !samples.groups.is_empty() {
            let all = rows.len();
            rows = one_of_each(rows.iter().map(|&row| (row, samples.groups[row], class(row))), self.task.kind());
            let (all, left) = (count(all), count(rows.len()));
            notices.push(Notice::Note(format!(
                "{left} of the {all} rows are used, one of each group, so the guarantee is for a row taken at random from a new group like these"
            )));
        }
        samples.scored = samples.scored.select(&rows);
        samples.groups = rows.iter().filter_map(|&row| samples.groups.get(row).copied()).collect();
        Ok((withheld, notices))
    }

    fn keys(&self, dataset: &Dataset, rows: &[u32]) -> Vec<RowKey> {
        dataset.keys(rows.iter().copied(), &*self.task)
    }

    /// If more of these rows trained or chose it than fresh ones would seem to.
    pub fn overlap(&self, dataset: &Dataset, rows: &[u32]) -> Option<Overlap> {
        self.history.seen.overlap(&self.keys(dataset, rows), false)
    }

    /// Whether many of the samples trained or chose it, and it cannot tell which.
    pub fn suspects(&self, dataset: &Dataset) -> bool {
        self.history.seen.suspects(&dataset.keys(0..dataset.samples.inputs.nrows() as u32, &*self.task))
    }

    /// Whether its means of the label have seen too few of the training rows for that to matter, and so can stay.
    pub fn keeps_target_encodings(&self, dataset: &Dataset) -> bool {
        let is_fresh = || {
            let overlap = self.overlap(dataset, &dataset.split.training.rows);
            overlap.is_none_or(|overlap| overlap.seen() * 10 < overlap.is_fresh.len()) && !self.suspects(dataset)
        };
        !self.encoder.reads_labels() || is_fresh()
    }

    /// Readies a dataset for training on from the model, which had the `earlier` spec. Gives what became of any
    /// calibration rows that were not fresh.
    pub fn guard(&self, dataset: &mut Dataset, objective: Objective, earlier: &Spec) -> Result<Option<String>> {
        let is_same_table = self.history.trained_on.first() == Some(&dataset.fingerprints.main);
        let has_moved = is_same_table && dataset.split_spec.sides() != earlier.split.sides();
        let was_refitted = earlier.refits && !matches!(earlier.split.validation, ValidationRule::Folds(_));
        // On the same split, the validation rows only go on choosing.
        let has_same_validation = is_same_table && !has_moved && !was_refitted;
        let is_suspect = !is_same_table && self.suspects(dataset);
        let is_blind = self.cannot_know(objective).is_some() && (has_moved || is_suspect);
        if is_blind && objective.is_guarantee() {
            return Err(self.no_fresh_rows(objective));
        }

        let (split, overlap) = (&dataset.split, |rows: &[u32]| self.overlap(dataset, rows));
        let (side, validation) = match &split.validation {
            Validation::HeldOut(part) => ("validation ", part),
            Validation::Folds(_) => ("out-of-fold ", &split.training),
        };
        let stale = overlap(&validation.rows).filter(|_| !has_same_validation);
        let shares = [
            stale.as_ref().map(|it| it.describe(side)),
            split.test.as_ref().and_then(|it| Some(overlap(&it.rows)?.describe("test "))),
        ];
        let mut warnings = Vec::from_iter(
            shares.into_iter().flatten().map(|share| format!("{share}, so their metrics are optimistic")),
        );
        let has_own_validation = dataset.fingerprints.validation_file.is_none();
        if has_moved && has_own_validation {
            warnings.push(
                "the split differs from the model's, so some held-out rows trained it and their metrics are optimistic"
                    .to_owned(),
            );
        }
        let is_unsure = has_own_validation && (is_blind || (is_same_table && was_refitted && stale.is_none()));
        if is_unsure && !has_moved {
            warnings.push("many of the held-out rows trained the model, so their metrics are optimistic".to_owned());
        }
        let is_stale = |&(place, _): &(usize, &u32)| is_unsure || stale.as_ref().is_some_and(|it| !it.is_fresh[place]);
        let stale_rows = validation.rows.iter().enumerate().filter(is_stale).map(|(_, &row)| row).collect();
        let seen = split.calibration.as_ref().and_then(|Part { rows, .. }| overlap(rows));
        let withheld = seen.map(|seen| {
            dataset.withhold_from_calibration(&seen, &*self.task);
            format!("{}, and were kept out of calibration", seen.describe("calibration "))
        });
        dataset.stale_rows = stale_rows;
        dataset.notices.extend(warnings.into_iter().chain(withheld.clone()).map(Notice::Warning));
        dataset.notices.extend(self.cannot_know(objective).filter(|_| !is_same_table));
        Ok(withheld)
    }

    fn no_fresh_rows(&self, objective: Objective) -> Error {
        let aim =
            if objective.is_guarantee() { objective.guarantee_flag().to_owned() } else { objective.target.to_string() };
        let seen = &self.history.seen;
        let other =
            if seen.rows.is_none() && !seen.sketches.is_empty() { ", or put its .seen file beside it" } else { "" };
        Error::failure(format!("the model was trained or ranked on these samples, so {aim} cannot hold"))
            .cure(format!("Calibrate it on fresh samples{other}."))
    }
}

/// Refuses too few fresh negative and positive `rows` to choose a cutoff on.
fn check_enough(Objective { target, .. }: Objective, rows: [u64; 2]) -> Result<()> {
    let resolving = |rate: f64| {
        if rate > 0.0 { FEWEST_FRESH_ROWS.max((1.0 / rate - 1e-6).ceil() as u64) } else { FEWEST_FRESH_ROWS }
    };
    let needed = match target {
        Target::Fpr(rate) => [resolving(rate), 0],
        Target::Fnr(rate) => [0, resolving(rate)],
        _ => [FEWEST_FRESH_ROWS; 2],
    };
    let Some(class) = (0..2).find(|&class| rows[class] < needed[class]) else { return Ok(()) };
    let (needed, left) =
        (counted(needed[class], ["fresh negative row", "fresh positive row"][class]), count(rows[class]));
    Err(Error::failure(format!("{target} needs at least {needed}, and there are {left}"))
        .cure("Calibrate it on fresh samples."))
}
