//! Accounts of a run for people: the terminal summary and the HTML page.

pub mod evaluation;
pub mod model;
pub mod page;
pub mod samples;
pub mod scan;
