//! From a row of cells to a sample.

use super::{
    cells::{DecimalMark, Missing},
    classes,
    column::{self, Column, Context, Freedom, Values},
    decimal::ShortNumbers,
    fingerprint::{Chain, fingerprint},
    label::{Class, Classes, Side},
    looks,
};
use crate::{
    Error, Result,
    math::random::hash_bytes,
    notice::Notice,
    source::{Record, Table},
    text::{counted, quoted},
};

/// Where the wanted cells stand in the current file.
#[derive(Default)]
pub struct Places {
    pub inputs: Vec<usize>,
    pub labels: Vec<usize>,
    pub weight: Option<usize>,
    pub group: Option<usize>,
    pub copied: Vec<usize>,
    pub ignored: Vec<Option<usize>>,
}

pub enum Labels {
    Unwanted,
    Classes(Box<Classes>),
    /// The names of the columns.
    Targets(Vec<String>),
}

/// One parsed row.
pub struct Row<'a> {
    pub inputs: &'a [f32],
    pub targets: &'a [f32],
    pub weight: Option<f32>,
    pub side: Side,
    /// A hash of the group's name.
    pub group: Option<u64>,
    /// The place among the data rows, from 1.
    pub origin: u64,
}

/// Counts of rows.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub seen: u64,
    pub by_side: [u64; 2],
    pub unlabelled: u64,
    pub weightless: u64,
}

pub struct Parser {
    pub columns: Vec<Column>,
    pub labels: Labels,
    pub missing: Missing,
    pub is_weighted: bool,
    pub tally: Tally,
    pub ignored_missing: Vec<u64>,
    /// Where the first label of [`Class::Unknown`] stood. From there on, labels are only counted.
    pub unknown_label_at: Option<String>,
    /// For each column that was taken for text, the complaint about its first word, in case it is numbers after all.
    pub first_words: Vec<(usize, Error)>,
    freedom: Freedom,
    first_is_positive: Option<bool>,
    /// Sides, fractional targets and weights.
    chains: [Chain; 3],
    short_numbers: ShortNumbers,
    inputs: Vec<f32>,
    targets: Vec<f32>,
    weight: Option<f32>,
    side: Side,
    group: Option<u64>,
}

impl Parser {
    pub fn new(columns: Vec<Column>, labels: Labels, missing: Missing, freedom: Freedom) -> Self {
        let outputs = match &labels {
            Labels::Unwanted => 0,
            Labels::Classes(_) => 1,
            Labels::Targets(names) => names.len(),
        };
        Self {
            short_numbers: ShortNumbers::new(columns.len()),
            inputs: vec![0.0; columns.len()],
            targets: vec![0.0; outputs],
            columns,
            labels,
            missing,
            freedom,
            is_weighted: false,
            tally: Tally::default(),
            ignored_missing: Vec::new(),
            unknown_label_at: None,
            first_words: Vec::new(),
            first_is_positive: None,
            chains: [Chain::default(); 3],
            weight: None,
            side: Side::First,
            group: None,
        }
    }

    /// Parses the table's current row. Returns false if it is skipped.
    pub fn read(&mut self, table: &Table, places: &Places) -> Result<bool> {
        let record = table.row();
        self.tally.seen += 1;
        let weight = places.weight.map(|place| read_weight(table, record, place)).transpose();
        if matches!(weight, Ok(Some(0.0))) {
            self.tally.weightless += 1;
            return Ok(false);
        }
        if !self.read_labels(table, record, &places.labels)? {
            self.tally.unlabelled += 1;
            return Ok(false);
        }
        self.weight = weight?;
        self.group = places.group.map(|place| self.read_group(table, record, place)).transpose()?;
        self.count_row();
        self.read_inputs(table, record, &places.inputs)?;
        self.ignored_missing.resize(places.ignored.len(), 0);
        for (count, place) in self.ignored_missing.iter_mut().zip(&places.ignored) {
            *count += u64::from(place.is_none_or(|place| self.missing.has_word(record.cell(place))));
        }
        Ok(self.unknown_label_at.is_none())
    }

