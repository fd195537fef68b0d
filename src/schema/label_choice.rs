//! Which column of a new table is the label, and what its task is: a guess from the first rows, checked at the end.
//!
//! A column of two values comes first, as in version 0.1. Failing that, it is the one named as a label, or the last.

use std::collections::HashSet;

use super::{
    input::Input,
    new_table::NewTable,
    numbers::Numbers,
    uses::{LABEL_NAMES, Use, names_identifier, names_label},
};
use crate::{
    Error, Result,
    notice::Notice,
    source::{Batch, Cell, Declared, Source},
    spec::{InputSpec, Named, TaskKind},
    task::{Census, Guess, LabelReader, Prior, label_key},
    text::{argument, count, counted, listed, quoted, shortened},
};

/// The last words of names such as `CLASS`, `Cover_Type` and `productCategory`.
const CLASS_WORDS: [&str; 9] = ["class", "type", "category", "kind", "cluster", "group", "code", "species", "digit"];
/// Tables are usually partitioned by time, which is no label.
const TIME_WORDS: [&str; 11] = ["year", "quarter", "month", "week", "day", "hour", "date", "time", "dt", "ds", "ts"];
/// A text column with more values is not suggested as the label.
const MOST_LIKELY_CLASSES: usize = 30;

/// A file sorted by class shows one value at its top, so the guess is checked once every row has been read.
pub fn likeliest_label(head: &Batch, free: &[usize], spec: &InputSpec) -> Option<usize> {
    let names = head.header.columns.all();
    let named = free.iter().copied().filter(|&place| names_label(&names[place]));
    let named: Vec<(usize, HashSet<String>)> = named.map(|place| (place, label_values(head, place))).collect();
    let only = |test: &dyn Fn(&HashSet<String>) -> bool| {
        let mut passed = named.iter().filter(|(_, values)| test(values));
        passed.next().filter(|_| passed.next().is_none()).map(|(place, _)| *place)
    };
    let of_two = only(&|values| spec.positive.iter().any(|value| values.contains(&label_key(value))))
        .or_else(|| only(&|values| values.len() == LabelReader::USUAL_VALUES))
        .or_else(|| only(&|values| values.len() <= LabelReader::USUAL_VALUES))
        .or_else(|| free.last().copied())?;
    match spec.task {
        Some(TaskKind::Binary) => Some(of_two),
        None if label_values(head, of_two).len() <= LabelReader::USUAL_VALUES => Some(of_two),
        _ => named_or_last(names, free),
    }
}

fn named_or_last(names: &[String], free: &[usize]) -> Option<usize> {
    let is = |place: usize, name: &str| names[place].eq_ignore_ascii_case(name);
    let is_coordinate = |place: usize| is(place, "y") && place > 0 && is(place - 1, "x");
    let named = |name: &&str| free.iter().copied().find(|&place| is(place, name) && !is_coordinate(place));
    let last = free.last().copied();
    last.filter(|&last| names_label(&names[last])).or_else(|| LABEL_NAMES.iter().find_map(named)).or(last)
}

fn label_values(head: &Batch, place: usize) -> HashSet<String> {
    head.present(place).map(|cell| label_key(&cell.category())).collect()
}

/// Whether a column holds fractions that are too many to be the names of classes.
pub fn holds_targets(head: &Batch, place: usize) -> bool {
    head.present(place).all(|cell| matches!(cell.number(), Some(0.0..=1.0)))
        && label_values(head, place).len() > LabelReader::USUAL_VALUES
}

pub fn reader(head: &Batch, place: usize, spec: &InputSpec, guess: Option<Guess>) -> LabelReader {
    let column = &head.header.columns.all()[place];
    let prior = match head.header.declared(place) {
        Declared::Categories => Prior::DeclaredCategories,
        _ if ends_in(column, &CLASS_WORDS) => Prior::NamedLikeClass,
        _ => Prior::Nothing,
    };
    let guess = guess.unwrap_or_else(|| {
        let mut census = Census::new(column, spec, prior);
        (0..head.rows()).for_each(|row| census.add(head.cell(row, place)));
        census.guess()
    });
    let offset = Numbers::suited_to(head.present(place).filter_map(Cell::number)).offset;
    LabelReader::of_column(column, spec, prior, guess, offset)
}

/// Whether the last word of a name, in snake case or camel case, is one of `words`.
fn ends_in(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| {
        name.split_at_checked(name.len().saturating_sub(word.len())).is_some_and(|(stem, end)| {
            let is_camel_case = stem.ends_with(char::is_lowercase) && end.starts_with(char::is_uppercase);
            end.eq_ignore_ascii_case(word) && (is_camel_case || !stem.ends_with(char::is_alphabetic))
        })
    })
}

