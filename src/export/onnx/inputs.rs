//! The two forms of an ONNX file's inputs. Each gives a row as a reader of sample files does.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    bags,
    operators::by_rows,
    proto::{self, Attribute, DataType},
};
use crate::{
    Result,
    export::{offsets, spellings},
    graph::{Element, Graph, Unary, Value, interleave},
    model::Model,
    schema::{ColumnKind, NumberScale, Schema},
    spec::ReadingRules,
};

/// Has the operators on text.
pub const LEARNING_DOMAIN: &str = "ai.onnx.ml";
/// Stands for a missing time.
const NO_TIME: f64 = i64::MIN as f64;

/// The `cells` of the columns, and then what was `read` from the ragged ones, in the order of their features.
fn joined<'g>(model: &Model, cells: Value<'g>, mut read: HashMap<usize, Vec<Value<'g>>>) -> Value<'g> {
    let slots = model.encoder.bag_features().filter_map(|(input, _)| Some(read.get_mut(&input)?.remove(0)));
    Value::concatenate(&Vec::from_iter([cells].into_iter().chain(slots)))
}

/// All the columns in `inputs`, except that dates are in `times`, and a ragged one is in `terms_PLACE`.
pub fn coded<'g>(model: &Model, graph: &'g Graph, file: &mut proto::Graph) -> Value<'g> {
    let schema = &model.schema;
    let mut declare = |name: &str, element: Element, width: usize| {
        file.inputs.push(by_rows(name, element.into(), Some(width)));
        graph.input(name, element, width)
    };
    let inputs = offsets::subtracted(schema, declare("inputs", Element::F32, schema.inputs.len()));
    let dates = schema.inputs.iter().enumerate().filter_map(|(place, input)| match input.kind {
        ColumnKind::Date { origin, .. } => Some((place, origin)),
        _ => None,
    });
    let (dates, origins): (Vec<usize>, Vec<i64>) = dates.unzip();
    let others: Vec<usize> = (0..inputs.width)
        .filter(|&place| !dates.contains(&place) && schema.inputs[place].kind.vocabulary().is_none())
        .collect();
    let others = (!others.is_empty()).then(|| (inputs.gather(others.iter().copied()), others));
    let dates =
        (!dates.is_empty()).then(|| (minutes(declare("times", Element::Integer, dates.len()), &origins), dates));
    let (mut parts, mut read) = (Vec::from_iter(others.into_iter().chain(dates)), HashMap::new());
    for (input, _) in schema.ragged_inputs() {
        let (cell, own) = bags::read(model, input, &format!("terms_{input}"), graph, file);
        parts.push((cell, vec![input]));
        read.insert(input, own);
    }
    joined(model, interleave(parts), read)
}

/// An input for each column, which [`rename`] then gives the column's name.
pub fn named<'g>(model: &Model, graph: &'g Graph, file: &mut proto::Graph) -> Result<Value<'g>> {
    let (schema, mut columns, mut read) = (&model.schema, Vec::new(), HashMap::new());
    for (place, input) in schema.inputs.iter().enumerate() {
        let name = format!("column_{place}");
        let column = |file: &mut proto::Graph, data_type: DataType, cells: &str, element: Element| {
            file.inputs.push(by_rows(&name, data_type, None));
            graph.input(&file.with_integer("Unsqueeze", cells, &[1], 1), element, 1)
        };
        columns.push(match &input.kind {
            ColumnKind::Number { offset } => {
                number(column(file, DataType::Double, &name, Element::F64), input.scale, *offset, schema)
            }
            ColumnKind::Date { origin, .. } => {
                minutes(column(file, DataType::Int64, &name, Element::Integer), &[*origin])
            }
            ColumnKind::Ragged(_) => {
                let (cell, own) = bags::read(model, place, &name, graph, file);
                read.insert(place, own);
                cell
            }
            ColumnKind::Category { values } => {
                let codes = file.operator("LabelEncoder", &[&name], category_codes(schema, place, values)?);
                file.last().domain = LEARNING_DOMAIN.to_owned();
                column(file, DataType::String, &codes, Element::F32)
            }
        });
    }
    Ok(joined(model, Value::concatenate(&columns), read))
}

/// Names the inputs after their `columns`, with `_input` added where an output or the like has that name.
pub fn rename(file: &mut proto::Graph, columns: &[&String]) -> Vec<String> {
    let ours = file.nodes.iter().flat_map(|node| &node.outputs).chain(file.initializers.iter().map(|it| &it.name));
    let (ours, mut names) = (ours.cloned().collect::<HashSet<String>>(), HashMap::new());
    for (input, &column) in file.inputs.iter_mut().zip(columns) {
        let mut name = column.clone();
        while ours.contains(&name) || (name != *column && columns.contains(&&name)) {
            name += "_input";
        }
        names.insert(std::mem::replace(&mut input.name, name.clone()), name);
    }
    for input in file.nodes.iter_mut().flat_map(|node| &mut node.inputs) {
        *input = names.get(input).unwrap_or(input).clone();
    }
    file.inputs.iter().map(|input| input.name.clone()).collect()
}

fn number<'g>(cell: Value<'g>, scale: NumberScale, offset: f64, schema: &Schema) -> Value<'g> {
    let missing = schema.missing.iter().filter_map(|word| word.parse().ok().filter(|it: &f64| it.is_finite()));
    let input = (scaled(cell, scale) - offset).cast(Element::F32);
    let input = if schema.rules >= ReadingRules::V3 { input.when(cell.is_finite(), f64::NAN) } else { input };
    missing.fold(input, |input, number| input.unless(cell.equals(number), f64::NAN))
}

fn scaled<'g>(cell: Value<'g>, scale: NumberScale) -> Value<'g> {
    match scale {
        NumberScale::Plain => cell,
        NumberScale::Divided(power) => (cell / power).clamp(-NumberScale::LARGEST, NumberScale::LARGEST),
        NumberScale::Logarithmic => {
            let size = cell.unary(Unary::Abs).unary(Unary::Log) + NumberScale::LOG_SHIFT;
            (size * -1.0).when(cell.less(0.0), size).unless(cell.equals(0.0), 0.0)
        }
    }
}

fn minutes<'g>(seconds: Value<'g>, origins: &[i64]) -> Value<'g> {
    let origins = seconds.graph.vector(Element::F64, origins.iter().map(|&origin| origin as f64));
    ((seconds.cast(Element::F64) - origins) / 60.0).cast(Element::F32).unless(seconds.equals(NO_TIME), f64::NAN)
}

fn category_codes(schema: &Schema, place: usize, values: &[String]) -> Result<[Attribute; 3]> {
    let missing = [String::new()].into_iter().chain(schema.missing.iter().cloned());
    let mut codes = BTreeMap::from_iter(missing.map(|word| (word, f32::NAN)));
    codes.extend(spellings::others(schema, place, |_| true)?);
    codes.extend(values.iter().cloned().zip((0..values.len()).map(|code| code as f32)));
    Ok([
        Attribute::of_strings("keys_strings", codes.keys().cloned().collect()),
        Attribute::of_floats("values_floats", codes.into_values().collect()),
        Attribute::of_float("default_float", values.len() as f32),
    ])
}
