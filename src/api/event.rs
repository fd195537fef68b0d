//! What an observer hears while work goes on.

use std::time::{Duration, Instant};

/// Something that the command line would print on stderr.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// One line of the account of a run.
    Summary {
        /// A word or two.
        heading: &'a str,
        /// The rest of the line.
        text: &'a str,
    },
    /// Worth knowing.
    Note(&'a str),
    /// The result may mislead. It names the setting that cures it.
    Warning(&'a str),
    /// Sent when training starts, and after each piece of it.
    Progress(Progress<'a>),
    /// Training has ended, in any way.
    Trained,
}

/// How far this rank has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// From 0 to 1.
    pub done: f64,
    /// An estimate.
    pub time_left: Duration,
    /// Not counting work from a checkpoint. Zero until some has been done.
    pub epochs_per_second: f64,
    /// The best figures so far, in words.
    pub best: &'a str,
}

#[derive(Clone, Copy)]
pub(super) enum Goal {
    Epochs(u64),
    Time(Duration),
}

pub(super) struct Meter {
    goal: Goal,
    started: Instant,
    pub trained: u64,
    /// Epochs that an earlier run did, which say nothing of the speed.
    pub recalled: u64,
}

impl Meter {
    pub fn new(goal: Goal) -> Self {
        Self { goal, started: Instant::now(), trained: 0, recalled: 0 }
    }

    pub fn event<'a>(&self, best: &'a str) -> Event<'a> {
        let elapsed = self.started.elapsed().max(Duration::from_nanos(1));
        let epochs_per_second = self.trained as f64 / elapsed.as_secs_f64();
        let (done, time_left) = match self.goal {
            Goal::Time(time) => (elapsed.div_duration_f64(time), time.saturating_sub(elapsed)),
            Goal::Epochs(all) => {
                let left = all.saturating_sub(self.trained + self.recalled) as f64;
                (
                    1.0 - left / all.max(1) as f64,
                    Duration::try_from_secs_f64(left / epochs_per_second).unwrap_or_default(),
                )
            }
        };
        Event::Progress(Progress { done: done.min(1.0), time_left, epochs_per_second, best })
    }
}
