//! The members of a model by fold, which can score each validation row without having learned from it.

use std::sync::Arc;

use ndarray::{Array2, Axis};

use super::{Member, Model, Origin, Trees, forecast::Selection, mean_outputs, trees, weighing};
use crate::{
    Error, Result,
    encode::LabelledRows,
    forest::Forest,
    network::{Network, Precision, average},
    parallel::{Machine, Workers},
    task::Figure,
    train::{self, Candidate, Growing, Problem, Trained},
};

/// A few rows at a time, so that the members' outputs are never all held.
pub const PART_ROWS: usize = 512;
/// More folds' deviations than these add nothing to a forecast.
const MOST_DEVIATIONS: usize = 5;
/// The share by which rounding may raise one fold's loss. In the mean of the folds most of that cancels.
const ROUNDING_COST: f64 = 0.003;
/// An ensemble of fewer weights makes a small file as it is.
const FEWEST_ROUNDED: u64 = 20_000;

pub struct FoldModels {
    pub problem: Arc<Problem>,
    /// For each candidate, one for each fold.
    pub members: Vec<Vec<Member>>,
    /// For each fold, if the model has any.
    pub trees: Vec<Trees>,
    /// What the networks were rounded to.
    pub precision: Option<Precision>,
}

/// Candidates with their gains, which average 1.
pub type Chosen<'a> = Vec<(&'a Trained, f32)>;

impl FoldModels {
    pub fn new(problem: &Arc<Problem>, chosen: &[(&Trained, f32)]) -> Self {
        let members = |&(Trained { row, networks }, gain): &(&Trained, f32)| {
            let Candidate { seed, density, learning_rate, weight_decay, lasso, design, .. } = row.candidate;
            let (optimizer, best_epoch) = (design.optimizer, row.best_epoch);
            let origin = Some(Origin { seed, density, learning_rate, weight_decay, lasso, optimizer, best_epoch });
            networks
                .iter()
                .map(|(spec, it)| Member { spec: *spec, network: it.clone().with_gain(gain), gain, origin })
                .collect()
        };
        Self {
            problem: Arc::clone(problem),
            members: chosen.iter().map(members).collect(),
            trees: Vec::new(),
            precision: None,
        }
    }

    /// Rounds an ensemble's weights as far as its validation loss allows.
    pub fn round(&mut self, workers: &Workers) -> Result<()> {
        let weights: u64 = self.members.iter().flatten().map(|it| it.network.architecture.weights(1.0)).sum();
        if !self.problem.spec.recipe.rounds_ensembles || self.members.len() == 1 || weights < FEWEST_ROUNDED {
            return Ok(());
        }
        let loss = |it: &Self| {
            let figures = it.problem.task.figures(&it.outputs(workers)?, &it.problem.truth, None);
            Ok::<_, Error>(figures.map_or(f64::INFINITY, |it| it.value(Figure::Loss)))
        };
        let most = loss(self)? * (1.0 + ROUNDING_COST);
        for precision in [Precision::Octets, Precision::Halves] {
            let rounded = self.rounded(Some(precision));
            if loss(&rounded)? <= most {
                *self = rounded;
                break;
            }
        }
        Ok(())
    }

    pub fn rounded(&self, precision: Option<Precision>) -> Self {
        let member = |it: &Member| Member {
            network: precision.map_or_else(|| it.network.clone(), |to| it.network.rounded(to)),
            ..*it
        };
        let members = self.members.iter().map(|folds| folds.iter().map(member).collect()).collect();
        Self { problem: Arc::clone(&self.problem), members, trees: self.trees.clone(), precision }
    }

    /// Keeps a forest for each fold, if they lower the validation loss.
    pub fn add_trees(&mut self, forests: Vec<Forest>, workers: &Workers) -> Result<()> {
        if !forests.is_empty()
            && let Some(share) =
                trees::best_share(&self.problem, &self.outputs(workers)?, &self.forest_outputs(&forests))
        {
            self.trees = forests.into_iter().map(|forest| Trees { forest, share }).collect();
        }
        Ok(())
    }

