//! The library's public face. It is small, because all of it has to keep working.

mod model;
mod samples;
mod scan;
mod settings;

pub use model::{Model, Prediction};
pub use samples::Samples;
pub use scan::{Found, Network};
pub use settings::Settings;
