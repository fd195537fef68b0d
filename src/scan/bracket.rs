//! One bracket: everyone trains briefly, and the best third train three times as long.

use std::{cmp::Reverse, sync::Arc};

use super::{Census, Scan, schedule::Round, top::TopRows};
use crate::{
    Result,
    math::vector::Lanes,
    parallel::Machine,
    task::Figures,
    train::{Candidate, Plan, Row, Trial},
};

/// How a candidate ended a round.
#[derive(Clone, Copy)]
pub struct RoundResult<'a> {
    pub candidate: &'a Candidate,
    pub round: Round,
    /// `None` if it diverged.
    pub row: Option<&'a Row>,
    /// For each fold, unless it is recalled.
    pub parameters: Option<&'a [Vec<Lanes>]>,
    pub is_recalled: bool,
}

/// Hears every result, and may know some from an earlier run. Promotion is replayed from those.
pub trait Journal: Sync {
    /// `Some(None)` for a candidate that is known to diverge.
    fn recall(&self, candidate: &Candidate, epochs: u32) -> Option<Option<Row>>;
    fn record(&self, result: RoundResult<'_>);
}

/// What a scanner thread keeps of the brackets that it ran.
pub struct Standings {
    pub rows: TopRows<()>,
    /// Each fold's parameters, for those of the best candidates whose networks were at hand.
    pub networks: TopRows<Vec<Vec<Lanes>>>,
    pub census: Census,
}

/// What all the brackets of a scan share.
pub struct Race<'a> {
    pub scan: &'a Scan,
    pub machine: &'a Machine,
    pub journal: &'a dyn Journal,
}

struct Entrant {
    candidate: Candidate,
    /// `None` until it has to train. It lags behind `row` while results are recalled.
    trial: Option<Trial>,
    /// `None` before the first round, and after diverging.
    row: Option<Row>,
    curve: Vec<Figures>,
}

impl Race<'_> {
    pub fn run(&self, bracket: u64, standings: &mut Standings) -> Result<()> {
        let entrant = |candidate| Entrant { candidate, trial: None, row: None, curve: Vec::new() };
        let mut field: Vec<Entrant> = self.scan.candidates(bracket).into_iter().map(entrant).collect();
        for &round in self.scan.schedule.rounds() {
            field = self.train(field, round)?;
            self.eliminate(&mut field, round, standings);
        }
        standings.census.trim();
        Ok(())
    }

    fn train(&self, field: Vec<Entrant>, round: Round) -> Result<Vec<Entrant>> {
        let record = |Entrant { candidate, row, trial, .. }: &Entrant, is_recalled: bool| {
            let parameters = trial
                .as_ref()
                .and_then(|it| it.state.best.as_ref())
                .filter(|_| !is_recalled)
                .map(|it| &it.parameters[..]);
            self.journal.record(RoundResult { candidate, round, row: row.as_ref(), parameters, is_recalled });
        };
        let (mut scored, mut waiting) = (Vec::new(), Vec::new());
        for entrant in field {
            match self.journal.recall(&entrant.candidate, round.epochs) {
                Some(row) => scored.push(Entrant { row, ..entrant }),
                None => waiting.push(entrant),
            }
        }
        scored.iter().for_each(|entrant| record(entrant, true));
        // The longest jobs go first, so that the workers finish together.
        waiting.sort_by_cached_key(|entrant| Reverse(entrant.candidate.dense_weights(&self.scan.problem)));
        let (problem, stop) = (Arc::clone(&self.scan.problem), self.machine.stop.clone());
        let jobs = self.machine.workers.submit(waiting, move |mut entrant: Entrant| {
            let trial =
                entrant.trial.get_or_insert_with(|| Trial::new(Plan::new(&problem, entrant.candidate.clone()), 0));
            trial.train_until(round.epochs, &stop)?;
            entrant.row = if trial.state.has_diverged { None } else { trial.row() };
            Ok(entrant)
        });
        scored.extend(jobs.gather(|entrant| {
            record(entrant, false);
            Ok(())
        })?);
        Ok(scored)
    }

    fn eliminate(&self, field: &mut Vec<Entrant>, round: Round, standings: &mut Standings) {
        let entered = field.len();
        let mut ranked: Vec<(Row, Entrant)> = field.drain(..).filter_map(|mut it| Some((it.row.take()?, it))).collect();
        let count = &mut standings.census.rounds[round.number];
        count.entered += entered as u64;
        count.diverged += (entered - ranked.len()) as u64;

        ranked.sort_by(|(a, _), (b, _)| a.compare(b, self.scan.problem.rank_by));
        for (place, (row, mut entrant)) in ranked.into_iter().enumerate() {
            entrant.curve.push(row.figures);
            if place < round.survivors(entered) {
                field.push(entrant);
                continue;
            }
            standings.census.add(&row, entrant.curve);
            if let Some(best) = entrant.trial.and_then(|it| it.state.best).filter(|best| best.epoch == row.best_epoch) {
                standings.networks.offer(row.clone(), best.parameters);
            }
            standings.rows.offer(row, ());
        }
    }
}

impl Standings {
    pub fn new(scan: &Scan) -> Self {
        let (search, by) = (scan.search(), scan.problem.rank_by);
        Self {
            rows: TopRows::new(search.keep.max(search.ensemble), by),
            networks: TopRows::new(search.ensemble, by),
            census: Census::new(&scan.schedule, by),
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.rows.merge(other.rows);
        self.networks.merge(other.networks);
        self.census.merge(other.census);
        self
    }
}
