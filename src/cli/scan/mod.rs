//! `seedscan scan`

mod commands;

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

use super::{
    Context,
    options::{input::InputArgs, space::SpaceArgs, training::RecipeArgs, values},
    progress::{Goal, Progress},
    saving,
};
use crate::{
    Error, ErrorKind, Result, files,
    notice::Notice,
    report::{self, page::Page},
    scan::{Journal, Outcome, Scan, Scored, Search, Seeds, Shard},
    spec::SplitSpec,
    text::counted,
    train::{Ensemble, Problem, Recipe, Row, Space, Span, check_members},
};

const MOST_LISTED_SEEDS: u64 = 1_000_000;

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
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Save the best networks as one model
    #[arg(long, value_name = "OUT", conflicts_with = "shard")]
    model: Option<PathBuf>,

    /// The rows of the ranking that the model averages [default: 5, or 1 with --max-weights]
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
    recipe: RecipeArgs,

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

    /// How many networks race, such as 500 or 10k [default: 100]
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
    let (Context { machine, console, .. }, started) = (context, Instant::now());
    let search = args.search()?;
    search.check(&machine.cluster)?;
    let (recipe, split) = args
        .recipe
        .apply(Recipe::default(), SplitSpec { max_samples: Some(Search::MAX_SAMPLES), ..Default::default() })?;
    args.model.as_deref().map_or(Ok(()), saving::check_model_name)?;
    let outputs = args.model.iter().chain(&args.scores).chain(&args.report);
    saving::check_files(&args.output, outputs, args.files.iter().chain(args.recipe.split.files()), context)?;

    let problem = Problem::new(
        crate::split::load(&crate::source::Source::files(args.files.clone()), &args.input.options()?, &split)?,
        recipe,
        machine,
    )?;
    console.lines(report::samples::summary(&problem.dataset));
    let mut notices = [problem.dataset.notices.clone(), problem.warnings()].concat();
    console.notices(&notices);
    let scan = Scan::new(problem, search, machine)?;
    console.lines(report::scan::plan(&scan));
    console.notices(&scan.advice(machine));
    if scan.search.time.is_some() {
        console.warn("with --time, the number of candidates depends on this machine's speed");
    }

    let outcome = race(&scan, &args, context)?;
    if !machine.cluster.is_leader() {
        return Ok(());
    }
    let ensemble = (!outcome.winners.is_empty())
        .then(|| Ensemble::new(&scan.problem, &outcome.winners, scan.problem.settings(), &machine.workers))
        .transpose()?;
    let findings = args.findings(&scan, &outcome);
    notices.extend(findings.iter().cloned());
    if let Some(ensemble) = &ensemble {
        args.model.iter().try_for_each(|path| ensemble.model.save(path))?;
        saving::save_scores(args.scores.as_deref(), ensemble, context)?;
        if let Some(path) = &args.report {
            let command = &args.repeating_command(&scan, &outcome);
            let page = Page { scan: &scan, outcome: &outcome, ensemble, notices: &notices, command };
            files::write(Some(path), page.html().as_bytes())?;
        }
    }
    files::write(args.output.as_deref(), outcome.ranking.to_string().as_bytes())?;

    console.lines(report::scan::result(&scan, &outcome, started.elapsed()));
    if let Some((path, ensemble)) = args.model.as_ref().zip(ensemble) {
        console.lines(report::scan::saved(path, &ensemble.model));
    }
    console.notices(&findings);
    context.suggest(args.next_command());
    Ok(())
}

