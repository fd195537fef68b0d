//! What backtests say of a model's errors on later rows, and the decision rule that follows for those.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{Forecast, Model, fold_models::FoldModels};
use crate::{
    Result,
    encode::{Later, growth},
    graph::{Unary, Value},
    math::random::mix,
    parallel::Workers,
    spec::{Choices, Objective, Spec, Target},
    task::{Regression, Scored, Task, Truth},
};

/// Errors hang together in time, so the jackknife leaves out blocks of this share of the span.
const BLOCK: f64 = 0.05;
/// From a standard error to a mean absolute error, with a margin, since few stretches of history went into it.
const DRIFT_TO_ERROR: f64 = 0.85;
/// The least drift, as a share of the errors in the backtests, which can show no change that had not happened yet.
const LEAST_DRIFT: f64 = 0.25;
/// The coverage that shapes the widening of a model that has none of its own.
const USUAL_COVERAGE: f64 = 0.9;

/// The rows that the backtests predicted.
pub struct Backtests {
    scored: Scored,
    /// The best constant outputs before each row's origin.
    guesses: Vec<f32>,
    /// For each row: how far past its origin it lay, and where, in spans of the model's timeline.
    horizons: Vec<f64>,
    positions: Vec<f64>,
}

/// How a regression's error grows for a row after the last day.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Widening {
    /// The timeline.
    pub input: usize,
    pub times: Later,
    /// Multiplies the error that the networks expect.
    pub stretch: f64,
    /// The error that the level has gained by the horizon: as a share of the prediction, or else in the label's units.
    pub drift: f64,
    pub is_relative: bool,
}

impl Backtests {
    /// `None` without any.
    pub fn of(origins: &[FoldModels], model: &Model, workers: &Workers) -> Result<Option<Self>> {
        let (Some((input, times)), Some(first)) = (model.encoder.timeline(), origins.first()) else { return Ok(None) };
        let truth = Truth { inflation: first.problem.truth.inflation.clone(), ..Truth::default() };
        let mut all = Self {
            scored: Scored { outputs: Vec::new(), truth },
            guesses: Vec::new(),
            horizons: Vec::new(),
            positions: Vec::new(),
        };
        for origin in origins {
            let (problem, rows) = (&origin.problem, origin.rows());
            let (dataset, Truth { targets, weights, .. }) = (&problem.dataset, problem.true_labels().clone());
            let cells = dataset.samples.inputs_of(&rows);
            let last = times.position(dataset.training_cells(input).fold(f32::MIN, f32::max));
            let guess = problem.task.constant(&problem.truth_of(&dataset.split.training)).outputs;
            all.guesses.extend(problem.guesses(&guess[..problem.task.scored_outputs()], &rows));
            all.positions.extend(cells.column(input).iter().map(|&cell| times.position(cell)));
            all.horizons.extend(cells.column(input).iter().map(|&cell| times.position(cell) - last));
            all.scored.outputs.extend(origin.outputs(workers)?);
            all.scored.truth.targets.extend(targets);
            weights.into_iter().for_each(|weights| all.scored.truth.weights.get_or_insert_default().extend(weights));
        }
        Ok(all.scored.outputs.iter().all(|output| output.is_finite()).then_some(all))
    }

    pub fn forecast(&self) -> Forecast {
        let blocks = self.positions.iter().map(|position| mix((position / BLOCK) as u64)).collect();
        Forecast::of_fresh(self.scored.clone(), blocks).with_guesses(self.guesses.clone())
    }

    /// A model has one cutoff, and one threshold for its sets. Each becomes the stricter of its own and that of these rows.
    pub fn stricter(&self, task: &Task) -> Task {
        match (task, task.calibrated(&self.scored)) {
            (Task::Binary(own), Ok(Task::Binary(later))) => {
                let [ours, theirs] = [own, &later].map(|it| it.cutoff.map(|cutoff| cutoff.output));
                match own.objective.map(|it| it.target) {
                    Some(Target::Fpr(_)) if theirs > ours => Task::Binary(later),
                    Some(Target::Fnr(_)) if theirs < ours => Task::Binary(later),
                    _ => task.clone(),
                }
            }
            (Task::Multiclass(own), Ok(Task::Multiclass(later))) if later.least_tail < own.least_tail => {
                Task::Multiclass(later)
            }
            _ => task.clone(),
        }
    }

