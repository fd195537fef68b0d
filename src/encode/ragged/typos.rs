//! Some short training texts with a typo, so that no model leans on one exact spelling.

use std::collections::BTreeMap;

use crate::{
    encode::LabelledRows,
    math::random::{Purpose, Stream},
    ragged::{Bag, Inputs, Terms},
};

/// The samples' bags, but for those that have a typo.
pub struct Typos<'a> {
    inputs: &'a Inputs,
    /// By input and row.
    changed: BTreeMap<(usize, u32), Bag>,
}

/// With a character left out, added, replaced, or swapped with the next.
fn mistyped(marked: &str, terms: &Terms, stream: &mut Stream) -> Option<Bag> {
    let mut letters = Vec::from_iter(marked.chars());
    // A mark and a space stay at each end.
    let place = 2 + stream.below(letters.len().checked_sub(4).filter(|&inner| inner > 1)?);
    let other = terms.alphabet[stream.below(terms.alphabet.len())];
    match stream.below(4) {
        0 => _ = letters.remove(place),
        1 => letters.insert(place, other),
        2 => letters[place] = other,
        _ => letters.swap(place, if place == 2 { 3 } else { place - 1 }),
    }
    Some(terms.within(&String::from_iter(letters)))
}

impl<'a> Typos<'a> {
    pub fn of(LabelledRows { dataset, rows, .. }: LabelledRows<'a>, share: f64) -> Self {
        let (inputs, mut changed) = (&dataset.samples.inputs, BTreeMap::new());
        for (input, terms) in dataset.schema.ragged_inputs().filter_map(|(input, it)| Some((input, it.terms()?))) {
            let mut stream = Stream::at(
                dataset.split_spec.seed,
                Purpose::Typos,
                [input as u64, share.to_bits() ^ u64::from(rows[0])],
            );
            for &row in rows {
                let marked = inputs
                    .bag(row as usize, input)
                    .and_then(|bag| bag.marked.as_ref())
                    .filter(|_| stream.unit() < share);
                changed.extend(marked.and_then(|it| mistyped(it, terms, &mut stream)).map(|bag| ((input, row), bag)));
            }
        }
        Self { inputs, changed }
    }

    pub fn bag(&self, row: u32, input: usize) -> Option<&Bag> {
        self.changed.get(&(input, row)).or_else(|| self.inputs.bag(row as usize, input))
    }

    pub fn has(&self, row: u32, input: usize) -> bool {
        self.changed.contains_key(&(input, row))
    }

    pub fn rows(&self, input: usize) -> impl Iterator<Item = u32> {
        self.changed.range((input, 0)..=(input, u32::MAX)).map(|(&(_, row), _)| row)
    }
}
