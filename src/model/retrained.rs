//! A model's members and trees, trained on other rows: for its refit, and for its backtests.

use super::{
    Trees,
    fold_models::{Chosen, FoldModels},
};
use crate::{
    Error, Result,
    parallel::Machine,
    train::{Growing, Retraining, Trained},
};

pub struct Retrained {
    /// With the validation rows too.
    pub refitted: Option<FoldModels>,
    /// From each origin.
    pub backtests: Vec<FoldModels>,
}

impl FoldModels {
    /// Its members are the `chosen` candidates. All networks and forests train side by side.
    pub fn retrained(&self, chosen: &Chosen<'_>, has_backtests: bool, machine: &Machine) -> Result<Retrained> {
        let (problem, members) = (&self.problem, Vec::from_iter(chosen.iter().map(|it| it.0)));
        let refit = problem.refits().then(|| Retraining::refit(problem, &members, machine)).transpose()?;
        let backtests = if has_backtests { Retraining::backtests(problem, &members, machine)? } else { Vec::new() };
        let all = Vec::from_iter(refit.into_iter().chain(backtests));
        let problems = Vec::from_iter(all.iter().map(|it| it.problem.clone()));
        let size = self.trees.iter().map(|it| it.forest.trees()).sum::<usize>().checked_div(self.trees.len());
        let forests =
            Vec::from_iter(problems.iter().map(|it| size.map(|size| Growing::start(it, Some(size), machine))));

        let mut retrained = Retrained { refitted: None, backtests: Vec::new() };
        let trained = Retraining::train_all(all, machine)?;
        for (place, ((whole, trained), forests)) in problems.iter().zip(trained).zip(forests).enumerate() {
            let forests = forests.map(|it| it.finish(machine)).transpose()?.unwrap_or_default();
            let trees = forests.into_iter().map(|forest| Trees { forest, share: self.trees[0].share }).collect();
            if place > 0 || !problem.refits() {
                let members = Chosen::from_iter(trained.iter().flatten().map(|it| (it, 1.0)));
                retrained.backtests.extend((!members.is_empty()).then(|| Self { trees, ..Self::new(whole, &members) }));
            } else if let Some(trained) = self.all_or_none(trained, chosen)? {
                let refitted = Self {
                    trees,
                    ..Self::new(whole, &Chosen::from_iter(trained.iter().zip(chosen.iter().map(|it| it.1))))
                };
                retrained.refitted = Some(match self.precision {
                    Some(precision) => refitted.rounded(precision, &machine.workers)?,
                    None => refitted,
                });
            }
        }
        Ok(retrained)
    }

    /// `None` if one diverged in a refit that nobody asked for: the networks can as well stay as they are.
    fn all_or_none(&self, refitted: Vec<Option<Trained>>, chosen: &Chosen<'_>) -> Result<Option<Vec<Trained>>> {
        match refitted.into_iter().zip(chosen).map(|(it, (first, _))| it.ok_or(first.row.candidate.seed)).collect() {
            Ok(trained) => Ok(Some(trained)),
            Err(_) if self.problem.spec.refits_without_folds => Ok(None),
            Err(seed) => {
                Err(Error::failure(format!("seed {seed} diverged when it was trained again")).cure("Give --no-refit."))
            }
        }
    }
}
