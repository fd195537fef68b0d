//! A scan, from samples to a model.

use std::{cell::RefCell, sync::Once, time::Instant};

use super::{
    Event, Found, Samples, Session, Settings,
    event::{Goal, Meter},
    found::RunRecord,
};
use crate::{
    ErrorKind, Result,
    math::random::hash_name,
    model::Ensemble,
    notice::Notice,
    report,
    scan::{Census, Finished, Journal, RoundResult, Scan},
    spec::{BRACKET, Job, Spec},
    split,
    store::{
        self,
        checkpoint::{Log, Setup},
    },
    text::counted,
    train::{Candidate, Growing, Outcome, Problem, Row, ShardMark},
};

impl Samples<'_> {
    /// Races seeded networks, as `seedscan scan --model` does. A [`Session`] adds progress and checkpoints.
    pub fn scan(&self, settings: &Settings) -> Result<Found> {
        Session::new(settings.threads)?.scan(self, settings)
    }
}

impl Session {
    /// Races seeded networks, as `seedscan scan --model` does.
    pub fn scan(&self, samples: &Samples<'_>, settings: &Settings) -> Result<Found> {
        self.guarded(|| {
            let started = Instant::now();
            let (scan, notices) = self.prepare_scan(samples, settings)?;
            let forests = Growing::start(&scan.problem, None, &self.machine);
            let (mut outcome, census) = self.race(&scan)?;
            let is_part = scan.search().shard.is_some() && scan.search().time.is_none();
            outcome.ranking.chosen_from(if is_part { scan.search().seeds.count() } else { census.candidates() });
            let ensemble = Ensemble::new(&scan.problem, (&outcome, forests), None, &self.machine);
            let ensemble = ensemble.map_err(|error| match error.kind() {
                ErrorKind::Interrupted => error.cure(self.save_partial(&scan, Some(&outcome))),
                _ => error,
            })?;
            let Outcome { mut ranking, winners, warnings: mut findings } = outcome;

            let (search, name) = (scan.search(), format!("{} {}", Setup::of_scan(&scan), scan.search().seeds));
            ranking.shard =
                search.shard.map(|shard| ShardMark { shard, keep: search.keep, scan: hash_name('s', name.as_bytes()) });
            if settings.choices.ensemble.is_some_and(|wanted| wanted > winners.len()) {
                let ranked = counted(winners.len(), "candidate");
                let warning =
                    format!("--ensemble asks for more than the {ranked} that were ranked; the model has those");
                findings.push(Notice::Warning(warning));
            }
            let mut lines = vec![report::scan::done(&scan, &census, started.elapsed())];
            lines.extend(report::model::expectation(&ensemble.model));
            lines.extend(report::scan::row("winner", ranking.best(), &scan.problem));
            let files = samples.0.paths().to_vec();
            Ok(Found::new(RunRecord { ranking, ensemble, files, scan: Some((scan, census)), notices, lines, findings }))
        })
    }

    fn prepare_scan(&self, samples: &Samples<'_>, settings: &Settings) -> Result<(Scan, Vec<Notice>)> {
        let (machine, spec) = (&*self.machine, Spec::new(&self.resuming(settings), Job::Scan)?);
        spec.search.check(machine.cluster.ranks())?;
        spec.search.shard.map_or_else(|| machine.cluster.check_whole_scan(), |_| Ok(()))?;
        let problem = Problem::new(split::load(&samples.0, &spec.input, &spec.split, &machine.stop)?, spec, machine)?;
        let notices = problem.notices();
        self.say(report::samples::summary(&problem.dataset));
        self.notify(&notices);

        let scan = Scan::new(problem, machine)?;
        let (setup, search) = (Setup::of_scan(&scan), scan.search());
        let sizes = format!("{} {} {} {:?}", search.seeds.count(), search.keep, search.ensemble, search.shard);
        machine.cluster.agree("their scan", &format!("{setup} {sizes}"))?;
        self.say(report::scan::plan(&scan));
        self.notify(&scan.advice(machine));
        if search.time.is_some() {
            self.emit(Event::Warning("with --time, the number of candidates depends on this machine's speed"));
        }
        Ok((scan, notices))
    }

