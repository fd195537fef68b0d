//! `seedscan predict`

use std::path::PathBuf;

use super::{Context, options::input::InputArgs};
use crate::{
    Result,
    api::{
        Model, Samples, Settings,
        program::{STDOUT, values},
    },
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
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,

    /// Put these columns of the samples before the scores; 3..7 is a range
    #[arg(long, value_name = "COLS")]
    copy: Vec<String>,

    /// Write log-odds, which do not saturate as scores do
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, Context { session, .. }: &Context) -> Result<()> {
    session.check_files([&args.output], args.files.iter().chain([&args.model]))?;
    let copy = args.copy.iter().flat_map(|list| values::list(list)).collect();
    let settings = Settings { copy, raw: args.raw, ..args.input.choices()?.into() };
    session.write_predictions(&Model::load(&args.model)?, &Samples::from_files(&args.files), &settings, &args.output)
}
