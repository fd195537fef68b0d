//! Too few brackets to go round: all ranks run them together, a round at a time.

use std::collections::HashMap;

use super::{
    Census, Journal, Scan,
    bracket::{Bracket, Entrant, Standings},
    dispatcher::{Dispatcher, record},
    top::TopRows,
};
use crate::{
    Result,
    parallel::{Cluster, Machine},
    train::{Plan, Trial},
};

impl Scan {
    /// The leader's standings have all the rows, and each rank's have the networks that it holds.
    pub(super) fn race_together(&self, machine: &Machine, journal: &dyn Journal) -> Result<Standings> {
        let (cluster, mut standings) = (&machine.cluster, Standings::new(self));
        let (mut brackets, fields): (Vec<_>, Vec<_>) =
            (0..self.search().brackets()).map(|it| Bracket::new(self, it)).unzip();
        let mut field = Vec::from_iter(fields.into_iter().flatten());
        while !field.is_empty() {
            let (ours, mut theirs) = self.divide(field, cluster)?;
            let mut dispatcher = Dispatcher::new(&self.problem, machine, journal);
            ours.into_iter().for_each(|entrant| dispatcher.add(entrant));
            field = std::iter::from_fn(|| dispatcher.next_entrant().transpose()).collect::<Result<_>>()?;
            let results = Vec::from_iter(field.iter().map(|it| (it.candidate.seed, (it.row.clone(), it.cost))));
            let mut results: HashMap<_, _> = cluster.all_gather(results)?.into_iter().flatten().collect();
            for entrant in &mut theirs {
                (entrant.row, entrant.cost) = results.remove(&entrant.candidate.seed).unwrap_or_default();
                record(journal, entrant, true);
            }
            let report = |entrant: Entrant| brackets[entrant.bracket as usize].report(entrant, &mut standings);
            field = field.into_iter().chain(theirs).flat_map(report).collect();
        }
        if !cluster.is_leader() {
            let by = self.problem.rank_by;
            (standings.rows, standings.census) = (TopRows::new(0, by), Census::new(&self.schedule, by));
        }
        Ok(standings)
    }

    /// This rank's entrants and the others. Each one's trial follows it.
    fn divide(&self, mut field: Vec<Entrant>, cluster: &Cluster) -> Result<(Vec<Entrant>, Vec<Entrant>)> {
        field.sort_by_key(|entrant| entrant.candidate.seed);
        let [mut ours, mut theirs] = cluster.divide(field, |entrant| entrant.cost);
        let leaving =
            Vec::from_iter(theirs.iter_mut().filter_map(|it| Some((it.candidate.seed, it.trial.take()?.state))));
        let mut states: HashMap<_, _> = cluster.all_gather(leaving)?.into_iter().flatten().collect();
        for Entrant { candidate, trial, .. } in &mut ours {
            if let Some(state) = states.remove(&candidate.seed) {
                *trial = Some(Trial { plan: Plan::new(&self.problem, candidate.clone()), epochs: 0, state });
            }
        }
        Ok((ours, theirs))
    }
}
