//! A model as an ONNX graph, with the outputs that `predict` has as columns.

mod derived;
mod features;
mod graph;
mod layers;
mod named;
mod proto;
mod tasks;

use std::collections::BTreeMap;

use prost::Message;
use serde_json::json;

use super::spellings;
use crate::{
    Error, Result,
    model::Model,
    notice::Notice,
    schema::{ColumnKind, InputColumn},
    store,
    task::{Binary, Task},
    text::{exact, listed, quoted},
};
use graph::{Graph, LEARNING_DOMAIN, Value};

/// Those of ONNX 1.8: old enough for any runtime in use, and new enough for every operator that is needed.
const IR_VERSION: i64 = 7;
const OPERATOR_SET: i64 = 13;
const LEARNING_SET: i64 = 2;

pub fn bytes(model: &Model, is_named: bool, notices: &mut Vec<Notice>) -> Result<Vec<u8>> {
    let (graph, mut metadata_props) = (Graph::new(), metadata(model));
    let inputs = if is_named { graph.named_inputs(&model.schema)? } else { graph.coded_inputs(model) };
    graph.answers(&model.task, mean_outputs(&graph, model, inputs));
    let mut opset_import = vec![proto::OperatorSet { domain: String::new(), version: OPERATOR_SET }];
    if is_named {
        let columns: Vec<&String> = model.schema.inputs.iter().map(|input| &input.name).collect();
        let names = graph.name_inputs(&columns);
        let changed = columns.iter().zip(&names).filter(|(column, name)| **column != *name);
        let changed = listed(changed.map(|(column, name)| format!("{} is {}", quoted(column), quoted(name))));
        notices.extend(
            (!changed.is_empty())
                .then(|| Notice::Warning(format!("ONNX needs each name once, so the input for {changed}"))),
        );
        metadata_props.push(proto::Entry { key: "inputs".to_owned(), value: json!(names).to_string() });
        opset_import.push(proto::OperatorSet { domain: LEARNING_DOMAIN.to_owned(), version: LEARNING_SET });
    } else {
        let others = |(place, input): (usize, &InputColumn)| {
            Ok((
                input.name.clone(),
                BTreeMap::from_iter(
                    spellings::others(&model.schema, place, |_| true)?
                        .into_iter()
                        .map(|(text, code)| (text, code as u32)),
                ),
            ))
        };
        let mut others = model.schema.inputs.iter().enumerate().map(others).collect::<Result<BTreeMap<_, _>>>()?;
        others.retain(|_, codes| !codes.is_empty());
        metadata_props.extend(
            (!others.is_empty())
                .then(|| proto::Entry { key: "spellings".to_owned(), value: json!(others).to_string() }),
        );
    }
    let file = proto::Model {
        ir_version: IR_VERSION,
        producer_name: env!("CARGO_PKG_NAME").to_owned(),
        producer_version: env!("CARGO_PKG_VERSION").to_owned(),
        graph: graph.finish(),
        opset_import,
        metadata_props,
    };
    if i32::try_from(file.encoded_len()).is_err() {
        return Err(Error::failure("the model is larger than 2 GiB, the limit of an ONNX file")
            .cure("Train it again with a smaller --ensemble or --max-weights."));
    }
    Ok(file.encode_to_vec())
}

/// (rows, outputs). Members with the same bins share their features.
fn mean_outputs(graph: &Graph, model: &Model, inputs: Value) -> Value {
    let (mut by_bins, columns) = (BTreeMap::new(), graph.derived(model, inputs));
    let outputs = model.members.iter().map(|member| {
        let features = by_bins
            .entry(member.bins)
            .or_insert_with(|| graph.features(columns, &member.network.architecture.features));
        member.network.units().iter().fold(*features, |values, units| graph.layer(values, units))
    });
    match &outputs.collect::<Vec<_>>()[..] {
        [only] => *only,
        several => graph.op("Mean", several),
    }
}

fn metadata(model: &Model) -> Vec<proto::Entry> {
    let names: Vec<&String> = model.schema.inputs.iter().map(|input| &input.name).collect();
    let categories = model.schema.inputs.iter().filter_map(|input| match &input.kind {
        ColumnKind::Category { values } => Some((&input.name, values)),
        ColumnKind::Number { .. } | ColumnKind::Date { .. } => None,
    });
    let mut entries = vec![
        ("columns", json!(names).to_string()),
        ("categories", json!(categories.collect::<BTreeMap<_, _>>()).to_string()),
        ("missing", json!(model.schema.missing).to_string()),
        ("label", store::model::label(&model.schema.label).to_string()),
        ("tags", json!(model.tags).to_string()),
    ];
    let times: Vec<&String> = model.schema.inputs.iter().filter(|it| it.kind.is_date()).map(|it| &it.name).collect();
    entries.extend((!times.is_empty()).then(|| ("times", json!(times).to_string())));
    if let Task::Binary(Binary { cutoff: Some(cutoff), .. }) = model.task {
        entries.push(("cutoff", exact(cutoff.score)));
    }
    entries.extend(model.task.objective().and_then(|objective| Some(("coverage", exact(objective.coverage?)))));
    entries.into_iter().map(|(key, value)| proto::Entry { key: key.to_owned(), value }).collect()
}
