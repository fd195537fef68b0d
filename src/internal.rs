//! What the binary, the Python package's command and the benchmarks need. None of it is part of the API, and any of it may change.

#[cfg(feature = "cli")]
pub use crate::cli::run as run_command_line;
pub mod loading;
pub mod simulation;
pub mod stepping;
use crate::{Error, Frontier, Model, Result, Samples, Session, Settings, shrink::Oracle};
pub use crate::{frame::as_written, parallel::contain_panic, shrink::Blend, source::stays_sparse};

/// [`Session::shrink`] for a teacher from another library, the `oracle`. The `model` is one of the same samples.
pub fn distill(
    session: &Session,
    (model, oracle): (&Model, Oracle<'_>),
    samples: &Samples<'_>,
    settings: &Settings,
) -> Result<Frontier> {
    session.shrink_with(model, Some(oracle), samples, settings)
}

/// For a failure of the caller's own, such as an oracle's.
pub fn failure(message: String) -> Error {
    Error::failure(message)
}
