//! The one error type: what went wrong, where, and how to cure it.

use std::{fmt, io, path::Path};

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad input, or work that could not be done.
    Failure,
    /// Settings that are out of range or contradict each other.
    Usage,
    /// The work was asked to stop.
    Interrupted,
    /// The reader of an output went away.
    ClosedPipe,
}

/// A failure, with a cure on a second line where one is known.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    cure: Option<String>,
    io_kind: Option<io::ErrorKind>,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The system's reason, if a file could not be opened, read or written.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), cure: None, io_kind: None }
    }

    pub(crate) fn failure(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failure, message)
    }

    /// The same words, for a fault that lies in the flags.
    pub(crate) fn into_usage(mut self) -> Self {
        self.kind = ErrorKind::Usage;
        self
    }

    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// `action` completes "cannot …": "read", "write", "create".
    pub(crate) fn io(action: &str, path: impl AsRef<Path>, cause: &io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::BrokenPipe => ErrorKind::ClosedPipe,
            _ => ErrorKind::Failure,
        };
        let message = format!("cannot {action} {}: {cause}", path.as_ref().display());
        Self { io_kind: Some(cause.kind()), ..Self::new(kind, message) }
    }

    /// Says what to do about it, as a full sentence.
    pub(crate) fn cure(mut self, cure: impl Into<String>) -> Self {
        self.cure = Some(cure.into());
        self
    }

    /// Without the cure.
    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    /// Two failures of one command.
    #[cfg(feature = "cli")]
    pub(crate) fn and(self, other: Self) -> Self {
        Self { message: format!("{self}\n  also, {}", other.message), ..other }
    }

    /// Says where it happened.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        self.cure.iter().try_for_each(|cure| write!(out, "\n  {cure}"))
    }
}

impl std::error::Error for Error {}
