//! One Parquet file, row group by row group.

use std::{collections::HashMap, fmt, fs::File, ops::Range, sync::Arc};

use parquet::{
    basic::Compression,
    errors::ParquetError,
    file::{
        metadata::ParquetStatisticsPolicy,
        reader::{FileReader, SerializedFileReader},
        serialized_reader::ReadOptionsBuilder,
    },
};

use super::{
    damage::decoding,
    decode::{Decode, decoder},
    fields::{self, Field, Origin},
    folder::PartName,
    meaning::Meaning,
};
use crate::{
    Error, Result,
    source::{Batch, batch::MAX_TEXT_BYTES},
    spec::ReadingRules,
    text::quoted,
};

pub struct Part {
    name: String,
    reader: SerializedFileReader<File>,
    fields: Vec<Field>,
    left_out: Vec<(String, &'static str)>,
    table: Arc<[Field]>,
    /// For each column of the table, its place in `fields`.
    places: Vec<Option<usize>>,
    /// Likewise, for the current row group.
    decoders: Vec<Option<Box<dyn Decode>>>,
    /// Those that have been started.
    groups: usize,
    /// What is left of the current group, as rows of the file from 0.
    rows: Range<u64>,
}

impl Part {
    pub fn open(PartName { path, keys }: &PartName, rules: ReadingRules) -> Result<Self> {
        let (name, file) =
            (path.display().to_string(), File::open(path).map_err(|cause| Error::io("read", path, &cause))?);
        let options = ReadOptionsBuilder::new().with_column_stats_policy(ParquetStatisticsPolicy::SkipAll).build();
        let reader = decoding(&name, || {
            let reader = SerializedFileReader::new_with_options(file, options)?;
            let groups = reader.metadata().row_groups().iter().map(|group| u64::try_from(group.num_rows()).ok());
            let rows = groups.map(|rows| rows.map(i128::from)).sum::<Option<i128>>();
            match rows == Some(reader.metadata().file_metadata().num_rows().into()) {
                true => Ok(reader),
                false => Err(ParquetError::General("its counts of rows disagree".to_owned())),
            }
        })?;
        let (fields, left_out) = fields::of_file(reader.metadata().file_metadata(), keys, rules);
        let (table, places, decoders) = Default::default();
        Ok(Self { name, reader, fields, left_out, table, places, decoders, groups: 0, rows: 0..0 })
    }

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn left_out(&self) -> &[(String, &'static str)] {
        &self.left_out
    }

    /// Finds the table's columns by name, since parts may differ in their order.
    pub fn arranged_as(self, table: &Arc<[Field]>) -> Self {
        let places: HashMap<&str, usize> = self.fields.iter().map(|field| field.name.as_str()).zip(0..).collect();
        let find = |(place, field): (usize, &Field)| match self.fields.get(place) {
            Some(same) if same.name == field.name => Some(place),
            _ => places.get(field.name.as_str()).copied(),
        };
        Self { places: table.iter().enumerate().map(find).collect(), table: Arc::clone(table), ..self }
    }

    /// Starts the next row group, if the current one is used up.
    pub fn has_rows(&mut self) -> bool {
        while self.rows.is_empty()
            && let Some(group) = self.reader.metadata().row_groups().get(self.groups)
        {
            self.rows.end += group.num_rows() as u64;
            self.groups += 1;
            self.decoders = self.places.iter().map(|_| None).collect();
        }
        !self.rows.is_empty()
    }

    /// Unless texts are long, holds only one column's pages at a time, since it is not yet known which are needed.
    pub fn peek(&mut self, batch: &mut Batch, wanted: &[bool]) {
        let columns = || (0..wanted.len()).filter(|&column| wanted[column]);
        let most = rows_within_limit(columns().map(|column| {
            let bytes = self.cell_bytes(column);
            self.decoders[column] = None;
            bytes
        }));
        while !batch.is_full() && !self.rows.is_empty() {
            let rows = self.add_rows(batch, most);
            let is_last = batch.room() == 0 || self.rows.start + rows.len() as u64 == self.rows.end;
            for column in columns() {
                self.fill(batch, column, rows.clone()).ok();
                self.decoders[column].take_if(|_| is_last);
            }
            self.rows.start += rows.len() as u64;
        }
    }

    fn add_rows(&self, batch: &mut Batch, most: u64) -> Range<usize> {
        batch.add_rows(self.rows.start + 1, (self.rows.end - self.rows.start).min(most))
    }

    /// How long a column's texts may be in this row group: the longest of its dictionary, or else their mean. A fault
    /// comes up again when the column is read.
    fn cell_bytes(&mut self, column: usize) -> u64 {
        let Some(&Origin::Stored(leaf, Meaning::Text)) = self.places[column].map(|place| &self.fields[place].origin)
        else {
            return 0;
        };
        if self.decoders[column].is_none() {
            self.decoders[column] = self.decoder(leaf, Meaning::Text).ok();
        }
        let group = self.reader.metadata().row_group(self.groups - 1);
        let chunk = group.columns().get(leaf);
        let bytes = chunk.map_or(0, |it| it.unencoded_byte_array_data_bytes().unwrap_or(it.uncompressed_size()));
        let longest = self.decoders[column].as_ref().map_or(0, |decoder| decoder.longest());
        (bytes / group.num_rows()).unsigned_abs().max(longest as u64)
    }

    pub fn read(&mut self, batch: &mut Batch, wanted: &[bool]) -> Result<()> {
        batch.header.name.clone_from(&self.name);
        let most = rows_within_limit((0..wanted.len()).filter(|&it| wanted[it]).map(|column| self.cell_bytes(column)));
        let rows = self.add_rows(batch, most);
        (0..wanted.len())
            .filter(|&column| wanted[column])
            .try_for_each(|column| self.fill(batch, column, rows.clone()))?;
        self.rows.start += rows.len() as u64;
        Ok(())
    }

    fn fill(&mut self, batch: &mut Batch, column: usize, rows: Range<usize>) -> Result<()> {
        let (header, first) = (&batch.header, self.rows.start);
        let unlike = |how: &str| {
            Error::failure(format!("the column {} {how}", quoted(&header.columns.all()[column])))
                .at(&self.name)
                .cure("Write all the parts with the same columns, or leave this one out with --ignore.")
        };
        let field = match self.places[column] {
            Some(place) => &self.fields[place],
            None if self.table[column].is_late || (column == 0 && header.has_index) => return Ok(()),
            None => return Err(unlike("of the first part is not in this one")),
        };
        let (here, there) = (field.holds(), self.table[column].holds());
        if here != there && !field.is_null() {
            return Err(unlike(&format!("holds {here} here, but {there} in an earlier part")));
        }
        match field.origin {
            Origin::Key(ref value) => batch.fill(column, rows.map(|row| (row, value)), |slot, value| slot.text(value)),
            Origin::Counter { start, step } => batch.fill(column, rows.zip(first..), |slot, row| {
                slot.integer(i128::from(start) + i128::from(step) * i128::from(row));
            }),
            Origin::Stored(leaf, meaning) => {
                let mut decoder = self.decoders[column].take().map_or_else(|| self.decoder(leaf, meaning), Ok)?;
                let place = fmt::from_fn(|out| {
                    write!(out, "{}, column {}, from row {}", self.name, quoted(&field.name), first + 1)
                });
                decoding(place, || match decoder.read(rows.len())? == rows.len() {
                    true => Ok(()),
                    false => Err(ParquetError::EOF("the column ends before its row group".to_owned())),
                })?;
                self.decoders[column].insert(decoder).fill(batch, column, rows)
            }
        }
    }

    fn decoder(&self, leaf: usize, meaning: Meaning) -> Result<Box<dyn Decode>> {
        let group = self.groups - 1;
        let codec =
            match decoding(&self.name, || Ok(self.reader.metadata().row_group(group).column(leaf).compression()))? {
                Compression::BROTLI(_) => "Brotli",
                Compression::LZO => "LZO",
                _ => return decoding(&self.name, || decoder(&*self.reader.get_row_group(group)?, leaf, meaning)),
            };
        Err(Error::failure(format!("{} is compressed with {codec}, which cannot be read", self.name))
            .cure("Write it with Snappy, zstd, gzip or LZ4."))
    }
}

/// How many rows a batch may take at once, given the bytes of each of their cells.
fn rows_within_limit(cell_bytes: impl Iterator<Item = u64>) -> u64 {
    (MAX_TEXT_BYTES as u64 / cell_bytes.fold(1, u64::saturating_add)).max(1)
}
