//! Several tables as one stream of samples, in flat memory.

use std::{collections::VecDeque, sync::Arc};

use ndarray::Array2;

use super::{
    ColumnProfile, Profile, Stratum,
    constraints::not_an_exposure,
    fingerprint::fingerprint,
    input::{Input, Rows},
    label::Labels,
    layout::{Layout, Places},
    mismatch::{self, Shift, mismatch_error},
    ragged,
};
use crate::{
    Error, Result,
    frame::CellType,
    notice::Notice,
    ragged::Inputs,
    source::{Declared, FileProfile, Table, Tables},
    task::{LabelReader, Skipped},
    text::{counted, listed, quoted},
};

/// Some samples, in file order.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    pub inputs: Inputs,
    /// No columns unless labels are wanted.
    pub targets: Array2<f32>,
    pub weights: Option<Vec<f32>>,
    /// (rows, copied columns), row-major.
    pub copied: Vec<Copied>,
    pub strata: Vec<Stratum>,
    /// A hash of each row's group; empty without groups.
    pub groups: Vec<u64>,
    /// Each sample's place among the data rows, from 1.
    pub origins: Vec<u64>,
}

/// A cell as it stands, with what it means in its table's dialect.
#[derive(Clone, Debug)]
pub struct Copied {
    pub text: String,
    pub number: Option<f64>,
    pub is_missing: bool,
}

