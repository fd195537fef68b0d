//! Races seeded random neural networks on labelled samples, ranks their seeds, and turns the best into a model.
//!
//! The same samples and settings give the same bytes, on any machine and with any number of threads.
//!
//! ```
//! use seedscan::{Samples, Settings, Target, ndarray::{Array2, array}};
//!
//! // Points on a grid, positive inside a circle.
//! let inputs = Array2::from_shape_fn((900, 2), |(row, axis)| [row / 30, row % 30][axis] as f64 / 15.0 - 1.0);
//! let labels: Vec<bool> = inputs.rows().into_iter().map(|point| point.dot(&point) < 0.5).collect();
//! let samples = Samples::from_arrays(inputs.view(), &labels);
//!
//! let found = samples.scan(&Settings::default().target(Target::Fpr(0.02)).candidates(6).epochs(20))?;
//! let best = &found.networks[0];
//! assert!(best.fpr <= 0.02 && best.auc > 0.99);
//!
//! let predictions = found.model.predict(array![[0.0, 0.1], [0.9, -0.9]].view())?;
//! assert_eq!((predictions[0].positive, predictions[1].positive), (Some(true), Some(false)));
//! # Ok::<(), seedscan::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "a few helpers serve only the command"))]

mod api;
#[cfg(feature = "cli")]
mod cli;
mod encode;
mod error;
mod explain;
mod export;
mod files;
mod forest;
mod frame;
mod graph;
mod integer;
#[doc(hidden)]
pub mod internal;
mod math;
mod model;
mod network;
mod notice;
mod parallel;
mod ragged;
mod report;
mod scan;
mod schema;
mod shrink;
mod source;
mod spec;
mod split;
mod store;
mod task;
mod text;
mod train;

pub use api::{
    Cancel, Comparison, Event, Explanation, ExportFormat, ExportOptions, Found, Frontier, Kept, Measurement, Model,
    Network, Progress, Ranking, Samples, Session, Settings, Start,
};
pub use error::{Error, ErrorKind, Result};
pub use frame::{CellType, Column, Frame};
/// The version whose arrays this crate takes.
pub use ndarray;
pub use spec::{Setting, Target, ValueKind};
pub use task::{Evaluation, Prediction};
