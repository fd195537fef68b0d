//! What a model expects of itself on new rows, beside a baseline that always guesses the same.

use super::forecast::Forecast;
use crate::{
    math::{ByHash, random::mix},
    spec::{Rates, Target, TaskKind},
    task::{Figure, Figures, Scored, Task, binary::ByClass, binomial},
};

/// The jackknife leaves out each of this many blocks of groups in turn.
const BLOCKS: usize = 20;
/// Standard errors on each side of a 95% interval: Student's 2.09 for so many blocks, and half as much again for what the
/// jackknife cannot see, which is that other rows would have trained other networks.
const REACH: f64 = 3.1;
/// To beat the baseline, a model must lead by this many standard errors, with its optimism taken off so many times. On
/// noise the optimism is larger than elsewhere.
const LEAD: f64 = 2.1;
const DOUBT: f64 = 1.6;
/// Known categories get their own figures if these shares of the rows have others, and the loss differs by as much.
const NOTABLE: f64 = 0.02;

/// Figures with their 95% intervals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: Figures,
    pub low: Figures,
    pub high: Figures,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub expected: Estimate,
    pub baseline: Estimate,
    /// For rows whose categories the model knows, if that differs.
    pub known: Option<Estimate>,
    pub beats_baseline: bool,
    /// Whether `expected` is for later rows, and `known` for those of the days that trained the model.
    pub is_backtested: bool,
}

impl Expectation {
    /// `known` are the places of the rows with no rare or new category. `None` if the rows are too few for figures.
    pub fn of(task: &Task, forecast: &Forecast, known: &[usize]) -> Option<Self> {
        let (blocks, open) = (Blocks::of(&forecast.groups), task.without_cutoff());
        let (constant, mut corrected) = (forecast.baseline(task), forecast.corrected(1.0));
        let guessed = open.figures(&constant.outputs, &constant.truth, None)?;
        let (ours, theirs) = (blocks.replicates(task, &corrected), blocks.replicates(&open, &constant));

        let (key, sign) = if guessed.get(Figure::Auc).is_some() { (Figure::Auc, 1.0) } else { (Figure::Loss, -1.0) };
        let lead = sign * (forecast.figures(task, &forecast.corrected(DOUBT))?.value(key) - guessed.value(key));
        let leads = ours.iter().zip(&theirs).map(|(ours, theirs)| ours.value(key) - theirs.value(key));
        let beats_baseline = lead > LEAD * standard_error(leads)?;

        let mut expected = Estimate::new(task, forecast.figures(task, &corrected)?, &ours, &corrected)?;
        // The AUC of the best of many networks is far from a half even on noise, where a half is the best estimate.
        if !beats_baseline && task.kind() == TaskKind::Binary && forecast.is_corrected() {
            corrected = forecast.corrected_to(task, 0.5, -4.0);
            let figures = forecast.figures(task, &corrected)?;
            // The cutoff holds its rate whether or not there is a signal.
            let held = match task.objective().map(|it| it.target) {
                Some(Target::Fpr(_)) => &[Figure::Fpr][..],
                Some(Target::Fnr(_)) => &[Figure::Fnr],
                _ => &[],
            };
            let (held, auc) = (expected.value.only(held), guessed.only(&[Figure::Auc]));
            let figures = figures.iter().chain(held.iter()).chain(auc.iter()).collect();
            expected = Estimate::new(task, figures, &ours, &corrected)?.reaching(expected);
        }
        let baseline = Estimate::new(&open, guessed, &theirs, &constant)?;
        let known = Self::known(task, forecast, known).filter(|known| {
            beats_baseline
                && (known.value.value(Figure::Loss) / expected.value.value(Figure::Loss) - 1.0).abs() >= NOTABLE
        });
        Some(Self { expected, baseline, known, beats_baseline, is_backtested: false })
    }

    fn known(task: &Task, forecast: &Forecast, rows: &[usize]) -> Option<Estimate> {
        if rows.len() < BLOCKS || rows.len() as f64 > (1.0 - NOTABLE) * forecast.groups.len() as f64 {
            return None;
        }
        let forecast = forecast.select(rows);
        let corrected = forecast.corrected(1.0);
        let replicates = Blocks::of(&forecast.groups).replicates(task, &corrected);
        Estimate::new(task, forecast.figures(task, &corrected)?, &replicates, &corrected)
    }
}

