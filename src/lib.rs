//! Races seeded random neural networks on labelled samples, and ranks their seeds.

mod data;
mod error;
mod math;
mod notice;
mod text;

pub use error::{Error, ErrorKind, Result};
