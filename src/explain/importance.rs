//! How much a model loses when a column is shuffled (Breiman, 2001).

use std::{ops::Range, sync::Arc};

use crate::{
    Error, Result,
    math::random::{Purpose, Stream, mix},
    model::Model,
    parallel::{Stop, Workers},
    ragged::Inputs,
    task::{NORMAL_REACH, Scored, Truth, binary},
};

/// Fewer rows than are wanted are shuffled again, up to this many times.
const MOST_SHUFFLES: usize = 10;
pub(super) const MOST_SINGLE_COLUMNS: usize = 512;
const GROUPS: usize = 64;
const HALVED_GROUPS: usize = 24;

/// The labelled rows that a model is explained on.
#[derive(Clone)]
pub struct ExplainedRows {
    pub model: Arc<Model>,
    /// An even sample, from which cells are taken.
    pub(super) donors: Inputs,
    /// Those that are scored. A rare class keeps more than its share, and `truth` makes up for that.
    inputs: Inputs,
    truth: Truth,
    shuffles: usize,
    /// The places of the scored rows among those that were given.
    places: Vec<usize>,
    /// Models that stand in for the one, each with the scored rows that it has not learned from.
    folds: Vec<(Model, Vec<usize>)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Importance {
    pub input: usize,
    pub rise: f64,
    /// Its 95% interval.
    pub low: f64,
    pub high: f64,
}

impl ExplainedRows {
    /// Each column costs the scores of about `most` rows.
    pub fn new(model: &Arc<Model>, inputs: &Inputs, truth: &Truth, most: usize) -> Arc<Self> {
        let class = |row: usize| model.task.class(truth.targets[row]);
        let (mut order, mut found) = (Vec::from_iter(0..inputs.nrows()), Vec::<usize>::new());
        order.sort_by_key(|&row| mix(row as u64 + 1));
        let turn = |&row: &usize| {
            found.resize(found.len().max(class(row) + 1), 0);
            found[class(row)] += 1;
            (found[class(row)], row)
        };
        let mut turns: Vec<(usize, usize)> = order.iter().map(turn).collect();
        turns.sort_by_key(|&(turn, _)| turn);
        let rows: Vec<usize> = turns.into_iter().take(most).map(|(_, row)| row).collect();

        let mut kept = vec![0.0; found.len()];
        rows.iter().for_each(|&row| kept[class(row)] += 1.0);
        let inflation =
            (0..found.len()).map(|class| truth.inflation(class) * found[class] as f64 / f64::max(kept[class], 1.0));
        let truth = Truth { inflation: inflation.collect(), ..truth.select(&rows) };
        let donors = inputs.select_rows(order.iter().copied().take(most));
        let shuffles = (most / rows.len()).clamp(1, MOST_SHUFFLES);
        Arc::new(Self {
            model: Arc::clone(model),
            donors,
            inputs: inputs.select_rows(rows.iter().copied()),
            truth,
            shuffles,
            places: rows,
            folds: Vec::new(),
        })
    }

    /// Has each of the rows that were given scored by the one of `models` that `folds` names.
    pub fn out_of_fold(self: Arc<Self>, models: Vec<Model>, folds: &[usize]) -> Arc<Self> {
        let rows = |fold: usize| (0..self.rows()).filter(|&row| folds[self.places[row]] == fold).collect();
        let folds = models.into_iter().enumerate().map(|(fold, model)| (model, rows(fold))).collect();
        Arc::new(Self { folds, ..Arc::unwrap_or_clone(self) })
    }

    fn outputs(&self, inputs: &Inputs, width: usize) -> Vec<f32> {
        if self.folds.is_empty() {
            return self.model.outputs(inputs, width);
        }
        let mut all = vec![0.0; inputs.nrows() * width];
        for (model, rows) in self.folds.iter().filter(|(_, rows)| !rows.is_empty()) {
            let outputs = model.outputs(&inputs.select_rows(rows.iter().copied()), width);
            rows.iter()
                .zip(outputs.chunks(width))
                .for_each(|(row, outputs)| all[row * width..][..width].copy_from_slice(outputs));
        }
        all
    }

    pub fn rows(&self) -> usize {
        self.inputs.nrows()
    }

