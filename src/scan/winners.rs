//! The networks behind the best rows, from whichever rank has them, or else trained again from their seeds.

use std::{collections::HashMap, sync::Arc};

use super::top::TopRows;
use crate::{
    Error, Result,
    math::vector::Lanes,
    parallel::Machine,
    train::{Plan, Problem, Row, Trained, Trial},
};

pub fn collect(
    problem: &Arc<Problem>,
    rows: &[Row],
    at_hand: TopRows<Vec<Vec<Lanes>>>,
    machine: &Machine,
) -> Result<Vec<Trained>> {
    let ours = at_hand.into_sorted().into_iter().filter(|(row, _)| rows.contains(row));
    let ours: Vec<_> = ours.map(|(row, parameters)| (row.candidate.seed, parameters)).collect();
    let mut parameters: HashMap<_, _> = machine.cluster.all_gather(ours)?.into_iter().flatten().collect();

    let missing = rows.iter().filter(|row| !parameters.contains_key(&row.candidate.seed)).cloned().collect();
    let (shared, stop) = (Arc::clone(problem), machine.stop.clone());
    parameters.extend(machine.map(missing, move |row: Row| {
        let mut trial = Trial::new(Plan::new(&shared, row.candidate.clone()), 0);
        trial.train_until(row.best_epoch, &stop)?;
        let best = trial.state.best.filter(|best| best.figures == row.figures).ok_or_else(|| {
            Error::failure(format!("seed {} does not repeat the result in the checkpoint", row.candidate.seed))
                .cure("Give --checkpoint a new folder.")
        })?;
        Ok((row.candidate.seed, best.parameters))
    })?);

    let trained = |row: &Row| {
        Plan::new(problem, row.candidate.clone())
            .trained(row.clone(), parameters.remove(&row.candidate.seed).unwrap_or_default())
    };
    Ok(rows.iter().map(trained).collect())
}
