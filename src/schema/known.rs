//! Reading a table the way a model's schema says.

use super::{
    Chunk, ColumnKind, ColumnProfile, Matching, Profile, Reader, Reading, Role, Schema,
    input::Input,
    layout::{Layout, Pick, Places},
    matrix, mismatch, remarks,
    uses::LABEL_NAMES,
};
use crate::{
    Error, Result,
    frame::{CellType, Column},
    notice::Notice,
    ragged::{Inputs, Ragged},
    source::{Expected, Names, Source},
    spec::InputSpec,
    task::LabelReader,
    text::{counted, quoted},
};

/// What to read from each row.
#[derive(Clone, Debug)]
pub enum Wanted {
    /// The inputs of every row, and the text of the columns in `copy`.
    Inputs { copy: Vec<String> },
    /// The inputs, targets and weights of the rows that have a label, and the columns to divide them `by`.
    Labelled { by: Option<String> },
}

/// Gives `take` every labelled sample. If `spec` `also_reads_training` samples, a cure must suit those too.
pub fn read_as(
    source: &Source<'_>,
    (schema, spec, group): (&Schema, &InputSpec, Option<&str>),
    also_reads_training: bool,
    take: impl FnMut(&Chunk) -> Result<()>,
) -> Result<Reading> {
    let is_matrix = source.matrix_width().is_some();
    if is_matrix && schema.outputs() > 1 {
        return Err(Error::usage(format!(
            "the model has {} outputs, but a matrix has labels for one",
            schema.outputs()
        )));
    }
    let mut reader = Reader::open_grouped(source, schema, spec, Wanted::Labelled { by: None }, group)?;
    reader.drain(take)?;
    reader.check_labels(also_reads_training)?;
    let (profile, classes) = reader.conclude_known();
    let label = if spec.positive.is_empty() || is_matrix { schema.label.clone() } else { reader.labels.reader.label() };
    Ok(Reading {
        schema: Schema { label, ..schema.clone() },
        profile,
        classes,
        selected: None,
        identifiers: Vec::new(),
    })
}

impl<'a> Reader<'a> {
    pub fn open(source: &Source<'a>, schema: &Schema, spec: &InputSpec, wanted: Wanted) -> Result<Self> {
        Self::open_grouped(source, schema, spec, wanted, None)
    }

    fn open_grouped(
        source: &Source<'a>,
        schema: &Schema,
        spec: &InputSpec,
        wanted: Wanted,
        group: Option<&str>,
    ) -> Result<Self> {
        schema.check()?;
        let (schema, spec) = match source.matrix_width() {
            Some(width) => (&of_matrix(schema, width)?, &InputSpec::default()),
            None => {
                let missing = spec.missing.clone().or(Some(schema.missing.clone()));
                (schema, &InputSpec { missing, rules: schema.rules, is_known: true, ..spec.clone() })
            }
        };
        let given = |column: &str, flag| Pick::Given { column: column.to_owned(), flag };
        let mut layout = Layout::of_schema(schema);
        let label = match &wanted {
            Wanted::Inputs { copy } => {
                layout.picks.copied = copy.clone();
                LabelReader::of_targets(Vec::new())
            }
            Wanted::Labelled { by } => {
                layout.picks.segments = by.clone();
                layout.picks.labels = match &spec.label {
                    Some(column) => vec![given(column, "--label")],
                    None => layout.labels.iter().copied().map(Pick::Required).collect(),
                };
                let weight = spec.weight.as_deref().map(|column| given(column, "--weight"));
                layout.picks.weight = weight.or(layout.weight.map(Pick::IfPresent));
                let own = schema.group.as_ref().and_then(|name| layout.names.find_exactly(name));
                layout.picks.group = group.map(|column| given(column, "--group")).or(own.map(Pick::IfPresent));
                LabelReader::of_label(&schema.label, spec)?
            }
        };
        let is_labelled = matches!(wanted, Wanted::Labelled { .. });
        let tables = source.open(spec, expected(schema, !is_labelled))?;
        let mut reader = Self::new(
            tables,
            layout,
            schema.inputs.iter().map(|input| Input::known(input, schema, spec.date_format)).collect(),
            label,
        )?;
        let types = reader.places.copied.iter().map(|&place| reader.table.batch.header.cell_type(place));
        reader.copied = reader.names_at(&reader.places.copied).into_iter().zip(types).collect();
        reader.allows_mismatch = spec.allows_mismatch;
        if let (true, Some(weight), None) = (is_labelled, &schema.weight, reader.places.weight) {
            let (table, weight) = (reader.name(), quoted(weight));
            let warning = format!("{table} has no column {weight}, so its rows weigh the same; --weight names one");
            reader.notices.push(Notice::Warning(warning));
        }
        Ok(reader)
    }

    pub fn copied_columns(&self) -> Vec<(String, CellType)> {
        self.copied.clone()
    }

    fn names_at(&self, places: &[usize]) -> Vec<String> {
        places.iter().map(|&place| self.table.batch.header.columns.all()[place].clone()).collect()
    }

    /// Before any row is read: looks for a row index in front, given the `range` of the first input in training.
    pub fn look_for_index(&mut self, range: Option<(f32, f32)>) {
        let may_be_shifted =
            self.places.is_by_position && self.places.unread_label.is_some() && self.places.inputs[0] == 0;
        if let (true, Some((low, high)), Some(numbers)) = (may_be_shifted, range, self.inputs[0].numbers()) {
            let know = |number| (low..=high).contains(&numbers.input(numbers.scale.apply(number)));
            self.shift = mismatch::displaced(&self.table.batch, know)
                .filter(|_| self.shift.as_ref().is_none_or(|it| !it.is_sure))
                .or(self.shift.take());
        }
    }

