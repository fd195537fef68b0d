//! An export leaves out the values of a category that make no difference to a prediction, since they may be private.

use std::borrow::Cow;

use crate::{
    encode::{Derived, Encoding},
    model::Model,
    schema::ColumnKind,
};

/// Any text in such a column is then a new value, which scores as all its values did.
pub fn without_unused_values(model: &Model) -> Cow<'_, Model> {
    let mut stripped = Cow::Borrowed(model);
    for (input, encoding) in model.encoder.columns[..model.encoder.inputs()].iter().enumerate() {
        let tells_apart = |it: &Derived| it.place_of(input).is_some_and(|place| it.rule.tells_apart(place));
        if matches!(encoding, Encoding::Category { codes, .. } if codes.is_empty())
            && !model.encoder.derived.iter().any(tells_apart)
            && let ColumnKind::Category { values } = &mut stripped.to_mut().schema.inputs[input].kind
        {
            // A value such as `None` must not become a missing cell.
            values.retain(|value| model.schema.missing.contains(value));
        }
    }
    stripped
}
