//! A whole scan: each rank runs its brackets, and what they keep is merged.

use std::{collections::HashMap, sync::Arc, time::Instant};

use super::{
    Census, Journal,
    bracket::{Bracket, Standings},
    dispatcher::Dispatcher,
    schedule::Schedule,
    strategy::{RandomSearch, Strategy},
    top::TopRows,
    winners,
};
use crate::{
    Error, Result,
    notice::Notice,
    parallel::{Cluster, Machine},
    spec::{BRACKET, Search},
    text::{count, counted},
    train::{Candidate, Footprint, Outcome, Problem, Ranking},
};

/// Ranks share a scan of up to so many brackets, with networks of so many bytes: all of them receive each that moves.
const MOST_SHARED: (u64, f64) = (8, 4e9);

pub struct Scan {
    pub problem: Arc<Problem>,
    pub schedule: Schedule,
    strategy: Box<dyn Strategy>,
    /// The most brackets that run at once.
    in_flight: usize,
    /// Whether all ranks run each bracket together.
    is_shared: bool,
}

impl Scan {
    pub fn new(problem: Arc<Problem>, machine: &Machine) -> Result<Self> {
        problem.check_space()?;
        let mut scan = Self {
            schedule: Schedule::new(problem.epochs, problem.spec.search.rounds, problem.spec.recipe.survivors),
            problem,
            strategy: Box::new(RandomSearch),
            in_flight: 1,
            is_shared: false,
        };
        let first = scan.candidates(0);
        let footprint = Footprint::of(&scan.problem, first.iter());
        // One more bracket than fills the workers covers the ends of rounds.
        let threads = machine.workers.threads();
        scan.in_flight =
            footprint.brackets(machine)?.min(threads.div_ceil(scan.finalists()) + usize::from(threads > 1));
        let brackets = scan.search().brackets();
        scan.is_shared = !brackets.is_multiple_of(machine.cluster.ranks() as u64)
            && brackets <= MOST_SHARED.0
            && brackets as f64 * footprint.training() <= MOST_SHARED.1;
        Ok(scan)
    }

    pub fn search(&self) -> &Search {
        &self.problem.spec.search
    }

    pub(super) fn candidates(&self, bracket: u64) -> Vec<Candidate> {
        self.strategy.candidates(&self.problem, bracket)
    }

    /// The candidates of a full bracket's last round, which is its longest.
    fn finalists(&self) -> usize {
        self.schedule.finalists(BRACKET as usize)
    }

    /// Those that this rank has a part in.
    fn brackets(&self, cluster: &Cluster) -> impl Iterator<Item = u64> + Clone {
        let (first, step) = if self.is_shared { (0, 1) } else { (cluster.rank(), cluster.ranks()) };
        (first as u64..self.search().brackets()).step_by(step)
    }

    /// The epochs that this rank will hear of, if none diverges.
    pub fn work(&self, cluster: &Cluster) -> u64 {
        let ours = self.brackets(cluster);
        let size = |bracket| self.search().positions(bracket).count();
        let (full, last) = (ours.clone().count().saturating_sub(1) as u64, ours.last().map_or(0, size));
        full.saturating_mul(self.schedule.work(BRACKET as usize)).saturating_add(self.schedule.work(last))
    }

    /// Says when cores or ranks would stand idle.
    pub fn advice(&self, machine: &Machine) -> Option<Notice> {
        let (brackets, ranks, cores) = (self.search().brackets(), machine.cluster.ranks() as u64, machine.cores());
        let needed = ranks * (cores / ranks as usize).div_ceil(self.finalists() * self.problem.folds.len()) as u64;
        let filling = needed * BRACKET * self.search().shard.map_or(1, |shard| shard.count);
        let (has, cure) = (counted(brackets, "bracket"), format!("--candidates {filling} would fill them"));
        if brackets < ranks && !self.is_shared {
            return Some(Notice::Warning(format!("{ranks} ranks share {has}, so some have no work; {cure}")));
        }
        let is_enough = brackets >= needed || (self.is_shared && brackets as usize * self.finalists() >= cores);
        (!is_enough).then(|| Notice::Note(format!("{has} cannot keep {} threads busy; {cure}", count(cores))))
    }

    /// Every rank gets the whole result.
    pub fn run(&self, machine: &Machine, journal: &dyn Journal) -> Result<(Outcome, Census)> {
        let race = if self.is_shared { Self::race_together } else { Self::race };
        let Standings { rows, networks, census } = race(self, machine, journal)?;
        let rows: Vec<_> = rows.into_sorted().into_iter().map(|(row, ())| row).collect();
        let (Search { keep, ensemble, .. }, by) = (self.search(), self.problem.rank_by);
        let (mut best, mut whole) = (TopRows::new(*keep.max(ensemble), by), Census::new(&self.schedule, by));
        for (rows, census) in machine.cluster.all_gather((rows, census))? {
            rows.into_iter().for_each(|row| best.offer(row, ()));
            whole.merge(census);
        }
        let mut rows: Vec<_> = best.into_sorted().into_iter().map(|(row, ())| row).collect();
        if rows.is_empty() {
            return Err(Error::failure(format!("all {} diverged", counted(whole.candidates(), "candidate")))
                .cure("Use a lower --learning-rate."));
        }
        let winners = winners::collect(&self.problem, &rows[..rows.len().min(*ensemble)], networks, machine)?;
        rows.truncate(*keep);
        let warnings = Vec::from_iter((whole.diverged() > 0).then(|| {
            let (diverged, all) = (count(whole.diverged()), count(whole.candidates()));
            Notice::Warning(format!(
                "{diverged} of {all} candidates diverged, and are not ranked; lower --learning-rate"
            ))
        }));
        Ok((Outcome { ranking: Ranking::of(&self.problem, rows), winners, warnings }, whole))
    }

    /// Ranks take brackets in turn. They start in order and all finish, so `--time` runs the first so many.
    fn race(&self, machine: &Machine, journal: &dyn Journal) -> Result<Standings> {
        let (started, mut standings, mut running) = (Instant::now(), Standings::new(self), HashMap::new());
        let is_in_time =
            |&bracket: &u64| bracket == 0 || self.search().time.is_none_or(|time| started.elapsed() < time);
        let mut brackets = self.brackets(&machine.cluster).take_while(is_in_time);
        let mut dispatcher = Dispatcher::new(&self.problem, machine, journal);
        loop {
            while running.len() < self.in_flight
                && dispatcher.is_short()
                && let Some(number) = brackets.next()
            {
                machine.stop.check()?;
                let (bracket, entrants) = Bracket::new(self, number);
                running.insert(number, bracket);
                entrants.into_iter().for_each(|entrant| dispatcher.add(entrant));
            }
            let Some(entrant) = dispatcher.next_entrant()? else { return Ok(standings) };
            let number = entrant.bracket;
            let bracket = running.get_mut(&number).expect("it ends with its last entrant");
            bracket.report(entrant, &mut standings).into_iter().for_each(|entrant| dispatcher.add(entrant));
            if bracket.has_ended() {
                running.remove(&number);
                standings.census.trim();
            }
        }
    }
}
