//! The columns of a table, from those of its parts.

use std::collections::{HashMap, HashSet};

use super::{
    fields::{Field, Origin},
    folder::PartName,
    part::Part,
};
use crate::{
    Result,
    source::{Declared, MAX_COLUMNS},
    spec::ReadingRules,
    text::has_leading_zero,
};

/// `first` are those of the first of the `parts`.
pub fn of_parts(first: &[Field], parts: &[PartName], rules: ReadingRules) -> Result<Vec<Field>> {
    let (mut fields, is_new) = (first.to_vec(), rules >= ReadingRules::V3);
    let mut places: HashMap<String, usize> = fields.iter().map(|field| field.name.clone()).zip(0..).collect();
    for later in &parts[1..] {
        if fields.len() > MAX_COLUMNS || !(is_new || fields.iter().any(Field::is_null)) {
            break;
        }
        for field in Part::open(later, rules)?.fields() {
            match places.get(&field.name) {
                // A column that is all null in one part has no type there.
                Some(&place) if fields[place].is_null() => {
                    fields[place] = Field { is_late: fields[place].is_late, ..field.clone() };
                }
                None if is_new && !field.name.is_empty() => {
                    places.insert(field.name.clone(), fields.len());
                    fields.push(Field { is_late: true, ..field.clone() });
                }
                _ => {}
            }
        }
    }
    // The last column stays last, since it is the usual label.
    fields[first.len() - 1..].rotate_left(1);
    for key in fields.iter_mut().filter(|field| matches!(field.origin, Origin::Key(_))) {
        let keys = parts.iter().flat_map(|part| &part.keys).filter(|(name, _)| *name == key.name);
        let values: HashSet<&String> = keys.map(|(_, value)| value).collect();
        if is_new && values.iter().any(|value| has_leading_zero(value)) {
            key.declared = Declared::Categories;
        } else if !is_new || values.len() == 1 {
            key.declared = Declared::Nothing;
        }
    }
    Ok(fields)
}
