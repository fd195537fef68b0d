//! The layer as the rest of the crate uses it. `tests/sample_files` covers dialects and messages.

mod loading;
mod properties;
mod reading;
mod splits;
mod strata;
mod thinning;

use std::{io::Write, path::PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::*;
use crate::{Result, notice::Notice, parallel::Stop, schema::*, source::*, spec::*};

fn load(source: &Source, input: &InputSpec, split: &SplitSpec) -> Result<Dataset> {
    super::load(source, input, split, &Stop::default())
}

fn load_as(source: &Source, schema: &Schema, input: &InputSpec, split: &SplitSpec) -> Result<Dataset> {
    super::load_as(source, schema, input, split, &Stop::default())
}

struct File(TempPath);

impl File {
    fn of(contents: impl AsRef<[u8]>) -> Self {
        let mut file = NamedTempFile::new().unwrap();
        file.write_all(contents.as_ref()).unwrap();
        Self(file.into_temp_path())
    }

    fn path(&self) -> PathBuf {
        self.0.to_path_buf()
    }

    fn load(&self, split: &SplitSpec) -> Result<Dataset> {
        load(&Source::files([self.path()]), &InputSpec::default(), split)
    }

    fn dataset(&self) -> Dataset {
        self.load(&held_out(0.2)).unwrap()
    }
}

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> File {
    File::of((0..rows).fold(format!("{header}\n"), |text, place| text + &row(place) + "\n"))
}

/// One input, which is twice the row's place.
fn labelled(rows: usize, is_positive: impl Fn(usize) -> bool) -> File {
    table("x,label", rows, |row| format!("{},{}", 2 * row, u8::from(is_positive(row))))
}

fn held_out(share: f64) -> SplitSpec {
    SplitSpec { validation: ValidationRule::Fraction(share), ..SplitSpec::default() }
}

fn validation(dataset: &Dataset) -> &Part {
    let Validation::HeldOut(part) = &dataset.split.validation else { panic!("the split has folds") };
    part
}

/// Training, validation, calibration and test rows, where the split has them.
fn parts(dataset: &Dataset) -> Vec<&Part> {
    let split = &dataset.split;
    [&split.training, validation(dataset)].into_iter().chain(&split.calibration).chain(&split.test).collect()
}

fn origins(dataset: &Dataset, rows: &[u32]) -> Vec<u64> {
    rows.iter().map(|&row| dataset.samples.origins[row as usize]).collect()
}

fn is_positive(samples: &Samples, row: usize) -> bool {
    samples.targets[[row, 0]] == 1.0
}

fn classes(negative: u64, positive: u64) -> Vec<u64> {
    vec![negative, positive]
}

/// Compares equal where a cell is missing, which NaN does not.
fn cells<'a>(values: impl IntoIterator<Item = &'a f32>) -> Vec<Option<f32>> {
    values.into_iter().map(|&value| (!value.is_nan()).then_some(value)).collect()
}

#[track_caller]
fn assert_fails<T>(outcome: Result<T>, pieces: &[&str]) {
    let message = outcome.err().expect("it should fail").to_string();
    assert!(pieces.iter().all(|piece| message.contains(piece)), "{pieces:?} are not all in: {message}");
}

fn warns(notices: &[Notice], piece: &str) -> bool {
    notices.iter().any(|notice| matches!(notice, Notice::Warning(text) if text.contains(piece)))
}
