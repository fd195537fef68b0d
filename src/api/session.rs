//! Where and how work runs. Nothing in here can change a result.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{Event, Samples, Settings};
use crate::{
    Error, Result,
    math::vector,
    notice::Notice,
    parallel::{Cluster, Machine, Stop, Workers, contain_panic, usable_cores},
    report::{self, Line},
    schema,
    spec::Choices,
    store::checkpoint::{self, Checkpoint, Setup},
};

/// Threads and ranks to work on, with a way to watch the work, to stop it and to go on from it. Clones share the
/// threads.
#[derive(Clone)]
pub struct Session {
    pub(super) machine: Arc<Machine>,
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) autosave: Option<(PathBuf, u32)>,
    /// For the ranking and the model of a scan that is cancelled.
    pub(super) partial: [Option<PathBuf>; 2],
    observer: Arc<dyn Fn(Event<'_>) + Send + Sync>,
}

/// Stops a session's work from another thread.
#[derive(Clone, Debug)]
pub struct Cancel(Stop);

impl Cancel {
    /// The call in progress, or else the next, ends within a batch with [`ErrorKind::Interrupted`](crate::ErrorKind).
    pub fn cancel(&self) {
        self.0.request();
    }

    /// The flag that [`Cancel::cancel`] sets, for a signal handler.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0.0)
    }
}

impl Session {
    /// One process, by default with a thread for each core that it may use.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        Self::on(workers(threads)?, Cluster::alone())
    }

    /// One rank of the job of the MPI launcher that started this process, if one did. Every rank must then make the
    /// same calls from this thread, and end with [`Session::leave`].
    pub fn join(threads: Option<usize>) -> Result<Self> {
        let cluster = Cluster::join()?;
        Self::on(workers(threads)?, cluster)
    }

    /// Ends this rank's part. A `status` other than 0 ends the whole job, whose other ranks would wait for ever.
    pub fn leave(status: u8) {
        Cluster::leave(status);
    }

    pub(crate) fn on(workers: Workers, cluster: Cluster) -> Result<Self> {
        vector::level_name()?;
        let machine = Arc::new(Machine::new(workers, cluster, Stop::default())?);
        Ok(Self { machine, checkpoint: None, autosave: None, partial: Default::default(), observer: Arc::new(|_| ()) })
    }

    /// Every rank gets each result; the leader is the one to write it.
    pub fn is_leader(&self) -> bool {
        self.machine.cluster.is_leader()
    }

    /// Hears what the command line would print on stderr. It may be called from any of the session's threads.
    #[must_use]
    pub fn observer(self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { observer: Arc::new(observer), ..self }
    }

    /// Keeps finished work in this folder, and goes on from it.
    #[must_use]
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(folder.into()), ..self }
    }

    /// While training, saves the model every so many `blocks` if it has improved, and when the work is cancelled.
    #[must_use]
    pub fn autosave(self, model: impl Into<PathBuf>, blocks: u32) -> Self {
        Self { autosave: Some((model.into(), blocks)), ..self }
    }

    /// When a scan is cancelled, saves the ranking and the model of what has finished.
    #[must_use]
    pub fn partial(self, ranking: Option<PathBuf>, model: Option<PathBuf>) -> Self {
        Self { partial: [ranking, model], ..self }
    }

    /// A handle that stops this session's work.
    pub fn canceller(&self) -> Cancel {
        Cancel(self.machine.stop.clone())
    }

    /// How the samples are read, as `seedscan inspect` prints it: in words, or as JSON.
    pub fn inspect(&self, samples: &Samples<'_>, settings: &Settings, json: bool) -> Result<String> {
        let (input, group) = (&settings.choices.new_input()?, &settings.choices.group);
        let profile = self.guarded(|| schema::profile(&samples.0, input, group.as_deref(), &self.machine.stop))?;
        self.notify(&profile.notices);
        if json { pretty(&profile) } else { Ok(report::samples::describe(&profile)) }
    }

    /// The same session in one process, on other threads.
    pub fn with_threads(&self, threads: usize) -> Result<Self> {
        Ok(Self {
            machine: Arc::new(Machine::new(Workers::start(threads)?, Cluster::alone(), self.machine.stop.clone())?),
            ..self.clone()
        })
    }

    /// The processes of its MPI job, or 1.
    pub fn ranks(&self) -> usize {
        self.machine.cluster.ranks()
    }

    /// Its worker threads in this process.
    pub fn threads(&self) -> usize {
        self.machine.workers.threads()
    }

    /// A failure stops the other threads by the same flag as a cancellation, and neither outlives the call.
    pub(super) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        contain_panic(work).inspect_err(|_| self.machine.stop.0.store(false, Ordering::Relaxed))
    }

    /// The settings, with the recipe of the work in the checkpoint unless they name one.
    pub(super) fn resuming(&self, settings: &Settings) -> Choices {
        let stored = || checkpoint::settings(self.checkpoint.as_ref()?)?.recipe();
        Choices { recipe: settings.choices.recipe.or_else(stored), ..settings.choices.clone() }
    }

    pub(super) fn open_checkpoint(&self, folder: &Path, setup: Setup) -> Result<Checkpoint> {
        if !self.is_leader() {
            return Ok(Checkpoint::share(folder, setup));
        }
        let (checkpoint, warning) = Checkpoint::lock(folder, setup)?;
        self.notify(&warning);
        Ok(checkpoint)
    }

    pub(super) fn emit(&self, event: Event<'_>) {
        (self.observer)(event);
    }

    pub(super) fn say(&self, lines: impl IntoIterator<Item = Line>) {
        lines.into_iter().for_each(|(heading, text)| self.emit(Event::Summary { heading, text: &text }));
    }

    pub(super) fn notify<'a>(&self, notices: impl IntoIterator<Item = &'a Notice>) {
        notices.into_iter().for_each(|notice| match notice {
            Notice::Note(text) => self.emit(Event::Note(text)),
            Notice::Warning(text) => self.emit(Event::Warning(text)),
        });
    }
}

fn workers(threads: Option<usize>) -> Result<Workers> {
    Workers::start(threads.unwrap_or_else(usable_cores))
}

pub(super) fn pretty(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string_pretty(value).map(|text| text + "\n").map_err(|cause| Error::failure(cause.to_string()))
}

impl fmt::Debug for Session {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Session").field("threads", &self.machine.workers.threads()).finish_non_exhaustive()
    }
}
