//! `seedscan evaluate`

use std::{path::PathBuf, sync::Arc};

use super::{
    Context,
    options::{input::InputArgs, values},
    saving,
};
use crate::{
    Result, files,
    metrics::{Rates, Target},
    model::Model,
    report,
};

#[derive(clap::Args)]
#[command(
    about = "Measure a model on labelled samples, with exact 95% intervals",
    before_help = "\
Examples:
  seedscan evaluate model.json test.csv
  seedscan evaluate model.json test.csv --curve roc.csv -o figures.csv"
)]
pub struct Args {
    /// A model, or a BBTools .bbnet
    model: PathBuf,

    /// Labelled sample files, read as one table; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write to this file [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write the points of the ROC curve
    #[arg(long, value_name = "OUT")]
    curve: Option<PathBuf>,

    /// Call scores from this one up positive [default: the model's cutoff]
    #[arg(long, value_name = "SCORE", value_parser = values::real, allow_negative_numbers = true)]
    cutoff: Option<f64>,

    /// What false positives and false negatives are divided by [default: as for the model's target]
    #[arg(long, value_name = "BY")]
    rates: Option<Rates>,

    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let Context { machine, console, .. } = context;
    saving::check_files(&args.output, &args.curve, args.files.iter().chain([&args.model]), context)?;
    let mut model = Model::load(&args.model)?;
    if let Some(score) = args.cutoff {
        Target::Cutoff(score).check(model.scale)?;
        model.cutoff = Some(model.scale.cutoff_at_score(score));
    }
    if model.cutoff.is_none() {
        console.warn(
            "the model has no cutoff, so the rates are empty; give --cutoff, or `seedscan calibrate` chooses one",
        );
    }
    let (rates, model) = (args.rates.unwrap_or(model.rates()), Arc::new(model));
    let scored = model.score_files(&args.files, &args.input.options()?, machine)?;
    let evaluation = model.evaluate(&scored, rates, machine)?;
    console.notices(&scored.notices);
    if !machine.cluster.is_leader() {
        return Ok(());
    }
    if let Some(path) = &args.curve {
        files::write(Some(path), report::evaluation::curve(&scored.roc, rates, model.scale).as_bytes())?;
    }
    files::write(args.output.as_deref(), report::evaluation::row(&evaluation).as_bytes())
}
