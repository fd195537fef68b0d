//! From the cells of a label to targets and class numbers.

use std::borrow::Cow;

use super::{Label, LabelProfile};
use crate::{
    Error, Result,
    notice::Notice,
    spec::InputSpec,
    task::binary::positive::{self, CLASS_NAMES, Classes, NEGATIVE},
    text::listed,
};

/// One cell of a label column.
pub trait LabelCell: Copy {
    fn number(self) -> Option<f64>;
    fn name(&self) -> Cow<'_, str>;
    fn is_missing(self) -> bool;
    /// As messages name it.
    fn place(self) -> String;
}

/// Until [`Self::settle`], the targets and class numbers of a new table are provisional.
pub enum LabelReader {
    Classes(Box<Classes>),
    /// The names of the columns: none where no label is wanted.
    Targets(Vec<String>),
}

impl LabelReader {
    /// The number of values in a column that may be taken for the label unasked.
    pub const USUAL_VALUES: usize = CLASS_NAMES.len();

    /// For a column of a new table. With no `positive` values, they are worked out at the end.
    pub fn of_column(column: &str, positive: &[String]) -> Self {
        Self::Classes(Box::new(Classes::flagged(column, positive)))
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
        Ok(match label {
            _ if !spec.positive.is_empty() => Self::of_column(&label.columns()[0], &spec.positive),
            Label::Classes { column, positive, negative } => {
                Self::Classes(Box::new(Classes::known(column, positive, negative)))
            }
            Label::Targets { columns } => Self::Targets(columns.clone()),
        })
    }

    pub fn classes(&self) -> Option<&Classes> {
        if let Self::Classes(classes) = self { Some(classes) } else { None }
    }

    /// The cell's target, or `None` if it is missing.
    #[inline]
    pub fn read(&mut self, cell: impl LabelCell) -> Result<Option<f32>> {
        match self {
            Self::Classes(classes) => Ok(classes.read(cell)),
            Self::Targets(_) => positive::read_target(cell),
        }
    }

    pub fn class_of(&self, targets: &[f32]) -> usize {
        targets.first().map_or(NEGATIVE, |&target| positive::class_of(target))
    }

    /// Whether a row's targets say more than its class does.
    pub fn exceeds_class(&self, targets: &[f32]) -> bool {
        !matches!(targets, [] | [0.0 | 1.0])
    }

    /// Whether a label was met that is of no class. From there on, labels are only counted for the message.
    pub fn has_failed(&self) -> bool {
        self.classes().is_some_and(|classes| classes.unknown_at.is_some())
    }

    /// Once all rows are read, gives the final number of each class.
    pub fn settle(&mut self) -> Vec<usize> {
        let mut numbers: Vec<usize> = (0..CLASS_NAMES.len()).collect();
        if let Self::Classes(classes) = self
            && classes.settle()
        {
            numbers.reverse();
        }
        numbers
    }

    pub fn label(&self) -> Label {
        match self {
            Self::Classes(classes) => classes.label(),
            Self::Targets(columns) => Label::Targets { columns: columns.clone() },
        }
    }

    /// `rows` are by class number.
    pub fn profile(&self, columns: &[String], rows: &[u64]) -> LabelProfile {
        LabelProfile::new(columns, self.classes(), rows)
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
        self.classes().map_or(Ok(None), |classes| classes.check_new(table, unlabelled, other_label))
    }

    /// Checks the label of a `table` for a model. If the flags `also_read_training` samples, a cure must suit those too.
    pub fn check_known(&self, table: &str, also_read_training: bool) -> Result<()> {
        self.classes().map_or(Ok(()), |classes| classes.check_known(table, also_read_training))
    }
}
