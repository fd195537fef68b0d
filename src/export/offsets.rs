//! A column's offset is subtracted in `f64` as a file is read. An export gets its inputs in `f32`, offset and all.

use std::borrow::Cow;

use crate::{
    Error, Result,
    encode::Encoding,
    graph::{Element, Value},
    model::Model,
    notice::Notice,
    schema::{ColumnKind, InputColumn, Schema},
    text::{listed, quoted, significant},
};

/// Fewer steps of `f32` than this across a column's spread can show in the scores.
const FEWEST_STEPS: f32 = 4096.0;

fn offset(input: &InputColumn) -> f64 {
    if let ColumnKind::Number { offset } = input.kind { offset } else { 0.0 }
}

/// The inputs as a reader of sample files gives them.
pub fn subtracted<'g>(schema: &Schema, inputs: Value<'g>) -> Value<'g> {
    if schema.inputs.iter().all(|input| offset(input) == 0.0) {
        return inputs;
    }
    let offsets = (0..inputs.width).map(|place| schema.inputs.get(place).map_or(0.0, offset));
    (inputs.cast(Element::F64) - inputs.graph.vector(Element::F64, offsets)).cast(Element::F32)
}

pub fn warn_of_blur(model: &Model) -> Option<Notice> {
    let blurred = model.schema.inputs.iter().zip(&model.encoder.columns).filter_map(|(input, encoding)| {
        let Encoding::Number(scaling) = encoding else { return None };
        let size = offset(input).abs() as f32;
        let step = size.next_up() - size;
        (step * scaling.scale * FEWEST_STEPS > 1.0).then(|| {
            let [offset, step] = [offset(input), step.into()].map(|number| significant(number, 3));
            format!("{} (offset {offset}, where f32 steps by {step})", quoted(&input.name))
        })
    });
    let columns = listed(blurred);
    (!columns.is_empty()).then(|| {
        Notice::Warning(format!(
            "an export takes f32 inputs, which cannot resolve {columns}, so its scores may differ from the model's; \
             subtract a constant from the samples and train again"
        ))
    })
}

/// The same model for inputs that still hold their offsets. Knots may now coincide, which makes a ramp a step.
pub fn folded_in(model: &Model) -> Result<Cow<'_, Model>> {
    if model.schema.inputs.iter().all(|input| offset(input) == 0.0) {
        return Ok(Cow::Borrowed(model));
    }
    let mut model = model.clone();
    for (input, encoding) in model.schema.inputs.iter_mut().zip(&mut model.encoder.columns) {
        let offset = offset(input);
        let is_folded = match encoding {
            _ if offset == 0.0 => continue,
            Encoding::Number(scaling) => scaling.knots.iter_mut().chain([&mut scaling.median]).all(|value| {
                *value = (f64::from(*value) + offset) as f32;
                value.is_finite()
            }),
            Encoding::Raw
            | Encoding::Level
            | Encoding::Category { .. }
            | Encoding::Date { .. }
            | Encoding::Ragged { .. } => false,
        };
        if !is_folded {
            let name = quoted(&input.name);
            return Err(Error::failure(format!("an export cannot hold the offset {offset:e} of column {name}"))
                .cure("Subtract it from the samples, and train again."));
        }
        input.kind = ColumnKind::Number { offset: 0.0 };
    }
    for member in &mut model.members {
        member.network = member.network.with_features(model.encoder.features(member.spec));
    }
    Ok(Cow::Owned(model))
}
