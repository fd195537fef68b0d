//! The flags that say how sample files are read.

use crate::{
    Error, Result,
    api::program::{Charset, Choices, DateOrder, DecimalMark, Delimiter, InputSpec, LineNumbers, values},
};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// The column to predict, by name or number from 1 [default: the column named label, class, target, outcome or y,
    /// else the last]
    #[arg(long, value_name = "COL")]
    pub label: Option<String>,

    /// The labels of the positive class [default: true or yes, the larger number, else the rarer label]
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    pub positive: Vec<String>,

    /// Use exactly these columns as inputs; 3..7 is a range
    #[arg(long, value_name = "COLS")]
    pub inputs: Vec<String>,

    /// Leave these columns out
    #[arg(long, value_name = "COLS")]
    pub ignore: Vec<String>,

    /// Read these columns as categories, even if they hold numbers
    #[arg(long, value_name = "COLS")]
    pub categorical: Vec<String>,

    /// The order of dates such as 1/3/24: dmy, mdy, ymd, or a pattern such as %d/%m/%y [default: by the other cells]
    #[arg(long, value_name = "ORDER")]
    pub date_format: Option<DateOrder>,

    /// The column that weighs each row in the loss and the rates
    #[arg(long, value_name = "COL")]
    pub weight: Option<String>,

    /// The cells that count as missing, besides empty ones [default: NA, NaN, ?, null, #N/A and the like]
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    pub missing: Option<Vec<String>>,

    /// What separates cells: comma, tab, semicolon, pipe, space or one character [default: detected]
    #[arg(long, value_name = "NAME")]
    pub delimiter: Option<Delimiter>,

    /// The decimal mark, point or comma; the other may separate thousands [default: detected]
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<DecimalMark>,

    /// Pass over these lines of each file, counted from 1; 3..7 is a range
    #[arg(long, value_name = "LIST")]
    pub skip_lines: Option<LineNumbers>,

    /// The first row names the columns [default: detected]
    #[arg(long, conflicts_with = "no_header")]
    pub header: bool,

    /// The first row is a sample
    #[arg(long)]
    pub no_header: bool,

    /// The character set, such as windows-1252 [default: UTF-8, or what a byte-order mark says]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Charset>,

    /// Go on with a changed unit, shifted columns, or a blank input that the model needs
    #[arg(long)]
    pub allow_mismatch: bool,
}

impl InputArgs {
    /// These choices, and no others.
    pub fn choices(&self) -> Result<Choices> {
        let items = |lists: &[String]| lists.iter().flat_map(|list| values::list(list)).collect::<Vec<_>>();
        let list = |lists: &[String], flag: &str| match items(lists) {
            items if items.contains(&String::new()) => Err(Error::usage(format!("{flag} has an empty item"))),
            items => Ok(items),
        };
        let input = InputSpec {
            label: self.label.clone(),
            positive: list(&self.positive, "--positive")?,
            inputs: list(&self.inputs, "--inputs")?,
            ignore: list(&self.ignore, "--ignore")?,
            categorical: list(&self.categorical, "--categorical")?,
            weight: self.weight.clone(),
            missing: self.missing.as_deref().map(items),
            delimiter: self.delimiter,
            header: (self.header || self.no_header).then_some(self.header),
            encoding: self.encoding,
            decimal: self.decimal,
            date_format: self.date_format,
            skip_lines: self.skip_lines.clone().unwrap_or_default(),
            allows_mismatch: self.allow_mismatch,
            ..InputSpec::default()
        };
        Ok(Choices { input, ..Choices::default() })
    }
}
