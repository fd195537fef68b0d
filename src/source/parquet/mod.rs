//! Parquet: a file, or a folder of parts, read by row group and only in the columns that are wanted.
//!
//! Columns go from the `parquet` crate's decoders straight into a batch. Its Arrow layer takes four times as long to
//! build.

mod ahead;
mod annotations;
mod columns;
mod damage;
mod decode;
mod dictionary;
mod fields;
mod flatbuffer;
mod folder;
mod meaning;
mod part;
mod period;

use std::{fs::File, io::Read, path::Path, sync::Arc};

pub use self::folder::check_output;
use self::{ahead::Ahead, fields::Field, folder::PartName, part::Part};
use super::{
    Batch, ColumnType, FileProfile, Format, Header, MAX_COLUMNS, Table, batch::Rows, header::too_many_columns,
    missing::Missing,
};
use crate::{
    Error, Result, files,
    frame::is_parquet_name,
    spec::{InputSpec, ReadingRules},
    text::{listed, shortened},
};

/// By its first bytes. A pipe is not looked at, since that would use it up.
pub fn recognises(path: &Path) -> bool {
    let mut start = [0; 5];
    let is_read = files::can_reread(path) && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    // The fifth byte tells it from a header that starts `PAR1`; an encrypted file starts `PARE`.
    path.is_dir()
        || (is_read && matches!(&start, b"PAR1\x15" | b"PARE\x15"))
        || (is_read && is_parquet_name(path) && start.starts_with(b"PAR") && !start[4].is_ascii_graphic())
}

pub fn open(path: &Path, spec: &InputSpec) -> Result<Table<'static>> {
    let (name, parts) = (files::display_name(path), folder::parts(path)?);
    let first = Part::open(&parts[0], spec.rules)?;
    if first.fields().is_empty() {
        return Err(Error::failure(format!("{name} has no column of numbers, text or dates"))
            .cure("Flatten its nested columns, and save it again."));
    }
    let fields = columns::of_parts(first.fields(), &parts, spec.rules)?;
    if fields.len() > MAX_COLUMNS {
        return Err(too_many_columns().at(name));
    }
    let names: Vec<String> = fields.iter().map(|field| field.name.clone()).collect();
    let types: Vec<ColumnType> = fields.iter().map(Field::column_type).collect();
    let left_out = listed(first.left_out().iter().map(|(name, why)| format!("{} ({why})", shortened(name))));
    let header = Header {
        file: Some(FileProfile::undelimited(&name, Format::Parquet)),
        cell_types: fields.iter().map(Field::cell_type).collect(),
        declarations: fields.iter().map(|field| field.declared.clone()).collect(),
        note: (!left_out.is_empty()).then(|| format!("{name}: left out {left_out}")),
        ..Header::new(&name, Some(&names), types, Missing::of(spec))
    };
    let wanted = vec![true; fields.len()];
    let rows = Parts { names: parts.into(), fields: fields.into(), rules: spec.rules, wanted, ahead: None };
    Ok(Table::new(Batch::new(header), rows))
}

struct Parts {
    names: Arc<[PartName]>,
    fields: Arc<[Field]>,
    rules: ReadingRules,
    wanted: Vec<bool>,
    /// From the first `read` on.
    ahead: Option<Ahead>,
}

impl Parts {
    fn cursor(&self) -> Cursor {
        Cursor {
            parts: Arc::clone(&self.names),
            fields: Arc::clone(&self.fields),
            rules: self.rules,
            opened: 0,
            part: None,
        }
    }
}

struct Cursor {
    parts: Arc<[PartName]>,
    fields: Arc<[Field]>,
    rules: ReadingRules,
    /// How many parts have been opened, and the last of them.
    opened: usize,
    part: Option<Part>,
}

impl Cursor {
    /// The part that has the next row, if there is one.
    fn current(&mut self) -> Result<Option<&mut Part>> {
        while !self.part.as_mut().is_some_and(Part::has_rows) {
            let Some(name) = self.parts.get(self.opened) else { return Ok(None) };
            self.part = Some(Part::open(name, self.rules)?.arranged_as(&self.fields));
            self.opened += 1;
        }
        Ok(self.part.as_mut())
    }
}

impl Rows for Parts {
    /// Goes across parts, so that the first rows are the same however a table is divided.
    fn peek(&mut self, batch: &mut Batch) {
        let mut cursor = self.cursor();
        while !batch.is_full()
            && let Ok(Some(part)) = cursor.current()
        {
            part.peek(batch, &self.wanted);
        }
    }

    fn read(&mut self, batch: &mut Batch) -> Result<()> {
        let ahead = match self.ahead.take() {
            Some(ahead) => ahead,
            None => {
                let (mut cursor, wanted) = (self.cursor(), self.wanted.clone());
                let read = move |batch: &mut Batch| cursor.current()?.map_or(Ok(()), |part| part.read(batch, &wanted));
                Ahead::start(Batch::new(batch.header.clone()), read)?
            }
        };
        self.ahead.insert(ahead).read(batch)
    }

    fn select(&mut self, wanted: Vec<bool>) {
        self.wanted = wanted;
    }
}
