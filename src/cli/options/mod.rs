//! The groups of flags that commands share.

pub mod inherited;
pub mod input;
pub mod space;
pub mod split;
pub mod target;
pub mod training;
pub mod values;
