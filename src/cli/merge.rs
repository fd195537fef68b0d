//! `seedscan merge`

use std::path::PathBuf;

use super::{Context, outputs::STDOUT};
use crate::{Ranking, Result, spec::values};

#[derive(clap::Args)]
#[command(
    about = "Join rankings of the same samples and settings, such as the shards of a scan",
    before_help = "\
Examples:
  seedscan merge shard-*.csv > ranking.csv
  seedscan merge monday.csv tuesday.csv --keep 20 -o ranking.csv"
)]
pub struct Args {
    /// Rankings, in any order
    #[arg(value_name = "RANKING", required = true)]
    rankings: Vec<PathBuf>,

    /// Write to this file [default: stdout]
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,

    /// Rows in the result [default: the scan's --keep for its shards, else all]
    #[arg(long, value_name = "N", value_parser = values::positive::<usize>)]
    keep: Option<usize>,

    /// Go on, with a warning, when shards are missing
    #[arg(long)]
    partial: bool,
}

pub fn run(args: Args, context @ Context { session, .. }: &Context) -> Result<()> {
    context.check_files([&args.output], &args.rankings)?;
    let rankings: Vec<Ranking> = args.rankings.iter().map(Ranking::load).collect::<Result<_>>()?;
    let merged = session.merge(&rankings, args.keep, args.partial)?;
    context.outputs().table(&args.output, || Ok(merged.frame())).write()
}
