//! Training, from samples and a start to a model.

use std::time::Instant;

use super::{
    Event, Found, Samples, Session, Settings, Start,
    autosave::Autosave,
    event::{Goal, Meter},
    found::RunRecord,
};
use crate::{
    Error, ErrorKind, Result,
    model::Ensemble,
    notice::Notice,
    report::{self, scan::quality},
    spec::Mode,
    store::checkpoint::Setup,
    text::{count, counted},
    train::{Growing, Outcome, Run, Traffic},
};

impl Samples<'_> {
    /// Trains the network that the settings' seed names, as `seedscan train` does. A [`Session`] has other starts.
    pub fn train(&self, settings: &Settings) -> Result<Found> {
        Session::new(settings.threads)?.train(self, settings, Start::Seed)
    }
}

impl Session {
    /// Trains networks side by side and averages them, as `seedscan train` does.
    pub fn train(&self, samples: &Samples<'_>, settings: &Settings, start: Start<'_>) -> Result<Found> {
        self.guarded(|| {
            let (mut run, notices) = self.prepare_run(samples, settings, start)?;
            let mut autosave = Autosave::resume(self, &mut run, start.parent())?;
            let traffic = self.complete(&mut run, &mut autosave)?;

            let mut outcome = run.outcome(&self.machine.workers)?;
            start.candidates().into_iter().for_each(|candidates| outcome.ranking.chosen_from(candidates));
            let forests = Growing::start(&run.problem, None, &self.machine);
            let ensemble =
                Ensemble::new(&run.problem, (&outcome, forests), start.parent(), &self.machine).map_err(|error| {
                    match error.kind() {
                        ErrorKind::Interrupted => autosave.interrupted(&run, error),
                        _ => error,
                    }
                })?;
            let Run { problem, .. } = run;
            let Outcome { mut ranking, warnings: mut findings, .. } = outcome;
            findings.extend(start.compare(&settings.choices, &mut ranking)?);
            let is_server = matches!(problem.spec.training.mode, Mode::Server { .. });
            let mut lines = Vec::from_iter(is_server.then(|| report::scan::traffic(traffic)));
            lines.extend(report::model::expectation(&ensemble.model));
            lines.extend(ranking.rows.iter().map(|it| ("network", report::scan::network(&it.row))));
            let files = samples.0.paths().to_vec();
            Ok(Found::new(RunRecord { ranking, ensemble, files, scan: None, notices, lines, findings }))
        })
    }

    /// Reads the samples, says what they are, and builds the networks.
    fn prepare_run(&self, samples: &Samples<'_>, settings: &Settings, start: Start<'_>) -> Result<(Run, Vec<Notice>)> {
        let (machine, spec) = (&*self.machine, start.spec(&self.resuming(settings))?);
        let is_server = matches!(spec.training.mode, Mode::Server { .. });
        if is_server && machine.cluster.ranks() > 1 {
            return Err(Error::usage("--mode server shares memory, so it cannot run under MPI")
                .cure("Use --mode sync or --mode average."));
        }
        let problem = start.problem(&samples.0, spec, machine)?;
        let mut notices = [problem.notices(), start.differences(&problem)].concat();
        let warning = "--mode server is not reproducible: its result depends on the timing of the threads";
        notices.extend(is_server.then(|| Notice::Warning(warning.to_owned())));
        self.say(report::samples::summary(&problem.dataset));
        self.say([report::scan::target(&problem)]);
        self.notify(&notices);

        let run = start.run(&problem, &settings.choices, machine)?;
        let epochs: Vec<u32> = run.trials.iter().map(|trial| trial.epochs).collect();
        machine.cluster.agree("their training", &format!("{} {epochs:?}", Setup::of_run(&run)))?;
        self.notify(run.advice(machine).iter().chain(&machine.cluster.repeated_training()));
        Ok((run, notices))
    }

    /// Tells of every block. An interrupted run saves its checkpoint and its best model.
    fn complete(&self, run: &mut Run, autosave: &mut Autosave<'_>) -> Result<Traffic> {
        let started = Instant::now();
        let mut meter = Meter::new(Goal::Epochs(run.trials.iter().map(|trial| trial.epochs.into()).max().unwrap_or(0)));
        meter.recalled = run.epoch().into();
        self.say((run.epoch() > 0).then(|| ("resumed", format!("after {}", counted(run.epoch(), "epoch")))));
        self.emit(meter.event("none"));

        let ended = run.complete(&self.machine, |run| {
            let [now, best] = run.figures().map(|figures| quality(&figures, &run.problem));
            let (rows, time) = (count(run.rows_seen()), report::scan::seconds(started.elapsed()));
            let text = &format!("{rows} rows; now {now}; best {best}; {time}");
            self.emit(Event::Summary { heading: &format!("block {}", run.block()), text });
            meter.trained = u64::from(run.epoch()) - meter.recalled;
            self.emit(meter.event(&best));
            autosave.measured(run);
            Ok(())
        });
        let ended = match ended {
            Ok(traffic) => {
                autosave.write_checkpoint(run);
                Ok(traffic)
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(autosave.interrupted(run, error)),
            failure => failure,
        };
        self.emit(Event::Trained);
        ended
    }
}
