//! What is known of a table before it is opened, which helps to tell a header from a sample.

use std::collections::HashSet;

use crate::{
    schema::{ColumnKind, Schema, looks, names::Names},
    task::Label,
};

#[derive(Default)]
pub struct Expected {
    pub names: Names,
    /// The categories and labels that a model knows; `None` for a new table.
    values: Option<HashSet<String>>,
}

impl Expected {
    /// From the columns that flags mention.
    pub fn of_flags<'a>(columns: impl IntoIterator<Item = &'a str>) -> Self {
        Self { names: Names::new(columns), values: None }
    }

    pub fn of_schema(schema: &Schema) -> Self {
        let mut values = HashSet::new();
        for input in &schema.inputs {
            if let ColumnKind::Category { values: categories } = &input.kind {
                values.extend(categories.iter().cloned());
            }
        }
        if let Label::Classes { positive, negative, .. } = &schema.label {
            values.extend(positive.iter().chain(negative).cloned());
        }
        Self { names: Names::new(schema.inputs.iter().map(|input| &input.name)), values: Some(values) }
    }

    pub fn is_value(&self, cell: &str) -> bool {
        self.values.as_ref().is_some_and(|values| values.contains(cell))
    }

    /// A lone `y` does not count, since it may be short for yes.
    pub fn is_name(&self, cell: &str) -> bool {
        let is_listed = self.names.find(cell).is_some() && !looks::like_number(cell);
        (is_listed || (cell.len() > 1 && looks::names_label(cell))) && !self.is_value(cell)
    }

    pub fn is_new_table(&self) -> bool {
        self.values.is_none()
    }

    /// Whether `cells` name every input of a model, even if the names are numbers.
    pub fn is_header_of_model(&self, cells: &[&str]) -> bool {
        let header = Names::new(cells.iter().filter(|cell| !cell.is_empty()));
        !self.is_new_table() && self.names.all().iter().all(|name| header.find(name).is_some())
    }
}