/// Runs the scan with a progress bar. An interrupted one shows its best row, and writes no ranking.
fn race(scan: &Scan, args: &Args, Context { machine, console, signals, .. }: &Context) -> Result<Outcome> {
    let journal =
        args.checkpoint.as_ref().map(|folder| Journal::open(folder, scan.setup(), &machine.cluster)).transpose()?;
    if let Some(results) = journal.as_ref().map(Journal::results).filter(|&results| results > 0) {
        console.line("resumed", format!("{} in the checkpoint", counted(results, "result")));
    }
    let goal = scan.search.time.map_or_else(|| Goal::Epochs(scan.work(&machine.cluster)), Goal::Time);
    let (progress, best, by) = (Progress::new(goal, *console), Mutex::new(None::<Row>), scan.problem.rank_by());
    let observer = |Scored { round, row, is_from_checkpoint }: Scored| {
        let Ok(mut best) = best.lock() else { return };
        // By figures alone: in the ranking's order, the first result of each round would displace a better one.
        let improves = |row: &&Row| best.as_ref().is_none_or(|best| by.compare(&row.figures, &best.figures).is_le());
        if let Some(row) = row.filter(improves) {
            *best = Some(row.clone());
        }
        let (epochs, best) =
            ((round.epochs - round.from).into(), best.as_ref().map(|row| report::scan::quality(&row.figures, by)));
        if is_from_checkpoint {
            progress.skip(epochs);
        } else if let Some(line) = progress.advance(epochs, best.as_deref().unwrap_or("none")) {
            progress.line("progress", &line);
        }
    };
    let outcome = signals.deferred(|| scan.run(machine, journal.as_ref(), &observer));
    drop(progress);
    outcome.map_err(|error| {
        if error.kind() != ErrorKind::Interrupted {
            return error;
        }
        let best = best.into_inner().ok().flatten();
        best.iter().for_each(|row| console.line("best so far", report::scan::network(row)));
        best.iter().for_each(|row| console.lines(report::scan::figures(row, &scan.problem)));
        error.cure(match journal {
            Some(_) => "No ranking was written. Run the same command to go on from the checkpoint.",
            None => "No ranking was written. With --checkpoint DIR, a scan can go on where it stopped.",
        })
    })
}

impl Args {
    fn search(&self) -> Result<Search> {
        let (space, SearchArgs { rounds, keep, time, shard, .. }) = (self.space.space()?, &self.search);
        self.ensemble.map(check_members).transpose()?;
        let ensemble = self.networks_wanted(&space);
        Ok(Search {
            space,
            seeds: self.search.seeds()?,
            rounds: *rounds,
            keep: *keep,
            ensemble,
            time: *time,
            shard: *shard,
        })
    }

    fn networks_wanted(&self, space: &Space) -> usize {
        match self.model {
            Some(_) => self.ensemble.unwrap_or(Search::default_ensemble(space)),
            None => usize::from(self.scores.is_some() || self.report.is_some()),
        }
    }

    fn findings(&self, scan: &Scan, outcome: &Outcome) -> Vec<Notice> {
        let mut notices = report::scan::caveats(scan, outcome);
        if self.ensemble.is_some_and(|wanted| wanted > outcome.winners.len()) {
            let ranked = counted(outcome.winners.len(), "candidate");
            notices.push(Notice::Warning(format!(
                "--ensemble asks for more than the {ranked} that were ranked; the model has those"
            )));
        }
        if scan.problem.recipe.aim.confidence.is_some() && self.model.is_none() {
            notices.push(Notice::Warning(
                "the ranking's cutoffs carry no guarantee: --confidence is for the cutoff of a --model".to_owned(),
            ));
        }
        notices
    }
}

impl SearchArgs {
    fn seeds(&self) -> Result<Seeds> {
        let Some(spans) = &self.seeds else {
            let unlimited = self.time.map(|_| Seeds::MOST);
            return Ok(Seeds::Drawn {
                first: self.seed,
                count: self.candidates.or(unlimited).unwrap_or(Search::CANDIDATES),
            });
        };
        if spans.iter().fold(0, |count: u64, span| count.saturating_add(span.high - span.low)) >= MOST_LISTED_SEEDS {
            return Err(Error::usage("--seeds may list at most a million seeds").cure("Use --candidates for more."));
        }
        let mut seen = HashSet::new();
        Ok(Seeds::Listed(
            spans.iter().flat_map(|span| span.low..=span.high).filter(|&seed| seen.insert(seed)).collect(),
        ))
    }
}
