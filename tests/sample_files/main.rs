//! How sample files are read, mostly as `seedscan inspect` shows it.

mod amounts;
mod categories;
mod columns;
mod commands;
mod dates;
mod dialects;
mod faults;
mod formats;
mod headers;
mod labels;
mod limits;
mod measures;
mod memory;
mod new_files;
#[cfg(feature = "parquet")]
mod parquet;
mod support;
mod vectors;
