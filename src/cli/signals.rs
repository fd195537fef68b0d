//! Ctrl-C and SIGTERM: they end the process at once, unless there is work worth saving.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use crate::{Error, Result, parallel::Stop};

#[derive(Clone)]
pub struct Signals {
    exit_at_once: Arc<AtomicBool>,
    exit_status: Arc<AtomicUsize>,
}

impl Signals {
    pub fn watch(stop: &Stop) -> Result<Self> {
        let signals = Self { exit_at_once: Arc::new(true.into()), exit_status: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&signals.exit_at_once))
                .and_then(|_| flag::register_usize(signal, Arc::clone(&signals.exit_status), 128 + signal as usize))
                .and_then(|_| flag::register(signal, Arc::clone(&stop.0)))
                .map_err(|cause| Error::failure(format!("cannot watch for signals: {cause}")))?;
        }
        Ok(signals)
    }

    /// Runs work that polls the stop flag, and so can end in good order.
    pub fn deferred<T>(&self, work: impl FnOnce() -> T) -> T {
        self.exit_at_once.store(false, Ordering::SeqCst);
        let result = work();
        self.exit_at_once.store(true, Ordering::SeqCst);
        result
    }

    /// The exit status for the signal that arrived, if one did.
    pub fn exit_status(&self) -> Option<u8> {
        Some(self.exit_status.load(Ordering::SeqCst) as u8).filter(|&status| status != 0)
    }
}
