//! The outputs that a model would give new rows, worked out from those of the rows that chose it.
//!
//! Those rows flatter it: of many epochs, candidates and members, the ones that suited their noise were kept. With folds
//! they also wrong it, since each is scored by one fold's networks, and a new row by the mean of all.

use crate::{
    math::ByHash,
    spec::{Objective, RankBy, Rates, Target},
    task::{Binary, Figure, Figures, Scored, Task, binary::ByClass},
};

/// The standard errors of luck that choosing leaves in the loss are the root of the first, plus the second times the
/// logarithm of the candidates for each member. Both were fitted to simulated tables.
const LUCK: [f64; 2] = [0.6, 0.25];
/// Added to the first for an ensemble, which has also chosen its members' weights and its share of trees.
const ENSEMBLE_LUCK: f64 = 0.6;
/// The standard error of a candidate's summed loss against its rivals', in nats, where no other member shows it.
const USUAL_SPREAD: f64 = 5.0;
/// The part of the luck that moves a rate at the cutoff besides, when networks were ranked by that very cutoff.
const CUTOFF_LUCK: f64 = 0.25;

/// The members' outputs for the rows that chose them.
pub struct Selection {
    /// Each member's share of the model, and its outputs.
    pub members: Vec<(f64, Vec<f32>)>,
    /// How many they were chosen from.
    pub candidates: u64,
    /// For some of the folds, how far its outputs for the same rows lie from the mean of all.
    pub deviations: Vec<Vec<f32>>,
}

#[derive(Clone)]
pub struct Forecast {
    pub scored: Scored,
    /// Rows of one group are not independent.
    pub groups: Vec<u64>,
    /// How far choosing has drawn each output towards its row's label.
    pull: Vec<f32>,
    luck: f64,
    /// The outputs of the baseline, if that may not know these rows.
    guesses: Option<Vec<f32>>,
    deviations: Vec<Vec<f32>>,
}

impl Forecast {
    /// For rows that chose nothing.
    pub fn of_fresh(scored: Scored, groups: Vec<u64>) -> Self {
        Self { pull: vec![0.0; scored.outputs.len()], scored, groups, luck: 0.0, guesses: None, deviations: Vec::new() }
    }

    /// For rows whose labels reached the outputs by an unknown amount, which [`Self::corrected_to`] can take off.
    pub fn of_leaked(task: &Task, scored: Scored) -> Self {
        Self { pull: task.residuals(&scored), ..Self::of_fresh(scored, Vec::new()) }
    }

    /// The optimism of a loss is the covariance of outputs and labels (Efron, 2004). So taking a share of each residual off
    /// the outputs removes it from every figure at once.
    pub fn of_validation(task: &Task, scored: Scored, groups: Vec<u64>, selection: Selection) -> Self {
        let Selection { members, candidates, deviations } = selection;
        let (width, residuals, weights) =
            (task.scored_outputs(), task.residuals(&scored), task.row_weights(&scored.truth));
        let weighed = |cell: usize| weights[cell / width] * f64::from(residuals[cell]);
        // The variance that the labels' noise gives the difference in summed loss between two sets of outputs.
        let variance = |one: &[f32], other: &[f32]| {
            let (mut places, mut sums) = (ByHash::default(), Vec::new());
            for (row, &group) in groups.iter().enumerate() {
                let place = *places.entry(group).or_insert(sums.len());
                sums.resize(sums.len().max(place + 1), 0.0);
                sums[place] += (row * width..(row + 1) * width)
                    .map(|it| weighed(it) * f64::from(one[it] - other[it]))
                    .sum::<f64>();
            }
            sums.iter().map(|sum| sum * sum).sum::<f64>()
        };
        let squares: f64 = residuals.iter().enumerate().map(|(cell, &it)| weighed(cell) * f64::from(it)).sum();
        let spread = match members.len() {
            1 => {
                let usual_weight = weights.iter().map(|it| it * it).sum::<f64>() / weights.iter().sum::<f64>();
                let nat = if let Task::Regression(_) = task { squares / weights.iter().sum::<f64>() } else { 1.0 };
                variance(&scored.outputs, &task.constant(&scored.truth).outputs)
                    .sqrt()
                    .min(USUAL_SPREAD * nat * usual_weight)
            }
            _ => {
                let between: f64 =
                    members.iter().map(|(share, outputs)| share * variance(outputs, &scored.outputs)).sum();
                (between / (1.0 - members.iter().map(|(share, _)| share * share).sum::<f64>())).sqrt()
            }
        };
        let least = LUCK[0] + if members.len() > 1 { ENSEMBLE_LUCK } else { 0.0 };
        let luck = (least + LUCK[1] * libm::log((candidates as f64 / members.len() as f64).max(1.0))).sqrt();
        let share = if squares > 0.0 { luck * spread / squares } else { 0.0 };
        let pull = residuals.iter().map(|&residual| (share * f64::from(residual)) as f32).collect();
        Self { scored, groups, pull, luck, guesses: None, deviations }
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let cells =
            |cells: &Vec<f32>| Scored { outputs: cells.clone(), truth: self.scored.truth.clone() }.select(rows).outputs;
        Self {
            scored: self.scored.select(rows),
            groups: rows.iter().map(|&row| self.groups[row]).collect(),
            pull: cells(&self.pull),
            luck: self.luck,
            guesses: self.guesses.as_ref().map(cells),
            deviations: self.deviations.iter().map(cells).collect(),
        }
    }

