//! The choices, besides the candidate and the split, that shape a network and its figures.

use crate::{
    Error, Result,
    metrics::{Guarantee, RankBy, Rates, Scale},
    model::Aim,
    spec::{SplitOrder, SplitSpec, TestRule, ValidationRule},
    split::{Dataset, Validation},
    text::exact,
};

/// Rises whenever a seed would train differently.
pub const RECIPE: u32 = 1;
const CALIBRATION_FRACTION: f64 = 0.2;

/// What is left out follows from the target and the size of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recipe {
    pub aim: Aim,
    pub rank_by: Option<RankBy>,
    pub epochs: Option<u32>,
    pub batch: Option<usize>,
    /// Whether the classes weigh the same in the loss.
    pub balance: bool,
    /// The share of rows, those with the largest errors, that epochs between full passes train on.
    pub focus: Option<f64>,
}

impl Recipe {
    /// Checks the recipe, and gives the split the rows that its target needs.
    pub fn adapt(&self, split: SplitSpec) -> Result<SplitSpec> {
        self.aim.target.check(Scale::LogOdds)?;
        if self.epochs == Some(0) || self.batch == Some(0) {
            return Err(Error::usage("--epochs and --batch must be at least 1"));
        }
        if self.focus.is_some_and(|share| !(share > 0.0 && share <= 1.0)) {
            return Err(Error::usage("--focus must be above 0, and at most 1"));
        }
        let calibration_fraction = match self.aim.guarantee()? {
            Some(_) if split.group.is_some() => return Err(Guarantee::refuse_with("--group")),
            Some(_) => split.calibration_fraction.or(Some(CALIBRATION_FRACTION)),
            None if split.calibration_fraction.is_none() => None,
            None => {
                return Err(Error::usage(
                    "--calibration-fraction sets rows aside for --confidence, which is not given",
                )
                .cure("Add --confidence 0.95, or leave it out."));
            }
        };
        let target_rate = self.aim.target.held_rate().filter(|&rate| rate > 0.0);
        let split = SplitSpec { calibration_fraction, target_rate, ..split };
        split.check().map(|()| split)
    }

    pub fn rank_by(&self) -> RankBy {
        self.rank_by.unwrap_or(RankBy::default_for(self.aim.target))
    }

    /// The `settings` column. Its keys are flags, and a file is named by the hash of its samples.
    pub fn settings(&self, dataset: &Dataset, batch: usize) -> String {
        let (target, value) = self.aim.target.spelled();
        let mut words = vec![format!("recipe={RECIPE}"), format!("{target}={}", exact(value))];
        words.extend((self.aim.rates == Rates::All).then(|| "rates=all".to_owned()));
        words.extend(self.aim.confidence.map(|confidence| format!("confidence={}", exact(confidence))));
        words.extend([format!("rank-by={}", self.rank_by().name()), format!("batch={batch}")]);
        words.extend(self.balance.then(|| "balance".to_owned()));
        words.extend(self.focus.filter(|&share| share < 1.0).map(|share| format!("focus={}", exact(share))));
        words.extend(split_settings(dataset));
        words.join(" ")
    }
}

fn split_settings(dataset: &Dataset) -> Vec<String> {
    let Dataset { split_spec: options, fingerprints, split, .. } = dataset;
    let mut words = Vec::new();
    match options.validation {
        ValidationRule::Fraction(share) => words.push(format!("validation-fraction={}", exact(share))),
        ValidationRule::Folds(folds) => words.push(format!("folds={folds}")),
        _ => words.extend(fingerprints.validation_file.iter().map(|hash| format!("validation={hash}"))),
    }
    words.extend(options.calibration_fraction.map(|share| format!("calibration-fraction={}", exact(share))));
    match options.test {
        TestRule::Fraction(share) => words.push(format!("test-fraction={}", exact(share))),
        _ => words.extend(fingerprints.test_file.iter().map(|hash| format!("test={hash}"))),
    }
    words.extend((options.order == SplitOrder::Ordered).then(|| "split=ordered".to_owned()));
    words.extend(options.group.iter().map(|column| format!("group={}", escape(column))));
    words.push(format!("split-seed={}", options.seed));
    let validation = if let Validation::HeldOut(part) = &split.validation { Some(part) } else { None };
    let mut parts = [Some(&split.training), validation, split.calibration.as_ref(), split.test.as_ref()].into_iter();
    let is_thinned = parts.any(|part| part.is_some_and(|part| part.kept != part.found));
    words.extend(options.max_samples.filter(|_| is_thinned).map(|rows| format!("max-samples={rows}")));
    words
}

/// A column's name as one word that no table's dialect splits.
fn escape(name: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
    percent_encoding::utf8_percent_encode(name, ESCAPED).to_string()
}

pub fn unescape(word: &str) -> String {
    percent_encoding::percent_decode_str(word).decode_utf8_lossy().into_owned()
}
