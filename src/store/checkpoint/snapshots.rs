//! A training run's checkpoint: its whole state, in two files in turn, so that damage to the newer loses little.
//!
//! Each has a header line, a checksum of 8 bytes, and the state in `postcard` encoding.

use std::io::Write;

use super::{Checkpoint, SNAPSHOT, format1, layout::StoredTrial, read, unreadable};
use crate::{
    Error, Result,
    files::Output,
    math::random::hash_bytes,
    train::{Run, Trial, TrialState},
};

const FILES: u64 = 2;

pub struct Snapshots {
    checkpoint: Checkpoint,
    next: u64,
}

impl Snapshots {
    /// With the state of each of the run's trials in the newest whole snapshot, if there is one.
    pub fn open(checkpoint: Checkpoint, run: &Run) -> Result<(Self, Option<Vec<TrialState>>)> {
        let files = read(&checkpoint.folder, SNAPSHOT)?;
        let whole = files.iter().filter_map(|file| {
            let (checksum, state) = file.body.split_first_chunk()?;
            (u64::from_le_bytes(*checksum) == hash_bytes(state)).then_some((file, state))
        });
        let Some((file, state)) = whole.max_by_key(|(file, _)| file.header.number) else {
            return Ok((Self { checkpoint, next: 0 }, None));
        };
        let decoded = if file.header.format == 1 { format1::trials(state) } else { postcard::take_from_bytes(state) };
        let (states, rest) = decoded.map_err(|why| unreadable(&file.path, why))?;
        let states = Vec::from_iter(states.into_iter().map(TrialState::from));
        let fits = rest.is_empty() && states.len() == run.trials.len();
        if !(fits && run.trials.iter().zip(&states).all(|(trial, state)| trial.could_reach(state))) {
            return Err(unreadable(&file.path, "its state does not fit these networks"));
        }
        Ok((Self { checkpoint, next: file.header.number.wrapping_add(1) }, Some(states)))
    }

    pub fn write(&mut self, trials: &[Trial]) -> Result<()> {
        let state = encode(trials).map_err(|cause| Error::failure(cause.to_string()))?;
        let mut output = Output::create(Some(&self.checkpoint.path(self.next % FILES, SNAPSHOT)))?;
        for part in [&self.checkpoint.header(self.next)[..], &hash_bytes(&state).to_le_bytes(), &state] {
            output.write_all(part).map_err(|cause| output.error(&cause))?;
        }
        output.finish()?;
        self.next = self.next.wrapping_add(1);
        Ok(())
    }
}

/// One trial at a time, so that only its stored form is held beside the bytes.
fn encode(trials: &[Trial]) -> postcard::Result<Vec<u8>> {
    let count = postcard::to_stdvec(&trials.len())?;
    trials.iter().try_fold(count, |bytes, trial| postcard::to_extend(&StoredTrial::from(&trial.state), bytes))
}