impl Estimate {
    /// Of those of the `figures` that a ranking has, but its cutoff.
    fn new(task: &Task, figures: Figures, replicates: &[Figures], scored: &Scored) -> Option<Self> {
        let wanted = task.columns().validation.iter().filter(|&&it| it != Figure::Cutoff && figures.get(it).is_some());
        let ends = |&figure: &Figure| {
            let value = Some(figures.value(figure)).filter(|value| value.is_finite())?;
            let reach = REACH * standard_error(replicates.iter().map(|it| it.value(figure)))?;
            // A rate with few events has no spread to resample.
            let exact =
                trials(task, figure, scored).map(|rows| binomial::interval((value * rows as f64).round() as u64, rows));
            let (low, high) = exact.unwrap_or((value, value));
            // A few rows make up much of a loss. A sample that lacks them has both a low figure and a small spread.
            let is_unbounded = exact.is_none() && figure.range().1.is_infinite() && value > 0.0;
            let above = if is_unbounded { reach / (1.0 - reach / value).max(0.5) } else { reach };
            let most = if exact.is_some() { 1.0 } else { f64::INFINITY };
            Some((figure, [value, low.min(value - reach), high.max(value + above).min(most)]))
        };
        let all: Vec<(Figure, [f64; 3])> = wanted.map(ends).collect::<Option<_>>()?;
        let [value, low, high] =
            [0, 1, 2].map(|end| all.iter().map(|&(it, ends)| (it, it.limited(ends[end]))).collect());
        Some(Self { value, low, high })
    }

    /// With intervals that hold those of `other` too.
    fn reaching(self, other: Self) -> Self {
        let widest = |ours: Figures, theirs: Figures, pick: fn(f64, f64) -> f64| {
            ours.iter().map(|(figure, value)| (figure, pick(value, theirs.value(figure)))).collect()
        };
        Self { low: widest(self.low, other.low, f64::min), high: widest(self.high, other.high, f64::max), ..self }
    }
}

/// The rows that a figure is a share of, if it is one.
fn trials(task: &Task, figure: Figure, scored: &Scored) -> Option<u64> {
    let (rows, all) = (ByClass::rows(&scored.truth), scored.truth.targets.len() as u64);
    match (task.kind(), figure) {
        (TaskKind::Multiclass, Figure::Error) => Some(all),
        (_, Figure::Fpr | Figure::Fnr) if task.objective()?.rates == Rates::All => Some(all),
        (_, Figure::Fpr) => Some(rows.negative),
        (_, Figure::Fnr) => Some(rows.positive),
        _ => None,
    }
}

/// The block of each row, with a group whole in one.
struct Blocks(Vec<usize>);

impl Blocks {
    fn of(groups: &[u64]) -> Self {
        // Groups are dealt by the place of their first row, so that their names take no part.
        let mut firsts = ByHash::default();
        let keys = Vec::from_iter(groups.iter().zip(0..).map(|(&group, row)| *firsts.entry(group).or_insert(mix(row))));
        let mut order = Vec::from_iter(firsts.into_values());
        order.sort_unstable();
        Self(keys.iter().map(|key| order.partition_point(|other| other < key) % BLOCKS).collect())
    }

    /// The figures without each block in turn.
    fn replicates(&self, task: &Task, scored: &Scored) -> Vec<Figures> {
        let without = |block: usize| {
            let rows = Vec::from_iter((0..self.0.len()).filter(|&row| self.0[row] != block));
            let scored = (1..self.0.len()).contains(&rows.len()).then(|| scored.select(&rows))?;
            task.figures(&scored.outputs, &scored.truth, None)
        };
        (0..BLOCKS).filter_map(without).collect()
    }
}

/// The jackknife's, from the replicates that are defined.
fn standard_error(replicates: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = replicates.filter(|value| value.is_finite()).collect();
    let (count, sum) = (values.len() as f64, values.iter().sum::<f64>());
    let squares: f64 = values.iter().map(|value| (value - sum / count) * (value - sum / count)).sum();
    (values.len() > 1).then(|| (squares * (count - 1.0) / count).sqrt())
}
