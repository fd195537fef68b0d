//! Reading the label column, before it is known which class is the positive one.

use std::collections::HashMap;

use super::{cells::Missing, classes, dictionary::ByHash};
use crate::{
    Error, Result,
    math::random::hash_bytes,
    notice::Notice,
    task::Label,
    task::binary::ByClass,
    text::{self, argument, flag_list, listed, quoted},
};

const MAX_VALUES: usize = 1_000;
const MAX_SPELLINGS: usize = 10_000;
const MAX_VALUE_BYTES: usize = 1_000;

/// A class, named by what is known while a file streams by: whether it is the class of the first row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    First = 0,
    Second = 1,
}

impl Side {
    pub fn of(is_positive: bool, first_is_positive: bool) -> Self {
        if is_positive == first_is_positive { Self::First } else { Self::Second }
    }

    /// Names a pair that is indexed by side, given that this side is the positive one.
    pub fn as_positive<T: Copy>(self, pair: [T; 2]) -> ByClass<T> {
        ByClass { positive: pair[self as usize], negative: pair[1 - self as usize] }
    }
}

/// One label value, as it was first spelled.
#[derive(Clone, Debug)]
pub struct Value {
    pub text: String,
    pub rows: u64,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Positive,
    Negative,
    /// A third value, or one that the model does not know.
    Unknown,
}

enum Rule {
    /// The first value counts as positive until all are counted.
    Discover,
    /// Keys of values; an empty `negative` takes all the rest.
    Given { positive: Vec<String>, negative: Vec<String> },
}

pub struct Classes {
    pub column: String,
    pub values: Vec<Value>,
    rule: Rule,
    /// The values of `Rule::Given` as they were spelled.
    given_positive: Vec<String>,
    by_spelling: ByHash<usize>,
    by_key: HashMap<String, usize>,
    /// Rows whose values found no room in `values`.
    unlisted: u64,
}

impl Classes {
    /// With no `positive` values, they are worked out at the end.
    pub fn new(column: &str, positive: &[String], negative: &[String]) -> Self {
        let keys = |values: &[String]| values.iter().map(|value| classes::key(value)).collect();
        let rule = if positive.is_empty() {
            Rule::Discover
        } else {
            Rule::Given { positive: keys(positive), negative: keys(negative) }
        };
        Self {
            column: column.to_owned(),
            values: Vec::new(),
            rule,
            given_positive: positive.to_vec(),
            by_spelling: ByHash::default(),
            by_key: HashMap::new(),
            unlisted: 0,
        }
    }

    /// `None` if the cell is missing.
    #[inline]
    pub fn read(&mut self, cell: &str, missing: &Missing) -> Option<Class> {
        let hash = hash_bytes(cell.as_bytes());
        let Some(&index) = self.by_spelling.get(&hash) else { return self.read_new_spelling(cell, hash, missing) };
        self.values[index].rows += 1;
        Some(self.values[index].class)
    }

    fn read_new_spelling(&mut self, cell: &str, hash: u64, missing: &Missing) -> Option<Class> {
        let key = classes::key(cell);
        let class = match &self.rule {
            Rule::Given { positive, .. } if positive.contains(&key) => Class::Positive,
            _ if missing.has_word(cell) => return None,
            Rule::Given { negative, .. } if negative.is_empty() || negative.contains(&key) => Class::Negative,
            Rule::Given { .. } => Class::Unknown,
            Rule::Discover => *[Class::Positive, Class::Negative].get(self.values.len()).unwrap_or(&Class::Unknown),
        };
        let is_full = self.values.len() >= MAX_VALUES || (self.values.len() >= 2 && cell.len() > MAX_VALUE_BYTES);
        if is_full && class != Class::Positive && !self.by_key.contains_key(&key) {
            self.unlisted += 1;
            return Some(class);
        }
        let index = *self.by_key.entry(key).or_insert_with(|| {
            self.values.push(Value { text: cell.to_owned(), rows: 0, class });
            self.values.len() - 1
        });
        if self.by_spelling.len() < MAX_SPELLINGS {
            self.by_spelling.insert(hash, index);
        }
        self.values[index].rows += 1;
        Some(self.values[index].class)
    }

