//! Where training starts, and what it inherits from there.

use std::sync::Arc;

use super::{Model, Ranking};
use crate::{
    Error, Result,
    encode::FeatureSet,
    model,
    notice::Notice,
    parallel::Machine,
    source::Source,
    spec::{Choices, Job, Mode, Named, Recipe, Spec, StoredSettings, Target, TaskFlags, TaskKind},
    split, store,
    task::{Figure, Task},
    text::counted,
    train::{self, Parent, Problem, RankedRow, Run},
};

/// What to train. A ranking or a model passes its settings on, unless others are given.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Start<'a> {
    /// The network that the settings' seed names, or with an ensemble the first candidates of that scan.
    Seed,
    /// Rows of a ranking, as `--from` does.
    Ranking(&'a Ranking),
    /// A model's networks, with fresh optimisers, as `--init` does.
    Model(&'a Model),
}

impl<'a> Start<'a> {
    pub(super) fn parent(self) -> Option<&'a model::Model> {
        if let Self::Model(model) = self { Some(&model.inner) } else { None }
    }

    /// The flag that gives it, its name, and its settings.
    fn source(self) -> Option<(&'static str, &'a str, StoredSettings)> {
        match self {
            Self::Seed => None,
            Self::Ranking(ranking) => Some(("--from", &ranking.name, ranking.inner.settings.clone())),
            Self::Model(model) => {
                Some(("--init", &model.name, model.inner.history.settings.clone().unwrap_or_default()))
            }
        }
    }

    pub(super) fn spec(self, choices: &Choices) -> Result<Spec> {
        let Some((flag, name, settings)) = self.source() else { return Spec::new(choices, Job::Train) };
        if let Some(shaping) = choices.shaping_flag() {
            return Err(Error::usage(format!("{shaping} cannot be used with {flag}, which gives the networks"))
                .cure(format!("Leave {shaping} out, or start from a --seed.")));
        }
        if choices.refit == Some(true) && self.parent().is_some() {
            return Err(Error::usage("--refit cannot be used with --init").cure("Leave it out."));
        }
        let fixed = [("--increasing", &choices.increasing), ("--decreasing", &choices.decreasing)]
            .map(|(flag, it)| (flag, it.is_some()));
        let mut fixed = fixed.into_iter().chain([("--exposure", choices.exposure.is_some())]);
        if let Some((given, _)) = fixed.find(|&(_, is_given)| is_given && self.parent().is_some()) {
            return Err(Error::usage(format!(
                "{given} cannot be used with --init, whose model keeps its own constraints"
            ))
            .cure("Leave it out, or start from a --seed."));
        }
        let features: FeatureSet = self.rows(choices)?.iter().map(|it| it.row.candidate.design.features).collect();
        let mut earlier = settings.choices().map_err(|error| error.at(name))?;
        let task = earlier.task.unwrap_or(TaskKind::Binary);
        let has = format!("{name} is for");
        TaskFlags::of(choices).check(task, &has).map_err(|error| error.cure("Leave it out."))?;
        if let Some(other) = choices.task.filter(|&other| other != task) {
            return Err(Error::usage(format!(
                "--task {} cannot be used with {flag}: {has} {}",
                other.name(),
                task.name()
            ))
            .cure("Leave --task out, or start from a --seed."));
        }
        if let (Self::Ranking(_), Some(_)) = (self, settings.hashes().init) {
            return Err(Error::failure(format!(
                "{name} describes networks that were trained further from a model, which no seed rebuilds"
            ))
            .cure("Use --init with the model that was saved."));
        }
        // A file cannot be inherited, and without this one the networks would be others.
        if settings.hashes().validation.is_some() && choices.validation.is_none() {
            return Err(Error::usage(format!("{name}: its networks were validated on a --validation file"))
                .cure("Give --validation again, or --validation-fraction 0.2 to validate them on other rows."));
        }
        // `calibrate` may have changed the objective since. A cutoff on an imported network's scale means nothing now.
        if let Some(task) = self.parent().map(|model| &model.task) {
            let objective =
                task.objective().filter(|it| !(task.is_imported() && matches!(it.target, Target::Cutoff(_))));
            earlier = objective.into_iter().fold(earlier, Choices::with_objective);
        }
        if let Some(Task::Regression(task)) = self.parent().map(|model| &model.task) {
            earlier.quantiles = task.levels();
        }
        // A refit may have to start from the seeds.
        let refit = if self.parent().is_some() { Some(false) } else { choices.refit };
        earlier.trees = match self {
            Self::Ranking(ranking) => Some(ranking.inner.trees),
            _ => self.parent().and_then(|model| model.trees.as_ref()).map(|_| Recipe::NEWEST.trees),
        };
        let mut spec = Spec::new(
            &Choices { features: Some(vec![features.to_string()]), refit, ..choices.clone() }.inheriting(earlier),
            Job::Train,
        )?;
        self.parent().inspect(|parent| parent.spare_calibration(&mut spec, choices));
        spec.search.grows_trees |= self.parent().is_some() && spec.search.trees > 0;
        Ok(spec)
    }

    /// The rows of a ranking that are to be trained.
    fn rows(self, choices: &Choices) -> Result<&'a [RankedRow]> {
        let Self::Ranking(Ranking { inner, name }) = self else { return Ok(&[]) };
        let (first, wanted) = (choices.rank.unwrap_or(1), choices.ensemble.unwrap_or(1));
        let from = &inner.rows[inner.rows.partition_point(|it| it.rank < first)..];
        let has_first = choices.rank.is_none() || from.first().is_some_and(|it| it.rank == first);
        from.get(..wanted).filter(|_| has_first).ok_or_else(|| {
            let (all, wanted) = (counted(inner.rows.len(), "row"), counted(wanted, "row"));
            Error::failure(format!("{name}: it has {all}, and not {wanted} from rank {first}"))
                .cure("Lower --rank or --ensemble, or scan with a larger --keep.")
        })
    }

    pub(super) fn problem(self, source: &Source<'_>, spec: Spec, machine: &Machine) -> Result<Arc<Problem>> {
        let Some(model) = self.parent() else {
            return Problem::new(split::load(source, &spec.input, &spec.split, &machine.stop)?, spec, machine);
        };
        let mut dataset = split::load_as(source, &model.schema, &spec.input, &spec.split, &machine.stop)?;
        let earlier = Spec::new(&model.history.settings.clone().unwrap_or_default().choices()?, Job::Train)?;
        let withheld = model.guard(&mut dataset, spec.objective, &earlier)?;
        let task = Problem::task(&dataset, &spec, Some(&model.task))?;
        let parent = Parent {
            hash: &store::model::fingerprint(model)?,
            keeps_target_encodings: model.keeps_target_encodings(&dataset),
            goes_on: true,
        };
        let problem = Problem::fitted(dataset.into(), spec, model.encoder.clone(), task, Some(parent));
        problem.map_err(|error| withheld.into_iter().fold(error, Error::at))
    }

    pub(super) fn run(self, problem: &Arc<Problem>, choices: &Choices, machine: &Machine) -> Result<Run> {
        match self {
            Self::Seed => {
                problem.check_space()?;
                let candidates = problem.spec.search.seeds.all().map(|seed| (problem.candidate(seed), problem.epochs));
                Run::new(problem, candidates.collect(), machine)
            }
            Self::Ranking(ranking) => {
                let candidate = |RankedRow { row, .. }: &RankedRow| {
                    (row.candidate.clone().adjusted(choices), problem.spec.training.epochs.unwrap_or(row.epochs))
                };
                let candidates = self.rows(choices)?.iter().map(candidate).collect();
                Run::new(problem, candidates, machine).map_err(|error| error.at(&ranking.name))
            }
            Self::Model(model) => model.inner.restart(problem, choices, machine),
        }
    }

    /// What keeps this run from repeating the ranking that it starts from.
    pub(super) fn differences(self, problem: &Problem) -> Vec<Notice> {
        let Self::Ranking(Ranking { inner: ranking, name }) = self else { return Vec::new() };
        let (found, settings, hashes) = (&problem.dataset.fingerprints, &ranking.settings, ranking.settings.hashes());
        let recipe = problem.spec.recipe.number;
        let mut warnings =
            Vec::from_iter(settings.unknown_recipe().map(|number| {
                format!("{name} was made by recipe {number}, and this seedscan trains by recipe {recipe}")
            }));
        if ranking.data != found.main {
            warnings.push(format!(
                "the data differ: {name} was made from other samples ({}, not {}); if the file is the same, give the \
                 same input flags",
                ranking.data, found.main
            ));
        }
        if hashes.validation.is_some() && hashes.validation != found.validation_file.as_deref() {
            warnings.push(format!("{name} was ranked on other validation samples"));
        }
        let untested = (hashes.test.is_some() && found.test_file.is_none())
            .then(|| Notice::Note(format!("{name} had a --test file; give it again for test metrics")));
        warnings.into_iter().map(Notice::Warning).chain(untested).collect()
    }

    /// How many candidates the trained ones were chosen from, if not from themselves.
    pub(super) fn candidates(self) -> Option<u64> {
        if let Self::Ranking(ranking) = self { ranking.inner.candidates } else { None }
    }

    /// Gives the trained rows the ranks that they started with. One that should have come out the same and did not
    /// was changed, as a spreadsheet does to a long seed.
    pub(super) fn compare(self, choices: &Choices, trained: &mut train::Ranking) -> Result<Option<Notice>> {
        let (Self::Ranking(Ranking { inner: given, name }), rows) = (self, self.rows(choices)?) else {
            return Ok(None);
        };
        trained.rows.iter_mut().zip(rows).for_each(|(trained, given)| trained.rank = given.rank);
        let is_exact = !matches!(self.spec(choices)?.training.mode, Mode::Server { .. });
        let is_comparable = is_exact && given.settings == trained.settings && given.data == trained.data;
        let changed =
            rows.iter().zip(&trained.rows).find(|(RankedRow { row: given, .. }, RankedRow { row: trained, .. })| {
                let [was, is] = [given, trained].map(|row| row.figures.value(Figure::Loss));
                is_comparable
                    && given.candidate == trained.candidate
                    && given.epochs == trained.epochs
                    && (was - is).abs() > 1e-4 * is.abs()
            });
        Ok(changed.map(|(RankedRow { rank, .. }, _)| {
            Notice::Warning(format!(
                "rank {rank} of {name} did not repeat its metrics: its cells were edited or rounded"
            ))
        }))
    }
}
