//! `seedscan evaluate`

use std::path::PathBuf;

use super::{
    Context,
    options::{input::InputArgs, one_of, reference::ReferenceArgs},
};
use crate::{
    Error, Result, Target,
    api::{
        Model, Samples, Settings,
        program::{Choices, Rates, STDOUT, TaskKind, can_reread, values},
    },
};

#[derive(clap::Args)]
#[command(
    about = "Measure a model on labelled samples, with exact 95% intervals",
    before_help = "\
Examples:
  seedscan evaluate model.json test.csv
  seedscan evaluate model.json test.csv --by age --report test.html
  seedscan evaluate new.json test.csv --against old.json"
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

    /// Print a row for each value of this column, or each band of its numbers or dates
    #[arg(long, value_name = "COL")]
    by: Option<String>,
    /// Print each figure beside this model's, with the 95% interval of their difference
    #[arg(long, value_name = "MODEL", conflicts_with = "by")]
    against: Option<PathBuf>,
    /// Write a page with charts of the errors, segments and importance, in HTML
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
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
    reference: ReferenceArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, context @ Context { session, .. }: &Context) -> Result<()> {
    let outputs = [&args.output].into_iter().chain(&args.curve).chain(&args.confusion).chain(&args.report);
    let inputs = args.files.iter().chain([&args.model]).chain(&args.against).chain(&args.reference.reference);
    session.check_files(outputs, inputs)?;
    if args.against.is_some() && !args.files.iter().all(|file| can_reread(file) || !file.exists() && file != STDOUT) {
        return Err(
            Error::usage("--against reads the samples twice, which a pipe does not allow").cure("Save them to a file.")
        );
    }
    let reading = args.input.choices()?.into();
    let (model, other) =
        (args.reference.model(&args.model, &reading, session)?, args.against.as_ref().map(Model::load).transpose()?);
    args.curve.iter().try_for_each(|_| model.require(&[TaskKind::Binary], "--curve"))?;
    args.confusion.iter().try_for_each(|_| model.require(&[TaskKind::Multiclass], "--confusion"))?;
    let choices = Choices { target: args.cutoff.map(Target::Cutoff), rates: args.rates, ..args.input.choices()? };
    let samples = Samples::from_files(&args.files);
    let measurement = session.evaluate(&model, &samples, &Settings { by: args.by.clone(), ..choices.into() })?;
    let other = other.map(|other| session.evaluate(&other, &samples, &reading)).transpose()?;
    if !session.is_leader() {
        return Ok(());
    }
    let comparison = other.map(|other| session.compare(&measurement, &other)).transpose()?;
    let figures = || match (&comparison, &args.by) {
        (Some(comparison), _) => Ok(comparison.frame()),
        (_, Some(_)) => measurement.segments(),
        _ => Ok(measurement.frame()),
    };
    (context.outputs().table(&args.output, figures))
        .text(&args.report, || session.evaluation_html(&measurement, comparison.as_ref()))
        .table(&args.curve, || measurement.curve())
        .table(&args.confusion, || measurement.confusion())
        .write()
}
