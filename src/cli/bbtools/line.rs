//! A native command line, as it is built, shown and parsed.

use std::fmt;

use clap::Parser;

use crate::{Error, Result, cli::Cli};

/// Words that follow `seedscan`.
#[derive(Clone, Default)]
pub struct Line(Vec<String>);

impl Line {
    pub fn new<'a>(command: &str, files: impl IntoIterator<Item = &'a String>) -> Self {
        let file =
            |name: &String| if name.starts_with('-') && name != "-" { format!("./{name}") } else { name.clone() };
        Self([command.to_owned()].into_iter().chain(files.into_iter().map(file)).collect())
    }

    pub fn flag(mut self, flag: &str, value: impl fmt::Display) -> Self {
        match value.to_string() {
            value if value.starts_with('-') => self.0.push(format!("{flag}={value}")),
            value => self.0.extend([flag.to_owned(), value]),
        }
        self
    }

    pub fn switch(mut self, flag: &str) -> Self {
        self.0.push(flag.to_owned());
        self
    }

    /// The flag once for each value, so not at all for `None`.
    pub fn flags(self, flag: &str, values: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        values.into_iter().fold(self, |line, value| line.flag(flag, value))
    }

    pub fn and(mut self, flags: &Self) -> Self {
        self.0.extend_from_slice(&flags.0);
        self
    }

    pub fn parse(&self) -> Result<Cli> {
        Cli::try_parse_from(["seedscan"].into_iter().chain(self.0.iter().map(String::as_str))).map_err(|fault| {
            let fault = fault.to_string();
            let first_line = fault.lines().next().unwrap_or_default();
            Error::usage(first_line.trim_start_matches("error: "))
                .cure(format!("Correct the setting behind it. The command would be: {self}"))
        })
    }
}

/// As a POSIX shell takes it.
impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("seedscan")?;
        self.0.iter().try_for_each(|word| write!(out, " {}", crate::text::shell_word(word)))
    }
}
