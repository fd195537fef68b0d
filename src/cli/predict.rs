//! `seedscan predict`

use std::path::PathBuf;

use super::{
    Context, aligned,
    options::{input::InputArgs, reference::ReferenceArgs},
};
use crate::{
    Result,
    api::{
        Samples, Settings,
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
    /// Add the K columns that moved each row's output most, and by how much
    #[arg(long, value_name = "K", value_parser = values::positive::<usize>)]
    reasons: Option<usize>,
    #[command(flatten)]
    reference: ReferenceArgs,

    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, Context { session, aligns, .. }: &Context) -> Result<()> {
    session.check_files([&args.output], args.files.iter().chain([&args.model]).chain(&args.reference.reference))?;
    let copy = args.copy.iter().flat_map(|list| values::list(list)).collect();
    let settings = Settings { copy, raw: args.raw, reasons: args.reasons, ..args.input.choices()?.into() };
    let (model, samples) = (args.reference.model(&args.model, &settings, session)?, Samples::from_files(&args.files));
    if *aligns && args.output == std::path::Path::new(STDOUT) {
        let mut stream = aligned::Stream::default();
        return session.show_predictions(&model, &samples, &settings, |csv| stream.lines(csv));
    }
    session.write_predictions(&model, &samples, &settings, &args.output)
}
