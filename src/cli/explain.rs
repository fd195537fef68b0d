//! `seedscan explain`

use std::path::PathBuf;

use super::{
    Context,
    flags::{Flags, Selection},
    outputs::STDOUT,
};
use crate::{Model, Result, Samples};

#[derive(clap::Args)]
#[command(
    about = "Show each column's permutation importance, and the effect of its values",
    before_help = "\
Examples:
  seedscan explain model.json test.csv
  seedscan explain model.json test.csv --effects effects.csv -o importance.csv"
)]
pub struct Args {
    /// A model, or a BBTools .bbnet
    model: PathBuf,
    /// Labelled samples, ideally ones that the model has not seen; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write to this file [default: stdout]
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,
    /// Write the mean effect of each column's values on the output
    #[arg(long, value_name = "OUT")]
    effects: Option<PathBuf>,
    /// Write the effect of each term of a text, or of each sparse column
    #[arg(long, value_name = "OUT")]
    terms: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    const PARTS: &[&str] = &["Input"];
}

pub fn run(args: Args, context @ Context { session, .. }: &Context) -> Result<()> {
    context.check_files(
        [&args.output].into_iter().chain(&args.effects).chain(&args.terms),
        args.files.iter().chain([&args.model]),
    )?;
    let (model, samples) = (Model::load(&args.model)?, Samples::from_files(&args.files));
    args.terms.iter().try_for_each(|_| model.require_terms())?;
    let explanation = session.explain(&model, &samples, &args.flags.settings)?;
    context
        .outputs()
        .table(&args.output, || Ok(explanation.frame()))
        .table(&args.effects, || session.effects(&explanation))
        .table(&args.terms, || session.terms(&explanation))
        .write()
}
