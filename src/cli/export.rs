//! `seedscan export`

use std::path::PathBuf;

use super::Context;
use crate::{
    Error, Result, files,
    model::{ExportFormat, Model},
    text::{counted, listed, shortened},
};

#[derive(clap::Args)]
#[command(
    about = "Write a model as ONNX, as C source or as a BBTools network",
    before_help = "\
Examples:
  seedscan export model.json -o classifier.onnx
  seedscan export model.json -o classifier.c
  seedscan export model.json -o classifier.bbnet --tag platform=1"
)]
pub struct Args {
    /// A model file, or a BBTools .bbnet; - is stdin
    model: PathBuf,

    /// Write to this file, compressed if its name ends in .gz or .zst; - is stdout
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// What to write [default: what the extension of OUT says]
    #[arg(long, ignore_case = true)]
    format: Option<ExportFormat>,

    /// Store this tag besides those that the model has; with no value, remove one. May be repeated
    #[arg(long = "tag", value_name = "KEY=VALUE", value_parser = tag)]
    tags: Vec<(String, String)>,
}

fn tag(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
        Some((key, value)) if !key.is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err("give a key, = and a value, such as platform=1"),
    }
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let plain_name = files::plain_name(&args.output);
    let format = args.format.or_else(|| ExportFormat::of_extension(&plain_name)).ok_or_else(|| {
        Error::usage(format!("the name {} does not say which format to write", args.output.display()))
            .cure("End it in .onnx, .c, .h or .bbnet, or give --format.")
    })?;
    files::check_outputs([&args.output], [&args.model])?;

    let mut model = Model::load(&args.model)?;
    model.tags.extend(args.tags);
    model.tags.retain(|_, value| !value.is_empty());
    let export = model.export(format)?;
    context.console.notices(&export.notices);
    files::write(Some(&args.output), &export.bytes)?;

    let inputs = &model.schema.inputs;
    let names = listed(inputs.iter().map(|input| shortened(&input.name)));
    context.console.line("exported", format!("{}, in this order: {names}", counted(inputs.len(), "input")));
    Ok(())
}
