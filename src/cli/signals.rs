//! Ctrl-C and SIGTERM: they end the process at once, unless there is work worth saving.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use crate::{Error, Result, api::Cancel};

#[derive(Clone)]
pub struct Signals {
    exit_at_once: Arc<AtomicBool>,
    exit_status: Arc<AtomicUsize>,
}

impl Signals {
    pub fn watch(cancel: &Cancel) -> Result<Self> {
        let signals = Self { exit_at_once: Arc::new(true.into()), exit_status: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&signals.exit_at_once))
                .and_then(|_| flag::register_usize(signal, Arc::clone(&signals.exit_status), 128 + signal as usize))
                .and_then(|_| flag::register(signal, cancel.flag()))
                .map_err(|cause| Error::failure(format!("cannot watch for signals: {cause}")))?;
        }
        Ok(signals)
    }

    /// While work polls the stop flag, it can end in good order.
    pub fn defer(&self, is_deferred: bool) {
        self.exit_at_once.store(!is_deferred, Ordering::SeqCst);
    }

    /// The exit status for the signal that arrived, if one did.
    pub fn exit_status(&self) -> Option<u8> {
        Some(self.exit_status.load(Ordering::SeqCst) as u8).filter(|&status| status != 0)
    }
}
