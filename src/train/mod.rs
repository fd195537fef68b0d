//! From a seed to a trained network: candidates, the optimiser, epochs, blocks and the three modes.

mod blocks;
mod candidate;
mod ensemble;
mod keeper;
mod learner;
mod modes;
mod plan;
mod problem;
mod recipe;
mod restart;
mod row;
mod shape;
mod space;
mod trainee;

pub use blocks::{Pace, Run};
pub use candidate::{Candidate, Dims, Units};
pub use ensemble::{Ensemble, Judged, check_members};
pub use keeper::Keeper;
pub use learner::{Batch, Learner, SLICE_ROWS, Scratch};
pub use modes::{Mode, Traffic};
pub use plan::Plan;
pub use problem::Problem;
pub use recipe::{RECIPE, Recipe, unescape};
pub use restart::restart;
pub use row::{Row, TestFigures, Trained};
pub use shape::Shape;
pub use space::{Space, Span};
pub use trainee::Trainee;
