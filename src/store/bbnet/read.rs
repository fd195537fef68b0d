//! From the text of a `.bbnet` to its cells. Nothing is set aside for a cell before its line has been seen.

use std::str::SplitAsciiWhitespace as Words;

use super::{
    Cell, Net,
    coding::places_in,
    header::{Header, damaged},
};
use crate::{
    Result,
    math::Activation,
    text::{count, counted, quoted},
};

#[derive(Default)]
struct Reader {
    header: Header,
    finished_layers: Vec<Vec<Cell>>,
    layer: Vec<Cell>,
    cells_read: usize,
    /// From the `I` or `H` line of the sparse cell whose weights come next.
    places: Option<Vec<u32>>,
}

pub fn net(text: &str) -> Result<Net> {
    let (mut reader, mut number) = (Reader::default(), 0_u64);
    for line in text.lines() {
        number += 1;
        reader.read(line.trim()).map_err(|error| error.at(format_args!("line {number}")))?;
    }
    reader.finish(text).map_err(|error| error.at(format_args!("line {number}")))
}

impl Reader {
    fn read(&mut self, line: &str) -> Result<()> {
        let among_cells = self.cells_read > 0 || self.places.is_some();
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            None => Ok(()),
            Some(first) if among_cells && first.starts_with("##") => Ok(()),
            Some(first) if !among_cells && first.starts_with('#') => self.header.read(line),
            Some(name) => self.read_cell(name, words),
        }
    }

    fn read_cell(&mut self, name: &str, mut words: Words) -> Result<()> {
        let (inputs, width) = match self.header.dims[self.finished_layers.len()..] {
            [inputs, width, ..] => (inputs, width),
            [_] => return Err(damaged(format!("{} follows the last cell that #dims allows", quoted(name)))),
            [] => return Err(damaged("the header ends without a #dims line")),
        };
        let due = self.header.dims[0] + self.cells_read + 1;
        let kind = name.split_at_checked(1).filter(|(_, number)| number.parse() == Ok(due)).map(|(kind, _)| kind);
        let bad_places = || damaged(format!("{name} needs distinct places from 0 to {}", inputs - 1));
        match (kind, self.places.take()) {
            (Some("I"), None) => self.places = Some(listed_places(words, inputs).ok_or_else(bad_places)?),
            (Some("H"), None) => {
                let places = places_in(words.next().unwrap_or_default(), inputs).filter(|_| words.next().is_none());
                self.places = Some(places.ok_or_else(bad_places)?);
            }
            (Some("C" | "W"), places) => {
                let places = places.unwrap_or_else(|| (0..inputs as u32).collect());
                self.layer.push(self.cell(words, &places).map_err(|error| error.at(name))?);
                self.cells_read += 1;
            }
            _ => return Err(damaged(format!("{} stands where cell {due} should", quoted(name)))),
        }
        if self.layer.len() == width {
            self.finished_layers.push(std::mem::take(&mut self.layer));
        }
        Ok(())
    }

    fn cell(&self, mut words: Words, places: &[u32]) -> Result<Cell> {
        let (name, coding) = (words.next().unwrap_or_default(), self.header.coding);
        let activation = name.parse().ok().filter(|&activation| activation != Activation::Relu);
        let activation =
            activation.ok_or_else(|| damaged(format!("{} is not an activation of BBTools", quoted(name))))?;
        let found = words.clone().count();
        if found != 1 + places.len() {
            let (found, weights) = (counted(found, "number"), counted(places.len(), "weight"));
            return Err(damaged(format!("it has {found}, and needs a bias and {weights}")));
        }
        let unreadable = |word| damaged(format!("{} is not a finite number in {} coding", quoted(word), coding.name()));
        let numbers = words.map(|word| coding.parse(word).ok_or_else(|| unreadable(word)));
        let numbers: Vec<f32> = numbers.collect::<Result<_>>()?;
        let edges = places.iter().copied().zip(numbers[1..].iter().copied()).filter(|&(_, weight)| weight != 0.0);
        Ok(Cell { activation, bias: numbers[0], edges: edges.collect() })
    }

    fn finish(self, text: &str) -> Result<Net> {
        let Header { dims, cutoff, tags, .. } = self.header;
        let [inputs, ref widths @ ..] = dims[..] else { return Err(damaged("the file ends without a #dims line")) };
        let cells: usize = widths.iter().sum();
        if self.cells_read < cells {
            return Err(damaged(format!(
                "the file ends after {} of {}",
                count(self.cells_read),
                counted(cells, "cell")
            )));
        }
        // The start of a number is a number too, so only the line end shows that the last weight is whole.
        if !text.ends_with(char::is_whitespace) {
            return Err(damaged("the last line has no end, so its last weight may be cut short")
                .cure("Restore the file from a copy, or add the line end if you know that it is whole."));
        }
        Ok(Net { inputs, layers: self.finished_layers, cutoff, tags })
    }
}

fn listed_places(words: Words, width: usize) -> Option<Vec<u32>> {
    let places = words.map(|word| word.parse().ok().filter(|&place: &u32| (place as usize) < width));
    let places: Vec<u32> = places.take(width + 1).collect::<Option<_>>()?;
    let mut sorted = places.clone();
    sorted.sort_unstable();
    sorted.is_sorted_by(|a, b| a < b).then_some(places)
}
