//! `seedscan predict`

use std::{path::PathBuf, sync::Arc};

use super::{Context, options::input::InputArgs, saving};
use crate::{
    Result,
    files::Output,
    model::{Model, Shown},
    schema::{Reader, Wanted},
    text::counted,
};

#[derive(clap::Args)]
#[command(
    about = "Score samples: one row out for every row in",
    before_help = "\
Examples:
  seedscan predict model.json new.csv > scores.csv
  seedscan predict model.json new.tsv.gz --copy id,name -o scores.csv"
)]
pub struct Args {
    /// A model, or a BBTools .bbnet
    model: PathBuf,

    /// Sample files, with or without their labels; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write to this file [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Put these columns of the samples before the scores
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    copy: Vec<String>,

    /// Write log-odds, which do not saturate as scores do
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let Context { machine, console, .. } = context;
    saving::check_files(&args.output, [], args.files.iter().chain([&args.model]), context)?;
    let model = Arc::new(Model::load(&args.model)?);
    if model.cutoff.is_none() {
        console.warn("the model has no cutoff, so `predicted` is empty; `seedscan calibrate` chooses one");
    }
    let mut reader = Reader::open(
        &crate::source::Source::files(args.files.clone()),
        &model.schema,
        &args.input.options()?,
        Wanted::Inputs { copy: args.copy },
    )?;
    let mut output = Output::create(args.output.as_deref())?;
    let shown = if args.raw { Shown::Outputs } else { Shown::Scores };
    let unscored = model.predict(&mut reader, shown, &machine.workers, &mut output)?;
    output.finish()?;
    console.notices(&reader.finish().notices);
    if unscored > 0 {
        let rows = counted(unscored, "row");
        console.warn(format!(
            "the score of {rows} is empty: this network cannot take missing or huge values, so fill them in"
        ));
    }
    Ok(())
}