    /// Decides which of two discovered values is positive. Returns whether that overturns what `read` said.
    pub fn settle(&mut self) -> bool {
        let (Rule::Discover, [first, second]) = (&self.rule, &mut self.values[..]) else { return false };
        let overturned = !classes::first_is_positive((&first.text, first.rows), (&second.text, second.rows));
        if overturned {
            std::mem::swap(&mut first.class, &mut second.class);
        }
        overturned
    }

    pub fn is_given(&self) -> bool {
        !self.given_positive.is_empty()
    }

    pub fn of_class(&self, class: Class) -> impl Iterator<Item = &Value> {
        self.values.iter().filter(move |value| value.class == class)
    }

    pub fn label(&self) -> Label {
        let texts = |class| self.of_class(class).map(|value| value.text.clone()).collect::<Vec<_>>();
        let mut positive = texts(Class::Positive);
        positive.extend(self.absent_positives().cloned());
        let negative = if self.unlisted > 0 { Vec::new() } else { texts(Class::Negative) };
        Label::Classes { column: self.column.clone(), positive, negative }
    }

    fn absent_positives(&self) -> impl Iterator<Item = &String> {
        self.given_positive.iter().filter(|value| !self.by_key.contains_key(&classes::key(value)))
    }

    /// The values with their counts, the commonest first.
    pub fn tally(&self) -> String {
        let mut values: Vec<&Value> = self.values.iter().collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.rows));
        let list = listed(values.iter().map(|value| format!("{} ({})", quoted(&value.text), text::count(value.rows))));
        if self.unlisted > 0 { format!("{list}, at least") } else { list }
    }

    /// Checks the values of `--positive`: some must occur, and each should.
    pub fn check_positive(&self) -> Result<Option<Notice>> {
        let absent = listed(self.absent_positives().map(|value| quoted(value)));
        let complaint = format!("no row has {absent} in the label column {}", quoted(&self.column));
        if absent.is_empty() || self.values.is_empty() {
            Ok(None)
        } else if self.of_class(Class::Positive).next().is_some() {
            Ok(Some(Notice::Warning(format!("{complaint}; check --positive"))))
        } else {
            Err(Error::failure(complaint).cure(format!("Give --positive one or more of its values: {}.", self.tally())))
        }
    }

    /// Names the values that a model does not know, and the likeliest `--positive`.
    /// If the flag `also_reads_training` samples, it has to keep their positive values.
    pub fn unknown_values(&self, also_reads_training: bool) -> Error {
        let unknown: Vec<&Value> = self.of_class(Class::Unknown).collect();
        let alike =
            unknown.iter().find(|value| self.given_positive.iter().any(|known| classes::resemble(known, &value.text)));
        let likeliest = match (alike, &unknown[..], self.of_class(Class::Positive).next()) {
            (_, _, Some(known)) => &known.text,
            (Some(value), ..) => &value.text,
            (None, [one, other], _) if classes::first_is_positive((&one.text, one.rows), (&other.text, other.rows)) => {
                &one.text
            }
            (None, [_, other], _) => &other.text,
            _ => "VALUES",
        };
        let kept = self.given_positive.iter().filter(|&known| also_reads_training && known != likeliest);
        let likeliest = argument(&flag_list(kept.map(String::as_str).chain([likeliest])));
        let names = listed(unknown.iter().map(|value| quoted(&value.text)));
        let positive = listed(self.given_positive.iter().map(|value| quoted(value)));
        Error::failure(format!("unknown labels: {names}; in the training samples the positive one is {positive}"))
            .cure(format!("Fix the labels, or name all the positive ones, as in --positive {likeliest}; the rest are then negative."))
    }
}
