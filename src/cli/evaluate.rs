//! `seedscan evaluate`

use std::path::PathBuf;

use super::{
    Context,
    options::{input::InputArgs, one_of},
};
use crate::{
    Result, Target,
    api::{
        Model, Samples,
        program::{Choices, Outputs, Rates, STDOUT, TaskKind, values},
    },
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
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,

    /// Write the points of the ROC curve
    #[arg(long, value_name = "OUT")]
    curve: Option<PathBuf>,

    /// For many classes, write how many rows of each were predicted as each
    #[arg(long, value_name = "OUT")]
    confusion: Option<PathBuf>,

    /// Call scores from this one up positive [default: the model's cutoff]
    #[arg(long, value_name = "SCORE", value_parser = values::real, allow_negative_numbers = true)]
    cutoff: Option<f64>,

    /// What false positives and false negatives are divided by [default: as for the model's target]
    #[arg(long, value_name = "BY", value_parser = one_of::<Rates>())]
    rates: Option<Rates>,

    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, Context { session, .. }: &Context) -> Result<()> {
    let outputs = [&args.output].into_iter().chain(&args.curve).chain(&args.confusion);
    session.check_files(outputs, args.files.iter().chain([&args.model]))?;
    let model = Model::load(&args.model)?;
    args.curve.iter().try_for_each(|_| model.require(&[TaskKind::Binary], "--curve"))?;
    args.confusion.iter().try_for_each(|_| model.require(&[TaskKind::Multiclass], "--confusion"))?;
    let choices = Choices { target: args.cutoff.map(Target::Cutoff), rates: args.rates, ..args.input.choices()? };
    let measurement = session.evaluate(&model, &Samples::from_files(&args.files), &choices.into())?;
    if !session.is_leader() {
        return Ok(());
    }
    Outputs::default()
        .text(&args.output, || Ok(measurement.to_csv()))
        .text(&args.curve, || measurement.curve_csv())
        .text(&args.confusion, || measurement.confusion_csv())
        .write()
}
