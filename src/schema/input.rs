//! One input column: turns its cells into `f32`, and keeps what is needed to judge it afterwards.

use std::{slice::ChunksMut, sync::Arc};

use super::{
    ColumnKind, Constraint, InputColumn, Schema,
    categories::{Categories, CategoryRules, OTHER},
    dates::Dates,
    fingerprint::Chain,
    numbers::Numbers,
    profile::LeftOut,
    ragged,
    strata::{Occurrences, Stratum},
    texts,
};
use crate::{
    Error,
    ragged::{Bag, Ragged, Terms, Vocabulary},
    source::{Batch, Cell, ColumnType, conversion},
    spec::DateOrder,
    text::DecimalMark,
};

/// Fewer rows than this can look like a counter, like names or like the label, by chance.
const FEWEST_ROWS: u64 = 10;

pub struct Input {
    pub name: String,
    pub values: Values,
    pub missing: Occurrences,
    chain: Chain,
    /// Whether every cell must be a number above 0.
    pub is_exposure: bool,
    /// Whether its categories are texts. Unless a flag says, they tell at the end, or when they find no more room.
    pub is_text: Option<bool>,
    /// The hash of its cells as texts, while they may be.
    text_chain: Chain,
    /// The currency, `%` or other unit of its numbers, once that is known, and one that came later and does not go with it.
    pub unit: Option<String>,
    pub other_unit: Option<String>,
    /// The decimal mark, if the other one separates its thousands.
    pub decimal_mark: Option<DecimalMark>,
    /// In a column that was taken for categories, the complaint about its first word, in case it is numbers after
    /// all; and the samples that it took to decide, or 0 if the first rows did.
    pub first_word: Option<(u64, Error)>,
}

pub enum Values {
    Numbers(Box<Numbers>),
    Categories(Box<Categories>),
    Dates(Box<Dates>),
    Ragged(Arc<Vocabulary>),
    /// Every cell so far was missing; the first that is not decides. Holds the number of columns that may need a
    /// dictionary.
    Unknown(usize, CategoryRules),
}

/// The rows of a batch that are samples, and the stratum of each.
pub struct Rows<'a> {
    pub batch: &'a Batch,
    pub rows: &'a [usize],
    pub strata: &'a [Stratum],
    /// Of all rows so far.
    pub stratum_count: usize,
}

impl Input {
    pub fn new(name: &str, values: Values) -> Self {
        let chain = Chain::default();
        let (missing, unit, other_unit, decimal_mark, first_word) = Default::default();
        Self {
            name: name.to_owned(),
            values,
            missing,
            chain,
            is_exposure: false,
            is_text: Some(false),
            text_chain: chain,
            unit,
            other_unit,
            decimal_mark,
            first_word,
        }
    }

    /// Categories, unless they turn out to be numbers after all, which `first_word` then complains of.
    pub fn of_text(name: &str, categories: Box<Categories>, first_word: Option<Error>) -> Self {
        Self { first_word: first_word.map(|word| (0, word)), ..Self::new(name, Values::Categories(categories)) }
    }

    /// A column that is read as a model says.
    pub fn known(
        InputColumn { name, kind, unit, rare_share, scale, constraint, .. }: &InputColumn,
        schema: &Schema,
        order: Option<DateOrder>,
    ) -> Self {
        let values = match kind {
            ColumnKind::Date { origin, style } => {
                Values::Dates(Dates::known(*origin, *style, order, schema.rules).into())
            }
            ColumnKind::Number { offset } => Values::Numbers(Numbers::known(*offset, *scale, schema.rules).into()),
            ColumnKind::Category { values } => Values::Categories(Categories::known(values, *rare_share, schema)),
            ColumnKind::Ragged(vocabulary) => Values::Ragged(Arc::clone(vocabulary)),
        };
        Self {
            unit: Some(unit.clone()),
            is_exposure: *constraint == Constraint::Proportional,
            ..Self::new(name, values)
        }
    }

