//! The `parquet` crate's failures, as errors that say what to do.

use std::fmt::Display;

use parquet::errors::ParquetError;

use crate::{Error, Result, parallel::expect_panic, text::shortened};

/// The crate panics at some damage.
pub fn decoding<T>(place: impl Display, work: impl FnOnce() -> Result<T, ParquetError>) -> Result<T> {
    let why = match expect_panic(work) {
        Some(Ok(result)) => return Ok(result),
        Some(Err(ParquetError::General(why) | ParquetError::EOF(why))) => why,
        Some(Err(cause)) => cause.to_string(),
        None => "a page does not fit its header".to_owned(),
    };
    let error = match why.contains("encrypt") {
        true => Error::failure("the Parquet file is encrypted").cure("Save it without encryption."),
        false => Error::failure(format!("the Parquet file is cut short or damaged ({})", shortened(&why)))
            .cure("Copy it again, or write it again from its source or as CSV."),
    };
    Err(error.at(place))
}
