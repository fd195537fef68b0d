//! `seedscan inspect`

use std::path::PathBuf;

use super::{
    Context,
    flags::{Flags, Selection},
    outputs::{STDOUT, write},
};
use crate::{Model, Result, Samples};

#[derive(clap::Args)]
#[command(
    about = "Show how a sample file is read, or what a model holds",
    before_help = "\
Examples:
  seedscan inspect samples.csv
  seedscan inspect samples.csv --label diagnosis --positive malignant --json
  seedscan inspect model.json"
)]
pub struct Args {
    /// Sample files, read as one table, or one model; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write JSON, for scripts
    #[arg(long)]
    json: bool,

    /// Write to this file [default: stdout]
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,

    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    const PARTS: &[&str] = &["Input", "Task", "group"];
}

pub fn run(args: Args, context @ Context { session, .. }: &Context) -> Result<()> {
    context.check_files([&args.output], &args.files)?;
    let page = match &args.files[..] {
        [file] if Model::is_at(file) => Model::load(file)?.inspect(args.json)?,
        files => session.inspect(&Samples::from_files(files), &args.flags.settings, args.json)?,
    };
    write(&args.output, page)
}
