//! What each column of a table is, and which one is the label.
//!
//! A [`Reader`] turns batches of cells into chunks of samples. It follows a model's [`Schema`], or it reads a new
//! table by what the flags and the first rows suggest, and [`infer`] concludes the schema at the end.

mod categories;
mod century;
mod columns;
mod constraints;
mod date_evidence;
mod dates;
mod dictionary;
mod fingerprint;
mod identifiers;
mod inference;
mod input;
mod known;
mod label;
mod label_choice;
mod layout;
mod majority;
mod mismatch;
mod new_table;
mod number_scale;
mod numbers;
mod odd_cells;
mod profile;
mod ragged;
mod reader;
mod remarks;
mod repeats;
mod respelling;
mod strata;
mod texts;
mod uses;

pub use columns::{ColumnKind, InputColumn, Matching, Schema};
pub use constraints::Constraint;
pub use dates::minutes;
pub use fingerprint::{Chain, fingerprint};
pub use identifiers::{
    FEW_VALUES, FEWEST_SHARERS, Identifier, is_personal, is_surely_series, names_attribute_date, names_person,
};
pub use inference::{infer, profile};
pub use input::Selected;
pub use known::{Wanted, read_as};
pub use mismatch::mismatch_error;
pub use number_scale::NumberScale;
pub use profile::{ColumnProfile, Profile, Role};
pub use reader::{Chunk, Copied, Reader, matrix};
pub use respelling::{loose_form, plain_form, spellings_of};
pub use strata::Stratum;

/// What came of reading a whole table.
pub struct Reading {
    pub schema: Schema,
    pub profile: Profile,
    /// The class number of each stratum. Classes that have no rows come last.
    pub classes: Vec<usize>,
    /// The schema's inputs among those of the chunks; `None` if they are the same.
    pub selected: Option<Vec<Selected>>,
    /// Those that repeat, a person's first.
    pub identifiers: Vec<Identifier>,
}

impl Reading {
    /// The number of classes, if each fold needs rows of them all.
    pub fn classes_in_every_fold(&self) -> Option<usize> {
        self.schema.label.needs_every_class().then_some(self.classes.len())
    }
}
