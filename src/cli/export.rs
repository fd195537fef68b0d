//! `seedscan export`

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{Context, outputs::write};
use crate::{
    Error, ExportFormat, ExportOptions, Model, Result,
    files::plain_name,
    spec::Named,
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
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Option<ExportFormat>,

    /// Store this tag besides those that the model has; with no value, remove one. May be repeated
    #[arg(long = "tag", value_name = "KEY=VALUE", value_parser = tag)]
    tags: Vec<(String, String)>,
    /// Start every C symbol with this, so that several models fit in one program [default: seedscan]
    #[arg(long, value_name = "NAME")]
    prefix: Option<String>,
    /// Give ONNX one input for each column, with categories as text
    #[arg(long)]
    named_inputs: bool,
}

fn formats() -> impl TypedValueParser<Value = ExportFormat> {
    let words = ExportFormat::ALL.iter().map(|&(_, word, help)| PossibleValue::new(word).help(help));
    PossibleValuesParser::new(words).try_map(|word| ExportFormat::named(&word))
}

fn tag(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
        Some((key, value)) if !key.is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err("give a key, = and a value, such as platform=1"),
    }
}

pub fn run(args: Args, context @ Context { session, console, .. }: &Context) -> Result<()> {
    let by_name = || ExportFormat::named(plain_name(&args.output).extension()?.to_str()?).ok();
    let format = args.format.or_else(by_name).ok_or_else(|| {
        Error::usage(format!("the name {} does not say which format to write", args.output.display()))
            .cure("End it in .onnx, .c, .h or .bbnet, or give --format.")
    })?;
    context.check_files([&args.output], [&args.model])?;

    let model = args.tags.iter().fold(Model::load(&args.model)?, |model, (key, value)| model.tagged(key, value));
    let options = ExportOptions { prefix: args.prefix, named_inputs: args.named_inputs };
    write(&args.output, session.export(&model, format, &options)?)?;
    let names = listed(model.inputs().into_iter().map(shortened));
    console.line("exported", format!("{}, in this order: {names}", counted(model.inputs().len(), "input")));
    Ok(())
}
