//! How sample files are read, as `seedscan inspect` shows it.

mod columns;
mod dialects;
mod faults;
mod headers;
mod labels;
mod limits;
mod support;
mod vectors;