pub struct Reader<'a> {
    pub(super) layout: Layout,
    pub(super) inputs: Vec<Input>,
    pub(super) labels: Labels,
    pub(super) table: Table<'a>,
    pub(super) places: Places,
    /// Of the tables so far.
    pub(super) names: Vec<String>,
    pub(super) notices: Vec<Notice>,
    /// The missing cells of each of the layout's ignored columns.
    pub(super) ignored_missing: Vec<u64>,
    /// Rows that were given out with every input missing.
    pub(super) empty_rows: u64,
    /// The input whose numbers gave way to bands such as `3+`, if that was the last fault.
    pub(super) late_band: Option<usize>,
    pub(super) allows_mismatch: bool,
    /// Of the current table.
    pub(super) shift: Option<Shift>,
    /// Chunks that have been looked at, and are still to be given out.
    pub(super) previewed: VecDeque<Chunk>,
    /// The copied columns, as the first table spells and types them.
    pub(super) copied: Vec<(String, CellType)>,
    files: Vec<FileProfile>,
    pending: Tables<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        tables: (Table<'a>, Tables<'a>),
        layout: Layout,
        inputs: Vec<Input>,
        label: LabelReader,
    ) -> Result<Self> {
        let ((table, pending), ignored_missing) = (tables, vec![0; layout.ignored.len()]);
        let (labels, (places, names, notices, files)) = (Labels::new(label), Default::default());
        let mut reader = Self {
            layout,
            inputs,
            labels,
            table,
            places,
            names,
            notices,
            ignored_missing,
            empty_rows: 0,
            late_band: None,
            allows_mismatch: false,
            shift: None,
            previewed: VecDeque::new(),
            copied: Vec::new(),
            files,
            pending,
        };
        reader.enter_table()?;
        Ok(reader)
    }

    fn enter_table(&mut self) -> Result<()> {
        let header = &mut self.table.batch.header;
        let places = self.layout.places_in(header).map_err(|error| error.at(&header.name))?;
        if !self.names.is_empty() && places.weight.is_some() != self.places.weight.is_some() {
            return Err(Error::failure("only some of the files have weights")
                .at(&header.name)
                .cure("Give them all a weight column, or none."));
        }
        if !self.names.is_empty() && places.copied.len() != self.places.copied.len() {
            return Err(Error::failure("a range in --copy holds another number of columns than in the first file")
                .at(&header.name)
                .cure("List the columns one by one."));
        }
        for (input, &place) in self.inputs.iter().zip(&places.inputs) {
            if let (Declared::Sparse(layout), Some(vocabulary)) = (header.declared(place), input.vocabulary())
                && let Some(name) = vocabulary.misplaced(layout)
            {
                return Err(Error::failure(format!("the sparse column {} is not in its place", quoted(name)))
                    .at(&header.name)
                    .cure("Declare the same attributes as in training, in the same order."));
            }
        }
        self.places = places;
        self.names.push(header.name.clone());
        self.files.extend(header.file.clone());
        if self.places.is_by_position && !self.layout.is_new && header.file.is_some() {
            self.table.peek();
            let label = self.places.unread_label.map(|place| (place, &self.layout.label_values[..]));
            self.shift = mismatch::shifted(&self.table.batch, &self.places, label);
        }
        let ignored = self.places.ignored.iter().flatten().filter(|_| self.layout.counts_ignored);
        self.table.select(self.places.needed().chain(ignored.copied()));
        Ok(())
    }

    fn leave_table(&mut self) {
        let header = &mut self.table.batch.header;
        self.notices.extend(header.doubt.take().map(Notice::Warning));
        if let rows @ 1.. = std::mem::take(&mut header.padding_rows) {
            let (name, rows) = (&header.name, counted(rows, "row"));
            self.notices.push(Notice::Note(format!("{name}: skipped {rows} of only delimiters at the end")));
        }
    }

    /// The tables so far, for messages about them all.
    pub fn name(&self) -> String {
        listed(self.names.iter().cloned())
    }

    pub(super) fn drain(&mut self, mut take: impl FnMut(&Chunk) -> Result<()>) -> Result<()> {
        while let Some(chunk) = self.read(self.table.batch.usual_rows())? {
            take(&chunk)?;
        }
        Ok(())
    }

    /// Up to `most` samples, or `None` at the end.
    pub(super) fn read(&mut self, most: usize) -> Result<Option<Chunk>> {
        let (mut chunk, mut inputs, mut targets) = (Chunk::default(), Vec::new(), Vec::new());
        while chunk.origins.len() < most {
            // A fault in the rows before a damaged one comes first.
            let outcome = self.table.advance(most - chunk.origins.len());
            self.check_shift()?;
            self.read_batch(&mut chunk, &mut inputs, &mut targets).and(outcome)?;
            if let Some(why) = mismatch::changed_units(&self.inputs).filter(|_| !self.allows_mismatch) {
                return Err(mismatch_error(why, "Write each column one way").at(&self.table.batch.header.name));
            }
            if self.labels.reader.has_failed() {
                (chunk, inputs, targets) = Default::default();
            }
            if self.table.batch.rows() == 0 {
                self.leave_table();
                let Some(table) = self.pending.next() else { break };
                self.table = table?;
                self.enter_table()?;
            }
        }
        let rows = chunk.origins.len();
        Ok((rows > 0).then(|| Chunk {
            inputs: chunk.inputs.with_cells(matrix(rows, inputs)),
            targets: matrix(rows, targets),
            ..chunk
        }))
    }

    fn check_shift(&mut self) -> Result<()> {
        match self.shift.take() {
            Some(Shift { message, is_sure: true }) if !self.allows_mismatch => {
                return Err(mismatch_error(message, "Save it without one, or with a header"));
            }
            shift => self.notices.extend(shift.map(|shift| Notice::Warning(shift.message))),
        }
        Ok(())
    }

    /// Goes column by column, but reports the first fault in the order of the rows.
    fn read_batch(&mut self, chunk: &mut Chunk, inputs: &mut Vec<f32>, targets: &mut Vec<f32>) -> Result<()> {
        let (batch, places) = (&self.table.batch, &self.places);
        mismatch::check_twins(batch, &places.twins)?;
        let (earlier, mut rows) = (chunk.strata.len(), Vec::with_capacity(batch.rows()));
        if self.labels.read_repeats(batch, places, chunk, targets) {
            rows.extend(0..batch.rows());
        }
        let mut outcome = (rows.len()..batch.rows()).try_for_each(|row| {
            rows.extend(self.labels.read((batch, row), places, chunk, targets)?.then_some(row));
            Ok(())
        });
        let (width, stratum_count, mut scratch) = (self.inputs.len(), self.labels.strata.rows.len(), Vec::new());
        inputs.resize(chunk.strata.len() * width, 0.0);
        for (index, (input, &place)) in self.inputs.iter_mut().zip(&places.inputs).enumerate() {
            let samples = Rows { batch, rows: &rows, strata: &chunk.strata[earlier..], stratum_count };
            let column = inputs.get_mut(earlier * width + index..).unwrap_or_default().chunks_mut(width);
            if let Err(sample) =
                input.read(&samples, place, column, &mut scratch, (Arc::make_mut(&mut chunk.inputs.ragged), index))
            {
                let cell = batch.cell(rows[sample], place);
                outcome = Err(match input.vocabulary() {
                    Some(_) => ragged::not_sparse(cell),
                    None if input.is_exposure => not_an_exposure(cell),
                    None => cell.not_a_number(&input.name, self.layout.is_new),
                });
                self.late_band = (batch.has_bands(place) && !input.is_exposure).then_some(index);
                rows.truncate(sample);
            }
            input.dates().map_or(Ok(()), |dates| dates.check(false))?;
        }
        for (missing, place) in self.ignored_missing.iter_mut().zip(&places.ignored) {
            let is_missing = |&&row: &&usize| place.is_none_or(|place| batch.cell(row, place).is_missing());
            *missing += rows.iter().filter(is_missing).count() as u64;
        }
        for &row in rows.iter().filter(|_| !places.copied.is_empty()) {
            let cells = places.copied.iter().map(|&place| batch.cell(row, place));
            chunk.copied.extend(cells.map(|cell| Copied {
                text: cell.category().into_owned(),
                number: cell.number(),
                is_missing: cell.is_missing(),
            }));
        }
        outcome
    }

    /// Settles the classes, and gives the profile and the class of each stratum. `used` are places in `inputs`.
    pub(super) fn conclude(
        &mut self,
        label: &[String],
        columns: Vec<ColumnProfile>,
        used: &[usize],
    ) -> (Profile, Vec<usize>) {
        let labels = &mut self.labels;
        let strata = labels.strata.by_class(&labels.reader.settle());
        let rows: Vec<u64> =
            strata.iter().map(|&stratum| labels.strata.rows.get(stratum).copied().unwrap_or(0)).collect();
        let mut classes: Vec<usize> = (0..strata.len()).collect();
        classes.sort_by_key(|&class| strata[class]);
        // The first class has the stratum that is left.
        let mut chains = labels.chains;
        strata.iter().skip(1).for_each(|&stratum| chains[0].add(stratum as u64));
        let skipped = Skipped { rows_without_label: labels.unlabelled, rows_without_weight: labels.weightless };
        let inputs: Vec<_> = used.iter().map(|&index| self.inputs[index].chain()).collect();
        let profile = Profile {
            files: self.files.clone(),
            rows: labels.samples,
            label: labels.reader.profile(label, &rows, skipped),
            columns,
            fingerprint: fingerprint(inputs.iter().copied().chain(chains)),
            chains: (inputs, chains),
            notices: self.notices.iter().cloned().chain(labels.notices()).collect(),
        };
        (profile, classes)
    }
}

/// Row-major `values` as a matrix of `rows`, which divide them evenly.
pub fn matrix(rows: usize, values: Vec<f32>) -> Array2<f32> {
    let columns = values.len().checked_div(rows).unwrap_or(0);
    Array2::from_shape_vec((rows, columns), values).expect("every row has the same length")
}
