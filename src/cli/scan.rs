//! `seedscan scan`

use std::path::{Path, PathBuf};

use super::{
    Context,
    flags::{Flags, Selection},
    outputs::{STDOUT, check_model_name},
};
use crate::{Kept, Result, Samples, Session};

#[derive(clap::Args)]
#[command(
    about = "Try many seeded networks on labelled samples, and print the best as CSV",
    before_help = "\
Examples:
  seedscan scan samples.csv > ranking.csv
  seedscan scan samples.csv --test-fraction 0.2 --model model.json --report scan.html -o ranking.csv
  seedscan scan reads.tsv.gz --fpr 0.1% --candidates 1k --checkpoint work -o ranking.csv",
    after_help = "`seedscan scan --help` lists every flag, with its default.",
    after_long_help = "",
    mut_arg("ensemble", |flag| flag.requires("model")),
    mut_arg("refit", |flag| flag.requires("model"))
)]
pub struct Args {
    /// Sample files, read as one table; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write the ranking to this file [default: stdout]
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,

    /// Save the best networks as one model
    #[arg(long, value_name = "OUT", conflicts_with = "shard")]
    model: Option<PathBuf>,

    /// Write the model's score for each sample, or without --model the winner's
    #[arg(long, value_name = "OUT", conflicts_with = "shard", hide_short_help = true)]
    scores: Option<PathBuf>,

    /// Write a page about the scan, in HTML
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,

    /// Keep finished work in this folder, and resume from it
    #[arg(long, value_name = "DIR", hide_short_help = true)]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    const PARTS: &[&str] = &["Input", "Task", "Target", "Split", "Scan", "Training", "Search"];
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let Args { ref files, ref output, ref model, ref scores, ref report, ref checkpoint, .. } = args;
    // Without a model to save, the scores and the report are the winner's.
    let settings = if model.is_some() { args.flags.settings } else { args.flags.settings.set("ensemble", 1)? };
    model.as_deref().map_or(Ok(()), check_model_name)?;
    let outputs = [output].into_iter().chain(model).chain(scores).chain(report);
    context.check_files(outputs, files.iter().chain(&args.flags.files))?;

    let session = checkpoint.iter().fold(context.session.clone(), Session::checkpoint);
    let ranking = if output == STDOUT { Path::new("ranking.csv") } else { output };
    let session = session.partial(partial(ranking), model.as_deref().and_then(partial));
    let found = session.scan(&Samples::from_files(files), &settings)?;
    if !session.is_leader() {
        return Ok(());
    }
    let kept = model.as_deref().map_or(Kept::Nowhere, Kept::At);
    (context.outputs().table(output, || Ok(found.ranking().frame())))
        .model(model, &found.model)
        .table(scores, || session.scores(&found))
        .text(report, || found.report_html(kept))
        .write()?;
    session.summarise(&found, kept);
    context.suggest(found.next_command(output, model.as_deref()));
    Ok(())
}

/// Nothing is put beside a device or a pipe.
pub fn partial(output: &Path) -> Option<PathBuf> {
    let is_file =
        output != STDOUT && !output.starts_with("/dev/stdout") && output.metadata().ok().is_none_or(|it| it.is_file());
    is_file.then(|| output.with_added_extension("partial"))
}
