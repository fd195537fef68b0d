//! Telling the task from the values of a label, without letting a stray one decide it.

use std::{cmp::Reverse, collections::HashSet};

use super::{
    LabelCell,
    counts::are_counts,
    label_key,
    tally::{Form, Tally, Value, is_none},
};
use crate::{
    Error, Result,
    notice::Notice,
    spec::{InputSpec, ReadingRules, TaskKind},
    task::multiclass::MOST_CLASSES,
    text::{count, counted, listed, quoted},
};

const MOST_WHOLE_CLASSES: usize = 20;
/// Fewer rows than this can all differ, or count up, by chance.
const FEWEST_ROWS: u64 = 10;
const PLACES_SHOWN: usize = 5;

/// How a label is to be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    pub task: TaskKind,
    /// Whether `None` is a class, and not a missing cell.
    pub takes_none: bool,
}

/// What is known of a label besides its values.
#[derive(Clone, Copy, PartialEq)]
pub enum Prior {
    Nothing,
    NamedLikeClass,
    DeclaredCategories,
}

pub struct Census {
    column: String,
    named: Option<TaskKind>,
    /// `None` under rules that know no counts, and go by the values alone.
    prior: Option<Prior>,
    may_take_none: bool,
    /// Apart, so that a stray word is found among any number of numbers.
    numbers: Tally,
    words: Tally,
    /// Whether either ran out of room.
    is_full: bool,
    /// By [`Form`].
    rows: [u64; 4],
    nones: u64,
    /// Rows whose number is one more than that of the row before.
    steps: u64,
    previous: f64,
}

impl Census {
    pub fn new(column: &str, spec: &InputSpec, prior: Prior) -> Self {
        let (numbers, words) = (Tally::of(&[], MOST_CLASSES), Tally::of(&[], MOST_CLASSES));
        let named = spec.task.or((!spec.positive.is_empty()).then_some(TaskKind::Binary));
        let (column, may_take_none) = (column.to_owned(), spec.missing.is_none());
        Self {
            column,
            named,
            prior: (spec.rules >= ReadingRules::V3).then_some(prior),
            may_take_none,
            numbers,
            words,
            is_full: false,
            rows: [0; 4],
            nones: 0,
            steps: 0,
            previous: f64::NAN,
        }
    }

    #[inline]
    pub fn add(&mut self, cell: impl LabelCell) {
        let hash = cell.spelling();
        let known = [&mut self.numbers, &mut self.words].into_iter().find_map(|tally| Some((tally.find(hash)?, tally)));
        let (number, form) = match known.map(|(place, tally)| tally.add_row(place, cell)) {
            Some(value) => (value.number, value.form),
            None if cell.is_missing() => return self.nones += u64::from(is_none(&cell.name())),
            None => {
                let number = cell.number();
                match number {
                    None => self.is_full |= self.words.count(cell, |_| None).is_none(),
                    Some(_) => self.is_full = self.is_full || self.numbers.count(cell, |_| None).is_none(),
                }
                (number, Form::of(cell, number))
            }
        };
        self.rows[form as usize] += 1;
        self.steps += u64::from(number.is_some_and(|number| number - self.previous == 1.0));
        self.previous = number.unwrap_or(self.previous);
    }

    pub fn is_familiar(&self, spelling: u64) -> bool {
        self.numbers.familiar(spelling).or(self.words.familiar(spelling)).is_some()
    }

    /// Counts more `rows` of familiar `spellings`, which came in this `order`.
    pub fn repeat(&mut self, spellings: &[u64], rows: &[u64], order: &[u8]) {
        let count = |(&spelling, &rows): (&u64, &u64)| {
            let value = self.numbers.repeat(spelling, rows).or_else(|| self.words.repeat(spelling, rows))?;
            self.rows[value.form as usize] += rows;
            value.number
        };
        let numbers: Vec<Option<f64>> = spellings.iter().zip(rows).map(count).collect();
        for number in order.iter().filter_map(|&place| numbers[usize::from(place)]) {
            self.steps += u64::from(number - self.previous == 1.0);
            self.previous = number;
        }
    }

    fn all_rows(&self) -> u64 {
        self.rows.iter().sum()
    }

    fn values(&self) -> impl Iterator<Item = &Value> {
        self.numbers.values.iter().chain(&self.words.values)
    }

    /// The values, as two classes count them.
    pub fn distinct(&self) -> usize {
        self.values().map(|value| label_key(&value.text)).collect::<HashSet<_>>().len()
    }

    fn is_words(&self) -> bool {
        self.rows[Form::Word as usize] * 2 > self.all_rows()
    }

    /// Whether the rest of the table could not make it a label.
    pub fn is_hopeless(&self) -> bool {
        self.is_full && self.named != Some(TaskKind::Binary) && self.is_words()
    }

    fn is_whole(&self) -> bool {
        self.rows[Form::Whole as usize] == self.all_rows()
    }

    fn all_differ(&self) -> bool {
        self.all_rows() >= FEWEST_ROWS && (self.is_full || self.values().count() as u64 * 2 > self.all_rows())
    }

    fn is_counts(&self) -> bool {
        let mut values: Vec<(f64, u64)> = self.values().filter_map(|it| Some((it.number?, it.rows))).collect();
        values.sort_by(|one, other| one.0.total_cmp(&other.0));
        self.prior == Some(Prior::Nothing)
            && self.is_whole()
            && values.len() <= MOST_WHOLE_CLASSES
            && are_counts(&values)
    }

