//! Why a model decides, where it fails, and when its data has changed. All is by the user's columns.

mod comparison;
mod drift;
mod effects;
mod importance;
mod reasons;
mod segments;
mod terms;

pub use comparison::{Difference, compare};
pub use drift::{Drift, WARNING_ROWS, drift, warn_of_drift};
pub use effects::{Effect, effects};
pub use importance::{ExplainedRows, Importance};
pub use reasons::Reasons;
pub use segments::{Segment, crossed, segments, segments_of_input};
pub use terms::{TermEffect, term_effects};
