//! All that can change a result, as plain data.

mod input;
mod split;

pub use input::{Charset, Delimiter, InputSpec};
pub use split::{
    AUTOMATIC_FOLDS, AUTOMATIC_FRACTION, SMALL_TABLE_ROWS, Shares, SplitOrder, SplitSpec, TestRule, ValidationRule,
};