    /// Sets each sample's input, the first of each row of `inputs`; NaN is missing. Fails with the number of samples
    /// before a cell that is no fit number. Bags go into the ragged `block`, where this is the input `own`.
    pub fn read(
        &mut self,
        samples: &Rows<'_>,
        place: usize,
        inputs: ChunksMut<'_, f32>,
        values: &mut Vec<f64>,
        (block, own): (&mut Ragged, usize),
    ) -> Result<(), usize> {
        let &Rows { batch, rows, strata, stratum_count } = samples;
        let cell = |sample: usize| batch.cell(rows[sample], place);
        if let Values::Dates(dates) = &mut self.values {
            let values = dates.read((0..rows.len()).map(cell), &mut self.chain);
            for ((row, value), &stratum) in inputs.zip(values).zip(strata) {
                row[0] = value;
                value.is_nan().then(|| self.missing.add(stratum));
            }
            return Ok(());
        }
        if let Values::Ragged(vocabulary) = &self.values {
            for (sample, row) in inputs.enumerate().take(rows.len()) {
                let read = ragged::read(vocabulary, cell(sample)).map_err(|()| sample)?;
                self.chain.add_hash(read.as_ref().map(|&(_, hash)| hash));
                read.is_none().then(|| self.missing.add(strata[sample]));
                row[0] = read.map_or(f32::NAN, |(bag, _)| block.push(own, bag));
            }
            return Ok(());
        }
        let mut first_present = 0;
        if let Values::Unknown(dictionaries, rules) = self.values
            && let Some(sample) = (0..rows.len()).find(|&sample| !cell(sample).is_missing())
        {
            first_present = sample;
            self.decide(cell(sample), self.missing.cells + sample as u64, dictionaries, rules);
        }
        if let Values::Numbers(numbers) = &mut self.values {
            batch.numbers(place, values);
            if rows.len() < values.len() {
                *values = rows.iter().map(|&row| values[row]).collect();
            }
            values[..first_present].fill(f64::NAN);
            let mut unfit: usize = values.iter().map(|&value| usize::from(!numbers.input(value).is_finite())).sum();
            for (sample, value) in values.iter_mut().enumerate() {
                if unfit == 0 {
                    break;
                } else if !numbers.input(*value).is_finite() {
                    unfit -= 1;
                    let cell = cell(sample);
                    if !cell.is_missing() {
                        *value = numbers.read_odd(cell, || cell.not_a_number(&self.name, true)).ok_or(sample)?;
                    }
                    value.is_nan().then(|| self.missing.add(strata[sample]));
                }
            }
            if let Some(unit) = batch.unit(place) {
                match conversion(self.unit.get_or_insert_with(|| unit.to_owned()), unit) {
                    Some(1.0) => {}
                    Some(factor) => values.iter_mut().for_each(|value| *value *= factor),
                    // A zero is the same in every unit.
                    None if values.iter().any(|value| value.abs() > 0.0) => self.other_unit = Some(unit.to_owned()),
                    None => {}
                }
                self.decimal_mark = self.decimal_mark.or(batch.mark_beside_separators(place));
            }
            if self.is_exposure
                && let Some(sample) =
                    values.iter().position(|&it| !(f32::MIN_POSITIVE..=f32::MAX).contains(&(it as f32)))
            {
                return Err(sample);
            }
            numbers.add(values, strata, stratum_count, &mut self.chain, inputs);
            return Ok(());
        }
        for ((&row, &stratum), inputs) in rows.iter().zip(strata).zip(inputs) {
            let mut code = match &mut self.values {
                Values::Categories(categories) => categories.add(batch.cell(row, place), stratum, &mut self.chain),
                _ => None,
            };
            if self.is_text != Some(false) {
                code = self.add_text(code, batch.cell(row, place), |bag| block.push(own, bag));
            }
            inputs[0] = code.unwrap_or_else(|| {
                self.missing.add(stratum);
                self.chain.add_missing();
                f32::NAN
            });
        }
        Ok(())
    }

