//! `seedscan merge`

use std::path::PathBuf;

use super::{Context, options::values, saving};
use crate::{
    Result, files,
    scan::{self, Merging, Ranking},
};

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
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Rows in the result [default: the scan's --keep for its shards, else all]
    #[arg(long, value_name = "N", value_parser = values::positive::<usize>)]
    keep: Option<usize>,

    /// Go on, with a warning, when shards are missing
    #[arg(long)]
    partial: bool,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    saving::check_files(&args.output, [], &args.rankings, context)?;
    let rankings = args.rankings.iter().map(|path| Ok((files::display_name(path), Ranking::read(path)?)));
    let (merged, notices) =
        scan::merge(rankings.collect::<Result<_>>()?, Merging { keep: args.keep, partial: args.partial })?;
    context.console.notices(&notices);
    files::write(args.output.as_deref(), merged.to_string().as_bytes())
}
