//! `seedscan evaluate`

use std::path::PathBuf;

use super::{
    Context,
    flags::{Flags, Selection, described},
    outputs::STDOUT,
    reference::ReferenceArgs,
};
use crate::{Comparison, Error, Model, Result, Samples, files::can_reread, spec::TaskKind};

#[derive(clap::Args)]
#[command(
    about = "Measure a model on labelled samples, with exact 95% intervals",
    before_help = "\
Examples:
  seedscan evaluate model.json test.csv
  seedscan evaluate model.json test.csv --by age --report test.html
  seedscan evaluate new.json test.csv --against old.json",
    mut_arg("cutoff", described("Predict the positive class from this score up [default: the model's cutoff]")),
    mut_arg(
        "rates",
        described("What false positives and false negatives are divided by [default: as for the model's target]")
    )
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

    /// Print each metric beside this model's, with the 95% interval of their difference
    #[arg(long, value_name = "MODEL", conflicts_with = "by")]
    against: Option<PathBuf>,
    /// Write a page with charts of the errors, segments and importance, in HTML
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Write the points of the ROC curve
    #[arg(long, value_name = "OUT")]
    curve: Option<PathBuf>,

    /// Write the confusion matrix of a multiclass model
    #[arg(long, value_name = "OUT")]
    confusion: Option<PathBuf>,

    #[command(flatten)]
    reference: ReferenceArgs,
    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    const PARTS: &[&str] = &["by", "cutoff", "rates", "Input"];
}

pub fn run(args: Args, context @ Context { session, .. }: &Context) -> Result<()> {
    let outputs = [&args.output].into_iter().chain(&args.curve).chain(&args.confusion).chain(&args.report);
    let inputs = args.files.iter().chain([&args.model]).chain(&args.against).chain(&args.reference.reference);
    context.check_files(outputs, inputs)?;
    if args.against.is_some() && !args.files.iter().all(|file| can_reread(file) || !file.exists() && file != STDOUT) {
        return Err(
            Error::usage("--against reads the samples twice, which a pipe does not allow").cure("Save them to a file.")
        );
    }
    let (settings, reading) = (&args.flags.settings, args.flags.settings.for_reading());
    let (model, other) =
        (args.reference.model(&args.model, &reading, session)?, args.against.as_ref().map(Model::load).transpose()?);
    args.curve.iter().try_for_each(|_| model.require(&[TaskKind::Binary], "--curve"))?;
    args.confusion.iter().try_for_each(|_| model.require(&[TaskKind::Multiclass], "--confusion"))?;
    let samples = Samples::from_files(&args.files);
    let measurement = session.evaluate(&model, &samples, settings)?;
    let other = other.map(|other| session.evaluate(&other, &samples, &reading)).transpose()?;
    if !session.is_leader() {
        return Ok(());
    }
    let comparison = other.map(|other| session.compare(&measurement, &other)).transpose()?;
    let figures = || {
        Ok(comparison
            .as_ref()
            .map_or_else(|| measurement.segments().unwrap_or_else(|_| measurement.frame()), Comparison::frame))
    };
    (context.outputs().table(&args.output, figures))
        .text(&args.report, || session.evaluation_html(&measurement, comparison.as_ref()))
        .table(&args.curve, || measurement.curve())
        .table(&args.confusion, || measurement.confusion())
        .write()
}
