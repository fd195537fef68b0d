//! `seedscan scan`

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    Context,
    options::{input::InputArgs, space::SpaceArgs, training::TrainingArgs},
};
use crate::{
    Result,
    api::{
        Kept, Samples, Session,
        program::{Choices, STDOUT, Search, Shard, Span, check_model_name, values},
    },
};

#[derive(clap::Args)]
#[command(
    about = "Race seeded networks on labelled samples, and print the best as CSV",
    before_help = "\
Examples:
  seedscan scan samples.csv > ranking.csv
  seedscan scan samples.csv --test-fraction 0.2 --model model.json --report scan.html -o ranking.csv
  seedscan scan reads.tsv.gz --fpr 0.1% --candidates 1k --checkpoint work -o ranking.csv"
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

    /// The most rows of the ranking that the model weighs together [default: 10, or 1 with --max-weights]
    #[arg(long, value_name = "K", value_parser = values::positive::<usize>, requires = "model")]
    ensemble: Option<usize>,

    /// Write the model's score for each sample, or without --model the winner's
    #[arg(long, value_name = "OUT", conflicts_with = "shard")]
    scores: Option<PathBuf>,

    /// Write a page about the scan, in HTML
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,

    /// Keep finished work in this folder, and go on from it
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    training: TrainingArgs,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    space: SpaceArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Scan")]
struct SearchArgs {
    /// The first candidate's seed, which decides the others
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// How many networks race, such as 500 or 10k [default: 48]
    #[arg(long, value_name = "N", value_parser = values::positive::<u64>)]
    candidates: Option<u64>,

    /// Race exactly these seeds; 1..50 is a range
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::wholes::<u64>, conflicts_with_all = ["seed", "candidates"])]
    seeds: Option<Vec<Span<u64>>>,

    /// Rounds in a bracket; 1 trains everyone fully [default: up to 4, from 3 epochs]
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>)]
    rounds: Option<u32>,

    /// Rows in the ranking
    #[arg(long, value_name = "N", value_parser = values::positive::<usize>, default_value_t = Search::KEEP)]
    keep: usize,

    /// Start brackets of 100 candidates for this long, such as 90s or 10m, and finish them
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,

    /// Run part I of N, for a job array; `seedscan merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let Args { ref files, ref output, ref model, ref scores, ref report, ref checkpoint, .. } = args;
    let SearchArgs { seed, candidates, seeds, rounds, keep, time, shard } = args.search;
    // Without a model to save, the scores and the report are the winner's.
    let ensemble = if model.is_some() { args.ensemble } else { Some(1) };
    let choices = Choices {
        seed: Some(seed),
        candidates,
        seeds,
        rounds,
        keep: Some(keep),
        time,
        shard,
        ensemble,
        ..args.input.choices()?
    };
    let choices = args.space.fill(args.training.clone().fill(choices));
    model.as_deref().map_or(Ok(()), check_model_name)?;
    let outputs = [output].into_iter().chain(model).chain(scores).chain(report);
    context.session.check_files(outputs, files.iter().chain(args.training.split.files()))?;

    let session = checkpoint.iter().fold(context.session.clone(), Session::checkpoint);
    let ranking = if output == STDOUT { Path::new("ranking.csv") } else { output };
    let session = session.partial(partial(ranking), model.as_deref().and_then(partial));
    let found = session.scan(&Samples::from_files(files), &choices.into())?;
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
