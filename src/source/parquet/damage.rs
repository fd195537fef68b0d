//! The `parquet` crate's failures, as errors that say what to do.

use std::{
    cell::Cell,
    fmt::Display,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use parquet::errors::ParquetError;

use crate::{Error, Result, text::shortened};

thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });

/// The crate panics at some damage. That is no fault of this program, so it is not printed as one.
pub fn decoding<T>(place: impl Display, work: impl FnOnce() -> Result<T, ParquetError>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                earlier(panic);
            }
        }));
    });
    IS_DECODING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_DECODING.set(false);
    let why = match outcome {
        Ok(Ok(result)) => return Ok(result),
        Ok(Err(ParquetError::General(why) | ParquetError::EOF(why))) => why,
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "a page does not fit its header".to_owned(),
    };
    let error = match why.contains("encrypt") {
        true => Error::failure("the Parquet file is encrypted").cure("Save it without encryption."),
        false => Error::failure(format!("the Parquet file is cut short or damaged ({})", shortened(&why)))
            .cure("Copy it again, or write it again from its source or as CSV."),
    };
    Err(error.at(place))
}
