//! Jobs for a pool of threads, and their results: as they come, or gathered in job order.

use std::{any::Any, marker::PhantomData, sync::Arc};

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::{
    Stop, contain_panic,
    pool::{Pool, Threads},
};
use crate::{Error, ErrorKind, Result};

/// Boxed, so that the channel is compiled once and not for each kind of job.
type Outcome = Result<Box<dyn Any + Send>>;

pub struct Workers(pub Arc<dyn Pool>);

impl Workers {
    pub fn start(threads: usize) -> Result<Self> {
        Ok(Self(Arc::new(Threads::start(threads)?)))
    }

    pub fn threads(&self) -> usize {
        self.0.threads()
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
        let (mut pending, job) = (self.pending(), Arc::new(job));
        for item in items {
            let job = Arc::clone(&job);
            pending.push(move || job(item));
        }
        pending
    }

    /// With no jobs as yet.
    pub fn pending<R>(&self) -> Pending<R> {
        let (finished, results) = unbounded();
        let jobs =
            Jobs { pool: Arc::clone(&self.0), finished, results, queued: 0, received: 0, abandon: Stop::default() };
        Pending(jobs, PhantomData)
    }
}

/// Jobs that have been queued. If it is dropped, it waits for those that have started, and no others start.
pub struct Pending<R>(Jobs, PhantomData<R>);

struct Jobs {
    pool: Arc<dyn Pool>,
    finished: Sender<(usize, Outcome)>,
    results: Receiver<(usize, Outcome)>,
    queued: usize,
    received: usize,
    abandon: Stop,
}

impl Jobs {
    fn push(&mut self, job: Box<dyn FnOnce() -> Outcome + Send>) {
        let (place, finished, abandon) = (self.queued, self.finished.clone(), self.abandon.clone());
        self.queued += 1;
        self.pool.queue(Box::new(move || {
            // What the job shares is released before its result is seen, so that the gatherer owns it again.
            let result = abandon.check().and_then(|()| contain_panic(job));
            Box::new(move || _ = finished.send((place, result)))
        }));
    }

    fn next(&mut self) -> Option<(usize, Outcome)> {
        (self.received < self.queued).then_some(())?;
        self.received += 1;
        self.pool.before_waiting(&|| !self.results.is_empty());
        self.results.recv().ok()
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.abandon.request();
        while self.next().is_some() {}
    }
}

impl<R: Send + 'static> Pending<R> {
    pub fn push(&mut self, job: impl FnOnce() -> Result<R> + Send + 'static) {
        self.0.push(Box::new(move || Ok(Box::new(job()?) as _)));
    }

    /// How many results are still to be taken.
    pub fn outstanding(&self) -> usize {
        self.0.queued - self.0.received
    }

    /// Waits for whichever job ends next, and gives its place too. `None` if there are no more.
    pub fn next_result(&mut self) -> Option<(usize, Result<R>)> {
        let (place, result) = self.0.next()?;
        Some((place, result.map(|boxed| *boxed.downcast::<R>().expect("`push` boxed one of these"))))
    }

    /// Waits for every job. `arrived` sees results as they come; after a failure, jobs not yet started are dropped.
    pub fn gather(mut self, mut arrived: impl FnMut(&R) -> Result<()>) -> Result<Vec<R>> {
        let mut gathered: Vec<Option<R>> = (0..self.0.queued).map(|_| None).collect();
        let mut failure: Option<Error> = None;
        while let Some((place, result)) = self.next_result() {
            match result.and_then(|result| arrived(&result).map(|()| result)) {
                Ok(result) => gathered[place] = Some(result),
                Err(error) => {
                    self.0.abandon.request();
                    failure = failure.filter(|first| first.kind() != ErrorKind::Interrupted).or(Some(error));
                }
            }
        }
        failure.map_or_else(|| Ok(gathered.into_iter().flatten().collect()), Err)
    }
}

#[cfg(test)]
mod tests {
    use crossbeam_channel::bounded;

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
