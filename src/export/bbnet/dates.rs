//! A `.bbnet` takes only numbers, so each date is held at a typical value and is no input.

use std::borrow::Cow;

use ndarray::Array2;

use crate::{
    encode::{Encoder, Encoding, Rule},
    model::Model,
    network::{Network, Unit},
    notice::Notice,
    task::Link,
    text::{listed, quoted},
};

pub fn held<'a>(model: &'a Model, notices: &mut Vec<Notice>) -> Cow<'a, Model> {
    let (inputs, encoder) = (&model.schema.inputs, &model.encoder);
    let names = listed(inputs.iter().filter(|input| input.kind.is_date()).map(|input| quoted(&input.name)));
    if names.is_empty() {
        return Cow::Borrowed(model);
    }
    notices.push(Notice::Warning(format!(
        "a .bbnet takes no dates: {names} is held at a typical value and is not an input, so its scores differ from the \
         model's; export to .onnx or .c, or train with --ignore for it"
    )));
    let typical =
        |input: usize| if let Encoding::Date { typical, .. } = encoder.columns[input] { typical } else { 0.0 };
    let typical = Vec::from_iter((0..inputs.len()).map(typical));
    // One day's own mean is not typical of the others.
    let derived =
        encoder.derived.iter().map(|it| if let Rule::TargetEncoding(_) = it.rule { 0.0 } else { it.of(&typical) });
    let row = Array2::from_shape_vec((1, encoder.columns.len()), typical.iter().copied().chain(derived).collect());
    let (row, is_kept) =
        (row.unwrap_or_default(), |column: usize| inputs.get(column).is_some_and(|it| !it.kind.is_date()));

    let mut held = model.clone();
    held.schema.inputs.retain(|input| !input.kind.is_date());
    let columns = (0..inputs.len()).filter(|&column| is_kept(column)).map(|column| encoder.columns[column].clone());
    held.encoder = Encoder { columns: columns.collect(), derived: Vec::new() };
    for member in &mut held.members {
        let (features, mut layers) = (&member.network.architecture.features, member.network.units());
        let values = member.network.view().features(&row);
        for Unit { bias, weights, .. } in &mut layers[0] {
            let (kept, fixed): (Vec<usize>, Vec<usize>) =
                (0..features.len()).partition(|&it| is_kept(features[it].column()));
            *bias += fixed.into_iter().map(|feature| weights[feature] * values[feature]).sum::<f32>();
            *weights = kept.into_iter().map(|feature| weights[feature]).collect();
        }
        // The level at the typical date goes into the value's unit.
        if let (Some(Link { mean, level: Some(level), gain, .. }), Some([value, ..])) =
            (member.network.architecture.link, layers.last_mut().map(Vec::as_mut_slice))
        {
            let cell = row[[0, level.column]];
            let (factor, shift) =
                if level.is_factor { (libm::expf(cell), mean * libm::expm1f(cell)) } else { (1.0, cell) };
            value.weights.iter_mut().for_each(|weight| *weight *= factor * gain);
            value.bias = (value.bias * factor + shift) * gain;
        }
        member.network =
            Network::from_units(held.encoder.features(member.spec), member.network.architecture.kind, &layers);
    }
    Cow::Owned(held)
}
