//! Persistent threads that take jobs from one queue, and results gathered in job order.

use std::{
    any::Any,
    marker::PhantomData,
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, Sender, TryRecvError, bounded};

use super::{Stop, contain_panic};
use crate::{Error, ErrorKind, Result};

const MOST_THREADS: usize = 4096;

/// How long an idle thread keeps looking before it sleeps. Waking takes longer than the pause between two batches.
const ALERT_TIME: Duration = Duration::from_micros(500);

type Job = Box<dyn FnOnce() + Send>;
/// Boxed, so that the channel is compiled once and not for each kind of job.
type Outcome = Result<Box<dyn Any + Send>>;

pub struct Workers {
    queue: Option<Sender<Job>>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn start(threads: usize) -> Result<Self> {
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::usage(format!("--threads must be from 1 to {MOST_THREADS}")));
        }
        let (queue, jobs) = bounded::<Job>(1024.max(4 * threads));
        let start = |_| {
            let jobs = jobs.clone();
            thread::Builder::new().name("worker".into()).spawn(move || {
                while let Some(job) = next_job(&jobs) {
                    job();
                }
            })
        };
        let threads = (0..threads).map(start).collect::<Result<_, _>>();
        let refused = |cause| Error::failure(format!("cannot start a thread: {cause}")).cure("Use fewer --threads.");
        Ok(Self { queue: Some(queue), threads: threads.map_err(refused)? })
    }

    pub fn threads(&self) -> usize {
        self.threads.len()
    }

    pub fn map_in_order<T: Send + 'static, R: Send + 'static>(
        &self,
        items: Vec<T>,
        job: impl Fn(T) -> Result<R> + Send + Sync + 'static,
    ) -> Result<Vec<R>> {
        self.submit(items, job).gather(|_| Ok(()))
    }

    /// Queues the jobs, and returns while they run.
    pub fn submit<T: Send + 'static, R: Send + 'static>(
        &self,
        items: Vec<T>,
        job: impl Fn(T) -> Result<R> + Send + Sync + 'static,
    ) -> Pending<R> {
        let (finished, results) = bounded(items.len());
        let pending = Pending { results, count: items.len(), abandon: Stop::default(), kind: PhantomData };
        let job = Arc::new(job);
        for (place, item) in items.into_iter().enumerate() {
            let (job, finished, abandon) = (Arc::clone(&job), finished.clone(), pending.abandon.clone());
            let run = move || {
                let result = abandon.check().and_then(|()| contain_panic(|| Ok(Box::new(job(item)?) as _)));
                // What the job shares is released before its result is seen, so that the gatherer owns it again.
                drop(job);
                finished.send((place, result)).ok();
            };
            if let Some(queue) = &self.queue {
                queue.send(Box::new(run)).ok();
            }
        }
        pending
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

impl Drop for Workers {
    fn drop(&mut self) {
        self.queue = None;
        for thread in self.threads.drain(..) {
            thread.join().ok();
        }
    }
}

/// Jobs that have been queued.
pub struct Pending<R> {
    results: Receiver<(usize, Outcome)>,
    count: usize,
    abandon: Stop,
    kind: PhantomData<R>,
}

impl<R: 'static> Pending<R> {
    /// Waits for every job. `arrived` sees results as they come; after a failure, jobs not yet started are dropped.
    pub fn gather(self, mut arrived: impl FnMut(&R) -> Result<()>) -> Result<Vec<R>> {
        let mut gathered: Vec<Option<R>> = (0..self.count).map(|_| None).collect();
        let mut failure: Option<Error> = None;
        for (place, result) in self.results.iter().take(self.count) {
            let result = result.map(|boxed| *boxed.downcast::<R>().expect("`submit` boxed one of these"));
            match result.and_then(|result| arrived(&result).map(|()| result)) {
                Ok(result) => gathered[place] = Some(result),
                Err(error) => {
                    self.abandon.request();
                    failure = failure.filter(|first| first.kind() != ErrorKind::Interrupted).or(Some(error));
                }
            }
        }
        match failure {
            Some(error) => Err(error),
            None => gathered.into_iter().collect::<Option<_>>().ok_or_else(|| Error::failure("a worker was lost")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_job_order_whenever_they_finish() {
        let (second_done, wait_for_second) = bounded(1);
        let squares = Workers::start(2).unwrap().map_in_order((0..3000u64).collect(), move |job| {
            match job {
                0 => wait_for_second.recv().unwrap(),
                2 => second_done.send(()).unwrap(),
                _ => {}
            }
            Ok(job * job)
        });
        assert_eq!(squares.unwrap(), (0..3000).map(|job| job * job).collect::<Vec<_>>());
    }

    #[test]
    fn a_panic_becomes_an_error_and_the_workers_live_on() {
        let workers = Workers::start(3).unwrap();
        let failed =
            workers.map_in_order((0..50).collect(), |job: u32| if job == 7 { panic!("job {job}") } else { Ok(job) });
        assert!(failed.unwrap_err().to_string().contains("panicked: job 7"));
        assert_eq!(workers.map_in_order(vec![1, 2], |job| Ok(job + 1)).unwrap(), [2, 3]);
    }
}