    /// The largest first. A wide table is tested in groups of columns, and those that matter most are halved until they
    /// are single columns, so that the time grows about as the width does.
    pub fn importance(self: &Arc<Self>, workers: &Workers, stop: &Stop) -> Result<Vec<Importance>> {
        let (columns, plain) = (self.inputs.ncols(), Arc::new(self.losses(&self.inputs)?));
        let (size, shuffles) =
            if columns > MOST_SINGLE_COLUMNS { (columns.div_ceil(GROUPS), 1) } else { (1, self.shuffles) };
        let mut waiting = Vec::from_iter((0..columns).step_by(size).map(|first| first..columns.min(first + size)));
        let mut tested = Vec::new();
        for _ in 0..=size.next_power_of_two().ilog2() {
            let (rows, stop, plain) = (Arc::clone(self), stop.clone(), Arc::clone(&plain));
            let test = move |group: Range<usize>| Ok((rows.rise(group.clone(), shuffles, &plain, &stop)?, group));
            tested.retain(|(_, group): &(_, Range<usize>)| waiting.iter().all(|half| !group.contains(&half.start)));
            tested.extend(workers.map_in_order(waiting, test)?);
            tested.sort_by(|(a, _): &((f64, f64), _), (b, _)| b.0.total_cmp(&a.0));
            let halves = |(_, group): &(_, Range<usize>)| {
                [group.start..group.start.midpoint(group.end), group.start.midpoint(group.end)..group.end]
            };
            waiting = tested.iter().filter(|it| it.1.len() > 1).take(HALVED_GROUPS).flat_map(halves).collect();
        }
        let of_group = |((rise, error), group): ((f64, f64), Range<usize>)| {
            let (size, [low, high]) =
                (group.len() as f64, [-NORMAL_REACH, NORMAL_REACH].map(|reach| rise + reach * error));
            // One column may be behind all of a group's rise, or none of it.
            let (low, high) = if size > 1.0 { (low.min(0.0), high.max(0.0)) } else { (low, high) };
            group.map(move |input| Importance { input, rise: rise / size, low, high })
        };
        let mut all = Vec::from_iter(tested.into_iter().flat_map(of_group));
        all.sort_by(|a, b| b.rise.total_cmp(&a.rise));
        Ok(all)
    }

    /// With its standard error. `plain` are the rows' losses as they are.
    fn rise(&self, group: Range<usize>, shuffles: usize, plain: &[f64], stop: &Stop) -> Result<(f64, f64)> {
        let (mut inputs, mut rises) = (self.inputs.clone(), vec![0.0; self.rows()]);
        for shuffle in 0..shuffles {
            stop.check()?;
            for input in group.clone() {
                let mut cells = self.donors.column(input).to_vec();
                Stream::at(0, Purpose::Shuffling, [input as u64, shuffle as u64]).shuffle(&mut cells);
                inputs.column_mut(input).iter_mut().zip(cells).for_each(|(cell, other)| *cell = other);
            }
            for ((rise, loss), plain) in rises.iter_mut().zip(self.losses(&inputs)?).zip(plain) {
                *rise += (loss - plain) / shuffles as f64;
            }
        }
        Ok(self.mean(&rises))
    }

    /// For each row. An imported network has no loss, so there it is the share of the other class that outranks the row.
    fn losses(&self, inputs: &Inputs) -> Result<Vec<f64>> {
        let (task, width) = (&self.model.task, self.model.task.scored_outputs());
        let scored = Scored { outputs: self.outputs(inputs, width), truth: self.truth.clone() };
        let losses: Vec<f64> = match task.is_imported() {
            true => binary::placements(&scored).into_iter().map(|placement| 1.0 - placement).collect(),
            false => scored
                .outputs
                .chunks(width)
                .zip(&self.truth.targets)
                .map(|(outputs, &target)| task.loss(outputs, target))
                .collect(),
        };
        match losses.iter().all(|loss| loss.is_finite()) {
            true => Ok(losses),
            false => {
                Err(Error::failure("the model's metric is undefined on these samples")
                    .cure("Give rows of both classes."))
            }
        }
    }

    /// With its standard error.
    fn mean(&self, values: &[f64]) -> (f64, f64) {
        if self.model.task.is_imported() {
            return binary::mean_placement(values, &self.truth);
        }
        let weight =
            |row: usize| self.truth.weight(row) * self.truth.inflation(self.model.task.class(self.truth.targets[row]));
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            values.iter().enumerate().map(|(row, &value)| term(weight(row), value)).sum::<f64>()
        };
        let (all, rows) = (sum(&|weight, _| weight), values.len() as f64);
        let mean = sum(&|weight, value| weight * value) / all;
        let squares = sum(&|weight, value| (weight * (value - mean)) * (weight * (value - mean)));
        (mean, (squares * rows / (rows - 1.0).max(1.0)).sqrt() / all)
    }
}
