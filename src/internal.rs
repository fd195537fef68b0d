//! What the binary, the Python package's command and the benchmarks need. None of it is part of the API, and any of it may change.

#[cfg(feature = "cli")]
pub use crate::cli::run as run_command_line;
pub mod loading;
pub mod stepping;
pub use crate::{frame::as_written, parallel::contain_panic, source::stays_sparse};
