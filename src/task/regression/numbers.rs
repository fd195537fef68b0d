//! Reading a label that is a number.

use serde::Serialize;

use crate::{
    Error, Result,
    task::{Label, LabelCell, Skipped},
    text::{exact, quoted, shortened},
};

/// Leaves room for the difference of two labels in an `f32`.
const LARGEST: f64 = 1e37;

pub struct Numbers {
    column: String,
    offset: f64,
    range: (f64, f64),
    /// About the first cell that is no fit number.
    complaint: Option<Error>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    #[serde(flatten)]
    skipped: Skipped,
    label: String,
    label_range: (f64, f64),
}

/// The label behind a target, without the digits that rounding to `f32` added.
pub fn label(target: f32, offset: f64) -> f64 {
    target.to_string().parse().unwrap_or(f64::from(target)) + offset
}

impl Numbers {
    pub fn new(column: &str, offset: f64) -> Self {
        Self { column: column.to_owned(), offset, range: (f64::INFINITY, f64::NEG_INFINITY), complaint: None }
    }

    pub fn read(&mut self, cell: impl LabelCell) -> Option<f32> {
        let why = match cell.number() {
            _ if cell.is_missing() => return None,
            Some(value) if value.abs() <= LARGEST => {
                self.range = (self.range.0.min(value), self.range.1.max(value));
                return Some((value - self.offset) as f32 + 0.0);
            }
            Some(_) => "beyond the limit of 1e37",
            None => "not a number",
        };
        self.complaint.get_or_insert_with(|| {
            Error::failure(format!("the label {} is {why}", quoted(&cell.name())))
                .at(cell.place())
                .cure("Fix the cell, or count it as missing with --missing.")
        });
        Some(0.0)
    }

    pub fn has_failed(&self) -> bool {
        self.complaint.is_some()
    }

    pub fn label(&self) -> Label {
        Label::Number { column: self.column.clone(), offset: self.offset }
    }

    pub fn profile(&self, skipped: Skipped) -> Profile {
        Profile { skipped, label: self.column.clone(), label_range: self.range }
    }

    pub fn check(&self) -> Result<()> {
        self.complaint.clone().map_or(Ok(()), Err)
    }
}

impl Profile {
    pub fn describe(&self) -> String {
        format!(
            "{}: numbers from {} to {}",
            shortened(&self.label),
            exact(self.label_range.0),
            exact(self.label_range.1)
        )
    }
}
