//! A whole model as one network: the encoder's layers, then the members side by side, then their mean.

mod dates;
mod features;
mod limits;
mod ramps;
mod sum;
#[cfg(test)]
mod tests;

use crate::{
    Error, Result,
    math::Activation,
    model::Model,
    network::Unit,
    notice::Notice,
    store::bbnet::{self, Cell, Net, check_tag},
    task::{Regression, Task},
};
use sum::Sum;

/// `model` has no offsets.
pub fn text(model: &Model, notices: &mut Vec<Notice>) -> Result<String> {
    if model.schema.inputs.iter().all(|input| input.kind.is_date()) {
        return Err(
            Error::failure("a .bbnet takes no dates, and the model has no other input").cure("Export to .onnx or .c.")
        );
    }
    // What `--plain` would not cure comes first.
    limits::check_task(&model.task, notices)?;
    limits::check_columns(model)?;
    limits::check_networks(model)?;
    let net = net(&dates::held(model, notices), notices)?;
    if let Err(excess) = bbnet::check_size(&net.dims()) {
        notices.push(Notice::Warning(format!(
            "BBTools can load this file, but seedscan cannot read it back: {excess}; keep the model file, or train \
             with --bins 0 or a smaller --ensemble"
        )));
    }
    Ok(bbnet::text(&net))
}

fn net(model: &Model, notices: &mut Vec<Notice>) -> Result<Net> {
    model.tags.iter().try_for_each(|(key, value)| check_tag(key, value))?;
    let cutoff = if let Task::Binary(task) = &model.task { limits::cutoff(task, notices)? } else { None };

    let mut members: Vec<_> = model.members.iter().map(|member| member.network.units()).collect();
    members.iter_mut().flat_map(|layers| layers.last_mut()).for_each(|last| last.truncate(model.task.label_outputs()));
    let last_activations = take_last_activations(&mut members, model);
    let mut layers = Vec::new();
    let features = features::fold(model, &mut layers);
    let mut means = side_by_side(&members, features, &mut layers);
    if let Task::Regression(task) = &model.task {
        means = vec![in_label_units(task, &means[0], &mut layers)];
    }
    let mut last = Vec::new();
    for (mean, activation) in means.iter().zip(last_activations) {
        mean.through(activation, &mut last);
    }
    layers.push(last);

    let is_finite = |cell: &Cell| cell.bias.is_finite() && cell.edges.iter().all(|(_, weight)| weight.is_finite());
    if !layers.iter().flatten().all(is_finite) {
        return Err(Error::failure("a .bbnet cannot hold the model's scaling: a weight would be too large")
            .cure("Export to .onnx or .c, or rescale the columns whose values are extremely large or small."));
    }
    Ok(Net { inputs: model.schema.inputs.len(), layers, cutoff, tags: model.tags.clone() })
}

/// Adds a layer, whose two ramps keep the value in the label's range.
fn in_label_units(&Regression { scale, offset, .. }: &Regression, output: &Sum, layers: &mut Vec<Vec<Cell>>) -> Sum {
    let mut layer = Vec::new();
    let [low, high] = scale.limits().map(|end| output.plus(-scale.scaled(end)).through(Activation::Relu, &mut layer));
    layers.push(layer);
    Sum::weighted([(scale.unit, &low), (-scale.unit, &high)]).plus(scale.limits()[0] + offset)
}

/// The activations of the file's outputs. Every member is left with a linear last layer.
fn take_last_activations(members: &mut [Vec<Vec<Unit>>], model: &Model) -> Vec<Activation> {
    let outputs = model.schema.outputs();
    if !model.task.is_imported() {
        return vec![if let Task::Binary(_) = model.task { Activation::Sigmoid } else { Activation::Linear }; outputs];
    }
    if let [only] = members
        && let Some(last) = only.last_mut().filter(|last| last.iter().all(|unit| unit.activation != Activation::Relu))
    {
        return last.iter_mut().map(|unit| std::mem::replace(&mut unit.activation, Activation::Linear)).collect();
    }
    let copy = |output| Unit {
        activation: Activation::Linear,
        bias: 0.0,
        weights: (0..outputs).map(|input| f32::from(input == output)).collect(),
    };
    members.iter_mut().for_each(|layers| layers.push((0..outputs).map(copy).collect()));
    vec![Activation::Linear; outputs]
}

/// Adds the hidden layers, and gives the mean of each output in terms of the last. `values` start as the features.
fn side_by_side(members: &[Vec<Vec<Unit>>], mut values: Vec<Vec<Sum>>, layers: &mut Vec<Vec<Cell>>) -> Vec<Sum> {
    let share = 1.0 / members.len() as f64;
    let mut means: Vec<Sum> = Vec::new();
    for depth in 0.. {
        let mut layer = Vec::new();
        for (member, values) in members.iter().zip(&mut values).filter(|(member, _)| depth < member.len()) {
            let units = &member[depth];
            let sums = units.iter().map(|unit| {
                Sum::weighted(unit.weights.iter().map(|&weight| weight.into()).zip(&*values)).plus(unit.bias.into())
            });
            if depth + 1 < member.len() {
                *values = sums.zip(units).map(|(sum, unit)| sum.through(unit.activation, &mut layer)).collect();
            } else {
                means.resize_with(units.len(), Sum::default);
                sums.zip(&mut means).for_each(|(sum, mean)| *mean = Sum::weighted([(1.0, &*mean), (share, &sum)]));
            }
        }
        if layer.is_empty() {
            break;
        }
        // The members that have ended ride along in one cell for each output.
        means.iter_mut().for_each(|mean| *mean = mean.through(Activation::Linear, &mut layer));
        layers.push(layer);
    }
    means
}
