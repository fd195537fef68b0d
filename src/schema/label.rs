//! What a row holds besides its inputs: its label, weight and group, which also decide whether it is a sample.

use std::borrow::Cow;

use super::{Chunk, fingerprint::Chain, layout::Places, repeats::Repeats, strata::Strata};
use crate::{
    Error, Result,
    math::random::{hash_bytes, mix},
    notice::Notice,
    source::{Batch, Cell},
    task::{LabelCell, LabelReader},
    text::{counted, has_leading_zero, quoted},
};

pub struct Labels {
    pub reader: LabelReader,
    pub strata: Strata,
    /// Rows of every kind, then the samples among them and the two kinds that are skipped.
    pub seen: u64,
    pub samples: u64,
    pub unlabelled: u64,
    pub weightless: u64,
    /// Of strata, of targets that say more than their stratum, and of weights.
    pub chains: [Chain; 3],
    pub repeats: Repeats,
}

impl Labels {
    pub fn new(reader: LabelReader) -> Self {
        let (strata, chains, repeats) = Default::default();
        Self { reader, strata, seen: 0, samples: 0, unlabelled: 0, weightless: 0, chains, repeats }
    }

    /// Returns whether the row is a sample, and if so adds it to `chunk` and `targets`.
    #[inline]
    pub fn read(
        &mut self,
        (batch, row): (&Batch, usize),
        places: &Places,
        chunk: &mut Chunk,
        targets: &mut Vec<f32>,
    ) -> Result<bool> {
        self.seen += 1;
        let weight = places.weight.map(|place| read_weight(batch.cell(row, place))).transpose();
        if matches!(weight, Ok(Some(0.0))) {
            self.weightless += 1;
            return Ok(false);
        }
        let first = targets.len();
        for &place in &places.labels {
            let Some(target) = self.reader.read(batch.cell(row, place))? else {
                targets.truncate(first);
                self.unlabelled += 1;
                return Ok(false);
            };
            targets.push(target);
        }
        let (targets, [strata, further, weights]) = (&targets[first..], &mut self.chains);
        if let Some(weight) = weight? {
            weights.add_number(weight.into());
            chunk.weights.get_or_insert_default().push(weight);
        }
        if let Some(place) = places.group {
            let cell = batch.cell(row, place);
            chunk.groups.push(if places.is_group_optional && cell.is_missing() {
                mix(self.seen)
            } else {
                read_group(cell)?
            });
        }
        let stratum = self.strata.add(self.reader.class_of(targets));
        self.samples += 1;
        strata.add(stratum.into());
        // Otherwise left out, so that a vector file matches the same samples in a table.
        if self.reader.exceeds_class(targets) {
            further.add(self.samples);
            targets.iter().for_each(|&target| further.add_number(target.into()));
        }
        chunk.strata.push(stratum);
        chunk.origins.push(self.seen);
        Ok(true)
    }

    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        let skipped = |rows: u64, why: &str| (rows > 0).then(|| format!("skipped {} with {why}", counted(rows, "row")));
        let unlabelled = skipped(self.unlabelled, "no label").map(Notice::Warning);
        unlabelled
            .into_iter()
            .chain(skipped(self.weightless, "a weight of 0").map(Notice::Note))
            .chain(self.reader.notice())
    }
}

impl LabelCell for Cell<'_> {
    fn number(self) -> Option<f64> {
        self.number()
    }

    #[inline]
    fn name(&self) -> Cow<'_, str> {
        self.category()
    }

    #[inline(always)]
    fn spelling(self) -> u64 {
        match self.stored() {
            Some(value) if value.abs() < 1e15 => mix(value.to_bits()),
            _ => hash_bytes(self.category().as_bytes()),
        }
    }

    fn is_code(self) -> bool {
        self.stored().is_none() && has_leading_zero(&self.category())
    }

    fn is_missing(self) -> bool {
        self.is_missing()
    }

    fn place(self) -> String {
        self.place()
    }
}

fn read_weight(cell: Cell<'_>) -> Result<f32> {
    let is = |what| format!("the weight {} is {what}", quoted(&cell.category()));
    let why = match cell.number().map(|weight| weight as f32) {
        Some(weight @ 0.0..=f32::MAX) => return Ok(weight),
        Some(..0.0) => is("negative"),
        None if cell.category().is_empty() => "the weight is missing".to_owned(),
        None if !cell.is_infinite() => is("not a number"),
        _ => is("too large"),
    };
    Err(Error::failure(why).at(cell.place()).cure("Give the row a positive weight, or 0 to skip it."))
}

fn read_group(cell: Cell<'_>) -> Result<u64> {
    if cell.is_missing() {
        return Err(Error::failure("the row has no group").at(cell.place()).cure("Name its group, or remove the row."));
    }
    Ok(hash_bytes(cell.category().as_bytes()))
}