    /// The inputs of the first `rows`, which are still to be given out, in chunks of up to `max_rows`.
    pub fn preview(&mut self, rows: usize, max_rows: usize) -> Result<Inputs> {
        let (mut read, mut inputs, mut ragged) = (0, Vec::new(), Ragged::default());
        while read < rows
            && let Some(chunk) = self.read_known(max_rows.min(rows - read))?
        {
            read += chunk.inputs.nrows();
            (0..chunk.inputs.nrows()).for_each(|row| ragged.copy_row(&chunk.inputs, row, &mut inputs));
            self.previewed.push_back(chunk);
        }
        Ok(Inputs { cells: matrix(read, inputs), ragged: ragged.into() })
    }

    /// Up to `max_rows` rows, or a previewed chunk; `None` at the end.
    pub fn next_chunk(&mut self, max_rows: usize) -> Result<Option<Chunk>> {
        self.previewed.pop_front().map_or_else(|| self.read_known(max_rows), |chunk| Ok(Some(chunk)))
    }

    fn read_known(&mut self, max_rows: usize) -> Result<Option<Chunk>> {
        let Some(chunk) = self.read(max_rows.max(1))? else { return self.check_labels(false).map(|()| None) };
        let empty = chunk.inputs.rows().into_iter().filter(|row| row.iter().all(|input| input.is_nan()));
        self.empty_rows += empty.count() as u64;
        Ok(Some(chunk))
    }

    fn check_labels(&self, also_reads_training: bool) -> Result<()> {
        if !self.places.labels.is_empty() && self.labels.samples == 0 {
            return Err(Error::failure("there are no labelled rows")
                .at(self.name())
                .cure("Check that it is the right file, or name the label column with --label."));
        }
        self.labels.reader.check_known(&self.name(), also_reads_training)
    }

    /// What was read, with its fingerprint and notices.
    pub fn finish(mut self) -> Profile {
        self.conclude_known().0
    }

    fn conclude_known(&mut self) -> (Profile, Vec<usize>) {
        let mut columns: Vec<ColumnProfile> = self.inputs.iter().map(ColumnProfile::of_input).collect();
        let Places { weight, group, labels, .. } = &self.places;
        let others = [
            (weight.as_slice(), Role::Weight, 0),
            (group.as_slice(), Role::Group, 0),
            (labels, Role::Label, self.labels.unlabelled),
        ];
        for (places, role, missing) in others {
            columns.extend(self.names_at(places).iter().map(|name| ColumnProfile::new(name, role, missing)));
        }
        let (mut profile, classes) =
            self.conclude(&self.names_at(labels), columns, &Vec::from_iter(0..self.inputs.len()));

        profile.notices.extend(remarks::of_known(&Vec::from_iter(&self.inputs), &self.name()));
        if self.empty_rows > 0 {
            let rows = counted(self.empty_rows, "row");
            profile.notices.push(Notice::Note(format!("{}: every input is missing in {rows}", self.name())));
        }
        (profile, classes)
    }
}

impl Schema {
    /// For rows that are given as numbers alone.
    pub fn refuse_ragged(&self) -> Result<()> {
        self.ragged_inputs().next().map_or(Ok(()), |(input, _)| {
            Err(Error::usage(format!("no one number stands for a cell of {}", quoted(&self.inputs[input].name)))
                .cure("Give the rows as named columns."))
        })
    }

    /// What a reader makes of some texts in one input of categories.
    pub fn category_codes(&self, input: usize, texts: &[String]) -> Result<Vec<f32>> {
        let (only, mut codes) = (self.inputs[input].clone(), Vec::new());
        let source = Source::Columns([(only.name.clone(), Column::categories(texts))].into());
        let columns = [std::slice::from_ref(&only.name), self.label.columns()].concat();
        let schema = Self {
            inputs: vec![only],
            columns,
            weight: None,
            group: None,
            label: self.label.clone(),
            missing: self.missing.clone(),
            ..*self
        };
        let mut reader = Reader::open(&source, &schema, &InputSpec::default(), Wanted::Inputs { copy: Vec::new() })?;
        reader
            .drain(|chunk| {
                codes.extend(chunk.inputs.iter());
                Ok(())
            })
            .map(|()| codes)
    }
}

fn expected(schema: &Schema, has_empty_rows: bool) -> Expected {
    let categories = schema.inputs.iter().flat_map(|input| match &input.kind {
        ColumnKind::Category { values } => &values[..],
        ColumnKind::Number { .. } | ColumnKind::Date { .. } | ColumnKind::Ragged(_) => &[],
    });
    Expected {
        names: Names::new(schema.inputs.iter().map(|input| &input.name)),
        usual_names: &LABEL_NAMES,
        values: Some(categories.chain(schema.label.values()).cloned().collect()),
        columns: schema.columns.clone(),
        decimal_mark: schema.decimal_mark,
        first_sparse_index: schema.ragged_inputs().find_map(|(_, vocabulary)| vocabulary.first_index()),
        has_empty_rows,
    }
}

/// A bare matrix holds a model's inputs in order, with categories as their codes, and then the target.
fn of_matrix(schema: &Schema, width: usize) -> Result<Schema> {
    if width != schema.inputs.len() {
        return Err(Error::usage(format!("the model takes {} inputs, but the rows have {width}", schema.inputs.len())));
    }
    schema.refuse_ragged()?;
    let mut matrix = Schema { matching: Matching::Position, ..Schema::positional(width, 1) };
    for (column, input) in matrix.inputs.iter_mut().zip(&schema.inputs) {
        if let ColumnKind::Number { .. } | ColumnKind::Date { .. } = input.kind {
            (column.kind, column.scale, column.constraint) = (input.kind.clone(), input.scale, input.constraint);
        }
    }
    Ok(matrix)
}
