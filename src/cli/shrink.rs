//! `seedscan shrink`

use std::{fs, path::PathBuf};

use super::{
    Context,
    flags::{Flags, Selection, described},
    outputs::{STDOUT, check_frontier, check_model_name},
    scan::partial,
};
use crate::{Error, Frontier, Model, Result, Samples, Session};

#[derive(clap::Args)]
#[command(
    about = "Distil a model into one small network, and drop the columns that matter least",
    before_help = "\
Examples:
  seedscan shrink model.json samples.csv --max-weights 2000 --model small.json
  seedscan shrink model.json samples.csv --frontier sizes --test test.csv --report sizes.html",
    mut_arg("max-weights", |flag| described("The most numbers that the small model may store, in its network and its tables")(flag).required_unless_present_any(["frontier", "max-bytes"])),
    mut_arg("seed", described("The seed of the synthetic rows and the first weights [default: 0]")),
    mut_arg("folds", |flag| flag.hide(true).value_parser(no_folds)),
    mut_arg("validation-fraction", described("Validate students, and choose the cutoff, on this share of the rows [default: 0.2]"))
)]
pub struct Args {
    /// The teacher: a model, or a BBTools .bbnet
    #[arg(value_name = "MODEL")]
    teacher: PathBuf,
    /// Labelled sample files, usually those that it was trained on; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Save the small model here
    #[arg(long, value_name = "OUT", required_unless_present = "frontier", conflicts_with = "frontier")]
    model: Option<PathBuf>,
    /// Make models from 100 weights up to 10,000 or --max-weights, and save each as DIR/WEIGHTS.json
    #[arg(long, value_name = "DIR")]
    frontier: Option<PathBuf>,
    /// Write each model's size and metrics to this file [default: stdout]
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,
    /// Write a page with the curve of error against size, in HTML
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Keep finished work in this folder, and resume from it
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags<Self>,
}

fn no_folds(_: &str) -> Result<String, &'static str> {
    Err("shrink makes one network, and so has no --folds; use --validation-fraction")
}

impl Selection for Args {
    const PARTS: &[&str] = &["max-weights", "Small model", "seed", "Target", "Split", "Input"];
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let Args { ref files, ref output, ref model, ref frontier, ref report, ref checkpoint, .. } = args;
    model.as_deref().map_or(Ok(()), check_model_name)?;
    let teacher = Model::load(&args.teacher)?;
    frontier.iter().try_for_each(|it| fs::create_dir_all(it).map_err(|cause| Error::io("create", it, &cause)))?;
    let probe = frontier.as_ref().map(|folder| Frontier::path(folder, 0));
    let inputs = || files.iter().chain(&args.flags.files).chain([&args.teacher]);
    frontier.iter().try_for_each(|it| check_frontier(it, inputs().chain([output]).chain(report)))?;
    context.check_files([output].into_iter().chain(model).chain(report).chain(&probe), inputs())?;

    let (samples, settings) = (Samples::from_files(files), &args.flags.settings);
    let session = checkpoint.iter().fold(context.session.clone(), Session::checkpoint);
    let found = match frontier {
        Some(folder) => session.frontier(&teacher, &samples, settings, Some(folder))?,
        None => session.partial(None, model.as_deref().and_then(partial)).shrink(&teacher, &samples, settings)?,
    };
    let place = |small: &Model| {
        frontier.as_ref().map(|it| Frontier::path(it, small.weights())).or(model.clone()).unwrap_or_default()
    };
    let places: Vec<PathBuf> = found.models.iter().map(place).collect();
    let outputs = context.outputs().table(output, || found.frame(|small| place(small).display().to_string()));
    let outputs = places.iter().zip(&found.models).fold(outputs, |outputs, (place, small)| outputs.model(place, small));
    outputs.text(report, || found.report_html()).write()?;
    model.iter().for_each(|path| context.session.summarise_model(&found.models[0], path));
    Ok(())
}
