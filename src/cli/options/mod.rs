//! The groups of flags that commands share.

pub mod input;
pub mod split;
pub mod values;
