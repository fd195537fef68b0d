//! The library's public face, and all that the command line uses. It is small, because all of it has to keep working.

mod autosave;
mod diagnose;
mod event;
mod explain;
mod found;
mod measure;
mod model;
mod predict;
mod ranking;
mod samples;
mod scan;
mod session;
mod settings;
mod shrink;
mod start;
mod train;

pub use diagnose::Comparison;
pub use event::{Event, Progress};
pub use explain::Explanation;
pub use found::{Found, Kept, Network};
pub use measure::Measurement;
pub use model::Model;
pub use ranking::Ranking;
pub use samples::*;
pub use session::{Cancel, Session};
pub use settings::Settings;
pub use shrink::Frontier;
pub use start::Start;

pub use crate::export::{ExportFormat, ExportOptions};
#[cfg(all(feature = "cli", feature = "parquet"))]
pub(crate) use crate::source::check_output as check_outside_folder;
#[cfg(feature = "cli")]
pub(crate) use crate::store::bbnet::check_tag as check_bbnet_tag;
