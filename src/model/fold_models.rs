//! The members of a model by fold, which can score each validation row without having learned from it.

use std::sync::Arc;

use super::{Member, Model, Origin, Trees, fold_outputs::Scoring, trees, weighing};
use crate::{
    Result,
    encode::LabelledRows,
    forest::Forest,
    network::Precision,
    parallel::Workers,
    train::{Candidate, Problem, Trained},
};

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
        let loss = |it: &Self| it.outputs(workers).map(|outputs| it.problem.loss(&outputs));
        let most = loss(self)? * (1.0 + ROUNDING_COST);
        for precision in [Precision::Octets, Precision::Halves] {
            let rounded = self.rounded(precision, workers)?;
            if loss(&rounded)? <= most {
                *self = rounded;
                break;
            }
        }
        Ok(())
    }

    pub fn rounded(&self, precision: Precision, workers: &Workers) -> Result<Self> {
        let member = move |it: Member| Ok(Member { network: it.network.rounded(precision), ..it });
        let mut rounded = workers.map_in_order(self.members.concat(), member)?.into_iter();
        let members = self.members.iter().map(|folds| rounded.by_ref().take(folds.len()).collect()).collect();
        Ok(Self { problem: Arc::clone(&self.problem), members, trees: self.trees.clone(), precision: Some(precision) })
    }

    /// Keeps a forest for each fold, if they lower the validation loss.
    pub fn add_trees(&mut self, forests: Vec<Forest>, workers: &Workers) -> Result<()> {
        if forests.is_empty() {
            return Ok(());
        }
        let outputs = [self.start_outputs(workers), self.start_forest_outputs(forests.clone(), workers)];
        let [networks, trees] = outputs.map(Scoring::finish);
        if let Some(share) = trees::best_share(&self.problem, networks?, trees?, workers)? {
            self.trees = forests.into_iter().map(|forest| Trees { forest, share }).collect();
        }
        Ok(())
    }

    /// The mean of the folds' forests.
    pub fn all_trees(&self) -> Option<Trees> {
        Trees::mean(self.trees.iter().map(|it| (&it.forest, 1.0 / self.trees.len() as f32)), self.trees.first()?.share)
    }

    /// Weighs the winners, and leaves out those that get no share.
    pub fn choose<'a>(problem: &Arc<Problem>, winners: &'a [Trained], workers: &Workers) -> Result<Chosen<'a>> {
        if !problem.spec.recipe.weighs_members || !(2..=weighing::MOST_MEMBERS).contains(&winners.len()) {
            return Ok(winners.iter().map(|winner| (winner, 1.0)).collect());
        }
        let outputs =
            Vec::from_iter(winners.iter().map(|winner| Self::new(problem, &[(winner, 1.0)]).start_outputs(workers)));
        let shares =
            weighing::shares(problem, outputs.into_iter().map(Scoring::finish).collect::<Result<_>>()?, workers)?;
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
