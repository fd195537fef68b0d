//! Accounts of a run: lines for the terminal, tables as CSV, and the HTML page.

pub mod command;
pub mod explanation;
pub mod frontier;
pub mod model;
pub mod page;
pub mod predictions;
pub mod samples;
pub mod scan;
pub mod tables;
mod timeline;

/// A heading and its text.
pub type Line = (&'static str, String);