    /// Starts forests as large as its own, for `others` that have one fold each.
    pub fn grow_alike<'a>(&self, others: impl Iterator<Item = &'a Arc<Problem>>, machine: &Machine) -> Growing {
        let trees: usize = self.trees.iter().map(|it| it.forest.trees()).sum();
        Growing::start(others.filter(|_| trees > 0), trees.checked_div(self.trees.len()), machine)
    }

    /// The models of those others, whose `forests` get the same share as its own.
    pub fn pass_trees_on(&self, others: &mut [Self], forests: Vec<Forest>) {
        let shared = forests.into_iter().map(|forest| Trees { forest, share: self.trees[0].share });
        others.iter_mut().zip(shared).for_each(|(it, trees)| it.trees = vec![trees]);
    }

    /// The same model, trained on the validation rows too. Its members are the `chosen` candidates.
    pub fn refitted(&self, chosen: &Chosen<'_>, machine: &Machine) -> Result<Option<Self>> {
        let rows = Vec::from_iter(chosen.iter().map(|it| &it.0.row));
        let whole = train::whole(&self.problem, &rows, machine)?;
        let forests = self.grow_alike([&whole].into_iter(), machine);
        let mut refitted = train::refit(&whole, &rows, machine)?.map(|trained| {
            Self::new(&whole, &Chosen::from_iter(trained.iter().zip(chosen.iter().map(|it| it.1))))
                .rounded(self.precision)
        });
        self.pass_trees_on(refitted.as_mut_slice(), forests.finish(machine)?);
        Ok(refitted)
    }

    /// The mean of the folds' forests.
    pub fn all_trees(&self) -> Option<Trees> {
        Trees::mean(self.trees.iter().map(|it| (&it.forest, 1.0 / self.trees.len() as f32)), self.trees.first()?.share)
    }

    fn forest_outputs<'a>(&self, forests: impl IntoIterator<Item = &'a Forest>) -> Vec<f32> {
        let of_fold = |(fold, forest): (usize, &Forest)| {
            let rows = Vec::from_iter(self.problem.folds[fold].held_out.iter().map(|&row| row as usize));
            forest.outputs(&self.problem.columns(fold).select(Axis(0), &rows))
        };
        forests.into_iter().enumerate().flat_map(of_fold).collect()
    }

    /// Weighs the winners, and leaves out those that get no share.
    pub fn choose<'a>(problem: &Arc<Problem>, winners: &'a [Trained], workers: &Workers) -> Result<Chosen<'a>> {
        if !problem.spec.recipe.weighs_members || !(2..=weighing::MOST_MEMBERS).contains(&winners.len()) {
            return Ok(winners.iter().map(|winner| (winner, 1.0)).collect());
        }
        let outputs = winners.iter().map(|winner| Self::new(problem, &[(winner, 1.0)]).outputs(workers));
        let shares = weighing::shares(problem, &outputs.collect::<Result<Vec<_>>>()?);
        let kept = shares.iter().filter(|&&share| share > 0.0).count() as f64;
        let shared = winners.iter().zip(shares).filter(|&(_, share)| share > 0.0);
        Ok(shared.map(|(it, share)| (it, (share * kept) as f32)).collect())
    }

    /// Each fold's held-out rows in turn.
    pub fn rows(&self) -> Vec<u32> {
        self.problem.folds.iter().flat_map(|fold| &fold.held_out).copied().collect()
    }

    /// The fold of each of those rows.
    pub fn folds(&self) -> Vec<usize> {
        self.problem.folds.iter().enumerate().flat_map(|(number, fold)| vec![number; fold.held_out.len()]).collect()
    }

    /// For those rows.
    pub fn outputs(&self, workers: &Workers) -> Result<Vec<f32>> {
        self.outputs_of(|_| (), workers)
    }

    /// The same, with each part of the rows' columns changed by `edit` first.
    pub fn outputs_of(
        &self,
        edit: impl Fn(&mut Array2<f32>) + Clone + Send + Sync + 'static,
        workers: &Workers,
    ) -> Result<Vec<f32>> {
        let of_fold = |fold: usize| {
            let (problem, edit) = (Arc::clone(&self.problem), edit.clone());
            let columns = move |rows: &[usize]| {
                let mut columns = problem.columns(fold).select(Axis(0), rows);
                edit(&mut columns);
                columns
            };
            self.mean(fold, &self.problem.folds[fold].held_out, columns, workers)
        };
        Ok((0..self.problem.folds.len()).map(of_fold).collect::<Result<Vec<_>>>()?.concat())
    }

    fn mean(
        &self,
        fold: usize,
        rows: &[u32],
        columns: impl Fn(&[usize]) -> Array2<f32> + Send + Sync + 'static,
        workers: &Workers,
    ) -> Result<Vec<f32>> {
        let networks: Vec<Network> = self.members.iter().map(|folds| folds[fold].network.clone()).collect();
        let (trees, width) = (self.trees.get(fold).cloned(), self.problem.task.scored_outputs());
        let score = move |rows: Vec<usize>| Ok(mean_outputs(networks.iter(), trees.as_ref(), &columns(&rows), width));
        let parts = rows.chunks(PART_ROWS).map(|rows| rows.iter().map(|&row| row as usize).collect());
        Ok(workers.map_in_order(parts.collect(), score)?.concat())
    }

    /// The first members stand for all in a large ensemble.
    pub fn selection(&self, candidates: u64, workers: &Workers) -> Result<Selection> {
        let shown = &self.members[..self.members.len().min(weighing::MOST_MEMBERS)];
        let gains: f32 = shown.iter().map(|folds| folds[0].gain).sum();
        let share = self.trees.first().map_or(0.0, |it| it.share);
        let member = |folds: &Vec<Member>| {
            let alone = Self {
                problem: Arc::clone(&self.problem),
                members: vec![folds.clone()],
                trees: Vec::new(),
                precision: None,
            };
            let (outputs, gain) = (alone.outputs(workers)?, folds[0].gain);
            Ok((f64::from(gain / gains * (1.0 - share)), outputs.into_iter().map(|output| output / gain).collect()))
        };
        let mut members: Vec<(f64, Vec<f32>)> = shown.iter().map(member).collect::<Result<_>>()?;
        if share > 0.0 {
            let (mut outputs, forest) =
                (members[0].1.clone(), self.forest_outputs(self.trees.iter().map(|it| &it.forest)));
            trees::blend(&mut outputs, &forest, self.problem.truth.targets.len(), 1.0);
            members.push((share.into(), outputs));
        }
        Ok(Selection { members, candidates, deviations: self.deviations(workers)? })
    }

    /// A row that trained all the folds but one shows their disagreement much as a new row would.
    fn deviations(&self, workers: &Workers) -> Result<Vec<Vec<f32>>> {
        let (folds, rows) = (self.problem.folds.len(), self.rows());
        if folds == 1 {
            return Ok(Vec::new());
        }
        let of_fold = |fold: usize| {
            let problem = Arc::clone(&self.problem);
            let columns = move |rows: &[usize]| {
                problem.encoder.derive(&problem.dataset.samples.inputs.select_rows(rows.iter().copied())).into_owned()
            };
            self.mean(fold, &rows, columns, workers)
        };
        let mut outputs = (0..folds).map(of_fold).collect::<Result<Vec<_>>>()?;
        let mean = average(outputs.iter().cloned());
        outputs.truncate(MOST_DEVIATIONS);
        outputs.iter_mut().for_each(|cells| cells.iter_mut().zip(&mean).for_each(|(cell, mean)| *cell -= mean));
        Ok(outputs)
    }

    /// For each fold, the `model` as it would be if only that fold had trained.
    pub fn models(&self, model: &Model) -> Vec<Model> {
        let Problem { dataset, encoder, task, folds, .. } = &*self.problem;
        let of_fold = |fold: usize| Model {
            schema: dataset.schema.clone(),
            encoder: encoder.clone().refitted(LabelledRows { dataset, task, rows: &folds[fold].training }),
            members: self.members.iter().map(|folds| folds[fold].clone()).collect(),
            trees: self.trees.get(fold).cloned(),
            ..model.clone()
        };
        (0..folds.len()).map(of_fold).collect()
    }
}
