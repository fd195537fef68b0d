//! From the cells of a label to targets and class numbers.

use std::borrow::Cow;

use super::{Census, Guess, Label, LabelProfile, Prior, Skipped};
use crate::{
    Error, Result,
    notice::Notice,
    spec::{InputSpec, TaskKind},
    task::{
        binary::positive::{self, CLASS_NAMES, Classes, NEGATIVE},
        multiclass::names::Names,
        regression::numbers::Numbers,
    },
    text::listed,
};

/// One cell of a label column.
pub trait LabelCell: Copy {
    fn number(self) -> Option<f64>;
    fn name(&self) -> Cow<'_, str>;
    /// The same for cells that are written alike, and cheaper than their name.
    fn spelling(self) -> u64;
    /// Whether it is digits after a leading zero, such as `007`.
    fn is_code(self) -> bool;
    fn is_missing(self) -> bool;
    /// As messages name it.
    fn place(self) -> String;
}

/// Until [`Self::settle`], the targets and class numbers of a new table are provisional.
pub struct LabelReader {
    values: Values,
    /// For a new table: how its label is being read, and what its cells say of that.
    survey: Option<(Guess, Census)>,
}

enum Values {
    Classes(Box<Classes>),
    /// The names of the columns: none where no label is wanted.
    Targets(Vec<String>),
    Names(Box<Names>),
    Numbers(Numbers),
}

impl LabelReader {
    /// The number of values in a column that may be taken for the label before one that is named as such.
    pub const USUAL_VALUES: usize = CLASS_NAMES.len();

    /// For columns of numbers from 0 to 1.
    pub fn of_targets(columns: Vec<String>) -> Self {
        Self { values: Values::Targets(columns), survey: None }
    }

    /// For a column of a new table. `offset` suits it, if it is numbers.
    pub fn of_column(column: &str, spec: &InputSpec, prior: Prior, guess: Guess, offset: f64) -> Self {
        let values = match guess.task {
            TaskKind::Binary => Values::Classes(Box::new(Classes::flagged(column, spec, guess.takes_none))),
            TaskKind::Multiclass => Values::Names(Box::new(Names::new(column, &[], guess.takes_none))),
            TaskKind::Regression => Values::Numbers(Numbers::new(column, offset)),
        };
        Self { values, survey: Some((guess, Census::new(column, spec, prior))) }
    }

    /// For a model's label, unless flags replace its values.
    pub fn of_label(label: &Label, spec: &InputSpec) -> Result<Self> {
        let outputs = label.columns().len();
        if outputs > 1 && (spec.label.is_some() || !spec.positive.is_empty()) {
            return Err(Error::usage(format!(
                "--label and --positive are for one output, and the model has {outputs}"
            ))
            .cure("Give a file with a column of targets for each output."));
        }
        let values = match label {
            Label::Multiclass { column, classes } => Values::Names(Box::new(Names::new(column, classes, false))),
            Label::Number { column, offset } => Values::Numbers(Numbers::new(column, *offset)),
            _ if !spec.positive.is_empty() => {
                let takes_none = label.values().into_iter().any(|value| super::tally::is_none(value));
                Values::Classes(Box::new(Classes::flagged(&label.columns()[0], spec, takes_none)))
            }
            Label::Classes { column, positive, negative } => {
                Values::Classes(Box::new(Classes::known(column, positive, negative)))
            }
            Label::Targets { columns } => Values::Targets(columns.clone()),
        };
        Ok(Self { values, survey: None })
    }

    pub fn classes(&self) -> Option<&Classes> {
        if let Values::Classes(classes) = &self.values { Some(classes) } else { None }
    }

    pub fn census(&self) -> Option<&Census> {
        self.survey.as_ref().map(|(_, census)| census)
    }

    /// How a new table's label should have been read, if not as it was.
    pub fn truer_guess(&self) -> Option<Guess> {
        self.survey.as_ref().and_then(|(guess, census)| census.overturns(*guess))
    }

    /// The cell's target, or `None` if it is missing.
    #[inline]
    pub fn read(&mut self, cell: impl LabelCell) -> Result<Option<f32>> {
        if let Some((_, census)) = &mut self.survey {
            census.add(cell);
            if census.is_hopeless() {
                census.check(false, "name another column with --label").map_err(|error| error.at(cell.place()))?;
            }
        }
        match &mut self.values {
            Values::Classes(classes) => Ok(classes.read(cell)),
            Values::Targets(_) => positive::read_target(cell),
            Values::Names(names) => Ok(names.read(cell)),
            Values::Numbers(numbers) => Ok(numbers.read(cell)),
        }
    }

