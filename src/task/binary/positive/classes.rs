//! Reading a column of class names, before it is known which class is the positive one.

use std::collections::HashMap;

use super::{first_is_positive, negation::denies, resemble};
use crate::{
    Error, Result,
    math::ByHash,
    notice::Notice,
    spec::{InputSpec, ReadingRules},
    task::{Label, LabelCell, label::tally::is_none, label_key},
    text::{argument, count, counted, flag_list, listed, quoted},
};

const MAX_VALUES: usize = 1_000;
const MAX_SPELLINGS: usize = 10_000;
const MAX_VALUE_BYTES: usize = 1_000;

/// One label value, as it was first spelled.
pub struct Value {
    pub text: String,
    pub rows: u64,
    pub class: Class,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Positive,
    Negative,
    /// A third value, or one that the model does not know.
    Unknown,
}

#[derive(Default)]
pub struct Classes {
    pub column: String,
    pub values: Vec<Value>,
    /// Where the first label of [`Class::Unknown`] stood.
    pub unknown_at: Option<String>,
    /// If empty, the first value counts as positive until all are counted.
    positive: Vec<String>,
    /// Whether `positive` is from the flag, and not from a model.
    is_flagged: bool,
    /// The classes that were given, by key. If none is negative, all other values are.
    given: HashMap<String, Class>,
    has_negatives: bool,
    /// Whether `None` is the negative class, and not a missing cell.
    takes_none: bool,
    /// Whether a class that denies the other is negative even where it is the rarer one.
    heeds_negation: bool,
    by_spelling: ByHash<usize>,
    by_key: HashMap<String, usize>,
    /// Whether some value found no room in `values`.
    has_unlisted: bool,
}

impl Classes {
    pub fn flagged(column: &str, spec: &InputSpec, takes_none: bool) -> Self {
        let (is_flagged, heeds_negation) = (!spec.positive.is_empty(), spec.rules >= ReadingRules::V3);
        Self { is_flagged, takes_none, heeds_negation, ..Self::known(column, &spec.positive, &[]) }
    }

    pub fn known(column: &str, positive: &[String], negative: &[String]) -> Self {
        let classes = [(negative, Class::Negative), (positive, Class::Positive)].into_iter();
        Self {
            column: column.to_owned(),
            positive: positive.to_vec(),
            given: classes.flat_map(|(values, class)| values.iter().map(move |it| (label_key(it), class))).collect(),
            has_negatives: !negative.is_empty(),
            takes_none: negative.iter().any(|value| is_none(value)),
            ..Self::default()
        }
    }

    /// The cell's target, or `None` if it is missing.
    #[inline]
    pub fn read(&mut self, cell: impl LabelCell) -> Option<f32> {
        let hash = cell.spelling();
        let class = match self.by_spelling.get(&hash) {
            Some(&index) => self.count_row(index),
            None => self.read_new_spelling(cell, hash)?,
        };
        if class == Class::Unknown {
            self.unknown_at.get_or_insert_with(|| cell.place());
        }
        Some(f32::from(class == Class::Positive))
    }

    pub fn familiar(&self, spelling: u64) -> Option<f32> {
        self.by_spelling.get(&spelling).map(|&index| f32::from(self.values[index].class == Class::Positive))
    }

    pub fn repeat(&mut self, spelling: u64, rows: u64) {
        self.by_spelling.get(&spelling).into_iter().for_each(|&index| self.values[index].rows += rows);
    }

    fn count_row(&mut self, index: usize) -> Class {
        self.values[index].rows += 1;
        self.values[index].class
    }

    fn read_new_spelling(&mut self, cell: impl LabelCell, hash: u64) -> Option<Class> {
        let (text, known) = (cell.name(), self.values.len());
        let key = label_key(&text);
        let class = match self.given.get(&key) {
            Some(Class::Positive) => Class::Positive,
            _ if cell.is_missing() && !(self.takes_none && is_none(&text)) => return None,
            _ if self.positive.is_empty() => *[Class::Positive, Class::Negative].get(known).unwrap_or(&Class::Unknown),
            None if self.has_negatives => Class::Unknown,
            _ => Class::Negative,
        };
        let is_full = known >= MAX_VALUES || (known >= 2 && text.len() > MAX_VALUE_BYTES);
        if is_full && class != Class::Positive && !self.by_key.contains_key(&key) {
            self.has_unlisted = true;
            return Some(class);
        }
        let index = *self.by_key.entry(key).or_insert_with(|| {
            self.values.push(Value { text: text.into_owned(), rows: 0, class });
            known
        });
        if self.by_spelling.len() < MAX_SPELLINGS {
            self.by_spelling.insert(hash, index);
        }
        Some(self.count_row(index))
    }

    /// Decides which of two discovered values is positive. Returns whether that overturns what `read` said.
    pub fn settle(&mut self) -> bool {
        let ([], [first, second]) = (&self.positive[..], &mut self.values[..]) else { return false };
        let is_overturned = match () {
            () if self.takes_none => is_none(&first.text),
            () if self.heeds_negation && denies(&first.text, &second.text) => true,
            () if self.heeds_negation && denies(&second.text, &first.text) => false,
            () => !first_is_positive((&first.text, first.rows), (&second.text, second.rows)),
        };
        if is_overturned {
            std::mem::swap(&mut first.class, &mut second.class);
        }
        is_overturned
    }

