//! From text to a table, to columns, to a split of samples.

mod samples;
mod schema;

pub use samples::{ByClass, Dataset, Fingerprints, Part, Samples, Split, Validation};
pub use schema::{ColumnKind, InputColumn, Schema};
