//! Progress on stderr: a bar in a terminal, and occasional plain lines elsewhere.

use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};

use super::Console;
use crate::{
    api::Progress,
    text::{count, significant},
};

/// The pause between plain lines grows with the run, up to a limit.
const SHORTEST_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

pub struct Bar {
    bar: ProgressBar,
    last_line: Duration,
}

impl Bar {
    pub fn new(console: Console) -> Self {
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
        Self { bar: bar.with_message("starting"), last_line: Duration::ZERO }
    }

    /// Returns a plain line when one is due.
    pub fn show(
        &mut self,
        Progress { done, time_left, epochs_per_second: rate, best }: Progress<'_>,
    ) -> Option<String> {
        if rate == 0.0 {
            return None;
        }
        let rate = if rate < 100.0 { significant(rate, 2).to_string() } else { count(rate as u64) };
        let (status, elapsed) =
            (format!("{:#} left, {rate} epochs/s, best {best}", HumanDuration(time_left)), self.bar.elapsed());
        let is_due =
            self.bar.is_hidden() && elapsed >= self.last_line + (elapsed / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        let line = is_due.then(|| format!("{:.0}%, {status}", 100.0 * done));
        self.last_line = if is_due { elapsed } else { self.last_line };
        self.bar.set_position((done * 1000.0) as u64);
        self.bar.set_message(status);
        line
    }

    /// What `print` writes stays above the bar.
    pub fn above(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}
