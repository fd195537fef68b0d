//! The command line: one file for each command.

mod options;