    pub fn guess(&self) -> Guess {
        let (distinct, values) = (self.distinct(), self.values().count());
        let has_codes = self.rows[Form::Code as usize] * 20 >= self.all_rows();
        let is_measured = self.numbers.values.len() > MOST_WHOLE_CLASSES || self.rows[Form::Fraction as usize] > 0;
        let are_classes = self.prior == Some(Prior::DeclaredCategories)
            || (self.prior == Some(Prior::NamedLikeClass) && self.is_whole() && !self.all_differ());
        let task = self.named.unwrap_or(match () {
            () if distinct == 2 || values <= 2 => TaskKind::Binary,
            () if are_classes => TaskKind::Multiclass,
            () if (is_measured && !self.is_words() && !has_codes) || self.is_counts() => TaskKind::Regression,
            () => TaskKind::Multiclass,
        });
        // Beside two other values it stays missing, as version 0.1 read it.
        let is_class = match task {
            TaskKind::Binary => distinct == 1 && self.nones > 0,
            TaskKind::Multiclass => true,
            TaskKind::Regression => false,
        };
        Guess { task, takes_none: is_class && self.may_take_none && self.is_words() }
    }

    /// How the label should have been read, if not as `guess` has it.
    pub fn overturns(&self, guess: Guess) -> Option<Guess> {
        Some(self.guess())
            .filter(|truer| truer.task != guess.task || (truer.takes_none != guess.takes_none && self.nones > 0))
    }

    /// Refuses what is no label for many classes or a number. `other_label` is the cure for a wrong column.
    pub fn check(&self, is_named_as_identifier: bool, other_label: &str) -> Result<Option<Notice>> {
        let (task, rows, values) = (self.guess().task, self.all_rows(), self.values().count() as u64);
        let (column, is_inferred) = (quoted(&self.column), self.named.is_none());
        let is = |what: String, cure: &str| {
            Err(Error::failure(format!("the label column {column} {what}")).cure(format!("{cure}, or {other_label}.")))
        };
        let all_differ = self.all_differ();
        let counts_rows = rows >= FEWEST_ROWS && self.steps * 10 >= rows * 9;
        match task {
            TaskKind::Binary => return Ok(None),
            _ if values == 1 && !(self.guess().takes_none && self.nones > 0) => {
                let only = listed(self.values().map(|value| quoted(&value.text)));
                return is(format!("has only one value: {only}"), "Add samples with other labels");
            }
            TaskKind::Multiclass if all_differ => {
                let values = if self.is_full { format!("over {}", count(MOST_CLASSES)) } else { count(values) };
                let what = format!(
                    "looks like an identifier or free text: it has {values} values in {}",
                    counted(rows, "row")
                );
                return is(what, "Join its values into fewer classes");
            }
            TaskKind::Regression
                if is_inferred
                    && all_differ
                    && self.rows[Form::Fraction as usize] == 0
                    && (is_named_as_identifier || counts_rows) =>
            {
                return is(
                    "looks like an identifier or a row counter".to_owned(),
                    "Give --task regression if it is the label",
                );
            }
            _ => {}
        }
        if !is_inferred || self.prior == Some(Prior::DeclaredCategories) {
            return Ok(None);
        }
        self.check_strays(task)?;
        let taken = match task {
            TaskKind::Multiclass if self.is_whole() => "are taken as classes; --task regression takes them as amounts",
            TaskKind::Regression if self.is_counts() => {
                "thin out into a tail, and are taken as counts; --task multiclass takes them as classes"
            }
            _ => return Ok(None),
        };
        Ok(Some(Notice::Note(format!("the {values} whole numbers of {column} {taken}"))))
    }

    fn check_strays(&self, task: TaskKind) -> Result<()> {
        let rows = self.all_rows();
        let is_handful = |values: &[&Value]| {
            let strays: u64 = values.iter().map(|value| value.rows).sum();
            !self.is_full
                && strays > 0
                && strays * 20 <= rows
                && values.iter().all(|it| it.rows <= (rows / 2_000).max(5))
        };
        let of_form = |form| self.values().filter(|value| value.form == form).collect::<Vec<_>>();
        let (words, fractions) = (of_form(Form::Word), of_form(Form::Fraction));
        let mut commonest: Vec<&Value> = self.values().collect();
        commonest.sort_by_key(|value| Reverse(value.rows));
        let others = &commonest[2..];

        let (is_regression, are_few) = (task == TaskKind::Regression, |values: &[&Value]| values.len() <= PLACES_SHOWN);
        let (has, strays, task) = if is_handful(others) && are_few(others) {
            let [first, second] = [0, 1].map(|place| quoted(&commonest[place].text));
            (
                format!("two classes, {first} and {second}"),
                others,
                if is_regression { "regression" } else { "multiclass" },
            )
        } else if !words.is_empty() && !self.is_words() && (is_regression || is_handful(&words)) {
            ("numbers".to_owned(), &words[..], "multiclass")
        } else if is_handful(&fractions) && are_few(&fractions) && of_form(Form::Whole).len() <= MOST_WHOLE_CLASSES {
            ("a few whole numbers".to_owned(), &fractions[..], "regression")
        } else {
            return Ok(());
        };
        let places = strays
            .iter()
            .flat_map(|value| value.places.iter().map(|place| format!("\n  {place}: {}", quoted(&value.text))));
        let (column, stray_rows) = (quoted(&self.column), counted(strays.iter().map(|it| it.rows).sum::<u64>(), "row"));
        let places: String = places.take(PLACES_SHOWN).collect();
        let positive = if has.starts_with("two") { "name the positive ones with --positive, " } else { "" };
        Err(Error::failure(format!("the label column {column} has {has}, and other values in {stray_rows}:{places}"))
            .cure(format!(
                "Fix them, count them as missing with --missing, {positive}or give --task {task} if they are real."
            )))
    }
}
