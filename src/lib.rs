//! Races seeded random neural networks on labelled samples, and ranks their seeds.

mod cli;
mod data;
mod error;
mod files;
#[doc(hidden)]
pub mod internal;
mod math;
mod metrics;
mod model;
mod network;
mod notice;
mod parallel;
mod report;
mod scan;
mod text;
mod train;

pub use error::{Error, ErrorKind, Result};
