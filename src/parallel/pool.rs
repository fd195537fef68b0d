//! Persistent threads that take jobs from one queue.

use std::{
    panic::RefUnwindSafe,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, Sender, TryRecvError, bounded};

use crate::{Error, Result};

const MOST_THREADS: usize = 4096;
/// How long an idle thread keeps looking before it sleeps. Waking takes longer than the pause between two batches.
const ALERT_TIME: Duration = Duration::from_micros(500);

/// Does its work, and returns what hands its result over.
pub type Job = Box<dyn FnOnce() -> Delivery + Send>;
pub type Delivery = Box<dyn FnOnce() + Send>;

/// Starts jobs in the order that they are queued. A benchmark has one of its own, which simulates more cores.
pub trait Pool: Send + Sync + RefUnwindSafe {
    fn threads(&self) -> usize;

    fn queue(&self, job: Job);

    /// The caller is about to wait until it `has_result`.
    fn before_waiting(&self, _has_result: &dyn Fn() -> bool) {}
}

pub struct Threads {
    queue: Option<Sender<Job>>,
    threads: Vec<JoinHandle<()>>,
}

impl Threads {
    pub fn start(threads: usize) -> Result<Self> {
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::usage(format!("--threads must be from 1 to {MOST_THREADS}")));
        }
        let (queue, jobs) = bounded::<Job>(1024.max(4 * threads));
        let start = |_| {
            let jobs = jobs.clone();
            thread::Builder::new().name("worker".into()).spawn(move || {
                while let Some(job) = next_job(&jobs) {
                    job()();
                }
            })
        };
        let threads = (0..threads).map(start).collect::<Result<_, _>>();
        let refused = |cause| Error::failure(format!("cannot start a thread: {cause}")).cure("Use fewer --threads.");
        Ok(Self { queue: Some(queue), threads: threads.map_err(refused)? })
    }
}

// Its handles are only counted, until it is dropped.
impl RefUnwindSafe for Threads {}

impl Pool for Threads {
    fn threads(&self) -> usize {
        self.threads.len()
    }

    fn queue(&self, job: Job) {
        if let Some(queue) = &self.queue {
            queue.send(job).ok();
        }
    }
}

fn next_job(jobs: &Receiver<Job>) -> Option<Job> {
    let idle_since = Instant::now();
    loop {
        match jobs.try_recv() {
            Err(TryRecvError::Empty) if idle_since.elapsed() < ALERT_TIME => thread::yield_now(),
            Ok(job) => return Some(job),
            Err(_) => return jobs.recv().ok(),
        }
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.queue = None;
        for thread in self.threads.drain(..) {
            thread.join().ok();
        }
    }
}
