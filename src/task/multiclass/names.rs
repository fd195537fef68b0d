//! Reading a column of many class names.

use std::collections::HashMap;

use serde::Serialize;

use super::MOST_CLASSES;
use crate::{
    Error, Result,
    notice::Notice,
    task::{
        Label, LabelCell, Skipped,
        label::tally::{Tally, is_none},
        label_key,
    },
    text::{DecimalMark, count, counted, listed, quoted, shortened},
};

pub struct Names {
    column: String,
    tally: Tally,
    /// A model's classes, which lead the tally; 0 for a new table.
    known: usize,
    /// Those classes as a spreadsheet may respell them, where only one fits.
    respelled: HashMap<String, Option<usize>>,
    takes_none: bool,
    /// Where a class found no room.
    overflow: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    #[serde(flatten)]
    skipped: Skipped,
    label: String,
    /// By class number.
    pub classes: Vec<Class>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Class {
    pub value: String,
    rows: u64,
}

impl Names {
    /// With no `classes`, they are learned from the table.
    pub fn new(column: &str, classes: &[String], takes_none: bool) -> Self {
        let mut respelled = HashMap::new();
        for (class, name) in classes.iter().enumerate() {
            respelled.entry(label_key(name)).and_modify(|only| *only = None).or_insert(Some(class));
        }
        let tally = Tally::of(classes, classes.len() + MOST_CLASSES);
        let takes_none = takes_none || classes.iter().any(|class| is_none(class));
        Self { column: column.to_owned(), tally, known: classes.len(), respelled, takes_none, overflow: None }
    }

    pub fn read(&mut self, cell: impl LabelCell) -> Option<f32> {
        if cell.is_missing() && !(self.takes_none && is_none(&cell.name())) {
            return None;
        }
        let class = self.tally.count(cell, |name| self.respelled.get(&label_key(name)).copied().flatten());
        if class.is_none() {
            self.overflow.get_or_insert_with(|| cell.place());
        }
        Some(class.unwrap_or(0) as f32)
    }

    pub fn familiar(&self, spelling: u64) -> Option<f32> {
        self.tally.familiar(spelling).map(|class| class as f32)
    }

    pub fn repeat(&mut self, spelling: u64, rows: u64) {
        self.tally.repeat(spelling, rows);
    }

    pub fn has_failed(&self) -> bool {
        self.overflow.is_some()
    }

    /// The places in the tally, in the final order of the classes: by number, and words by their letters.
    fn order(&self) -> Vec<usize> {
        let values = &self.tally.values;
        let number = |place: usize| DecimalMark::Either.parse(&values[place].text).unwrap_or(f64::INFINITY);
        let mut order: Vec<usize> = (0..values.len()).collect();
        order[self.known..].sort_by(|&a, &b| number(a).total_cmp(&number(b)).then(values[a].text.cmp(&values[b].text)));
        order
    }

    /// The final number of each class. A model's table is scored as it is read, so its numbers stay.
    pub fn settle(&self) -> Vec<usize> {
        let mut numbers: Vec<usize> = (0..self.tally.values.len()).collect();
        if self.known == 0 {
            self.order().into_iter().enumerate().for_each(|(number, place)| numbers[place] = number);
        }
        numbers
    }

    fn classes(&self) -> Vec<Class> {
        let mut classes: Vec<_> = self.settle().into_iter().zip(&self.tally.values).collect();
        classes.sort_by_key(|&(number, _)| number);
        classes.into_iter().map(|(_, value)| Class { value: value.text.clone(), rows: value.rows }).collect()
    }

    pub fn label(&self) -> Label {
        Label::Multiclass {
            column: self.column.clone(),
            classes: self.classes().into_iter().map(|it| it.value).collect(),
        }
    }

    pub fn profile(&self, skipped: Skipped) -> Profile {
        Profile { skipped, label: self.column.clone(), classes: self.classes() }
    }

    pub fn check(&self) -> Result<()> {
        let Some(place) = &self.overflow else { return Ok(()) };
        let (column, most) = (quoted(&self.column), count(MOST_CLASSES));
        let beyond = if self.known > 0 { " that the model lacks" } else { "" };
        Err(Error::failure(format!("the label column {column} has more than {most} classes{beyond}"))
            .at(place)
            .cure("Name another column with --label, or join the rare classes."))
    }

    /// The classes that the model lacks, with their rows.
    pub fn unknown(&self) -> Option<String> {
        let unknown = self.tally.values[self.known..]
            .iter()
            .map(|it| format!("{} ({})", quoted(&it.text), counted(it.rows, "row")));
        Some(listed(unknown)).filter(|list| self.known > 0 && !list.is_empty())
    }

    pub fn notice(&self) -> Option<Notice> {
        if let Some(unknown) = self.unknown() {
            let warning =
                format!("the model has no class {unknown}; such rows count as wrong, and are left out of the loss");
            return Some(Notice::Warning(warning));
        }
        let mut first = HashMap::new();
        let mut values = self.tally.values[self.known..].iter().map(|value| &value.text);
        let (one, other) = values.find_map(|name| Some((first.insert(label_key(name), name)?, name)))?;
        Some(Notice::Warning(format!(
            "{} and {} are two classes; if they are one, spell them alike",
            quoted(one),
            quoted(other)
        )))
    }
}

impl Profile {
    pub fn describe(&self) -> String {
        let classes = self.classes.iter().map(|class| format!("{} ({})", shortened(&class.value), count(class.rows)));
        format!("{}: {} classes: {}", shortened(&self.label), count(self.classes.len()), listed(classes))
    }
}
