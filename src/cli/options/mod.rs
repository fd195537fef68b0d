//! The groups of flags that commands share. Each fills in its part of the choices.

pub mod input;
pub mod reference;
pub mod space;
pub mod split;
pub mod target;
pub mod task;
pub mod training;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::api::program::Named;

pub fn one_of<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    let words = T::ALL.iter().map(|&(_, word, help)| PossibleValue::new(word).help(help));
    PossibleValuesParser::new(words).try_map(|word| T::named(&word))
}
