//! A training run's checkpoint: its whole state, in two files in turn, so that damage to the newer loses little.

use std::io::Write;

use super::{
    Checkpoint, SNAPSHOT,
    layout::{Format, Format1, Format2, StoredTrial},
    read, unreadable,
};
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
        let decode = if file.header.format == 1 { decode::<Format1> } else { decode::<Format2> };
        let (states, rest) = decode(state).map_err(|why| unreadable(&file.path, why))?;
        let fits = rest == 0 && states.len() == run.trials.len();
        if !(fits && run.trials.iter().zip(&states).all(|(trial, state)| trial.could_reach(state))) {
            return Err(unreadable(&file.path, "its state does not fit these networks"));
        }
        Ok((Self { checkpoint, next: file.header.number.wrapping_add(1) }, Some(states)))
    }

    pub fn write(&mut self, trials: &[Trial]) -> Result<()> {
        let encode = if self.checkpoint.format() == 1 { encode::<Format1> } else { encode::<Format2> };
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
fn encode<F: Format>(trials: &[Trial]) -> postcard::Result<Vec<u8>> {
    let count = postcard::to_stdvec(&trials.len())?;
    trials.iter().try_fold(count, |bytes, trial| postcard::to_extend(&StoredTrial::<F>::from(&trial.state), bytes))
}

/// With the number of bytes that are left over.
fn decode<F: Format>(state: &[u8]) -> postcard::Result<(Vec<TrialState>, usize)> {
    let (stored, rest) = postcard::take_from_bytes::<Vec<StoredTrial<F>>>(state)?;
    Ok((stored.into_iter().map(Into::into).collect(), rest.len()))
}
