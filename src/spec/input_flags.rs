//! The flags that say how a table is read, as they would be typed.

use super::{InputSpec, Named};
use crate::text::{flag_list, shell_word};

impl InputSpec {
    /// The flags that were given, as they would be typed.
    pub fn flags(&self) -> Vec<String> {
        let joined = |items: &[String]| flag_list(items.iter().map(String::as_str));
        let listed = |items: &[String]| (!items.is_empty()).then(|| joined(items));
        let valued = [
            ("label", self.label.clone()),
            ("positive", listed(&self.positive)),
            ("inputs", listed(&self.inputs)),
            ("ignore", listed(&self.ignore)),
            ("categorical", listed(&self.categorical)),
            ("text", listed(&self.text)),
            ("weight", self.weight.clone()),
            ("missing", self.missing.as_deref().map(joined)),
            ("delimiter", self.delimiter.map(|delimiter| delimiter.to_string())),
            ("encoding", self.encoding.map(|charset| charset.decoder().map_or("utf-8", |it| it.name()).to_owned())),
            ("date-format", self.date_format.map(|order| order.name().to_owned())),
            ("decimal", self.decimal.map(|mark| mark.to_string())),
            ("skip-lines", Some(self.skip_lines.to_string()).filter(|lines| !lines.is_empty())),
        ];
        let valued = valued.into_iter().filter_map(|(flag, value)| Some(flag_with(flag, &value?)));
        valued.chain(self.header.map(|has| if has { "--header" } else { "--no-header" }.to_owned())).collect()
    }
}

/// A flag and its value for a shell. A value that starts with a dash is joined on, or it would be taken for a flag.
pub fn flag_with(flag: &str, value: &str) -> String {
    format!("--{flag}{}{}", if value.starts_with('-') && value != "-" { "=" } else { " " }, shell_word(value))
}
