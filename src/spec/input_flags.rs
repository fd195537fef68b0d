//! The flags that say how a table is read, both ways.

use super::{
    InputSpec, Named, flag_with,
    values::{list, switch},
};
use crate::text::flag_list;

impl InputSpec {
    /// Whether the flag is one of these.
    pub(super) fn set(&mut self, flag: &str, value: &str) -> Result<bool, String> {
        match flag {
            "label" => self.label = Some(value.to_owned()),
            "positive" => self.positive = list(value),
            "inputs" => self.inputs = list(value),
            "ignore" => self.ignore = list(value),
            "categorical" => self.categorical = list(value),
            "weight" => self.weight = Some(value.to_owned()),
            "missing" => self.missing = Some(list(value)),
            "delimiter" => self.delimiter = Some(value.parse()?),
            "header" => self.header = Some(switch(value)?),
            "no-header" => self.header = Some(!switch(value)?),
            "encoding" => self.encoding = Some(value.parse()?),
            "date-format" => self.date_format = Some(value.parse()?),
            "decimal" => self.decimal = Some(value.parse()?),
            "skip-lines" => self.skip_lines = value.parse()?,
            "allow-mismatch" => self.allows_mismatch = switch(value)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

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