    /// Gives the cell's `code`, or else the handle that `keep` gives a text for which the dictionary has no room.
    fn add_text(&mut self, code: Option<f32>, cell: Cell<'_>, keep: impl FnOnce(Bag) -> f32) -> Option<f32> {
        let (Values::Categories(categories), Some(own)) = (&mut self.values, code) else {
            self.text_chain.add_missing();
            return code;
        };
        self.text_chain.add_hash(categories.text_hash(own, cell));
        let is_text = || texts::is_text(categories.entries());
        let is_kept = own == OTHER && *self.is_text.get_or_insert_with(is_text);
        Some(if is_kept { keep(Terms::raw(&cell.category())) } else { own })
    }

    fn is_text(&self) -> bool {
        self.is_text == Some(true) && self.categories().is_some()
    }

    pub fn vocabulary(&self) -> Option<Arc<Vocabulary>> {
        match &self.values {
            Values::Ragged(vocabulary) => Some(Arc::clone(vocabulary)),
            _ => self.is_text().then(|| Arc::new(Vocabulary::RawText)),
        }
    }

    fn decide(&mut self, cell: Cell<'_>, samples_before: u64, dictionaries: usize, rules: CategoryRules) {
        if cell.column_type() == ColumnType::Number {
            self.values = Values::Numbers(Numbers::of_head(Vec::from_iter(cell.number()), rules.rules).into());
        } else {
            self.values = Values::Categories(Categories::one_of(dictionaries, rules));
            self.first_word = cell.may_be_slip().then(|| (samples_before + 1, cell.not_a_number(&self.name, true)));
        }
    }

    /// At the end of a new table.
    pub fn settle(&mut self, has_dates: bool) {
        if let Values::Categories(categories) = &mut self.values {
            let entries = categories.entries();
            let is_text = *self.is_text.get_or_insert_with(|| {
                let is_other = || categories.are_dates() || (has_dates && texts::are_series(entries));
                texts::is_text(entries) && !is_other()
            });
            categories.settle_words(&mut self.missing, is_text);
        }
    }

    /// The hash of all its cells.
    pub fn chain(&self) -> Chain {
        if self.is_text() {
            return self.text_chain;
        }
        let mut chain = self.chain;
        self.categories().inspect(|categories| categories.complete(&mut chain));
        chain
    }

    /// Whether the whole of a new table showed that its first rows were misread.
    pub fn was_misread(&self) -> bool {
        self.dates().is_some_and(Dates::is_overturned) || self.numbers().is_some_and(|it| it.finer_scale().is_some())
    }

    /// To read it again, if it is numbers or dates.
    pub fn afresh(&self) -> Option<Self> {
        let dates = self.dates().map(|dates| Values::Dates(dates.afresh().into()));
        Some(Self::new(&self.name, dates.or_else(|| Some(Values::Numbers(self.numbers()?.afresh().into())))?))
    }

    pub fn numbers(&self) -> Option<&Numbers> {
        if let Values::Numbers(numbers) = &self.values { Some(numbers) } else { None }
    }

    pub fn dates(&self) -> Option<&Dates> {
        if let Values::Dates(dates) = &self.values { Some(dates) } else { None }
    }

    pub fn categories(&self) -> Option<&Categories> {
        if let Values::Categories(categories) = &self.values { Some(categories) } else { None }
    }

    /// Why the column is no use as an input, if so. A counter may jump in as many `gaps` between the `rows`.
    pub fn left_out(&self, rows: u64, gaps: u64) -> Option<LeftOut> {
        let (cells, is_complete) = (rows - self.missing.cells, self.missing.cells == 0);
        match &self.values {
            _ if cells > 0 && self.vocabulary().is_some() => None,
            Values::Numbers(numbers) if cells > 0 => {
                let (low, high) = numbers.range().filter(|_| is_complete)?;
                let counts = cells >= FEWEST_ROWS && numbers.steps + gaps >= cells && numbers.steps * 2 > cells;
                (low == high)
                    .then_some(LeftOut::Constant)
                    .or((counts && low.fract() == 0.0).then_some(LeftOut::Counter))
            }
            Values::Categories(categories) if cells > 0 => {
                if is_complete && categories.entries().len() == 1 && categories.others == 0 {
                    Some(LeftOut::Constant)
                } else if categories.are_dates() {
                    Some(LeftOut::Date)
                } else {
                    (cells >= FEWEST_ROWS && categories.are_distinct()).then_some(LeftOut::Distinct)
                }
            }
            Values::Dates(dates) if cells > 0 => {
                dates.range.filter(|(first, last)| is_complete && first == last).map(|_| LeftOut::Constant)
            }
            _ => Some(LeftOut::Empty),
        }
    }

