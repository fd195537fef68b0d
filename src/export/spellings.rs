//! The spellings of categories that an export lists, each with the code that `predict` gives it.

use std::collections::HashSet;

use crate::{
    Result,
    model::Model,
    notice::Notice,
    schema::{ColumnKind, Schema, spellings_of},
    text::{listed, quoted},
};

use super::ExportFormat;

/// Other spellings of those of an input's values that are `wanted`. None is missing or unknown to the model.
pub fn others(schema: &Schema, input: usize, wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, f32)>> {
    let ColumnKind::Category { values } = &schema.inputs[input].kind else { return Ok(Vec::new()) };
    let mut listed: HashSet<String> = values.iter().cloned().collect();
    let texts = values.iter().filter(|value| wanted(value)).flat_map(|value| spellings_of(value));
    let texts: Vec<String> = texts.filter(|text| listed.insert(text.clone())).collect();
    let codes = schema.category_codes(input, &texts)?;
    Ok(texts.into_iter().zip(codes).filter(|&(_, code)| code < values.len() as f32).collect())
}

/// Says which of `predict`'s rules the format cannot follow.
pub fn limits(model: &Model, format: ExportFormat, is_named: bool) -> Vec<Notice> {
    let names = |is_meant: &dyn Fn(&ColumnKind) -> bool| {
        let inputs = model.schema.inputs.iter().filter(|input| is_meant(&input.kind));
        Some(listed(inputs.map(|input| quoted(&input.name)))).filter(|names| !names.is_empty())
    };
    let texts = names(&|kind| matches!(kind, ColumnKind::Category { .. }));
    let accented =
        names(&|kind| matches!(kind, ColumnKind::Category { values } if !values.iter().all(|it| it.is_ascii())));
    let notes = match format {
        ExportFormat::Onnx if is_named => [
            texts.map(|names| format!(
                "ONNX can only list spellings, so it knows the usual ones of each category in {names}; unlike predict, it \
                 takes one with spaces round it, or in an unusual mix of letter case or digits, for a rare category"
            )),
            None,
        ],
        ExportFormat::Onnx => [
            texts.map(|names| format!("the caller must turn the text of {names} into codes; --named-inputs takes it as it is")),
            None,
        ],
        ExportFormat::C | ExportFormat::CHeader => [
            accented.map(|names| format!(
                "C knows no Unicode, so beyond ASCII it matches only the usual spellings of each category in {names}"
            )),
            names(&ColumnKind::is_date).map(|names| format!(
                "the C function for a row reads the dates of {names} only in digits, and a zone only as Z, UTC or an offset"
            )),
        ],
        ExportFormat::Bbnet => [None, None],
    };
    let of_text = names(&|kind| kind.vocabulary().is_some_and(|it| it.is_text())).filter(|_| format == ExportFormat::Onnx).map(|names| {
        format!("no standard operator takes a string apart, so give {names} as a matrix of code points, padded with zeros")
    });
    notes.into_iter().chain([of_text]).flatten().map(Notice::Note).collect()
}
