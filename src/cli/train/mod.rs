//! `seedscan train`

mod start;

use std::{path::PathBuf, time::Instant};

use super::{
    Context,
    options::{
        input::InputArgs,
        space::SpaceArgs,
        training::{PaceArgs, RecipeArgs},
        values,
    },
    progress::{Goal, Progress},
    saving,
};
use crate::{
    ErrorKind, Result, files,
    metrics::Figures,
    report::{self, scan::seconds},
    scan::{Placed, Ranking},
    text::{count, counted},
    train::{Keeper, Mode, Run, Trainee},
};
use start::{Start, StartArgs};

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
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write the model's score for each sample
    #[arg(long, value_name = "OUT")]
    scores: Option<PathBuf>,

    /// Keep the state of training in this folder, and go on from it
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    start: StartArgs,

    #[command(flatten)]
    recipe: RecipeArgs,

    #[command(flatten)]
    pace: PaceArgs,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    space: SpaceArgs,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let Context { machine, console, .. } = context;
    saving::check_model_name(&args.model)?;
    let inputs = args.files.iter().chain(args.recipe.split.files()).chain(args.start.files());
    saving::check_files(&args.output, [&args.model].into_iter().chain(&args.scores), inputs, context)?;
    let start = Start::read(&args)?;
    let mut run = start.prepare(&args, context)?;
    console.notices(run.advice(machine).iter().chain(&machine.cluster.repeated_training()));

    let mut keeper = Keeper::new(machine, args.model.clone(), args.save_every);
    args.checkpoint.iter().try_for_each(|folder| keeper.resume(folder, &mut run))?;
    train(&mut run, &mut keeper, &args, context)?;
    if !machine.cluster.is_leader() {
        return Ok(());
    }

    let members = run.members(&machine.workers)?;
    let ensemble = run.ensemble(&members, &machine.workers)?;
    ensemble.model.save(&args.model)?;
    saving::save_scores(args.scores.as_deref(), &ensemble, context)?;
    let rows = start.ranks().zip(members).map(|(rank, member)| Placed { rank, row: member.row }).collect();
    let data = run.problem.dataset.fingerprints.main.clone();
    let ranking = Ranking { rows, settings: run.settings.clone(), data, shard: None };
    files::write(args.output.as_deref(), ranking.to_string().as_bytes())?;

    if let Mode::Server { .. } = run.pace.mode {
        let traffic = run.traffic;
        let (steps, dropped, pushed) = (count(traffic.steps), count(traffic.dropped), count(traffic.pushed));
        console.line(
            "server",
            format!(
                "{pushed} gradients pushed: {steps} steps, {dropped} dropped; lock wait {}",
                seconds(traffic.lock_wait)
            ),
        );
    }
    console.lines(ranking.rows.iter().map(|placed| ("network", report::scan::network(&placed.row))));
    console.lines(report::scan::saved(&args.model, &ensemble.model));
    console.notices(
        run.warnings().iter().chain(&start.check_repeated(&ranking)).chain(&report::scan::optimism(&run.problem)),
    );
    context.suggest(saving::predict_command(&args.model));
    Ok(())
}

/// Logs every block. An interrupted run saves its checkpoint and its best model.
fn train(
    run: &mut Run,
    keeper: &mut Keeper,
    args: &Args,
    Context { machine, console, signals, .. }: &Context,
) -> Result<()> {
    let (started, mut epoch) = (Instant::now(), run.epoch());
    if epoch > 0 {
        console.line("resumed", format!("after {}", counted(epoch, "epoch")));
    }
    let progress = Progress::new(Goal::Epochs(run.epochs.iter().copied().max().unwrap_or(0).into()), *console);
    progress.skip(epoch.into());
    let ended = signals.deferred(|| {
        let ended = run.complete(machine, |run| {
            let (now, best) =
                (quality(run, |it| it.state.latest), quality(run, |it| Some(it.state.best.as_ref()?.figures)));
            let (rows, time) = (count(run.rows_seen()), seconds(started.elapsed()));
            progress.line(&format!("block {}", run.block()), &format!("{rows} rows; now {now}; best {best}; {time}"));
            progress.advance((run.epoch() - std::mem::replace(&mut epoch, run.epoch())).into(), &best);
            keeper.measured(run)
        });
        match ended {
            Ok(()) => keeper.write_checkpoint(run),
            Err(error) if error.kind() == ErrorKind::Interrupted => {
                keeper.write_checkpoint(run).and(keeper.save_improvement(run)).and(Err(error))
            }
            failure => failure,
        }
    });
    drop(progress);
    ended.map_err(|error| match (error.kind(), keeper.has_saved(), &args.checkpoint) {
        (ErrorKind::Interrupted, true, checkpoint) => {
            let resume = if checkpoint.is_some() { " Run the same command to go on." } else { "" };
            let best = quality(run, |it| Some(it.state.best.as_ref()?.figures));
            error.cure(format!("The best so far ({best}) is saved in {}.{resume}", args.model.display()))
        }
        _ => error,
    })
}

/// Over an ensemble, the mean of its members' figures.
fn quality(run: &Run, of: impl Fn(&Trainee) -> Option<Figures>) -> String {
    let figures: Vec<Figures> = run.trainees.iter().filter_map(of).collect();
    let mean = |figure: fn(&Figures) -> f64| figures.iter().map(figure).sum::<f64>() / figures.len() as f64;
    figures.first().map_or_else(String::new, |&first| {
        let mean = Figures { auc: mean(|it| it.auc), error: mean(|it| it.error), loss: mean(|it| it.loss), ..first };
        report::scan::quality(&mean, run.problem.rank_by())
    })
}
