//! Long work runs on a thread of its own. The caller's thread passes its events on, and watches for Ctrl-C.

use std::{
    sync::{
        Mutex,
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant},
};

use pyo3::prelude::*;
use seedscan::{Event, Session};

use crate::checked;

const POLL: Duration = Duration::from_millis(50);
/// How long cancelled work gets to put its checkpoint in order, before it is left to end by itself.
const GRACE: Duration = Duration::from_millis(500);

enum Message<T> {
    /// A method of the listener, and its text.
    Said(&'static str, String),
    Progress(f64, f64, String),
    Ended(PyResult<T>),
}

/// `listener` is a `_listener.Listener`. If it raises, as a warning may, the work is cancelled too.
pub fn supervise<T: Send + 'static>(
    listener: &Bound<'_, PyAny>,
    session: Session,
    work: impl FnOnce(&Session) -> seedscan::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (py, (sender, messages), cancel) = (listener.py(), mpsc::channel(), session.canceller());
    let (events, shown) = (sender.clone(), Mutex::new(None::<Instant>));
    let is_due = move || {
        let Ok(mut shown) = shown.lock() else { return false };
        shown.is_none_or(|it| it.elapsed() > POLL).then(|| *shown = Some(Instant::now())).is_some()
    };
    let session = session.observer(move |event| {
        let message = match event {
            Event::Summary { heading, text } => Message::Said("line", format!("{heading:<11} {text}")),
            Event::Note(text) => Message::Said("note", text.to_owned()),
            Event::Warning(text) => Message::Said("warning", text.to_owned()),
            Event::Progress(it) if is_due() => {
                Message::Progress(it.done, it.time_left.as_secs_f64(), it.best.to_owned())
            }
            _ => return,
        };
        events.send(message).ok();
    });
    thread::Builder::new().name("seedscan".into()).spawn(move || {
        let outcome = checked(|| work(&session));
        // Its threads end first, so that the caller may fork at once.
        drop(session);
        sender.send(Message::Ended(outcome)).ok();
    })?;
    let messages = Mutex::new(messages);
    loop {
        let passed_on = match py.detach(|| next(&messages, POLL)) {
            Some(Message::Ended(outcome)) => return outcome,
            Some(Message::Said(method, text)) => listener.call_method1(method, (text,)).map(drop),
            Some(Message::Progress(done, left, best)) => {
                listener.call_method1("progress", (done, left, best)).map(drop)
            }
            None => Ok(()),
        };
        if let Err(raised) = passed_on.and_then(|()| py.check_signals()) {
            cancel.cancel();
            let deadline = Instant::now() + GRACE;
            let wait = || next(&messages, deadline.checked_duration_since(Instant::now())?);
            py.detach(|| std::iter::from_fn(wait).any(|message| matches!(message, Message::Ended(_))));
            return Err(raised);
        }
    }
}

fn next<T>(messages: &Mutex<Receiver<T>>, wait: Duration) -> Option<T> {
    messages.lock().ok()?.recv_timeout(wait).ok()
}