    /// `usual` are the rows that set the model's intervals, or would. If those are `earlier` ones, no later row gets less.
    pub fn widening(&self, model: &Model, usual: &Scored, are_earlier: bool) -> Option<Widening> {
        let (Task::Regression(task), (input, times)) = (&model.task, model.encoder.timeline()?) else { return None };
        let trend = model.encoder.trend().map(|(_, trend)| trend);
        let is_relative = trend.is_some_and(|it| it.is_factor);
        let mut widening = Widening { input, times, stretch: 1.0, drift: 0.0, is_relative };
        let rows = || self.scored.outputs.chunks(2).zip(&self.scored.truth.targets).zip(&self.horizons);
        let miss = |outputs: &[f32], target: f32| (task.value(outputs) - f64::from(target)).abs();
        let error = rows().map(|((it, &target), _)| miss(it, target)).sum::<f64>()
            / rows().map(|((it, _), _)| widening.size(task, it)).sum::<f64>();
        let of_trend =
            trend.map_or(0.0, |it| DRIFT_TO_ERROR * it.drift * if is_relative { 1.0 } else { task.scale.unit });
        widening.drift = of_trend.max(LEAST_DRIFT * error);

        let coverage = task.objective.coverage.unwrap_or(USUAL_COVERAGE);
        let open =
            Regression { objective: Objective { coverage: Some(coverage), ..Objective::default() }, ..task.clone() };
        let reach = task.reach.or_else(|| {
            if let Ok(Task::Regression(it)) = Task::Regression(open).calibrated(usual) { it.reach } else { None }
        })?;
        let middle = Later::HORIZON / 3.0;
        // Intervals that were set on later rows have some of the drift in their reach already.
        let excess = (FRAC_PI_2.sqrt() * normal_reach(coverage) / reach).min(1.0);
        widening.drift *= excess;
        // Of two parts of a row's error, the least multiple of one at which its interval holds its label.
        let least = |is_near: bool, parts: &dyn Fn(&[f32], f64) -> [f64; 2]| {
            let rows = rows().filter(|it| (*it.1 <= middle) == is_near).map(|((outputs, &target), &horizon)| {
                let (needed, [given, unit]) =
                    (task.sided_miss(outputs, target.into()) / reach, parts(outputs, horizon));
                (needed * needed - given * given).max(0.0).sqrt() / unit
            });
            let mut times = Vec::from_iter(rows.filter(|it| it.is_finite()));
            times.sort_unstable_by(f64::total_cmp);
            times.get((coverage * times.len() as f64) as usize).copied().unwrap_or(0.0)
        };
        // Near rows show the error of a new day, and far ones that of the level.
        let stretch = least(true, &|it, horizon| [widening.drifted(task, it, horizon), task.error(it)]);
        widening.stretch = stretch.max(if are_earlier { 1.0 } else { excess });
        let times =
            least(false, &|it, horizon| [widening.stretch * task.error(it), widening.drifted(task, it, horizon)]);
        widening.drift *= times.max(1.0);
        widening.suits(model).then_some(widening)
    }
}

impl Model {
    /// Its widening, for a model that comes from it and has this `task`. That one's intervals for later rows are no narrower.
    pub fn widening_for(&self, task: &Task) -> Option<Widening> {
        let (Task::Regression(ours), Task::Regression(theirs), widening) = (&self.task, task, self.widening?) else {
            return None;
        };
        let reaches = ours.reach.zip(theirs.reach).filter(|_| ours.objective.coverage == theirs.objective.coverage);
        let times = reaches
            .map(|(ours, theirs)| ours / theirs)
            .filter(|&times| times > 1.0)
            .map_or(1.0, |times| times.min(1e3));
        Some(Widening { stretch: (widening.stretch * times).max(1.0), drift: widening.drift * times, ..widening })
    }

    /// Where backtests set its intervals in place of calibration rows, a model that comes from it sets none aside either.
    pub fn spare_calibration(&self, spec: &mut Spec, choices: &Choices) {
        let had_none = self.history.settings.as_ref().is_some_and(|it| it.get("calibration-fraction").is_none());
        let has_same_coverage = self.task.objective().is_some_and(|it| it == spec.objective);
        if self.widening.is_some()
            && had_none
            && has_same_coverage
            && spec.split.time_column.is_some()
            && choices.calibration_fraction.is_none()
        {
            spec.split.calibration_fraction = None;
        }
    }
}

/// The standard deviations on each side that hold this share of a normal distribution, by bisection.
fn normal_reach(coverage: f64) -> f64 {
    let halved = |(low, high): (f64, f64), _| match low.midpoint(high) {
        middle if libm::erf(middle / SQRT_2) < coverage => (middle, high),
        middle => (low, middle),
    };
    (0..30).fold((0.0, 8.0), halved).1
}

impl Widening {
    fn size(&self, task: &Regression, outputs: &[f32]) -> f64 {
        if self.is_relative { task.value(outputs) + task.offset } else { 1.0 }
    }

    fn drifted(&self, task: &Regression, outputs: &[f32], horizon: f64) -> f64 {
        self.drift * self.size(task, outputs) * growth(horizon).sqrt()
    }

    /// Replaces the error output of each later row of `inputs`.
    pub(super) fn apply(&self, task: &Regression, inputs: &Array2<f32>, outputs: &mut [f32]) {
        for (outputs, &time) in
            outputs.chunks_mut(2).zip(inputs.column(self.input)).filter(|it| *it.1 > self.times.last)
        {
            let error = libm::hypot(
                self.stretch * task.error(outputs),
                self.drifted(task, outputs, self.times.position(time) - 1.0),
            );
            outputs[1] = (libm::log(error / task.scale.unit) as f32).min(Regression::LARGEST_LOG);
        }
    }

    /// The same for the `error` of one row.
    pub(super) fn graph<'g>(
        &self,
        task: &Regression,
        inputs: Value<'g>,
        outputs: Value<'g>,
        error: Value<'g>,
    ) -> Value<'g> {
        let time = inputs.gather([self.input]);
        let share = (self.times.position_graph(time) - 1.0).max(0.0) / Later::HORIZON;
        let (own, mut drifted) = (error * self.stretch, (share + share * share) * (self.drift * self.drift / 2.0));
        if self.is_relative {
            let size = task.value_graph(outputs) + task.offset;
            drifted = drifted * size * size;
        }
        let widened = ((own * own + drifted).unary(Unary::Log) * 0.5)
            .exp()
            .clamp(0.0, task.error(&[0.0, Regression::LARGEST_LOG]));
        widened.when((-time).less(f64::from(-self.times.last)), error)
    }

    pub fn suits(&self, model: &Model) -> bool {
        matches!(model.task, Task::Regression(_))
            && self.input < model.schema.inputs.len()
            && self.times.is_sound()
            && self.stretch > 0.0
            && [self.stretch, self.drift].iter().all(|it| (0.0..f64::MAX).contains(it))
    }
}
