//! What is known of a table before it is opened, which helps to tell a header from a sample.

use std::collections::HashSet;

use super::{Names, spelling::like_number};
use crate::{spec::InputSpec, text::DecimalMark};

#[derive(Default)]
pub struct Expected {
    /// The columns that flags or a model mention.
    pub names: Names,
    /// Names that tables often have, in any letter case.
    pub usual_names: &'static [&'static str],
    /// The values that a model knows; `None` for a new table.
    pub values: Option<HashSet<String>>,
    /// Every column of a model's table, or of the first file.
    pub columns: Vec<String>,
    /// What settled cells such as `1,234` there.
    pub decimal_mark: Option<DecimalMark>,
    /// Whether an inner `,,,` is a row of missing cells, as is an inner blank line in a table of one column.
    pub has_empty_rows: bool,
    /// If that table had sparse columns, the index of the first.
    pub first_sparse_index: Option<u32>,
}

impl Expected {
    pub(super) fn is_value(&self, cell: &str) -> bool {
        self.values.as_ref().is_some_and(|values| values.contains(cell))
    }

    /// A lone `y` does not count, since it may be short for yes.
    pub(super) fn is_name(&self, cell: &str) -> bool {
        let is_listed = self.names.find(cell).is_some() && !like_number(cell);
        let is_usual = cell.len() > 1 && self.usual_names.iter().any(|name| cell.eq_ignore_ascii_case(name));
        (is_listed || is_usual) && !self.is_value(cell)
    }

    /// Whether this is the first file of a new table, which may be read as sparse.
    pub(super) fn may_become_sparse(&self, spec: &InputSpec) -> bool {
        self.is_new_table() && self.columns.is_empty() && spec.finds_ragged()
    }

    pub(super) fn is_new_table(&self) -> bool {
        self.values.is_none()
    }

    /// Whether `cells` name every input of a model, even if the names are numbers.
    pub(super) fn is_header_of_model(&self, cells: &[&str]) -> bool {
        let header = Names::new(cells.iter().filter(|cell| !cell.is_empty()));
        !self.is_new_table() && self.names.all().iter().all(|name| header.find(name).is_some())
    }
}
