//! Progress on stderr: a bar in a terminal, and occasional plain lines elsewhere.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};

use super::Console;
use crate::text::{count, significant};

/// The pause between plain lines grows with the run, up to a limit.
const SHORTEST_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

/// Counts epochs, or milliseconds of a `--time`.
pub struct Progress {
    bar: ProgressBar,
    console: Console,
    started: Instant,
    goal: Goal,
    counts: Mutex<Counts>,
}

#[derive(Clone, Copy)]
pub enum Goal {
    Epochs(u64),
    Time(Duration),
}

#[derive(Default)]
struct Counts {
    trained: u64,
    skipped: u64,
    last_line: Duration,
}

impl Progress {
    pub fn new(goal: Goal, console: Console) -> Self {
        let target =
            if console == Console::Normal { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let spent = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            write!(out, "{:#}", HumanDuration(state.elapsed())).ok();
        };
        let style = ProgressStyle::with_template("{bar:16} {percent:>3}% {spent}, {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).with_key("spent", spent);
        let bar =
            ProgressBar::with_draw_target(Some(1000), target).with_style(style).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(500));
        }
        Self { bar: bar.with_message("starting"), console, started: Instant::now(), goal, counts: Mutex::default() }
    }

    /// Work that an earlier run did, which says nothing of the speed.
    pub fn skip(&self, epochs: u64) {
        self.counts.lock().map(|mut counts| counts.skipped += epochs).ok();
    }

    /// Returns a plain line when one is due.
    pub fn advance(&self, epochs: u64, best: &str) -> Option<String> {
        let (mut counts, elapsed) = (self.counts.lock().ok()?, self.started.elapsed());
        counts.trained += epochs;
        let rate = counts.trained as f64 / elapsed.as_secs_f64();
        let (done, left) = match self.goal {
            Goal::Time(time) => (elapsed.div_duration_f64(time), time.saturating_sub(elapsed)),
            Goal::Epochs(all) => {
                let left = all.saturating_sub(counts.trained + counts.skipped) as f64;
                (1.0 - left / all as f64, Duration::try_from_secs_f64(left / rate).unwrap_or_default())
            }
        };
        let rate = if rate < 100.0 { significant(rate, 2).to_string() } else { count(rate as u64) };
        let status = format!("{:#} left, {rate} epochs/s, best {best}", HumanDuration(left));
        self.bar.set_position((done.min(1.0) * 1000.0) as u64);
        let is_due =
            self.bar.is_hidden() && elapsed >= counts.last_line + (elapsed / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        let line = is_due.then(|| format!("{:.0}%, {status}", 100.0 * done.min(1.0)));
        counts.last_line = if is_due { elapsed } else { counts.last_line };
        self.bar.set_message(status);
        line
    }

    /// A line that stays above the bar.
    pub fn line(&self, heading: &str, text: &str) {
        self.bar.suspend(|| self.console.line(heading, text));
    }
}
