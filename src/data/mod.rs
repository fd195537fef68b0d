//! From text to a table, to columns, to a split of samples.
//!
//! `table` cuts a file into cells, and `feed` turns the rows of several files into samples. A new table goes through
//! `plan` and `survey`, which work out its [`Schema`]; a [`Reader`] follows one. Either way, `split` seats the rows.

mod arrays;
mod cells;
mod classes;
mod column;
mod decimal;
mod dictionary;
mod encoder;
mod feed;
mod fingerprint;
mod head;
mod label;
mod load;
mod locate;
mod looks;
mod names;
mod options;
mod parser;
mod plan;
mod profile;
mod reader;
mod samples;
mod schema;
mod split;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod verdict;
pub(crate) mod wording;

pub use arrays::from_arrays;
pub use encoder::{Encoder, Encoding, Feature, MOST_BINS};
pub use load::{load, load_as};
pub use options::{Charset, Delimiter, InputOptions};
pub use profile::{ColumnProfile, FileProfile, Format, Profile, Role};
pub use reader::{Chunk, Reader, Wanted};
pub use samples::{Dataset, Fingerprints, Part, Samples, Split, Validation};
pub use schema::{ColumnKind, InputColumn, Label, Matching, Schema};
pub use split::{SplitOptions, SplitOrder, TestRule, ValidationRule};
pub use survey::profile;
pub use table::{MAX_COLUMNS, SmallTable, read_small_table};

#[cfg(test)]
pub use {encoder::Scaling, reader::Reading, split::SMALL_TABLE_ROWS};

pub use crate::metrics::ByClass;