    pub fn label(&self) -> Label {
        let texts = |class| self.of_class(class).map(|value| value.text.clone());
        let positive = texts(Class::Positive).chain(self.absent_positives().cloned()).collect();
        let negative = texts(Class::Negative).filter(|_| !self.has_unlisted).collect();
        Label::Classes { column: self.column.clone(), positive, negative }
    }

    /// Warns when older rules took the rarer class as positive, though it is named as the absence of the other.
    pub fn notice(&self) -> Option<Notice> {
        let [positive, negative] = [Class::Positive, Class::Negative].map(|class| self.of_class(class).next());
        let (positive, negative) = (&positive?.text, &negative?.text);
        (self.positive.is_empty() && denies(positive, negative)).then(|| {
            let (positive, flag) = (quoted(positive), argument(&flag_list([negative.as_str()])));
            Notice::Warning(format!(
                "the rarer class {positive} is taken as the positive one; you may mean --positive {flag}"
            ))
        })
    }

    /// Whether the column bears out `--positive`.
    pub fn holds_positive(&self) -> bool {
        self.is_flagged && matches!(self.check_positive(), Ok(None))
    }

    fn of_class(&self, class: Class) -> impl Iterator<Item = &Value> {
        self.values.iter().filter(move |value| value.class == class)
    }

    fn absent_positives(&self) -> impl Iterator<Item = &String> {
        self.positive.iter().filter(|value| !self.by_key.contains_key(&label_key(value)))
    }

    /// The values with their counts, the commonest first.
    fn listed_values(&self) -> String {
        let mut values: Vec<&Value> = self.values.iter().collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.rows));
        let list = listed(values.iter().map(|value| format!("{} ({})", quoted(&value.text), count(value.rows))));
        if self.has_unlisted { format!("{list}, at least") } else { list }
    }

    pub fn check_new(&self, table: &str, unlabelled: u64, other_label: &str) -> Result<Option<Notice>> {
        let has = |what| {
            Error::failure(format!("the label column {} has {what}: {}", quoted(&self.column), self.listed_values()))
        };
        if let Some(place) = &self.unknown_at {
            let cure = format!("Name the positive ones with --positive, or {other_label}.");
            return Err(has("more than two values").at(place).cure(cure));
        }
        if self.values.len() == 1 && !self.is_flagged {
            let cure = match unlabelled {
                0 => "Add samples of the other class".to_owned(),
                rows => format!(
                    "It is missing in {}: fill it in, give a --missing list without that word",
                    counted(rows, "row")
                ),
            };
            return Err(has("only one value").at(table).cure(format!("{cure}, or {other_label}.")));
        }
        self.check_positive().map_err(|error| error.at(table))
    }

    pub fn check_known(&self, table: &str, also_read_training: bool) -> Result<()> {
        match &self.unknown_at {
            Some(place) => Err(self.unknown_values(also_read_training).at(place)),
            None => self.check_positive().map(drop).map_err(|error| error.at(table)),
        }
    }

    /// Of the values of `--positive`, some must occur, and each should.
    fn check_positive(&self) -> Result<Option<Notice>> {
        let absent = listed(self.absent_positives().map(|value| quoted(value)));
        let complaint = format!("no row has {absent} in the label column {}", quoted(&self.column));
        if !self.is_flagged || absent.is_empty() || self.values.is_empty() {
            Ok(None)
        } else if self.of_class(Class::Positive).next().is_some() {
            Ok(Some(Notice::Warning(format!("{complaint}; check --positive"))))
        } else {
            let cure = format!("Give --positive one or more of its values: {}.", self.listed_values());
            Err(Error::failure(complaint).cure(cure))
        }
    }

    /// Names the values that a model does not know, and the likeliest `--positive`.
    fn unknown_values(&self, keeps_positives: bool) -> Error {
        let unknown: Vec<&Value> = self.of_class(Class::Unknown).collect();
        let alike =
            unknown.iter().copied().find(|value| self.positive.iter().any(|known| resemble(known, &value.text)));
        let likeliest = match (self.of_class(Class::Positive).next().or(alike), &unknown[..]) {
            (Some(value), _) => &value.text,
            (None, [one, other]) if first_is_positive((&one.text, one.rows), (&other.text, other.rows)) => &one.text,
            (None, [_, other]) => &other.text,
            _ => "VALUES",
        };
        let kept = self.positive.iter().filter(|&known| keeps_positives && known != likeliest);
        let likeliest = argument(&flag_list(kept.map(String::as_str).chain([likeliest])));
        let names = listed(unknown.iter().map(|value| quoted(&value.text)));
        let positive = listed(self.positive.iter().map(|value| quoted(value)));
        Error::failure(format!("unknown labels: {names}; in the training samples the positive one is {positive}"))
            .cure(format!("Fix the labels, or name all the positive ones, as in --positive {likeliest}; the rest are then negative."))
    }
}
