//! Panics as errors. The library leaves the process's panic hook alone.

use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::{Error, Result};

thread_local!(static IS_EXPECTED: Cell<bool> = const { Cell::new(false) });

/// Turns a panic into an error, so that nobody waits for a result that will never come.
pub fn contain_panic<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::failure(format!("a thread panicked: {}", message.unwrap_or("no message")))
            .cure("This is a fault in seedscan; please report it with the command that you ran."))
    })
}

/// For another crate's code that panics at bad input. `None` if it did.
#[cfg(feature = "parquet")]
pub fn expect_panic<R>(work: impl FnOnce() -> R) -> Option<R> {
    IS_EXPECTED.set(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_EXPECTED.set(false);
    outcome.ok()
}

/// Whether a panic on this thread would become an error about the input, and so is not worth printing.
#[cfg(feature = "cli")]
pub fn is_panic_expected() -> bool {
    IS_EXPECTED.get()
}
