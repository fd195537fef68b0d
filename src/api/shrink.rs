//! Small models that imitate a large one.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::{Arc, Once},
    time::Instant,
};

use super::{
    Event, Model, Samples, Session, Settings,
    event::{Goal, Meter},
};
use crate::{
    Error, ErrorKind, Frame, Result, export,
    notice::Notice,
    report::{self, page},
    shrink::{ByteLimit, Distillation, Journal, Oracle, Race, Shrunk, Sizes, Stage, Student},
    spec::Bits,
    store::{
        self,
        checkpoint::{Setup, Students},
    },
    text::counted,
};

/// Unless a limit is given, the frontier ends here, or at the teacher's size.
const LARGEST: u64 = 10_000;

/// Small models of one teacher.
#[derive(Clone)]
#[non_exhaustive]
pub struct Frontier {
    /// The smallest first.
    pub models: Vec<Model>,
    /// Why the result may mislead.
    pub warnings: Vec<String>,
    distillation: Arc<Distillation>,
    students: Vec<Shrunk>,
}

impl Frontier {
    /// Where in its `folder` the model of so many `weights` is saved.
    pub fn path(folder: &Path, weights: u64) -> PathBuf {
        folder.join(format!("{weights}.json"))
    }

    /// What `seedscan shrink` prints. `place` gives the `model` cell of each.
    pub fn frame(&self, place: impl Fn(&Model) -> String) -> Result<Frame> {
        report::frontier::frame(&self.distillation, &self.students, &Vec::from_iter(self.models.iter().map(place)))
    }

    /// One offline page with the curve of error against size.
    pub fn report_html(&self) -> Result<String> {
        page::frontier(&self.distillation, &self.students, &self.warnings)
    }
}

impl std::fmt::Debug for Frontier {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.models.iter().map(Model::weights)).finish()
    }
}

impl Session {
    /// One model with at most the settings' `max_weights` and `max_bytes`, as `seedscan shrink --model` makes it.
    pub fn shrink(&self, teacher: &Model, samples: &Samples<'_>, settings: &Settings) -> Result<Frontier> {
        self.shrink_with(teacher, None, samples, settings)
    }

    /// The same. If there is an `oracle`, the student imitates that, and the `teacher` only lends its encoding.
    pub(crate) fn shrink_with(
        &self,
        teacher: &Model,
        oracle: Option<Oracle<'_>>,
        samples: &Samples<'_>,
        settings: &Settings,
    ) -> Result<Frontier> {
        let most =
            most_weights(settings).ok_or_else(|| Error::usage("shrinking needs --max-weights or --max-bytes"))?;
        self.distil((teacher, oracle), samples, settings, Sizes::One(most), None)
    }

    /// Models from about 100 weights up, as `seedscan shrink --frontier` makes them. Each goes into the `folder`, if
    /// one is given, as soon as it is finished.
    pub fn frontier(
        &self,
        teacher: &Model,
        samples: &Samples<'_>,
        settings: &Settings,
        folder: Option<&Path>,
    ) -> Result<Frontier> {
        let most = most_weights(settings).unwrap_or(teacher.weights().clamp(100, LARGEST));
        self.distil((teacher, None), samples, settings, Sizes::Frontier(most), folder)
    }

