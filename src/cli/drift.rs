//! `seedscan drift`

use std::path::PathBuf;

use super::{
    Context,
    flags::{Flags, Selection},
    outputs::STDOUT,
    reference::ReferenceArgs,
};
use crate::{Result, Samples};

#[derive(clap::Args)]
#[command(
    about = "Show how far each column is from the rows that trained a model",
    before_help = "\
Examples:
  seedscan drift model.json new.csv
  seedscan drift network.bbnet new.tsv --reference train.tsv"
)]
pub struct Args {
    /// A model, or a BBTools .bbnet
    model: PathBuf,
    /// Sample files, with or without their labels; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write to this file [default: stdout]
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    reference: ReferenceArgs,
    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    const PARTS: &[&str] = &["Input"];
}

pub fn run(args: Args, context @ Context { session, .. }: &Context) -> Result<()> {
    context.check_files([&args.output], args.files.iter().chain([&args.model]).chain(&args.reference.reference))?;
    let settings = args.flags.settings;
    let model = args.reference.model(&args.model, &settings, session)?;
    let table = session.drift(&model, &Samples::from_files(&args.files), &settings)?;
    context.outputs().table(&args.output, || Ok(table)).write()
}