    pub fn row(&self) -> Row<'_> {
        Row {
            inputs: &self.inputs,
            targets: &self.targets,
            weight: self.weight,
            side: self.side,
            group: self.group,
            origin: self.tally.seen,
        }
    }

    fn read_inputs(&mut self, table: &Table, record: Record<'_>, places: &[usize]) -> Result<()> {
        self.short_numbers.parse(places.iter().map(move |&place| record.window(place)), table.decimal_mark.byte());
        let mut index = self.add_numbers(record, places, 0, table.decimal_mark);
        while let Some(&place) = places.get(index) {
            self.read_input(table, record, index, place)?;
            index = self.add_numbers(record, places, index + 1, table.decimal_mark);
        }
        Ok(())
    }

    /// Reads inputs from `first` on, and returns the first that needs [`Self::read_input`].
    #[inline(always)]
    fn add_numbers(&mut self, record: Record<'_>, places: &[usize], first: usize, mark: DecimalMark) -> usize {
        let cells =
            self.columns[first..].iter_mut().zip(&self.short_numbers.values[first..]).zip(&mut self.inputs[first..]);
        for (index, ((column, &short), input)) in (first..).zip(cells) {
            if let Values::Numbers(numbers) = &mut column.values
                && let Some(value) = if short.is_nan() { record.number(places[index], mark) } else { Some(short) }
                && !self.missing.has_number(value)
                && let Ok(parsed) = numbers.add(value, self.side)
            {
                column.chain.add_number(value);
                *input = parsed;
            } else {
                return index;
            }
        }
        places.len()
    }

    fn read_input(&mut self, table: &Table, record: Record<'_>, index: usize, place: usize) -> Result<()> {
        let context = Context { decimal_mark: table.decimal_mark, missing: &self.missing, side: self.side };
        let (column, cell) = (&mut self.columns[index], record.cell(place));
        let complaint = |name: &str| {
            column::not_a_number(cell, name, table.decimal_mark, &self.missing, self.freedom)
                .at(table.place(record.line, Some(place)))
        };
        let was_unknown = matches!(column.values, Values::Unknown(_));
        self.inputs[index] = column.read(cell, &context).map_err(|_| complaint(&column.name))?;
        if was_unknown && matches!(column.values, Values::Text(_)) {
            self.first_words.push((index, complaint(&column.name)));
        }
        Ok(())
    }

    /// Returns whether the row has a label.
    fn read_labels(&mut self, table: &Table, record: Record<'_>, places: &[usize]) -> Result<bool> {
        match &mut self.labels {
            Labels::Unwanted => {}
            Labels::Classes(classes) => {
                let Some(class) = classes.read(record.cell(places[0]), &self.missing) else { return Ok(false) };
                if class == Class::Unknown && self.unknown_label_at.is_none() {
                    self.unknown_label_at = Some(table.place(record.line, Some(places[0])));
                }
                self.targets[0] = f32::from(class == Class::Positive);
            }
            Labels::Targets(_) => {
                for (target, &place) in self.targets.iter_mut().zip(places) {
                    let cell = record.cell(place);
                    match table.decimal_mark.parse(cell).or_else(|| classes::obvious_target(cell)) {
                        Some(value @ 0.0..=1.0) => *target = value as f32,
                        _ if self.missing.has_word(cell) => return Ok(false),
                        _ => return Err(bad_target(cell).at(table.place(record.line, Some(place)))),
                    }
                }
            }
        }
        Ok(true)
    }

    fn read_group(&self, table: &Table, record: Record<'_>, place: usize) -> Result<u64> {
        let cell = record.cell(place);
        if self.missing.has_word(cell) {
            let error = Error::failure("the row has no group").cure("Name its group, or remove the row.");
            return Err(error.at(table.place(record.line, Some(place))));
        }
        Ok(hash_bytes(cell.as_bytes()))
    }

    fn count_row(&mut self) {
        let is_positive = self.targets.first().is_some_and(|&target| target >= 0.5);
        self.side = Side::of(is_positive, *self.first_is_positive.get_or_insert(is_positive));
        self.tally.by_side[self.side as usize] += 1;
        let [sides, fractions, weights] = &mut self.chains;
        sides.add(self.side as u64);
        // A target of 0 or 1 says no more than the side, so a vector file matches the same samples in a table.
        if !matches!(self.targets[..], [] | [0.0 | 1.0]) {
            fractions.add(self.tally.by_side[0] + self.tally.by_side[1]);
            self.targets.iter().for_each(|&target| fractions.add_number(target.into()));
        }
        self.weight.into_iter().for_each(|weight| weights.add_number(weight.into()));
    }

    /// Once all rows are read, settles which side is the positive class.
    pub fn settle(&mut self) -> Side {
        if let Labels::Classes(classes) = &mut self.labels
            && classes.settle()
        {
            self.first_is_positive = Some(false);
        }
        Side::of(true, self.first_is_positive.unwrap_or(true))
    }

    /// `used` are places in `columns`.
    pub fn fingerprint(&self, used: impl Iterator<Item = usize>, positive: Side) -> String {
        samples_fingerprint(used.map(|index| self.columns[index].chain), self.chains, positive)
    }
}

/// `rows` are the chains of sides, fractional targets and weights.
pub fn samples_fingerprint(inputs: impl Iterator<Item = Chain>, mut rows: [Chain; 3], positive: Side) -> String {
    rows[0].add(positive as u64);
    fingerprint(inputs.chain(rows))
}

impl Tally {
    pub fn rows(&self) -> u64 {
        self.by_side[0] + self.by_side[1]
    }

    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        let skipped = |rows: u64, why: &str| (rows > 0).then(|| format!("skipped {} with {why}", counted(rows, "row")));
        let unlabelled = skipped(self.unlabelled, "no label").map(Notice::Warning);
        unlabelled.into_iter().chain(skipped(self.weightless, "a weight of 0").map(Notice::Note))
    }
}

fn read_weight(table: &Table, record: Record<'_>, place: usize) -> Result<f32> {
    let cell = record.cell(place);
    let why = match table.decimal_mark.parse(cell).map(|weight| weight as f32) {
        Some(weight @ 0.0..=f32::MAX) => return Ok(weight),
        Some(..0.0) => format!("the weight {} is negative", quoted(cell)),
        None if cell.is_empty() => "the weight is missing".to_owned(),
        None if !looks::is_infinity(cell) => format!("the weight {} is not a number", quoted(cell)),
        _ => format!("the weight {} is too large", quoted(cell)),
    };
    Err(Error::failure(why)
        .at(table.place(record.line, Some(place)))
        .cure("Give the row a positive weight, or 0 to skip it."))
}

fn bad_target(cell: &str) -> Error {
    Error::failure(format!("the target {} is not a number from 0 to 1", quoted(cell)))
        .cure("Fix the cell, or name the labels of the positive class with --positive.")
}
