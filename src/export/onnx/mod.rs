//! A model as an ONNX graph, with the outputs that `predict` has as columns.

mod bags;
mod inputs;
mod operators;
mod proto;

use std::collections::BTreeMap;

use prost::Message;
use serde_json::json;

use super::spellings;
use crate::{
    Error, Result,
    graph::Graph,
    model::Model,
    notice::Notice,
    schema::{ColumnKind, InputColumn},
    store,
    task::{Binary, Task},
    text::{exact, listed, quoted},
};
use inputs::LEARNING_DOMAIN;

/// Those of ONNX 1.8: old enough for any runtime in use, and new enough for every operator that is needed.
const IR_VERSION: i64 = 7;
const OPERATOR_SET: i64 = 13;
const LEARNING_SET: i64 = 2;

pub fn bytes(model: &Model, is_named: bool, notices: &mut Vec<Notice>) -> Result<Vec<u8>> {
    let (graph, mut metadata_props) = (Graph::default(), metadata(model));
    let mut written = proto::Graph { name: "seedscan".to_owned(), ..Default::default() };
    model.graph(match is_named {
        true => inputs::named(model, &graph, &mut written)?,
        false => inputs::coded(model, &graph, &mut written),
    });
    written.add_all(&graph.finish());
    let mut opset_import = vec![proto::OperatorSet { domain: String::new(), version: OPERATOR_SET }];
    if is_named || model.schema.ragged_inputs().next().is_some() {
        opset_import.push(proto::OperatorSet { domain: LEARNING_DOMAIN.to_owned(), version: LEARNING_SET });
    }
    if is_named {
        let columns: Vec<&String> = model.schema.inputs.iter().map(|input| &input.name).collect();
        let names = inputs::rename(&mut written, &columns);
        let changed = columns.iter().zip(&names).filter(|(column, name)| **column != *name);
        let changed = listed(changed.map(|(column, name)| format!("{} is {}", quoted(column), quoted(name))));
        notices.extend(
            (!changed.is_empty())
                .then(|| Notice::Warning(format!("ONNX needs each name once, so the input for {changed}"))),
        );
        metadata_props.push(proto::Entry { key: "inputs".to_owned(), value: json!(names).to_string() });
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
        graph: written,
        opset_import,
        metadata_props,
    };
    if i32::try_from(file.encoded_len()).is_err() {
        return Err(Error::failure("the model is larger than 2 GiB, the limit of an ONNX file")
            .cure("Train it again with a smaller --ensemble or --max-weights."));
    }
    Ok(file.encode_to_vec())
}

fn metadata(model: &Model) -> Vec<proto::Entry> {
    let names: Vec<&String> = model.schema.inputs.iter().map(|input| &input.name).collect();
    let categories = model.schema.inputs.iter().filter_map(|input| match &input.kind {
        ColumnKind::Category { values } => Some((&input.name, values)),
        ColumnKind::Number { .. } | ColumnKind::Date { .. } | ColumnKind::Ragged(_) => None,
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
    let ragged =
        model.schema.ragged_inputs().map(|(input, it)| (names[input], if it.is_text() { "text" } else { "sparse" }));
    let ragged = BTreeMap::from_iter(ragged);
    entries.extend((!ragged.is_empty()).then(|| ("terms", json!(ragged).to_string())));
    if let Task::Binary(Binary { cutoff: Some(cutoff), .. }) = model.task {
        entries.push(("cutoff", exact(cutoff.score)));
    }
    entries.extend(model.task.objective().and_then(|objective| Some(("coverage", exact(objective.coverage?)))));
    entries.into_iter().map(|(key, value)| proto::Entry { key: key.to_owned(), value }).collect()
}