    /// The target of a class's spelling, if reading it again would do no more than count it.
    pub fn familiar(&self, spelling: u64) -> Option<f32> {
        let target = match &self.values {
            Values::Classes(classes) => classes.familiar(spelling),
            Values::Names(names) => names.familiar(spelling),
            Values::Targets(_) | Values::Numbers(_) => None,
        };
        target.filter(|_| self.census().is_none_or(|census| census.is_familiar(spelling)))
    }

    /// Counts more `rows` of such `spellings`, which came in this `order`.
    pub fn repeat(&mut self, spellings: &[u64], rows: &[u64], order: &[u8]) {
        self.survey.iter_mut().for_each(|(_, census)| census.repeat(spellings, rows, order));
        for (&spelling, &rows) in spellings.iter().zip(rows) {
            match &mut self.values {
                Values::Classes(classes) => classes.repeat(spelling, rows),
                Values::Names(names) => names.repeat(spelling, rows),
                Values::Targets(_) | Values::Numbers(_) => {}
            }
        }
    }

    pub fn class_of(&self, targets: &[f32]) -> usize {
        match (&self.values, targets) {
            (Values::Numbers(_), _) | (_, []) => NEGATIVE,
            (Values::Names(_), &[class, ..]) => class as usize,
            (_, &[target, ..]) => positive::class_of(target),
        }
    }

    /// Whether a row's targets say more than its class does.
    pub fn exceeds_class(&self, targets: &[f32]) -> bool {
        match self.values {
            Values::Numbers(_) => true,
            Values::Names(_) => false,
            Values::Classes(_) | Values::Targets(_) => !matches!(targets, [] | [0.0 | 1.0]),
        }
    }

    /// Whether a label was met that has no target. From there on, labels are only counted.
    pub fn has_failed(&self) -> bool {
        match &self.values {
            Values::Classes(classes) => classes.unknown_at.is_some(),
            Values::Targets(_) => false,
            Values::Names(names) => names.has_failed(),
            Values::Numbers(numbers) => numbers.has_failed(),
        }
    }

    /// Once all rows are read, gives the final number of each class.
    pub fn settle(&mut self) -> Vec<usize> {
        let is_overturned = match &mut self.values {
            Values::Names(names) => return names.settle(),
            Values::Numbers(_) => return vec![0],
            Values::Classes(classes) => classes.settle(),
            Values::Targets(_) => false,
        };
        if is_overturned { vec![1, 0] } else { vec![0, 1] }
    }

    pub fn label(&self) -> Label {
        match &self.values {
            Values::Classes(classes) => classes.label(),
            Values::Targets(columns) => Label::Targets { columns: columns.clone() },
            Values::Names(names) => names.label(),
            Values::Numbers(numbers) => numbers.label(),
        }
    }

    /// `rows` are by class number.
    pub fn profile(&self, columns: &[String], rows: &[u64], skipped: Skipped) -> LabelProfile {
        match &self.values {
            Values::Names(names) => LabelProfile::Multiclass(names.profile(skipped)),
            Values::Numbers(numbers) => LabelProfile::Regression(numbers.profile(skipped)),
            _ => LabelProfile::Binary(positive::Profile::new(columns, self.classes(), rows, skipped)),
        }
    }

    /// What to know of the classes, once they are settled.
    pub fn notice(&self) -> Option<Notice> {
        match &self.values {
            Values::Classes(classes) => classes.notice(),
            Values::Names(names) => names.notice(),
            Values::Targets(_) | Values::Numbers(_) => None,
        }
    }

    /// The cure for a wrong label column, given the columns with [`Self::USUAL_VALUES`].
    pub fn other_label(columns: impl Iterator<Item = String>) -> String {
        match listed(columns) {
            names if names.is_empty() => "name another column with --label".to_owned(),
            names => format!("name another column with --label (these have two values: {names})"),
        }
    }

    /// Checks the label of a new `table`, which is missing in `unlabelled` rows.
    pub fn check_new(&self, table: &str, unlabelled: u64, other_label: &str) -> Result<Option<Notice>> {
        match &self.values {
            Values::Classes(classes) => classes.check_new(table, unlabelled, other_label),
            _ => self.check_known(table, true).map(|()| None),
        }
    }

    /// Checks the label of a `table` for a model. If the flags `also_read_training` samples, a cure must suit those too.
    pub fn check_known(&self, table: &str, also_read_training: bool) -> Result<()> {
        match &self.values {
            Values::Classes(classes) => classes.check_known(table, also_read_training),
            Values::Targets(_) => Ok(()),
            Values::Names(names) => names.check(),
            Values::Numbers(numbers) => numbers.check(),
        }
    }
}
