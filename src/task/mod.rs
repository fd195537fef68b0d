//! What a label means.

mod label;

pub use label::Label;
