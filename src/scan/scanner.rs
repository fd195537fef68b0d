//! A whole scan: scanner threads take brackets in turn, and what they keep is merged.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Instant,
};

use super::{
    Census, Journal,
    bracket::{Race, Standings},
    schedule::Schedule,
    strategy::{RandomSearch, Strategy},
    top::TopRows,
    winners,
};
use crate::{
    Error, ErrorKind, Result,
    notice::Notice,
    parallel::{Cluster, Machine, contain_panic},
    spec::{BRACKET, Search},
    text::{count, counted},
    train::{Candidate, Footprint, Outcome, Problem, Ranking},
};

/// The jobs of a bracket's last round, which is its longest.
const JOBS_PER_BRACKET: usize = 10;

pub struct Scan {
    pub problem: Arc<Problem>,
    pub schedule: Schedule,
    strategy: Box<dyn Strategy>,
    /// The brackets that run at once.
    in_flight: usize,
}

impl Scan {
    pub fn new(problem: Arc<Problem>, machine: &Machine) -> Result<Self> {
        problem.check_space()?;
        let mut scan = Self {
            schedule: Schedule::new(problem.epochs, problem.spec.search.rounds, problem.spec.recipe.survivors),
            problem,
            strategy: Box::new(RandomSearch),
            in_flight: 1,
        };
        let first = scan.candidates(0);
        let fitting = Footprint::of(&scan.problem, first.iter()).brackets(machine)?;
        // One more bracket than fills the workers covers the ends of rounds.
        let threads = machine.workers.threads();
        scan.in_flight = fitting.min(threads.div_ceil(JOBS_PER_BRACKET) + usize::from(threads > 1));
        Ok(scan)
    }

    pub fn search(&self) -> &Search {
        &self.problem.spec.search
    }

    pub(super) fn candidates(&self, bracket: u64) -> Vec<Candidate> {
        self.strategy.candidates(&self.problem, bracket)
    }

    /// The epochs that this rank will train, if none diverges.
    pub fn work(&self, cluster: &Cluster) -> u64 {
        let ours = (cluster.rank() as u64..self.search().brackets()).step_by(cluster.ranks());
        let size = |bracket| self.search().positions(bracket).count();
        let (full, last) = (ours.clone().count().saturating_sub(1) as u64, ours.last().map_or(0, size));
        full.saturating_mul(self.schedule.work(BRACKET as usize)).saturating_add(self.schedule.work(last))
    }

    /// Says when cores or ranks would stand idle.
    pub fn advice(&self, machine: &Machine) -> Option<Notice> {
        let (brackets, ranks) = (self.search().brackets(), machine.cluster.ranks() as u64);
        let per_rank = (machine.cores() / ranks as usize).div_ceil(JOBS_PER_BRACKET) as u64;
        let filling = ranks * per_rank * BRACKET * self.search().shard.map_or(1, |shard| shard.count);
        let cure = format!("--candidates {filling} would fill them");
        let has = counted(brackets, "bracket");
        if brackets < ranks {
            Some(Notice::Warning(format!("{ranks} ranks share {has}, so some have no work; {cure}")))
        } else {
            let cores = count(machine.cores());
            (brackets < ranks * per_rank)
                .then(|| Notice::Note(format!("{has} cannot keep {cores} threads busy; {cure}")))
        }
    }

    /// Every rank gets the whole result.
    pub fn run(&self, machine: &Machine, journal: &dyn Journal) -> Result<(Outcome, Census)> {
        let Standings { rows, networks, census } = self.race(&Race { scan: self, machine, journal })?;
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
    fn race(&self, race: &Race) -> Result<Standings> {
        let (started, cluster) = (Instant::now(), &race.machine.cluster);
        let next = AtomicU64::new(cluster.rank() as u64);
        let scanner = || {
            let mut standings = Standings::new(self);
            while self.search().time.is_none_or(|time| started.elapsed() < time) || next.load(Ordering::Relaxed) == 0 {
                let bracket = next.fetch_add(cluster.ranks() as u64, Ordering::Relaxed);
                if bracket >= self.search().brackets() {
                    break;
                }
                race.machine.stop.check()?;
                race.run(bracket, &mut standings)?;
            }
            Ok(standings)
        };
        let guarded = || contain_panic(scanner).inspect_err(|_| race.machine.stop.request());
        let mut all: Vec<Result<Standings>> = thread::scope(|scope| {
            let others: Vec<_> = (1..self.in_flight).map(|_| scope.spawn(guarded)).collect();
            [guarded()].into_iter().chain(others.into_iter().filter_map(|thread| thread.join().ok())).collect()
        });
        // The failure that stopped the others is the one to report.
        all.sort_by_key(|standings| standings.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted));
        all.into_iter().try_fold(Standings::new(self), |merged, standings| Ok(merged.merge(standings?)))
    }
}
