//! `seedscan calibrate`

use std::path::PathBuf;

use super::{
    Context,
    flags::{Flags, Selection},
    outputs::{STDOUT, check_model_name},
};
use crate::{Model, Result, Samples};

#[derive(clap::Args)]
#[command(
    about = "Choose a model's cutoff, sets or intervals on fresh samples; the target defaults to the model's",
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

    /// Save the model with its new cutoff or coverage here
    #[arg(long, value_name = "OUT")]
    model: PathBuf,

    /// Write the metrics to this file [default: stdout]
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,

    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    const PARTS: &[&str] = &["Target", "quantiles", "Input"];
}

pub fn run(args: Args, context @ Context { session, .. }: &Context) -> Result<()> {
    check_model_name(&args.model)?;
    context.check_files([&args.output, &args.model], args.files.iter().chain([&args.source]))?;
    let (source, settings) = (Model::load(&args.source)?, &args.flags.settings);
    let (model, measurement) = session.calibrate(&source, &Samples::from_files(&args.files), settings)?;
    context.outputs().model(&args.model, &model).table(&args.output, || Ok(measurement.frame())).write()?;
    session.summarise_model(&model, &args.model);
    Ok(())
}
