//! `seedscan inspect`

use std::path::PathBuf;

use super::{
    Context,
    options::{input::InputArgs, task::TaskArgs},
};
use crate::{
    Result,
    api::{
        Model, Samples,
        program::{Choices, STDOUT, is_model, write},
    },
};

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
    input: InputArgs,

    /// The column that groups the rows
    #[arg(long, value_name = "COL")]
    group: Option<String>,

    #[command(flatten)]
    task: TaskArgs,
}

pub fn run(args: Args, Context { session, .. }: &Context) -> Result<()> {
    session.check_files([&args.output], &args.files)?;
    let page = match &args.files[..] {
        [file] if is_model(file) => Model::load(file)?.inspect(args.json)?,
        files => {
            let choices = Choices { group: args.group, ..args.task.fill(args.input.choices()?) };
            session.inspect(&Samples::from_files(files), &choices.into(), args.json)?
        }
    };
    write(&args.output, page)
}
