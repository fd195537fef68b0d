//! A whole scan: scanner threads take brackets in turn, and what they keep is merged.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Instant,
};

use super::{
    BRACKET, Census, Journal, Ranking, Scored, Search, Seeds,
    best::Best,
    bracket::{Harvest, Race},
    ranking::ShardMark,
    schedule::Schedule,
    winners,
};
use crate::{
    Error, ErrorKind, Result,
    files::Setup,
    math::random::hash_name,
    notice::Notice,
    parallel::{Cluster, Machine, contain_panic, times_in_memory},
    text::{count, counted},
    train::{Candidate, Problem, Trained},
};

/// The jobs of a bracket's last round, which is its longest.
const JOBS_PER_BRACKET: usize = 10;

pub struct Scan {
    pub problem: Arc<Problem>,
    pub search: Search,
    pub schedule: Schedule,
    /// The brackets that run at once.
    in_flight: usize,
}

pub struct Outcome {
    pub ranking: Ranking,
    pub census: Census,
    /// The best `ensemble` candidates, or all that were ranked.
    pub winners: Vec<Trained>,
}

impl Scan {
    pub fn new(problem: Arc<Problem>, search: Search, machine: &Machine) -> Result<Self> {
        search.check(&machine.cluster)?;
        search.space.check_on(&problem)?;
        let mut scan = Self { schedule: Schedule::new(problem.epochs, search.rounds), problem, search, in_flight: 1 };
        let Search { seeds, keep, ensemble, shard, .. } = &scan.search;
        machine
            .cluster
            .agree("their scan", &format!("{} {} {keep} {ensemble} {shard:?}", scan.setup(), seeds.count()))?;

        let bytes = scan.candidates(scan.search.positions(0)).map(|it| it.training_bytes(&scan.problem)).sum();
        let cure = "Use smaller networks, fewer --folds, or fewer than 100 --candidates.";
        let fitting = times_in_memory("a bracket of these networks", bytes).map_err(|error| error.cure(cure))?;
        // One more bracket than fills the workers covers the ends of rounds.
        let threads = machine.workers.threads();
        scan.in_flight = fitting.min(threads.div_ceil(JOBS_PER_BRACKET) + usize::from(threads > 1));
        Ok(scan)
    }

    pub(super) fn candidates(&self, positions: Range<u64>) -> impl Iterator<Item = Candidate> {
        positions.map(|position| self.search.space.candidate(self.search.seeds.at(position), &self.problem))
    }

    /// All that decides a candidate's results. The number of candidates does not.
    pub fn setup(&self) -> Setup {
        let seeds = match self.search.seeds {
            Seeds::Drawn { first, .. } => format!("from {first}"),
            Seeds::Listed(_) => "listed".to_owned(),
        };
        Setup::new([
            ("command", "scan".to_owned()),
            ("samples", self.problem.dataset.fingerprints.main.clone()),
            ("groups", self.problem.dataset.fingerprints.groups.as_deref().unwrap_or("none").to_owned()),
            ("settings", self.problem.settings()),
            ("space", self.search.space.to_string()),
            ("epochs", self.schedule.to_string()),
            ("seeds", seeds),
        ])
    }

    /// The epochs that this rank will train, if none diverges.
    pub fn work(&self, cluster: &Cluster) -> u64 {
        let ours = (cluster.rank() as u64..self.search.brackets()).step_by(cluster.ranks());
        let size = |bracket| self.search.positions(bracket).count();
        let (full, last) = (ours.clone().count().saturating_sub(1) as u64, ours.last().map_or(0, size));
        full.saturating_mul(self.schedule.work(BRACKET as usize)).saturating_add(self.schedule.work(last))
    }

    /// Says when cores or ranks would stand idle.
    pub fn advice(&self, machine: &Machine) -> Option<Notice> {
        let (brackets, ranks) = (self.search.brackets(), machine.cluster.ranks() as u64);
        let per_rank = (machine.cores() / ranks as usize).div_ceil(JOBS_PER_BRACKET) as u64;
        let filling = ranks * per_rank * BRACKET * self.search.shard.map_or(1, |shard| shard.count);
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

    pub fn run(
        &self,
        machine: &Machine,
        journal: Option<&Journal>,
        observer: &(dyn Fn(Scored) + Sync),
    ) -> Result<Outcome> {
        let Harvest { rows, networks, census } = self.race(&Race { scan: self, machine, journal, observer })?;
        let rows: Vec<_> = rows.into_sorted().into_iter().map(|(row, ())| row).collect();
        let (Search { keep, ensemble, .. }, by) = (&self.search, self.problem.rank_by());
        let (mut best, mut whole) = (Best::new(*keep.max(ensemble), by), Census::new(&self.schedule, by));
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
        let scan = hash_name('s', format!("{} {}", self.setup(), self.search.seeds).as_bytes());
        let shard = self.search.shard.map(|shard| ShardMark { shard, keep: *keep, scan });
        let ranking = Ranking::new(rows, self.problem.settings(), self.problem.dataset.fingerprints.main.clone());
        Ok(Outcome { ranking: Ranking { shard, ..ranking }, census: whole, winners })
    }

    /// Ranks take brackets in turn. They start in order and all finish, so `--time` runs the first so many.
    fn race(&self, race: &Race) -> Result<Harvest> {
        let (started, cluster) = (Instant::now(), &race.machine.cluster);
        let next = AtomicU64::new(cluster.rank() as u64);
        let scanner = || {
            let mut harvest = Harvest::new(self);
            while self.search.time.is_none_or(|time| started.elapsed() < time) || next.load(Ordering::Relaxed) == 0 {
                let bracket = next.fetch_add(cluster.ranks() as u64, Ordering::Relaxed);
                if bracket >= self.search.brackets() {
                    break;
                }
                race.machine.stop.check()?;
                race.run(self.search.positions(bracket), &mut harvest)?;
            }
            Ok(harvest)
        };
        let guarded = || contain_panic(scanner).inspect_err(|_| race.machine.stop.request());
        let mut harvests: Vec<Result<Harvest>> = thread::scope(|scope| {
            let others: Vec<_> = (1..self.in_flight).map(|_| scope.spawn(guarded)).collect();
            [guarded()].into_iter().chain(others.into_iter().filter_map(|thread| thread.join().ok())).collect()
        });
        // The failure that stopped the others is the one to report.
        harvests.sort_by_key(|harvest| harvest.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted));
        harvests.into_iter().try_fold(Harvest::new(self), |all, harvest| Ok(all.merge(harvest?)))
    }
}
