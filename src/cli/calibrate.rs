//! `seedscan calibrate`

use std::{path::PathBuf, sync::Arc};

use super::{
    Context,
    options::{input::InputArgs, target::TargetArgs},
    saving,
};
use crate::{Result, files, model::Model, report};

#[derive(clap::Args)]
#[command(
    about = "Choose a model's cutoff on fresh samples; the target defaults to the model's",
    before_help = "\
Examples:
  seedscan calibrate model.json fresh.csv --fpr 1% --model strict.json
  seedscan calibrate model.json fresh.csv --fnr 0.05 --confidence 0.95 --model safe.json"
)]
pub struct Args {
    /// A model, or a BBTools .bbnet
    #[arg(value_name = "MODEL")]
    source: PathBuf,

    /// Labelled samples that the model has not seen; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Save the model with its new cutoff here
    #[arg(long, value_name = "OUT")]
    model: PathBuf,

    /// Write the figures to this file [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    target: TargetArgs,

    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let Context { machine, console, .. } = context;
    saving::check_model_name(&args.model)?;
    saving::check_files(&args.output, [&args.model], args.files.iter().chain([&args.source]), context)?;
    let source = Arc::new(Model::load(&args.source)?);
    let aim = args.target.apply(source.aim.unwrap_or_default());
    source.check_aim(aim)?;
    let scored = source.score_files(&args.files, &args.input.options()?, machine)?;
    console.notices(&scored.notices);
    let model = source.calibrated(&scored, aim)?;
    model.save(&args.model)?;
    files::write(
        args.output.as_deref(),
        report::evaluation::row(&model.evaluate(&scored, aim.rates, machine)?).as_bytes(),
    )?;
    console.lines(report::scan::saved(&args.model, &model));
    console.notices(&aim.unresolved(scored.truth.rows(), "calibration", "add samples"));
    if aim.confidence.is_none() && aim.target.held_rate().is_some() {
        console.note("a cutoff that just meets a rate misses it on new data about half the time; --confidence 0.95 makes it hold");
    }
    Ok(())
}
