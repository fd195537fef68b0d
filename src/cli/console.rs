//! Everything that goes to stderr, apart from progress.

use std::{fmt::Display, io::Write};

use anstyle::{AnsiColor, Style};

use crate::{Error, notice::Notice};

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

    pub fn lines(self, lines: impl IntoIterator<Item = (&'static str, String)>) {
        lines.into_iter().for_each(|(heading, text)| self.line(heading, text));
    }

    pub fn notices<'a>(self, notices: impl IntoIterator<Item = &'a Notice>) {
        for notice in notices {
            match notice {
                Notice::Note(text) => self.note(text),
                Notice::Warning(text) => self.warn(text),
            }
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