    pub fn with_guesses(self, guesses: Vec<f32>) -> Self {
        Self { guesses: Some(guesses), ..self }
    }

    /// The rows with the outputs of the best constant prediction.
    pub fn baseline(&self, task: &Task) -> Scored {
        let truth = &self.scored.truth;
        // A guess that differs by origin would seem to rank the rows of classes.
        let guesses = self.guesses.clone().filter(|_| matches!(task, Task::Regression(_)));
        guesses.map_or_else(|| task.constant(truth), |outputs| Scored { outputs, truth: truth.clone() })
    }

    pub fn is_corrected(&self) -> bool {
        self.luck > 0.0
    }

    /// With the pull taken off so many `times`.
    pub fn corrected(&self, times: f64) -> Scored {
        let outputs = self.scored.outputs.iter().zip(&self.pull).map(|(output, pull)| output - times as f32 * pull);
        Scored { outputs: outputs.collect(), truth: self.scored.truth.clone() }
    }

    /// Corrected by as much as leaves this `auc`, but at `least` so many times, by bisection.
    pub fn corrected_to(&self, task: &Task, auc: f64, least: f64) -> Scored {
        let (mut low, mut high) = (least, least + 16.0);
        for _ in 0..10 {
            let (middle, it) = (low.midpoint(high), self.corrected(low.midpoint(high)));
            let is_above = task.figures(&it.outputs, &it.truth, None).is_some_and(|it| it.value(Figure::Auc) > auc);
            *if is_above { &mut low } else { &mut high } = middle;
        }
        self.corrected(low)
    }

    /// What [`Self::corrected`] rows would give the mean of the folds. Their disagreement cannot be taken out, so it is
    /// added once and twice, and the trend followed back: simulation extrapolation (Cook and Stefanski, 1994).
    pub fn figures(&self, task: &Task, corrected: &Scored) -> Option<Figures> {
        let measure = |it: &Scored| task.figures(&it.outputs, &it.truth, None);
        let plain = measure(corrected)?;
        if self.deviations.is_empty() {
            return Some(plain);
        }
        let rows = Vec::from_iter(0..self.groups.len()).repeat(2 * self.deviations.len());
        let noisy = |variance: f32| {
            let signed =
                self.deviations.iter().flat_map(|cells| [1.0, -1.0].map(|sign| cells.iter().map(move |it| sign * it)));
            let mut noisy = corrected.select(&rows);
            noisy
                .outputs
                .iter_mut()
                .zip(signed.flatten())
                .for_each(|(output, noise)| *output += variance.sqrt() * noise);
            measure(&noisy)
        };
        let (once, twice) = (noisy(1.0)?, noisy(2.0)?);
        Some(plain.iter().map(|(it, value)| (it, it.limited(value + once.value(it) - twice.value(it)))).collect())
    }

    /// The task with a cutoff that holds its rate on new rows, on average. It is never less strict than the `plain` one.
    pub fn with_cutoff(&self, plain: Task, rank_by: RankBy) -> Task {
        let Task::Binary(task @ Binary { objective: Some(objective), cutoff: Some(cutoff), .. }) = &plain else {
            return plain;
        };
        let rows = ByClass::rows(&self.scored.truth);
        let stricter = |rate: f64, class: u64| {
            let held = if objective.rates == Rates::All { rows.negative + rows.positive } else { class };
            let errors = if rank_by == RankBy::Error { CUTOFF_LUCK * self.luck } else { 0.0 };
            (rate - errors * (rate * (1.0 - rate) / held as f64).sqrt()).max(0.0)
        };
        let (target, strictest): (_, fn(f64, f64) -> f64) = match objective.target {
            Target::Fpr(rate) => (Target::Fpr(stricter(rate, rows.negative)), f64::max),
            Target::Fnr(rate) => (Target::Fnr(stricter(rate, rows.positive)), f64::min),
            _ => return plain,
        };
        let open = Task::Binary(Binary { objective: Some(Objective { target, ..*objective }), cutoff: None, ..*task });
        let found = self.figures(&open, &self.corrected(1.0)).map_or(cutoff.output, |it| it.value(Figure::RawCutoff));
        Task::Binary(Binary { cutoff: Some(task.scale.cutoff_at_output(strictest(found, cutoff.output))), ..*task })
    }
}
