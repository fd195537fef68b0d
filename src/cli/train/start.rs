//! Where training starts: from a seed, from rows of a ranking, or from a model.

use std::{path::PathBuf, sync::Arc};

use super::Args;
use crate::{
    Error, Result,
    cli::{
        Context,
        options::{inherited::Inherited, values},
    },
    files::display_name,
    model::Model,
    notice::Notice,
    report,
    scan::{Ranking, Seeds},
    spec::SplitSpec,
    text::counted,
    train::{self, Candidate, Mode, Problem, Run, Space},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Start")]
pub struct StartArgs {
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

pub struct Start {
    /// The file that it came from.
    name: String,
    source: Source,
    inherited: Inherited,
}

enum Source {
    Seeds(Seeds, Box<Space>),
    /// Only the rows to train.
    Rows(Ranking),
    Model(Box<Model>),
}

impl StartArgs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.from.iter().chain(&self.init)
    }
}

impl Start {
    pub fn read(Args { start, space, .. }: &Args) -> Result<Self> {
        train::check_members(start.ensemble)?;
        let name = start.files().next().map(|path| display_name(path)).unwrap_or_default();
        let (source, settings) = if let Some(path) = &start.from {
            space.check_keeps_shape("--from")?;
            let ranking = chosen_rows(Ranking::read(path)?, start).map_err(|error| error.at(&name))?;
            let settings = ranking.settings.clone();
            (Source::Rows(ranking), settings)
        } else if let Some(path) = &start.init {
            space.check_keeps_shape("--init")?;
            let model = Model::load(path)?;
            let settings = model.history.settings.clone().unwrap_or_default();
            (Source::Model(Box::new(model)), settings)
        } else {
            let seeds = Seeds::Drawn { first: start.seed, count: start.ensemble as u64 };
            (Source::Seeds(seeds, Box::new(space.space()?)), String::new())
        };
        let inherited = Inherited::parse(&settings).map_err(|error| error.at(&name))?;
        if inherited.is_continued && start.from.is_some() {
            return Err(Error::failure(format!(
                "{name} describes networks that went on from a model, which no seed rebuilds"
            ))
            .cure("Use --init with the model that was saved."));
        }
        Ok(Self { name, source, inherited })
    }

    /// Reads the samples, says what they are, and builds the networks.
    pub fn prepare(&self, args: &Args, Context { machine, console, .. }: &Context) -> Result<Run> {
        let (recipe, split) = args.recipe.apply(self.inherited.recipe, self.inherited.split.clone())?;
        self.inherited.check_validation(&split).map_err(|error| error.at(&self.name))?;
        let pace = args.pace.apply(self.inherited.pace, machine.workers.threads())?;
        pace.mode.check(machine)?;
        let (files, input) = (&args.files, args.input.options()?);
        let problem = match &self.source {
            Source::Model(model) => Problem::encoded(
                Arc::new(crate::split::load_as(
                    &crate::source::Source::files(files.to_vec()),
                    &model.schema,
                    &input,
                    &split,
                )?),
                model.encoder.clone(),
                recipe,
            )?,
            _ => Problem::new(
                crate::split::load(&crate::source::Source::files(files.to_vec()), &input, &split)?,
                recipe,
                machine,
            )?,
        };
        console.lines(report::samples::summary(&problem.dataset));
        console.lines([report::scan::target(&problem)]);
        console.notices(
            problem.dataset.notices.iter().chain(&problem.warnings()).chain(&self.differences(&problem, &split)),
        );
        if let Mode::Server { .. } = pace.mode {
            console.warn("--mode server is not reproducible: its result depends on the timing of the threads");
        }

        let adjust = |candidate| args.space.adjust(candidate);
        let run = match &self.source {
            Source::Seeds(seeds, space) => Run::of_seeds(&problem, space, seeds.all(), pace)?,
            Source::Rows(ranking) => {
                let rows = ranking.rows.iter().map(|placed| &placed.row);
                let candidates: Vec<(Candidate, u32)> =
                    rows.map(|row| (adjust(row.candidate.clone()), recipe.epochs.unwrap_or(row.epochs))).collect();
                Run::of_candidates(&problem, candidates, pace).map_err(|error| error.at(&self.name))?
            }
            Source::Model(model) => train::restart(model, &problem, pace, adjust)?,
        };
        machine.cluster.agree("their training", &format!("{} {:?}", run.setup(), run.epochs))?;
        Ok(run)
    }

    fn differences(&self, problem: &Problem, split: &SplitSpec) -> Vec<Notice> {
        let found = &problem.dataset.fingerprints;
        match &self.source {
            Source::Seeds(..) => Vec::new(),
            Source::Rows(ranking) => self.inherited.differences(&self.name, &ranking.data, found),
            Source::Model(model) => {
                let sides = |split: &SplitSpec| SplitSpec { max_samples: None, target_rate: None, ..split.clone() };
                let has_moved = model.history.trained_on.first() == Some(&found.main)
                    && found.validation_file.is_none()
                    && sides(split)
                        != SplitSpec {
                            test: test_file_or(split, &self.inherited.split),
                            ..sides(&self.inherited.split)
                        };
                let warning = "the split differs from the model's, so some held-out rows trained it and their figures are optimistic";
                has_moved.then(|| Notice::Warning(warning.to_owned())).into_iter().collect()
            }
        }
    }

    /// The rank to print for each network.
    pub fn ranks(&self) -> Box<dyn Iterator<Item = u64> + '_> {
        match &self.source {
            Source::Rows(ranking) => Box::new(ranking.rows.iter().map(|placed| placed.rank)),
            _ => Box::new(1..),
        }
    }

    /// A row that should have come out the same and did not was changed, as a spreadsheet does to a long seed.
    pub fn check_repeated(&self, trained: &Ranking) -> Option<Notice> {
        let Source::Rows(given) = &self.source else { return None };
        let is_exact = !matches!(self.inherited.pace.mode, Mode::Server { .. });
        let comparable = is_exact && given.settings == trained.settings && given.data == trained.data;
        let (changed, _) = given.rows.iter().zip(&trained.rows).find(|(given, trained)| {
            let (given, trained) = (&given.row, &trained.row);
            let is_same_run = comparable && given.candidate == trained.candidate && given.epochs == trained.epochs;
            is_same_run && (given.figures.loss - trained.figures.loss).abs() > 1e-4 * trained.figures.loss
        })?;
        Some(Notice::Warning(format!(
            "rank {} of {} did not repeat its figures: its cells were edited or rounded",
            changed.rank, self.name
        )))
    }
}

/// A test file moves none of the main rows.
fn test_file_or(split: &SplitSpec, inherited: &SplitSpec) -> crate::spec::TestRule {
    match (&split.test, &inherited.test) {
        (file @ crate::spec::TestRule::File(_), crate::spec::TestRule::None) => file.clone(),
        (_, inherited) => inherited.clone(),
    }
}

fn chosen_rows(mut ranking: Ranking, start: &StartArgs) -> Result<Ranking> {
    let (all, first) = (ranking.rows.len(), start.rank.unwrap_or(1));
    let has_first = ranking.rows.iter().any(|placed| placed.rank == first);
    ranking.rows.retain(|placed| placed.rank >= first);
    ranking.rows.truncate(start.ensemble);
    if ranking.rows.len() < start.ensemble || start.rank.is_some() && !has_first {
        let (all, wanted) = (counted(all, "row"), counted(start.ensemble, "row"));
        return Err(Error::failure(format!("it has {all}, and not {wanted} from rank {first}"))
            .cure("Lower --rank or --ensemble, or scan with a larger --keep."));
    }
    Ok(ranking)
}
