//! From text to a table, to columns, to a split of samples.

mod encoder;
mod samples;
mod schema;

pub use encoder::{Encoder, Encoding, Feature, MOST_BINS, Scaling};
pub use samples::{ByClass, Dataset, Fingerprints, Part, Samples, Split, Validation};
pub use schema::{ColumnKind, InputColumn, Schema};
