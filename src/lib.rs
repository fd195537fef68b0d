//! Races seeded random neural networks on labelled samples, and ranks their seeds.

mod cli;
mod data;
mod files;
mod report;
mod error;
mod math;
mod metrics;
mod network;
mod notice;
mod parallel;
mod text;

pub use error::{Error, ErrorKind, Result};
