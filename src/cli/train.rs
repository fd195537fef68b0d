//! `seedscan train`

use std::path::PathBuf;

use super::{
    Context,
    flags::{Flags, Selection, described},
    outputs::{STDOUT, check_model_name},
};
use crate::{Kept, Model, Ranking, Result, Samples, Session, Start, spec::values};

#[derive(clap::Args)]
#[command(
    about = "Train a seed, rows of a ranking, or a model further, and save a model",
    before_help = "\
Examples:
  seedscan train samples.csv --seed 42 --model model.json
  seedscan train samples.csv --from ranking.csv --ensemble 5 --epochs 200 --model model.json
  seedscan train more.csv --init model.json --patience 10 --model better.json",
    mut_arg("seed", |flag| described("Train the network that this seed names [default: 0]")(flag).conflicts_with_all(["from", "init"])),
    mut_arg("rank", |flag| flag.requires("from")),
    mut_arg("ensemble", described("Average this many networks: rows of the ranking, or the first candidates of a scan [default: 1]"))
)]
pub struct Args {
    /// Sample files, read as one table; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Save the model here, whenever it has improved
    #[arg(long, value_name = "OUT")]
    model: PathBuf,

    /// Blocks between saves
    #[arg(long, value_name = "N", value_parser = values::positive::<u32>, default_value_t = 10)]
    save_every: u32,

    /// Write each network's ranking row to this file [default: stdout]
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,

    /// Write the model's score for each sample
    #[arg(long, value_name = "OUT")]
    scores: Option<PathBuf>,

    /// Keep the state of training in this folder, and resume from it
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    /// Train rows of this ranking, with its settings and epochs unless a flag overrides them
    #[arg(long, value_name = "RANKING")]
    from: Option<PathBuf>,

    /// Continue training this model or .bbnet, with its settings unless a flag overrides them
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["from", "ensemble"])]
    init: Option<PathBuf>,

    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    const PARTS: &[&str] =
        &["seed", "rank", "ensemble", "trees", "Input", "Task", "Target", "Split", "Training", "Blocks", "Search"];
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let Args { ref files, ref output, ref model, ref scores, ref checkpoint, ref from, ref init, .. } = args;
    check_model_name(model)?;
    let inputs = files.iter().chain(&args.flags.files).chain(from).chain(init);
    context.check_files([output, model].into_iter().chain(scores), inputs)?;

    let (ranking, parent) =
        (from.as_ref().map(Ranking::load).transpose()?, init.as_ref().map(Model::load).transpose()?);
    let start = ranking.as_ref().map(Start::Ranking).or(parent.as_ref().map(Start::Model)).unwrap_or(Start::Seed);
    let session = checkpoint.iter().fold(context.session.clone(), Session::checkpoint).autosave(model, args.save_every);
    let found = session.train(&Samples::from_files(files), &args.flags.settings, start)?;
    if !session.is_leader() {
        return Ok(());
    }
    (context.outputs().table(output, || Ok(found.ranking().frame())))
        .model(model, &found.model)
        .table(scores, || session.scores(&found))
        .write()?;
    session.summarise(&found, Kept::At(model));
    context.suggest(found.next_command(output, Some(model)));
    Ok(())
}
