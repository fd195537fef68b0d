//! A range of a replica's parameters, which one thread can step while others step the rest.

use std::ops::Range;

use super::{Learner, Replica};
use crate::math::{
    adam::{self, Moments},
    muon,
    vector::{self, Lanes},
};

/// `W` holds weights, and `M` their moments.
pub struct Shard<W, M> {
    pub range: Range<usize>,
    pub weights: W,
    pub average: W,
    pub moments: M,
}

pub type OwnedShard = Shard<Vec<Lanes>, Vec<Moments>>;

impl<W: AsMut<[Lanes]>, M: AsMut<[Moments]>> Shard<W, M> {
    /// Takes step `number`, from 1, by the `gradient` of its own range.
    pub fn step(
        &mut self,
        learner: &impl Learner,
        (fold, number): (usize, u64),
        gradient: &mut [Lanes],
        room: &mut muon::Room,
    ) {
        let (range, weights, average, moments) =
            (&self.range, self.weights.as_mut(), self.average.as_mut(), self.moments.as_mut());
        let own = |run: Range<usize>| {
            let [start, end] = [run.start, run.end].map(|end| end.clamp(range.start, range.end) - range.start);
            (start < end).then_some(start..end)
        };
        let mask = learner.mask(fold).map(|mask| &mask.parameters[range.clone()]);
        mask.inspect(|mask| vector::multiply(gradient, mask));
        for (run, step) in learner.steps(fold, number).filter_map(|(run, step)| Some((own(run)?, step))) {
            adam::update(
                step,
                &gradient[run.clone()],
                &mut moments[run.clone()],
                &mut weights[run.clone()],
                &mut average[run],
            );
        }
        for (layer, step) in learner.muon_steps(fold, number) {
            let Some(run) = own(layer.weights()) else { continue };
            let direction = room.direction(layer.size, &gradient[run.clone()], &mut moments[run.clone()]);
            muon::update(
                step,
                layer.size,
                direction,
                mask.map(|it| &it[run.clone()]),
                &mut weights[run.clone()],
                &mut average[run],
            );
        }
        if let Some(bounds) = learner.bounds(fold) {
            bounds.project(range.start, weights);
            bounds.project(range.start, average);
        }
    }
}

impl Replica {
    /// Copies of its state in about equal ranges. A matrix that Muon moves stays in one.
    pub fn shards(&self, learner: &impl Learner, count: usize) -> Vec<OwnedShard> {
        let cut = |place: usize| {
            let even = self.weights.len() * place / count;
            learner
                .muon_steps(self.fold, 1)
                .map(|(layer, _)| layer.weights())
                .find(|it| it.contains(&even))
                .map_or(even, |it| it.start)
        };
        let shard = |range: Range<usize>| Shard {
            weights: self.weights[range.clone()].to_vec(),
            average: self.average[range.clone()].to_vec(),
            moments: self.moments[range.clone()].to_vec(),
            range,
        };
        (0..count).map(|place| shard(cut(place)..cut(place + 1))).collect()
    }

    pub fn take_back(&mut self, shards: Vec<OwnedShard>) {
        for Shard { range, weights, average, moments } in shards {
            self.weights[range.clone()].copy_from_slice(&weights);
            self.average[range.clone()].copy_from_slice(&average);
            self.moments[range].copy_from_slice(&moments);
        }
    }
}
