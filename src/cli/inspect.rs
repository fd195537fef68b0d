//! `seedscan inspect`

use std::path::PathBuf;

use super::{Context, options::input::InputArgs};
use crate::{Error, Result, files, model::Model, report};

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
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    input: InputArgs,

    /// The column that groups the rows
    #[arg(long, value_name = "COL")]
    group: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    files::check_outputs(&args.output, &args.files)?;
    let page = match &args.files[..] {
        [file] if Model::is_at(file) => {
            let model = Model::load(file)?;
            if args.json { json(&report::model::outline(&model))? } else { report::model::describe(&model) }
        }
        files => {
            let profile = crate::schema::profile(
                &crate::source::Source::files(files.to_vec()),
                &args.input.options()?,
                args.group.as_deref(),
            )?;
            context.console.notices(&profile.notices);
            if args.json { json(&profile)? } else { report::samples::describe(&profile) }
        }
    };
    files::write(args.output.as_deref(), page.as_bytes())
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value).map_err(|cause| Error::failure(cause.to_string()))?;
    Ok(text + "\n")
}
