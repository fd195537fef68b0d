//! A model as an ONNX graph, with the outputs that `predict` has as columns.

mod derived;
mod features;
mod graph;
mod layers;
mod proto;
mod tasks;

use std::collections::BTreeMap;

use prost::Message;
use serde_json::json;

use crate::{
    Error, Result,
    model::Model,
    schema::ColumnKind,
    store,
    task::{Binary, Task},
    text::exact,
};
use graph::{Graph, Value};

/// Those of ONNX 1.8: old enough for any runtime in use, and new enough for every operator that is needed.
const IR_VERSION: i64 = 7;
const OPERATOR_SET: i64 = 13;

pub fn bytes(model: &Model) -> Result<Vec<u8>> {
    let graph = Graph::new(model.schema.inputs.len());
    graph.answers(&model.task, mean_outputs(&graph, model));
    let file = proto::Model {
        ir_version: IR_VERSION,
        producer_name: env!("CARGO_PKG_NAME").to_owned(),
        producer_version: env!("CARGO_PKG_VERSION").to_owned(),
        graph: graph.finish(),
        opset_import: proto::OperatorSet { domain: String::new(), version: OPERATOR_SET },
        metadata_props: metadata(model),
    };
    if i32::try_from(file.encoded_len()).is_err() {
        return Err(Error::failure("the model is larger than 2 GiB, the limit of an ONNX file")
            .cure("Train it again with a smaller --ensemble or --max-weights."));
    }
    Ok(file.encode_to_vec())
}

/// (rows, outputs). Members with the same bins share their features.
fn mean_outputs(graph: &Graph, model: &Model) -> Value {
    let (mut by_bins, columns) = (BTreeMap::new(), graph.derived(model));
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
