//! A model in formats that other programs run. `docs/export.md` describes them.

mod bbnet;
mod c;
mod offsets;
mod onnx;

use crate::{
    Result,
    model::Model,
    notice::Notice,
    spec::named,
    task::{Binary, Task},
    text::{listed, shortened},
};

named! {
    /// A format that a model can be exported to.
    #[non_exhaustive]
    pub enum ExportFormat {
        /// An ONNX graph
        Onnx = "onnx",
        /// One C99 source file
        C = "c",
        /// The same as a header, whose functions are static
        CHeader = "h",
        /// A BBTools network
        Bbnet = "bbnet",
    }
}

/// The whole file, and where it will not behave as the model does.
///
/// Every format takes the input columns in order, as they stand in a sample file, and does its own scaling.
pub fn export(model: &Model, format: ExportFormat) -> Result<(Vec<u8>, Vec<Notice>)> {
    let mut notices: Vec<Notice> = offsets::warn_of_blur(model).into_iter().collect();
    notices.extend(warn_of_numbers_that_are_missing(model, format));
    if matches!(model.task, Task::Binary(Binary { cutoff: None, .. })) {
        let warning = "the model has no cutoff, so the export gives only scores; `seedscan calibrate` chooses one";
        notices.push(Notice::Warning(warning.to_owned()));
    }
    let model = offsets::folded_in(model)?;
    let bytes = match format {
        ExportFormat::Onnx => onnx::bytes(&model)?,
        ExportFormat::C => c::text(&model, c::Linkage::External).into_bytes(),
        ExportFormat::CHeader => c::text(&model, c::Linkage::Static).into_bytes(),
        ExportFormat::Bbnet => bbnet::text(&model, &mut notices)?.into_bytes(),
    };
    Ok((bytes, notices))
}

fn warn_of_numbers_that_are_missing(model: &Model, format: ExportFormat) -> Option<Notice> {
    let numbers = model.schema.missing.iter().filter(|word| word.parse().is_ok_and(f64::is_finite));
    let numbers = listed(numbers.map(|number| shortened(number)));
    let cure = if format == ExportFormat::Bbnet { "fill such cells in" } else { "pass NaN for such cells" };
    (!numbers.is_empty())
        .then(|| Notice::Warning(format!("the model reads {numbers} as missing, but the export does not; {cure}")))
}