    fn distil(
        &self,
        (teacher, oracle): (&Model, Option<Oracle<'_>>),
        samples: &Samples<'_>,
        settings: &Settings,
        sizes: Sizes,
        folder: Option<&Path>,
    ) -> Result<Frontier> {
        self.guarded(|| {
            let (started, choices, machine) = (Instant::now(), &settings.choices, &*self.machine);
            teacher.objective(choices)?;
            let hash = store::model::fingerprint(&teacher.inner)?;
            let distillation = Distillation::new(&teacher.inner, &hash, &samples.0, choices, machine)?;
            let mut notices = report::frontier::notices(&distillation, sizes);
            self.say(report::samples::summary(&distillation.problem.dataset));
            self.say(oracle.is_none().then(|| ("teacher", report::model::size(&teacher.inner))));
            self.notify(&notices);

            let seed = choices.seed.unwrap_or(0);
            let open =
                |folder| Students::open(self.open_checkpoint(folder, Setup::of_shrinking(&distillation, sizes, seed))?);
            let log = self.checkpoint.as_deref().map(open).transpose()?;
            let stages = log.as_ref().map(|log| log.known.len()).filter(|&stages| stages > 0);
            self.say(stages.map(|stages| ("resumed", format!("{} in the checkpoint", counted(stages, "student")))));
            let race = Race::new(distillation, oracle, sizes, seed, machine)?;
            self.say([report::frontier::plan(&race)]);

            let meter = RefCell::new(Meter::new(Goal::Epochs(race.stages() as u64)));
            self.emit(meter.borrow().event("none"));
            let watcher =
                Watcher { session: self, log, folder, meter, latest: RefCell::default(), failure: Once::new() };
            let students = race.run(machine, choices.max_bytes.map(|most| ByteLimit(most, export::c_bytes)), &watcher);
            self.emit(Event::Trained);
            let students = students.map_err(|error| watcher.interrupted(error))?;

            self.say([("done", format!("in {}", report::scan::seconds(started.elapsed())))]);
            self.say(students.iter().map(report::frontier::student));
            let largest = students.last().into_iter().flat_map(|student| student.notices.clone());
            let findings: Vec<Notice> =
                largest.chain(report::frontier::optimism(&race.transfer.distillation)).collect();
            self.notify(&findings);
            notices.extend(findings);
            let models = students.iter().map(|it| Model::unnamed(Arc::clone(&it.model))).collect();
            Ok(Frontier {
                models,
                warnings: Notice::warnings(notices),
                distillation: Arc::clone(&race.transfer.distillation),
                students,
            })
        })
    }
}

fn most_weights(Settings { choices, .. }: &Settings) -> Option<u64> {
    let by_bytes = choices
        .max_bytes
        .map(|bytes| if choices.bits == Some(Bits::Eight) { bytes } else { bytes / size_of::<f32>() as u64 });
    choices.max_weights.into_iter().chain(by_bytes).min()
}

/// Passes finished students on to the checkpoint, the frontier's folder and the observer.
struct Watcher<'a> {
    session: &'a Session,
    log: Option<Students>,
    folder: Option<&'a Path>,
    meter: RefCell<Meter>,
    latest: RefCell<Option<Shrunk>>,
    failure: Once,
}

impl Watcher<'_> {
    fn survive(&self, saving: Result<()>) {
        if let Err(error) = saving {
            self.failure.call_once(|| self.session.warn_of_failed_save(&error));
        }
    }

    fn interrupted(&self, error: Error) -> Error {
        if error.kind() != ErrorKind::Interrupted {
            return error;
        }
        let saved = match (self.latest.take(), self.folder, &self.session.partial[1]) {
            (Some(_), Some(folder), _) => Some(folder),
            (Some(latest), None, Some(path)) => store::model::save(&latest.model, path).is_ok().then_some(&**path),
            _ => None,
        };
        let saved = saved
            .map_or("No model was finished.".to_owned(), |path| format!("What had finished is in {}.", path.display()));
        error.cure(match self.log {
            Some(_) => saved + " Run the same command to go on from the checkpoint.",
            None => saved + " With --checkpoint DIR, shrinking can go on where it stopped.",
        })
    }
}

impl Journal for Watcher<'_> {
    fn recall(&self, stage: Stage) -> Option<Student> {
        self.log.as_ref()?.known.get(&stage).cloned()
    }

    fn record(&self, stage: Stage, student: &Student, is_recalled: bool) {
        self.log.iter().filter(|_| !is_recalled).for_each(|log| self.survive(log.append(stage, student)));
        let meter = &mut *self.meter.borrow_mut();
        *if is_recalled { &mut meter.recalled } else { &mut meter.trained } += 1;
        self.session.emit(meter.event(&format!("student at {}", counted(stage.size, "weight"))));
    }

    fn finished(&self, shrunk: &Shrunk) {
        let path = self.folder.map(|folder| Frontier::path(folder, shrunk.model.stored_weights()));
        path.iter().for_each(|path| self.survive(store::model::save(&shrunk.model, path)));
        self.latest.replace(Some(shrunk.clone()));
    }
}
