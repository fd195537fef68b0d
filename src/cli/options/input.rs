//! The flags that say how sample files are read.

use crate::{
    Error, Result,
    data::{Charset, Delimiter, InputOptions},
};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// The column that holds the class, by name or number from 1 [default: the two-valued column named label, class,
    /// target, outcome or y, else the last]
    #[arg(long, value_name = "COL")]
    pub label: Option<String>,

    /// The labels of the positive class [default: true or yes, the larger number, else the rarer label]
    #[arg(long, value_name = "VALUES", value_delimiter = ',', allow_hyphen_values = true)]
    pub positive: Vec<String>,

    /// Use exactly these columns as inputs; 3..7 is a range
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    pub inputs: Vec<String>,

    /// Leave these columns out
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    pub ignore: Vec<String>,

    /// Read these columns as categories, even if they hold numbers
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    pub categorical: Vec<String>,

    /// The column that weighs each row in the loss and the rates
    #[arg(long, value_name = "COL")]
    pub weight: Option<String>,

    /// The cells that count as missing, besides empty ones [default: NA, NaN, ?, null, #N/A and the like]
    #[arg(long, value_name = "VALUES", value_delimiter = ',', allow_hyphen_values = true)]
    pub missing: Option<Vec<String>>,

    /// What separates cells: comma, tab, semicolon, pipe, space or one character [default: detected]
    #[arg(long, value_name = "NAME")]
    pub delimiter: Option<Delimiter>,

    /// The first row names the columns [default: detected]
    #[arg(long, conflicts_with = "no_header")]
    pub header: bool,

    /// The first row is a sample
    #[arg(long)]
    pub no_header: bool,

    /// The character set, such as windows-1252 [default: UTF-8, or what a byte-order mark says]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Charset>,
}

impl InputArgs {
    pub fn options(&self) -> Result<InputOptions> {
        let trimmed = |values: &[String]| values.iter().map(|value| value.trim().to_owned()).collect::<Vec<_>>();
        let list = |values: &[String], flag: &str| match trimmed(values) {
            values if values.contains(&String::new()) => Err(Error::usage(format!("{flag} has an empty item"))),
            values => Ok(values),
        };
        Ok(InputOptions {
            label: self.label.clone(),
            positive: list(&self.positive, "--positive")?,
            inputs: list(&self.inputs, "--inputs")?,
            ignore: list(&self.ignore, "--ignore")?,
            categorical: list(&self.categorical, "--categorical")?,
            weight: self.weight.clone(),
            missing: self.missing.as_deref().map(trimmed),
            delimiter: self.delimiter,
            header: (self.header || self.no_header).then_some(self.header),
            encoding: self.encoding,
        })
    }
}
