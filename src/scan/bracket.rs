//! One bracket: everyone trains briefly, and the best third train three times as long.

use std::{cmp::Reverse, ops::Range, sync::Arc};

use super::{Census, Journal, Scan, best::Best, schedule::Round};
use crate::{
    Result,
    math::vector::Lanes,
    metrics::Figures,
    parallel::Machine,
    train::{Candidate, Plan, Row, Trainee},
};

/// What an observer hears when a candidate ends a round.
#[derive(Clone, Copy)]
pub struct Scored<'a> {
    pub round: Round,
    /// `None` if it diverged.
    pub row: Option<&'a Row>,
    pub is_from_checkpoint: bool,
}

/// What a scanner thread keeps of the brackets that it ran.
pub struct Harvest {
    pub rows: Best<()>,
    /// Each fold's parameters, for those of the best candidates whose networks were at hand.
    pub networks: Best<Vec<Vec<Lanes>>>,
    pub census: Census,
}

/// What all the brackets of a scan share.
pub struct Race<'a> {
    pub scan: &'a Scan,
    pub machine: &'a Machine,
    pub journal: Option<&'a Journal>,
    pub observer: &'a (dyn Fn(Scored) + Sync),
}

struct Entrant {
    candidate: Candidate,
    /// `None` until it has to train. It lags behind `row` while results come from the checkpoint.
    trainee: Option<Trainee>,
    /// `None` before the first round, and after diverging.
    row: Option<Row>,
    career: Vec<Figures>,
}

impl Race<'_> {
    pub fn run(&self, positions: Range<u64>, harvest: &mut Harvest) -> Result<()> {
        let entrant = |candidate| Entrant { candidate, trainee: None, row: None, career: Vec::new() };
        let mut field: Vec<Entrant> = self.scan.candidates(positions).map(entrant).collect();
        for &round in self.scan.schedule.rounds() {
            field = self.train(field, round)?;
            self.eliminate(&mut field, round, harvest);
        }
        harvest.census.trim();
        Ok(())
    }

    fn train(&self, field: Vec<Entrant>, round: Round) -> Result<Vec<Entrant>> {
        let (mut scored, mut waiting) = (Vec::new(), Vec::new());
        for entrant in field {
            match self.journal.and_then(|journal| journal.recall(&entrant.candidate, round.epochs)) {
                Some(row) => {
                    (self.observer)(Scored { round, row: row.as_ref(), is_from_checkpoint: true });
                    scored.push(Entrant { row, ..entrant });
                }
                None => waiting.push(entrant),
            }
        }
        // The longest jobs go first, so that the workers finish together.
        waiting.sort_by_cached_key(|entrant| Reverse(entrant.candidate.dense_weights(&self.scan.problem.encoder)));
        let (problem, stop) = (Arc::clone(&self.scan.problem), self.machine.stop.clone());
        let jobs = self.machine.workers.submit(waiting, move |mut entrant: Entrant| {
            let fresh = || Trainee::new(Plan::new(&problem, entrant.candidate.clone()), 1);
            let trainee = entrant.trainee.get_or_insert_with(fresh);
            trainee.train_until(round.epochs, &stop)?;
            entrant.row = if trainee.state.has_diverged { None } else { trainee.row() };
            Ok(entrant)
        });
        scored.extend(jobs.gather(|Entrant { candidate, row, .. }| {
            (self.observer)(Scored { round, row: row.as_ref(), is_from_checkpoint: false });
            self.journal.map_or(Ok(()), |journal| journal.record(candidate.seed, round.epochs, row.as_ref()))
        })?);
        Ok(scored)
    }

    fn eliminate(&self, field: &mut Vec<Entrant>, round: Round, harvest: &mut Harvest) {
        let entered = field.len();
        let mut ranked: Vec<(Row, Entrant)> = field.drain(..).filter_map(|mut it| Some((it.row.take()?, it))).collect();
        let count = &mut harvest.census.rounds[round.number];
        count.entered += entered as u64;
        count.diverged += (entered - ranked.len()) as u64;

        ranked.sort_by(|(a, _), (b, _)| a.compare(b, self.scan.problem.rank_by()));
        for (place, (row, mut entrant)) in ranked.into_iter().enumerate() {
            entrant.career.push(row.figures);
            if place < round.survivors(entered) {
                field.push(entrant);
                continue;
            }
            harvest.census.add(&row, entrant.career);
            if let Some(best) = entrant.trainee.and_then(|it| it.state.best).filter(|best| best.epoch == row.best_epoch)
            {
                harvest.networks.offer(row.clone(), best.parameters);
            }
            harvest.rows.offer(row, ());
        }
    }
}

impl Harvest {
    pub fn new(scan: &Scan) -> Self {
        let (search, by) = (&scan.search, scan.problem.rank_by());
        Self {
            rows: Best::new(search.keep.max(search.ensemble), by),
            networks: Best::new(search.ensemble, by),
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
