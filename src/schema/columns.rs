//! How the cells of a table become samples. A model stores this, to read new files the same way.

use std::collections::HashSet;

use crate::{
    Error, Result,
    source::{USUAL_MISSING, time_text},
    spec::{DateOrder, ReadingRules},
    task::Label,
    text::{DecimalMark, exact, quoted, significant},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub inputs: Vec<InputColumn>,
    pub label: Label,
    /// The column that weighed the rows.
    pub weight: Option<String>,
    /// The column that grouped them.
    pub group: Option<String>,
    /// The cells that count as missing, besides empty ones.
    pub missing: Vec<String>,
    /// Every column of the table in order, used or not, which places the others in a file with no header.
    pub columns: Vec<String>,
    pub matching: Matching,
    /// What settles a cell such as `1,234` in a file that does not show its own decimal mark.
    pub decimal_mark: Option<DecimalMark>,
    pub rules: ReadingRules,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InputColumn {
    pub name: String,
    pub kind: ColumnKind,
    /// The currency or `%` that its numbers were written with, if any.
    pub unit: String,
    /// The share of its cells in training that had a category which is not among its values.
    pub rare_share: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ColumnKind {
    /// `offset` is subtracted in `f64`, where `f32` could not tell the column's values apart.
    Number { offset: f64 },
    /// A value's code is its position in `values`; any other text has the code `values.len()`.
    Category { values: Vec<String> },
    /// Minutes from `origin`, a midnight in seconds since 1970. `order` is that of the cells like `1/3/24`, if any showed it.
    Date { origin: i64, order: Option<DateOrder> },
}

/// How the columns of a new file are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// By name if the file has a header, and otherwise by position.
    Name,
    /// By position, because the names are made up.
    Position,
    /// The inputs come first and the outputs last, whatever stands between them.
    Leading,
}

impl Schema {
    /// For a network that knows only how many numbers it takes and gives.
    pub fn positional(inputs: usize, outputs: usize) -> Self {
        let columns: Vec<String> = (1..=inputs + outputs).map(|place| format!("column{place}")).collect();
        let number = |name: &String| InputColumn {
            name: name.clone(),
            kind: ColumnKind::Number { offset: 0.0 },
            unit: String::new(),
            rare_share: 0.0,
        };
        Self {
            inputs: columns[..inputs].iter().map(number).collect(),
            label: Label::Targets { columns: columns[inputs..].to_vec() },
            weight: None,
            group: None,
            missing: USUAL_MISSING.map(String::from).to_vec(),
            columns,
            matching: Matching::Leading,
            decimal_mark: None,
            rules: ReadingRules::default(),
        }
    }

    pub fn outputs(&self) -> usize {
        self.label.columns().len()
    }

    /// Refuses a schema that no table could have given.
    pub fn check(&self) -> Result<()> {
        let refuse = |why: String| Err(Error::failure(why));
        if self.inputs.is_empty() || self.outputs() == 0 {
            return refuse("there are no input columns, or no label column".to_owned());
        }
        let mut unused: HashSet<&String> = self.columns.iter().filter(|name| !name.is_empty()).collect();
        if unused.len() != self.columns.len() {
            return refuse("a column name is empty or repeated".to_owned());
        }
        let mut used = self.inputs.iter().map(|input| &input.name).chain(self.label.columns()).chain(&self.weight);
        if let Some(name) = used.find(|name| !unused.remove(name)) {
            return refuse(format!("column {} is used twice, or is not among the table's columns", quoted(name)));
        }
        self.label.check()?;
        match self.inputs.iter().find(|input| !input.kind.is_sound()) {
            Some(input) => refuse(format!("input {} has a bad offset or repeats a category", quoted(&input.name))),
            None => Ok(()),
        }
    }
}

impl InputColumn {
    /// A cell as a sample file could have it. A category that the model does not know has no name.
    pub fn text(&self, cell: f32) -> String {
        match &self.kind {
            _ if cell.is_nan() => String::new(),
            ColumnKind::Category { values } => values.get(cell as usize).map_or("(rare)", String::as_str).to_owned(),
            // Without the digits that rounding to `f32` added.
            ColumnKind::Number { offset } => exact(significant(cell.to_string().parse().unwrap_or(0.0) + offset, 15)),
            ColumnKind::Date { origin, .. } => time_text(origin + 60 * cell.round() as i64),
        }
    }

    /// Keeps the categories with these rising codes, given the training rows' `cells`. The others become rare ones.
    pub fn keep_categories(&mut self, codes: &[u32], cells: impl Iterator<Item = f32>) {
        let ColumnKind::Category { values } = &mut self.kind else { return };
        *values = codes.iter().map(|&code| std::mem::take(&mut values[code as usize])).collect();
        let are_rare = cells.filter(|cell| !cell.is_nan()).map(|cell| codes.binary_search(&(cell as u32)).is_err());
        let (rare, all) = are_rare.fold((0, 0), |(rare, all), is_rare| (rare + usize::from(is_rare), all + 1));
        self.rare_share = rare as f32 / usize::max(all, 1) as f32;
    }
}

impl ColumnKind {
    pub fn is_date(&self) -> bool {
        matches!(self, Self::Date { .. })
    }
    fn is_sound(&self) -> bool {
        match self {
            Self::Number { offset } => offset.is_finite(),
            Self::Date { .. } => true,
            Self::Category { values } => values.iter().collect::<HashSet<_>>().len() == values.len(),
        }
    }
}