    /// Whether the column alone tells the strata apart without a single error, given the `rows` of each.
    pub fn gives_label_away(&self, rows: &[u64]) -> bool {
        let can_tell = rows.len() > 1 && rows.iter().all(|&rows| rows >= FEWEST_ROWS) && !self.missing.is_mixed;
        match &self.values {
            Values::Numbers(numbers) => can_tell && numbers.separates_strata(),
            Values::Categories(categories) => can_tell && categories.separate_strata(rows.iter().sum()),
            Values::Dates(_) | Values::Ragged(_) | Values::Unknown(..) => false,
        }
    }

    /// Whether the column has as many values as a label usually does.
    pub fn resembles_label(&self) -> bool {
        match &self.values {
            Values::Numbers(numbers) => numbers.resembles_label(),
            Values::Categories(categories) => categories.resemble_label(),
            Values::Dates(_) | Values::Ragged(_) | Values::Unknown(..) => false,
        }
    }

    /// The final form of the input that has this `place` in a chunk.
    pub fn conclude(&self, place: usize) -> (InputColumn, Selected) {
        if let Some(vocabulary) = self.vocabulary() {
            let texts = self.categories().into_iter().flat_map(|it| it.entries()).map(|entry| Terms::raw(&entry.text));
            return (
                InputColumn::new(&self.name, ColumnKind::Ragged(vocabulary)),
                Selected { place, codes: None, texts: Some(texts.collect()) },
            );
        }
        let (kind, codes) = match &self.values {
            Values::Numbers(numbers) => (ColumnKind::Number { offset: numbers.offset }, None),
            Values::Dates(dates) => (dates.kind(), None),
            Values::Unknown(..) | Values::Ragged(_) => (ColumnKind::Number { offset: 0.0 }, None),
            Values::Categories(categories) => {
                let (values, codes) = categories.remembered();
                (ColumnKind::Category { values }, Some(codes))
            }
        };
        let (unit, scale) =
            (self.unit.clone().unwrap_or_default(), self.numbers().map(|it| it.scale).unwrap_or_default());
        let constraint = if self.is_exposure { Constraint::Proportional } else { Constraint::None };
        (
            InputColumn { unit, scale, constraint, ..InputColumn::new(&self.name, kind) },
            Selected { place, codes, texts: None },
        )
    }
}

/// One of a chunk's inputs that the schema keeps.
pub struct Selected {
    place: usize,
    /// The final code of each one in a chunk. Negative ones count from the end.
    codes: Option<Vec<f32>>,
    /// For a ragged input, what each code in a chunk stands for. Its other cells are handles.
    texts: Option<Vec<Bag>>,
}

impl Selected {
    pub(super) fn changes_cells(&self) -> bool {
        self.codes.is_some() || self.texts.is_some()
    }

    /// For a ragged input: its bag in a `row` of a chunk's inputs, unless that is missing.
    pub fn bag<'a>(&'a self, row: &[f32], block: &'a Ragged) -> Option<Option<&'a Bag>> {
        let (texts, cell) = (self.texts.as_ref()?, row[self.place]);
        Some(if cell >= 0.0 { texts.get(cell as usize) } else { block.get(cell) })
    }

    /// Its final value in a `row` of a chunk's inputs.
    #[inline]
    pub fn of(&self, row: &[f32]) -> f32 {
        match (&self.codes, row[self.place]) {
            (Some(codes), code) if code < 0.0 => codes[codes.len() - -code as usize],
            (Some(codes), code) if !code.is_nan() => codes[code as usize],
            (_, input) => input,
        }
    }
}
