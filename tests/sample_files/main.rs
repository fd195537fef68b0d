//! How sample files are read, mostly as `seedscan inspect` shows it.

mod columns;
mod commands;
mod dialects;
mod faults;
mod headers;
mod labels;
mod limits;
mod memory;
mod support;
mod vectors;
