//! What each column of a table is, and which one is the label.

pub mod cells;
pub mod classes;
pub mod column;
pub mod columns;
pub mod decimal;
pub mod dictionary;
pub mod feed;
pub mod fingerprint;
pub mod head;
pub mod label;
pub mod locate;
pub mod looks;
pub mod names;
pub mod parser;
pub mod plan;
pub mod profile;
pub mod reader;
pub mod survey;
pub mod verdict;

pub use columns::{ColumnKind, InputColumn, Matching, Schema};
pub use profile::{ColumnProfile, FileProfile, Format, Profile, Role};
pub use reader::{Chunk, Reader, Wanted};
pub use survey::profile;