impl NewTable<'_> {
    fn label_name(&self) -> &String {
        &self.reader.layout.names.all()[self.reader.layout.labels[0]]
    }

    /// Candidate inputs that have the name of a label.
    fn named_like_label(&self) -> impl Iterator<Item = &Input> {
        let candidates = self.inputs().filter(|&(place, _)| self.uses[place] == Use::Candidate);
        candidates.map(|(_, input)| input).filter(|input| names_label(&input.name))
    }

    /// Whether the table must be read again, now that every row is known; if so, corrects `spec` or `guess`.
    pub fn reconsider(&self, source: &Source<'_>, spec: &mut InputSpec, guess: &mut Option<Guess>) -> Result<bool> {
        let (fact, cure) = if let Some(label) = self.truer_label(spec).filter(|_| spec.label.is_none()) {
            spec.label = Some(label.to_owned());
            (quoted(label), format!("--label {}", argument(label)))
        } else if let (None, Some(truer)) = (*guess, self.reader.labels.reader.truer_guess()) {
            self.check_task()?;
            *guess = Some(truer);
            let missing = if truer.takes_none { " --missing NA" } else { "" };
            (format!("for --task {}", truer.task.name()), format!("--task {}{missing}", truer.task.name()))
        } else {
            return Ok(false);
        };
        if source.can_reread() {
            return Ok(true);
        }
        Err(Error::failure(format!("the first rows did not show that the label is {fact}"))
            .at(self.reader.name())
            .cure(format!("A pipe cannot be read twice: give {cure}.")))
    }

    /// The label by the rule, if it is not the one that was guessed.
    fn truer_label(&self, spec: &InputSpec) -> Option<&str> {
        let (reader, label) = (&self.reader.labels.reader, self.reader.layout.labels[0]);
        let has_two = reader.census()?.distinct() == LabelReader::USUAL_VALUES;
        if reader.classes().is_some_and(|it| it.holds_positive()) || spec.task.is_some_and(|it| it != TaskKind::Binary)
        {
            return None;
        }
        let rivals: Vec<&Input> = self.named_like_label().filter(|input| input.resembles_label()).collect();
        let of_two = match (&rivals[..], has_two && names_label(self.label_name())) {
            ([], true) => None,
            ([rival], false) => Some(&rival.name),
            _ => {
                let last =
                    self.inputs().last().filter(|&(place, _)| place > label && self.uses[place] == Use::Candidate);
                last.filter(|(_, last)| last.resembles_label()).map(|(_, last)| &last.name)
            }
        };
        let by_name = || {
            let names = self.reader.layout.names.all();
            let place = named_or_last(names, &super::uses::places(&self.uses, &[Use::Candidate, Use::Label]))?;
            (place != label && names_label(&names[place]) && !has_two && spec.task.is_none()).then_some(&names[place])
        };
        of_two.or_else(by_name).map(String::as_str)
    }

    /// Refuses a label that was taken only for being the last column, where the table speaks against that.
    pub fn check_guessed_label(&self) -> Result<()> {
        let (labels, label) = (&self.reader.labels, quoted(self.label_name()));
        if names_label(self.label_name()) {
            return Ok(());
        }
        let is_key = |&(place, input): &(usize, &Input)| {
            *self.reader.table.batch.header.declared(place) == Declared::DisplacedKey
                && input.dates().is_none()
                && !ends_in(&input.name, &TIME_WORDS)
        };
        let (doubt, likely) = if labels.unlabelled > labels.samples {
            let (missing, rows) = (count(labels.unlabelled), counted(labels.seen, "row"));
            (format!("it is missing in {missing} of {rows}"), self.likely_labels())
        } else if let Some((_, key)) = self.inputs().find(is_key) {
            let doubt =
                format!("the folder is partitioned by {}, whose place among the columns is lost", quoted(&key.name));
            (doubt, listed([self.label_name(), &key.name].into_iter().map(|name| shortened(name))))
        } else {
            return Ok(());
        };
        let likely = if likely.is_empty() { likely } else { format!("; these are likely: {likely}") };
        Err(Error::failure(format!("the last column, {label}, may not be the label: {doubt}"))
            .at(self.reader.name())
            .cure(format!("Name the label with --label{likely}.")))
    }

    /// Of the columns that are seldom missing: those of a few classes, and the two at the ends.
    fn likely_labels(&self) -> String {
        let is_filled = |input: &&Input| input.missing.cells * 2 <= self.reader.labels.samples;
        let filled: Vec<&Input> = self.reader.inputs.iter().filter(is_filled).collect();
        let is_likely = |&(place, input): &(usize, &&Input)| {
            let has_few = input.categories().is_some_and(|it| (2..=MOST_LIKELY_CLASSES).contains(&it.entries().len()));
            place == 0 || place + 1 == filled.len() || has_few || input.resembles_label()
        };
        listed(filled.iter().enumerate().filter(is_likely).map(|(_, input)| shortened(&input.name)))
    }

    /// The cure for a wrong label column.
    pub fn other_label(&self) -> String {
        let like_label = self.reader.inputs.iter().filter(|input| input.resembles_label());
        LabelReader::other_label(like_label.map(|input| shortened(&input.name)))
    }

    /// Refuses an identifier, and a task that a few stray values would decide.
    pub fn check_task(&self) -> Result<Option<Notice>> {
        let Some(census) = self.reader.labels.reader.census() else { return Ok(None) };
        census.check(names_identifier(self.label_name()), &self.other_label()).map_err(|it| it.at(self.reader.name()))
    }

    /// Says which column was taken, where neither its name nor two values speak for it.
    pub fn tell_of_label(&self) -> Option<Notice> {
        let is_binary = self.reader.labels.reader.label().task() == TaskKind::Binary;
        (!is_binary && !names_label(self.label_name())).then(|| {
            Notice::Note(format!(
                "the label is the last column, {}; --label names another",
                shortened(self.label_name())
            ))
        })
    }

    /// An input that the user may have meant in place of `label`. A `y` of many values is more likely a coordinate.
    pub fn passed_over(&self, label: &str) -> Option<&Input> {
        let rival = self.named_like_label().find(|input| input.resembles_label());
        rival.or_else(|| self.named_like_label().find(|input| input.name.len() > 1 && !names_label(label)))
    }
}
