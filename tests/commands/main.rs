//! The commands, run as a user runs them. Each has a file of its name.

mod bbnet;
mod bbtools;
mod calibrate;
#[cfg(unix)]
mod checkpoint;
mod coverage;
mod dates;
mod designs;
mod drift;
mod evaluate;
mod expected;
mod explain;
mod files;
mod frozen;
mod frozen_cases;
mod groups;
mod knowledge;
mod labels;
mod library;
mod machine;
mod many_categories;
mod merge;
mod model_file;
mod modes;
#[cfg(feature = "mpi")]
mod mpi;
mod outputs;
mod predict;
mod privacy;
mod recipes;
mod report;
mod scan;
mod seen;
mod segments;
mod session;
mod shrink;
mod small;
mod space;
mod sparse;
mod support;
mod targets;
mod tasks;
mod texts;
mod timeline;
mod train;
mod usage;
