//! A model in formats that other programs run. `docs/export.md` describes them.

mod bbnet;
mod c;
mod offsets;
mod onnx;
mod spellings;
mod symbols;
mod unused;

use crate::{
    Error, Result,
    model::Model,
    notice::Notice,
    schema::NumberScale,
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

/// What `--prefix` and `--named-inputs` say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Starts the name of every C symbol, in place of `seedscan`.
    pub prefix: Option<String>,
    /// Gives ONNX one input for each column, with categories as text.
    pub named_inputs: bool,
}

/// The size of the C export's constants.
pub fn c_bytes(model: &Model) -> Result<usize> {
    c::text(&unused::without_unused_values(model), c::Linkage::External, c::PREFIX).map(|(_, bytes)| bytes)
}

impl ExportOptions {
    fn check(&self, format: ExportFormat) -> Result<()> {
        let refuse =
            |flag: &str, formats: &str| Err(Error::usage(format!("{flag} is for {formats}")).cure("Leave it out."));
        match (format, &self.prefix) {
            (ExportFormat::Onnx | ExportFormat::Bbnet, Some(_)) => refuse("--prefix", "C"),
            (ExportFormat::Bbnet, _) if self.named_inputs => refuse("--named-inputs", "ONNX"),
            // C always has its function for a row.
            (_, prefix) => prefix.as_deref().map_or(Ok(()), c::check_prefix),
        }
    }
}

/// The whole file, and where it will not behave as the model does.
///
/// Every format takes the input columns in order, as they stand in a sample file, and does its own scaling.
pub fn export(model: &Model, format: ExportFormat, options: &ExportOptions) -> Result<(Vec<u8>, Vec<Notice>)> {
    options.check(format)?;
    if model.integer.is_some() && format == ExportFormat::Bbnet {
        return Err(Error::failure("a .bbnet cannot hold an integer model").cure("Shrink its teacher without --bits."));
    }
    let model = &*unused::without_unused_values(model);
    let is_named = options.named_inputs && format == ExportFormat::Onnx;
    if !is_named && matches!(format, ExportFormat::Onnx | ExportFormat::Bbnet) {
        refuse_tiny_numbers(model)?;
    }
    let mut notices = spellings::limits(model, format, is_named);
    if !is_named && (model.integer.is_none() || format == ExportFormat::Onnx) {
        notices.extend(offsets::warn_of_blur(model).into_iter().chain(warn_of_numbers_that_are_missing(model, format)));
    }
    if matches!(model.task, Task::Binary(Binary { cutoff: None, .. })) {
        let warning = "the model has no cutoff, so the export gives only scores; `seedscan calibrate` chooses one";
        notices.push(Notice::Warning(warning.to_owned()));
    }
    let has_spread = model.task.objective().is_some_and(|it| it.coverage.is_some())
        || matches!(&model.task, Task::Regression(it) if it.levels().is_some());
    if model.integer.is_some() && has_spread && format != ExportFormat::Onnx {
        notices
            .push(Notice::Warning("integer C gives no sets, intervals or quantiles; `predict` and ONNX do".to_owned()));
    }
    let c = |linkage| {
        c::text(model, linkage, options.prefix.as_deref().unwrap_or(c::PREFIX)).map(|(text, _)| text.into_bytes())
    };
    let bytes = match format {
        ExportFormat::Onnx => onnx::bytes(model, is_named, &mut notices)?,
        ExportFormat::C => c(c::Linkage::External)?,
        ExportFormat::CHeader => c(c::Linkage::Static)?,
        ExportFormat::Bbnet => bbnet::text(&*offsets::folded_in(model)?, &mut notices)?.into_bytes(),
    };
    Ok((bytes, notices))
}

fn refuse_tiny_numbers(model: &Model) -> Result<()> {
    let scaled = model.schema.inputs.iter().filter(|input| input.scale != NumberScale::Plain);
    match listed(scaled.map(|input| shortened(&input.name))) {
        names if names.is_empty() => Ok(()),
        names => {
            Err(Error::failure(format!("this export takes f32 inputs, which cannot hold the tiny numbers of {names}"))
                .cure("Export to ONNX with --named-inputs, or to C."))
        }
    }
}

fn warn_of_numbers_that_are_missing(model: &Model, format: ExportFormat) -> Option<Notice> {
    let numbers = model.schema.missing.iter().filter(|word| word.parse().is_ok_and(f64::is_finite));
    let numbers = listed(numbers.map(|number| shortened(number)));
    let cure = match format {
        ExportFormat::Bbnet => "fill such cells in",
        ExportFormat::Onnx => "pass NaN for such cells, or use --named-inputs",
        ExportFormat::C | ExportFormat::CHeader => "pass NaN for such cells, or use the function for a row",
    };
    (!numbers.is_empty())
        .then(|| Notice::Warning(format!("the model reads {numbers} as missing, but the export does not; {cure}")))
}
