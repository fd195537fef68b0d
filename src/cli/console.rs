//! Everything that goes to stderr, apart from progress.

use std::{fmt::Display, io::Write};

use anstyle::{AnsiColor, Style};

use crate::Error;

const HEADING: Style = Style::new().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();

/// How much this process says.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Console {
    /// An MPI rank that is not the leader.
    ErrorsOnly,
    Quiet,
    Normal,
}

impl Console {
    /// One line of a summary.
    pub fn line(self, heading: &str, text: impl Display) {
        if self == Self::Normal {
            print(format!("{HEADING}{heading:<11}{HEADING:#} {text}"));
        }
    }

    pub fn note(self, text: impl Display) {
        if self == Self::Normal {
            print(format!("{HEADING}note:{HEADING:#} {text}"));
        }
    }

    pub fn warn(self, text: impl Display) {
        if self >= Self::Quiet {
            print(format!("{WARNING}warning:{WARNING:#} {text}"));
        }
    }
}

pub fn report(error: &Error) {
    print(format!("{ERROR}error:{ERROR:#} {error}"));
}

/// `anstream` drops the colours without a terminal, or with `NO_COLOR`. A closed stderr must not end the work.
fn print(line: String) {
    anstream::stderr().write_all((line + "\n").as_bytes()).ok();
}
