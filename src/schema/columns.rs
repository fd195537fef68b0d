//! How the cells of a table become samples. A model stores this, to read new files the same way.

use std::{collections::HashSet, sync::Arc};

use super::{Constraint, FEWEST_SHARERS, NumberScale, minutes};
use crate::{
    Error, Result,
    ragged::Vocabulary,
    source::{DAY_SECONDS, DateStyle, USUAL_MISSING, time_text},
    spec::ReadingRules,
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
    /// The currency, `%` or other unit that its numbers were written with, if any.
    pub unit: String,
    /// The share of its cells in training that had a category which is not among its values.
    pub rare_share: f32,
    /// The share to expect in new rows, if some categories were not kept.
    pub new_share: Option<f32>,
    pub scale: NumberScale,
    pub constraint: Constraint,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ColumnKind {
    /// `offset` is subtracted in `f64`, where `f32` could not tell the column's values apart.
    Number { offset: f64 },
    /// A value's code is its position in `values`; any other text has the code `values.len()`.
    Category { values: Vec<String> },
    /// Minutes from `origin`, a midnight in seconds since 1970.
    Date { origin: i64, style: DateStyle },
    /// Text, or all the sparse columns of a table as one. A cell is a handle to its terms.
    Ragged(Arc<Vocabulary>),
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
        let number = |name: &String| InputColumn::new(name, ColumnKind::Number { offset: 0.0 });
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

    /// Whether an input tells people apart, so that every new row is meant to have a new value.
    pub fn is_group(&self, input: usize) -> bool {
        self.group.as_ref() == Some(&self.inputs[input].name)
    }

    pub fn ragged_inputs(&self) -> impl Iterator<Item = (usize, &Vocabulary)> + Clone {
        self.inputs.iter().enumerate().filter_map(|(input, it)| Some((input, it.kind.vocabulary()?)))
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
        match self.inputs.iter().find(|input| !(input.kind.is_sound() && input.scale.is_sound())) {
            Some(input) => {
                refuse(format!("input {} has a bad offset, or repeats a category or a term", quoted(&input.name)))
            }
            None => Ok(()),
        }
    }
}

impl InputColumn {
    pub fn new(name: &str, kind: ColumnKind) -> Self {
        let (unit, rare_share, new_share, scale, constraint) = Default::default();
        Self { name: name.to_owned(), kind, unit, rare_share, new_share, scale, constraint }
    }

    /// The input for a number, a category's code, or seconds since 1970.
    pub fn cell(&self, value: f64) -> f32 {
        match self.kind {
            ColumnKind::Number { offset } => (self.scale.apply(value) - offset) as f32,
            ColumnKind::Category { .. } => value as f32,
            ColumnKind::Ragged(_) => f32::NAN,
            ColumnKind::Date { origin, .. } => minutes(value, origin),
        }
    }

    /// A cell as a sample file could have it. A category that the model does not know has no name.
    pub fn text(&self, cell: f32) -> String {
        match &self.kind {
            _ if cell.is_nan() => String::new(),
            ColumnKind::Category { values } => values.get(cell as usize).map_or("(rare)", String::as_str).to_owned(),
            // Without the digits that rounding to `f32` added.
            ColumnKind::Number { offset } => {
                let digits = if self.scale == NumberScale::Logarithmic { 4 } else { 15 };
                exact(significant(self.scale.invert(cell.to_string().parse().unwrap_or(0.0) + offset), digits))
            }
            ColumnKind::Ragged(_) => String::new(),
            ColumnKind::Date { origin, .. } => time_text(origin + 60 * cell.round() as i64),
        }
    }

    /// Keeps the categories with these rising codes, given the training rows' `cells`. The others become rare ones.
    pub fn keep_categories(&mut self, codes: &[u32], cells: impl Iterator<Item = f32>) {
        let ColumnKind::Category { values } = &mut self.kind else { return };
        *values = codes.iter().map(|&code| std::mem::take(&mut values[code as usize])).collect();
        let mut rows = vec![0; codes.len() + 1];
        for cell in cells.filter(|cell| !cell.is_nan()) {
            rows[codes.binary_search(&(cell as u32)).unwrap_or(codes.len())] += 1;
        }
        let (all, rare) = (rows.iter().sum::<usize>().max(1) as f32, rows.pop().unwrap_or_default());
        // Left out in turn, the rows of a value that only just has enough would find it rare.
        let nearly_rare: usize = rows.iter().filter(|&&rows| rows <= FEWEST_SHARERS).sum();
        (self.rare_share, self.new_share) = (rare as f32 / all, Some((rare + nearly_rare) as f32 / all));
    }
}

impl ColumnKind {
    pub fn vocabulary(&self) -> Option<&Vocabulary> {
        if let Self::Ragged(vocabulary) = self { Some(vocabulary) } else { None }
    }

    pub fn is_date(&self) -> bool {
        matches!(self, Self::Date { .. })
    }

    /// For dates that have times of day: the share of some `minutes` at midnight, or at the time that fills in for none.
    pub fn timeless_share(&self, minutes: &[f32]) -> Option<f32> {
        let &Self::Date { style: DateStyle { usual_time: Some(usual), .. }, .. } = self else { return None };
        let is_timeless = |minute: &&f32| {
            let midnight = (f64::from(**minute) / 1_440.0).floor() * 1_440.0;
            [0, usual].iter().any(|&time| (midnight + time as f64 / 60.0) as f32 == **minute)
        };
        Some(minutes.iter().filter(is_timeless).count() as f32 / minutes.len().max(1) as f32)
    }

    fn is_sound(&self) -> bool {
        match self {
            Self::Number { offset } => offset.is_finite(),
            Self::Ragged(vocabulary) => vocabulary.is_sound(),
            Self::Date { style, .. } => {
                (0..=9_999).contains(&style.last_year)
                    && style.usual_time.is_none_or(|it| (0..DAY_SECONDS).contains(&it))
            }
            Self::Category { values } => values.iter().collect::<HashSet<_>>().len() == values.len(),
        }
    }
}
