//! Training chosen networks again from their seeds, with the validation rows too.

use std::sync::Arc;

use super::{Plan, Problem, Row, Trained, Trial};
use crate::{Error, Result, parallel::Machine};

/// Each trains for the epochs at which it was best, since no rows are left to tell when to stop.
pub fn refit(problem: &Problem, winners: &[&Trained], machine: &Machine) -> Result<(Arc<Problem>, Vec<Trained>)> {
    let whole = problem.with_validation_rows()?;
    let (shared, stop) = (Arc::clone(&whole), machine.stop.clone());
    let parameters = machine.map(winners.iter().map(|winner| winner.row.clone()).collect(), move |row: Row| {
        let mut trial = Trial::new(Plan::new(&shared, row.candidate.clone()), 0);
        trial.train_until(row.best_epoch, &stop)?;
        let network = trial.networks().pop().filter(|_| !trial.state.has_diverged);
        network.map(|network| network.parameters).ok_or_else(|| {
            Error::failure(format!("seed {} diverged when it was trained again", row.candidate.seed))
                .cure("Leave --refit out.")
        })
    })?;
    let trained = |(Trained { row, .. }, parameters): (&Trained, _)| Trained {
        row: row.clone(),
        networks: vec![Plan::new(&whole, row.candidate.clone()).network(parameters)],
    };
    let winners = winners.iter().copied().zip(parameters).map(trained).collect();
    Ok((whole, winners))
}
