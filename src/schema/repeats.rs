//! The labels of a whole batch at once, when each has come often before. Row by row, they would cost as much as a dozen
//! inputs.

use super::{Chunk, label::Labels, layout::Places, strata::Stratum};
use crate::{math::ByHash, source::Batch, task::LabelCell};

const MOST_SPELLINGS: usize = 64;

#[derive(Default)]
pub struct Repeats {
    places: ByHash<u8>,
    /// By place.
    spellings: Vec<u64>,
    meanings: Vec<(f32, Stratum)>,
}

impl Labels {
    /// Does what [`Self::read`] would for every row, or else nothing.
    pub fn read_repeats(&mut self, batch: &Batch, places: &Places, chunk: &mut Chunk, targets: &mut Vec<f32>) -> bool {
        let (&[column], None, None) = (&places.labels[..], places.weight, places.group) else { return false };
        let mut order = vec![0; batch.rows()];
        for (row, place) in order.iter_mut().enumerate() {
            let spelling = batch.cell(row, column).spelling();
            let Some(found) = self.repeats.places.get(&spelling).copied().or_else(|| self.learn(spelling)) else {
                return false;
            };
            *place = found;
        }
        let Repeats { spellings, meanings, .. } = &self.repeats;
        let mut rows = vec![0; spellings.len()];
        order.iter().for_each(|&place| rows[usize::from(place)] += 1);
        self.reader.repeat(spellings, &rows, &order);
        meanings.iter().zip(rows).for_each(|(&(_, stratum), rows)| self.strata.rows[usize::from(stratum)] += rows);

        let (meant, count) = (order.iter().map(|&place| meanings[usize::from(place)]), order.len() as u64);
        targets.extend(meant.clone().map(|(target, _)| target));
        chunk.strata.extend(meant.clone().map(|(_, stratum)| stratum));
        chunk.origins.extend(self.seen + 1..self.seen + 1 + count);
        meant.for_each(|(_, stratum)| self.chains[0].add(stratum.into()));
        (self.seen, self.samples) = (self.seen + count, self.samples + count);
        true
    }

    #[cold]
    fn learn(&mut self, spelling: u64) -> Option<u8> {
        let Repeats { places, spellings, meanings } = &mut self.repeats;
        let target = self.reader.familiar(spelling).filter(|_| spellings.len() < MOST_SPELLINGS)?;
        meanings.push((target, self.strata.of_class(self.reader.class_of(&[target]))?));
        spellings.push(spelling);
        Some(*places.entry(spelling).or_insert(spellings.len() as u8 - 1))
    }
}
