//! `seedscan train`

use std::path::PathBuf;

use super::{
    Context,
    options::{
        input::InputArgs,
        space::SpaceArgs,
        training::{BlockArgs, TrainingArgs},
    },
};
use crate::{
    Result,
    api::{
        Kept, Model, Ranking, Samples, Session, Start,
        program::{Choices, STDOUT, check_model_name, values},
    },
};

#[derive(clap::Args)]
#[command(
    about = "Train a seed, rows of a ranking, or a model further, and save a model",
    before_help = "\
Examples:
  seedscan train samples.csv --seed 42 --model model.json
  seedscan train samples.csv --from ranking.csv --ensemble 5 --epochs 200 --model model.json
  seedscan train more.csv --init model.json --patience 10 --model better.json"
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

    /// Keep the state of training in this folder, and go on from it
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    start: StartArgs,

    #[command(flatten)]
    training: TrainingArgs,

    #[command(flatten)]
    blocks: BlockArgs,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    space: SpaceArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Start")]
struct StartArgs {
    /// Train the network that this seed names in the space
    #[arg(long, default_value_t = 0, conflicts_with_all = ["from", "init"])]
    seed: u64,

    /// Train rows of this ranking, with its settings and epochs unless a flag overrides them
    #[arg(long, value_name = "RANKING")]
    from: Option<PathBuf>,

    /// The first of those rows [default: 1]
    #[arg(long, value_name = "R", value_parser = values::positive::<u64>, requires = "from")]
    rank: Option<u64>,

    /// Average this many networks: rows of the ranking, or the first candidates of `scan --seed`
    #[arg(long, value_name = "K", value_parser = values::positive::<usize>, default_value_t = 1, conflicts_with = "init")]
    ensemble: usize,

    /// Go on from this model or .bbnet, with its settings unless a flag overrides them
    #[arg(long, value_name = "MODEL", conflicts_with = "from")]
    init: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let Args { ref files, ref output, ref model, ref scores, ref checkpoint, .. } = args;
    let StartArgs { seed, from, rank, ensemble, init } = args.start;
    let choices = Choices { seed: Some(seed), rank, ensemble: Some(ensemble), ..args.input.choices()? };
    let choices = args.space.fill(args.blocks.fill(args.training.clone().fill(choices)));
    check_model_name(model)?;
    let inputs = files.iter().chain(args.training.split.files()).chain(&from).chain(&init);
    context.session.check_files([output, model].into_iter().chain(scores), inputs)?;

    let (ranking, parent) = (from.map(Ranking::load).transpose()?, init.map(Model::load).transpose()?);
    let start = ranking.as_ref().map(Start::Ranking).or(parent.as_ref().map(Start::Model)).unwrap_or(Start::Seed);
    let session = checkpoint.iter().fold(context.session.clone(), Session::checkpoint).autosave(model, args.save_every);
    let found = session.train(&Samples::from_files(files), &choices.into(), start)?;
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