    /// An interrupted scan shows its best row, and saves what it has finished.
    fn race(&self, scan: &Scan) -> Result<(Outcome, Census)> {
        let cluster = &self.machine.cluster;
        let open = |folder| Log::open(self.open_checkpoint(folder, Setup::of_scan(scan))?, cluster);
        let log = self.checkpoint.as_deref().map(open).transpose()?;
        let results = log.as_ref().map(Log::results).filter(|&results| results > 0);
        self.say(results.map(|results| ("resumed", format!("{} in the checkpoint", counted(results, "result")))));

        let meter = Meter::new(scan.search().time.map_or_else(|| Goal::Epochs(scan.work(cluster)), Goal::Time));
        self.emit(meter.event("none"));
        let watcher = Watcher {
            session: self,
            scan,
            log,
            failure: Once::new(),
            state: RefCell::new((meter, None, Finished::default())),
        };
        let outcome = scan.run(&self.machine, &watcher);
        self.emit(Event::Trained);
        outcome.map_err(|error| {
            if error.kind() != ErrorKind::Interrupted {
                return error;
            }
            let (_, best, finished) = watcher.state.into_inner();
            self.say(best.iter().flat_map(|row| report::scan::row("best so far", row, &scan.problem)));
            let mut outcome = finished.outcome(&scan.problem);
            outcome.iter_mut().for_each(|it| it.ranking.chosen_from(scan.search().seeds.count().min(BRACKET)));
            let saved = self.save_partial(scan, outcome.as_ref());
            error.cure(match watcher.log {
                Some(_) => saved + " Run the same command to go on from the checkpoint.",
                None => saved + " With --checkpoint DIR, a scan can go on where it stopped.",
            })
        })
    }

    /// Says which files it wrote.
    fn save_partial(&self, scan: &Scan, outcome: Option<&Outcome>) -> String {
        match outcome
            .filter(|_| self.is_leader())
            .map(|it| self.write_partial(scan, it))
            .unwrap_or_default()
            .join(" and ")
        {
            files if files.is_empty() => "No ranking was written.".to_owned(),
            files => format!("What had finished is in {files}."),
        }
    }

    fn write_partial(&self, scan: &Scan, outcome @ Outcome { ranking, winners, .. }: &Outcome) -> Vec<String> {
        let model = |path| {
            store::model::save(&Ensemble::interim(&scan.problem, outcome, None, &self.machine.workers)?.model, path)
        };
        let [ranking_path, model_path] = self.partial.each_ref().map(Option::as_deref);
        let saved = [
            ranking_path.map(|path| (path, store::ranking::frame(ranking).save(path))),
            model_path.filter(|_| !winners.is_empty()).map(|path| (path, model(path))),
        ];
        let name = |(path, saving): (&std::path::Path, Result<()>)| {
            saving
                .map(|()| path.display().to_string())
                .inspect_err(|error| self.emit(Event::Warning(error.message())))
                .ok()
        };
        saved.into_iter().flatten().filter_map(name).collect()
    }
}

/// Passes a scan's results on to the checkpoint and the observer.
struct Watcher<'a> {
    session: &'a Session,
    scan: &'a Scan,
    log: Option<Log>,
    failure: Once,
    /// With the best row so far.
    state: RefCell<(Meter, Option<Row>, Finished)>,
}

impl Journal for Watcher<'_> {
    fn recall(&self, candidate: &Candidate, epochs: u32) -> Option<Option<Row>> {
        self.log.as_ref()?.recall(candidate, epochs)
    }

    fn record(&self, result @ RoundResult { candidate, round, row, is_recalled, .. }: RoundResult<'_>) {
        if let Some(Err(error)) =
            self.log.as_ref().filter(|_| !is_recalled).map(|log| log.append(candidate, round.epochs, row))
        {
            self.failure.call_once(|| self.session.warn_of_failed_save(&error));
        }
        let mut state = self.state.borrow_mut();
        let ((meter, best, finished), by) = (&mut *state, self.scan.problem.rank_by);
        finished.add(self.scan, result);
        // By figures alone: in the ranking's order, the first result of each round would displace a better one.
        if let Some(row) =
            row.filter(|row| best.as_ref().is_none_or(|best| row.figures.compare(&best.figures, by).is_le()))
        {
            *best = Some(row.clone());
        }
        *if is_recalled { &mut meter.recalled } else { &mut meter.trained } += u64::from(round.epochs - round.from);
        let best =
            best.as_ref().map_or("none".to_owned(), |row| report::scan::quality(&row.figures, &self.scan.problem));
        self.session.emit(meter.event(&best));
    }
}
