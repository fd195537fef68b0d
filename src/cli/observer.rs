//! Shows a session's events, and lets a signal wait while there is work worth saving.

use std::sync::Mutex;

use super::{Console, Signals, progress::Bar};
use crate::api::Event;

pub fn observer(console: Console, signals: Signals) -> impl Fn(Event<'_>) + Send + Sync {
    // With whether it has other lines to show how far the work has come.
    let training = Mutex::new(None::<(Bar, bool)>);
    move |event| {
        let Ok(mut training) = training.lock() else { return };
        let print = || match event {
            Event::Summary { heading, text } => console.line(heading, text),
            Event::Note(text) => console.note(text),
            Event::Warning(text) => console.warn(text),
            Event::Progress(_) | Event::Trained => {}
        };
        match (event, &mut *training) {
            (Event::Progress(progress), training) => {
                signals.defer(true);
                let (bar, has_lines) = training.get_or_insert_with(|| (Bar::new(console), false));
                bar.show(progress).filter(|_| !*has_lines).into_iter().for_each(|line| console.line("progress", line));
            }
            (Event::Trained, training) => {
                *training = None;
                signals.defer(false);
            }
            (_, Some((bar, has_lines))) => {
                *has_lines |= matches!(event, Event::Summary { .. });
                bar.above(print);
            }
            (_, None) => print(),
        }
    }
}
