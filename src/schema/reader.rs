//! Reading files the way a model's schema says, in flat memory.

use std::path::PathBuf;

use ndarray::Array2;

use super::{
    Schema,
    cells::Missing,
    column::{Column, Freedom, Values},
    feed::{Extras, Feed, Opener, Pick},
    label::{Classes, Side},
    locate::Layout,
    names::Names,
    parser::{Labels, Parser},
    profile::{ColumnProfile, Profile, Role},
    survey::Sink,
};
use crate::{
    Error, Result,
    notice::Notice,
    source::{EmptyRows, Expected, Source},
    spec::InputSpec,
    task::Label,
    text::{counted, listed, quoted, shortened},
};

/// What to read from each row.
#[derive(Clone, Debug)]
pub enum Wanted {
    /// The inputs of every row, and the text of the columns in `copy`.
    Inputs { copy: Vec<String> },
    /// The inputs, targets and weights of the rows that have a label.
    Labelled,
}

/// Some rows, in file order.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// As in [`Samples`](super::Samples).
    pub inputs: Array2<f32>,
    /// No columns unless [`Wanted::Labelled`].
    pub targets: Array2<f32>,
    pub weights: Option<Vec<f32>>,
    /// (rows, copied columns), row-major.
    pub copied: Vec<String>,
}

/// What came of reading all the rows.
#[derive(Clone, Debug)]
pub struct Reading {
    pub fingerprint: String,
    pub notices: Vec<Notice>,
    /// The label as it was read, if it was wanted.
    pub label: Option<Label>,
}

pub struct Reader {
    feed: Feed,
    copied_names: Vec<String>,
    /// The schema's label, unless a flag replaced its values.
    known_label: Option<Label>,
    /// Rows that were given out with every input missing.
    empty_rows: u64,
    /// Whether the same flags also read the training samples, as they do for `--validation` and `--test` files.
    pub is_beside_training: bool,
}

impl Reader {
    pub fn open(source: &Source, schema: &Schema, options: &InputSpec, wanted: Wanted) -> Result<Self> {
        Self::open_grouped(source.paths(), schema, options, wanted, None)
    }

    pub fn open_grouped(
        files: &[PathBuf],
        schema: &Schema,
        options: &InputSpec,
        wanted: Wanted,
        group: Option<&str>,
    ) -> Result<Self> {
        schema.check()?;
        let layout = layout_of(schema);
        let missing = options.missing.clone().unwrap_or_else(|| schema.missing.clone());
        let options = InputSpec { missing: Some(missing.clone()), ..options.clone() };
        let given = |column: &str, flag| Pick::Given { column: column.to_owned(), flag };
        let (extras, labels, empty_rows) = match &wanted {
            Wanted::Inputs { copy } => {
                let copied = copy.iter().map(|column| given(column, "--copy")).collect();
                (Extras { copied, ..Extras::default() }, Labels::Unwanted, EmptyRows::Keep)
            }
            Wanted::Labelled => {
                let labels = label_reader(schema, &options)?;
                let picks = match &options.label {
                    Some(column) => vec![given(column, "--label")],
                    None => layout.labels.iter().copied().map(Pick::Required).collect(),
                };
                let weight = options
                    .weight
                    .as_deref()
                    .map(|column| given(column, "--weight"))
                    .or(layout.weight.map(Pick::IfPresent));
                let group = group.map(|column| given(column, "--group"));
                (Extras { labels: picks, weight, group, ..Extras::default() }, labels, EmptyRows::Skip)
            }
        };
        let (opener, table) = Opener::start(files, &options, Expected::of_schema(schema), empty_rows)?;
        let columns = schema.inputs.iter().map(|input| Column::of_kind(&input.name, &input.kind)).collect();
        let parser = Parser::new(columns, labels, Missing::new(&missing), Freedom::FixedByModel);
        let mut feed = Feed::new(opener, table, layout, extras, parser)?;
        if let (Wanted::Labelled, Some(weight), false) = (&wanted, &schema.weight, feed.parser.is_weighted) {
            let warning = format!(
                "{} has no column {}, so its rows weigh the same; --weight names one",
                feed.name(),
                quoted(weight)
            );
            feed.notices.push(Notice::Warning(warning));
        }
        let copied_names =
            feed.places.copied.iter().map(|&place| feed.table.shape.names.all()[place].clone()).collect();
        let known_label = options.positive.is_empty().then(|| schema.label.clone());
        Ok(Self { feed, copied_names, known_label, empty_rows: 0, is_beside_training: false })
    }

    pub fn copied_names(&self) -> Vec<String> {
        self.copied_names.clone()
    }

    /// Up to `max_rows` rows, or `None` at the end.
    pub fn next_chunk(&mut self, max_rows: usize) -> Result<Option<Chunk>> {
        let (mut inputs, mut targets, mut weights, mut copied) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut rows = 0;
        while rows < max_rows.max(1)
            && let Some(row) = self.feed.next()?
        {
            self.empty_rows += u64::from(row.inputs.iter().all(|input| input.is_nan()));
            inputs.extend_from_slice(row.inputs);
            targets.extend_from_slice(row.targets);
            weights.extend(row.weight);
            copied.extend(self.feed.places.copied.iter().map(|&place| self.feed.table.row().cell(place).to_owned()));
            rows += 1;
        }
        if rows == 0 {
            return self.check_labels().map(|()| None);
        }
        let weights = self.feed.parser.is_weighted.then_some(weights);
        Ok(Some(Chunk { inputs: matrix(rows, inputs), targets: matrix(rows, targets), weights, copied }))
    }

    pub fn drain_into(&mut self, sink: &mut impl Sink) -> Result<()> {
        while let Some(row) = self.feed.next()? {
            sink.push(&row)?;
        }
        self.check_labels()
    }

    fn check_labels(&self) -> Result<()> {
        match (&self.feed.parser.labels, &self.feed.parser.unknown_label_at) {
            (Labels::Classes(_) | Labels::Targets(_), _) if self.feed.parser.tally.rows() == 0 => {
                Err(Error::failure("there are no labelled rows")
                    .at(self.feed.name())
                    .cure("Check that it is the right file, or name the label column with --label."))
            }
            (Labels::Classes(classes), Some(place)) => Err(classes.unknown_values(self.is_beside_training).at(place)),
            (Labels::Classes(classes), None) if self.known_label.is_none() => {
                classes.check_positive().map(drop).map_err(|error| error.at(self.feed.name()))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(mut self) -> Reading {
        let positive = self.positive_side();
        let parser = &self.feed.parser;
        let label = match &parser.labels {
            Labels::Unwanted => None,
            Labels::Classes(classes) => self.known_label.clone().or_else(|| Some(classes.label())),
            Labels::Targets(_) => self.known_label.clone(),
        };
        let mut notices = self.feed.notices.clone();
        notices.extend(parser.tally.notices().chain(self.unseen_categories()));
        if self.empty_rows > 0 {
            let rows = counted(self.empty_rows, "row");
            notices.push(Notice::Note(format!("{}: every input is missing in {rows}", self.feed.name())));
        }
        Reading { fingerprint: parser.fingerprint(0..parser.columns.len(), positive), notices, label }
    }

    pub fn positive_side(&mut self) -> Side {
        self.feed.parser.settle()
    }

    /// A profile of the columns that were read, without notices.
    pub fn profile(&mut self) -> Profile {
        let positive = self.positive_side();
        let (parser, names) = (&self.feed.parser, self.feed.table.shape.names.all());
        let labels: Vec<String> = self.feed.places.labels.iter().map(|&place| names[place].clone()).collect();
        let mut columns: Vec<ColumnProfile> = parser.columns.iter().map(ColumnProfile::of_input).collect();
        columns.extend(self.feed.places.weight.map(|place| ColumnProfile::new(&names[place], Role::Weight, 0)));
        columns.extend(self.feed.places.group.map(|place| ColumnProfile::new(&names[place], Role::Group, 0)));
        columns.extend(labels.iter().map(|name| ColumnProfile::new(name, Role::Label, parser.tally.unlabelled)));
        let fingerprint = parser.fingerprint(0..parser.columns.len(), positive);
        let profile = Profile::of_targets(&labels, &parser.tally, positive, columns, fingerprint).with_classes(parser);
        Profile { files: self.feed.files.clone(), ..profile }
    }

    fn unseen_categories(&self) -> Option<Notice> {
        let unseen = self.feed.parser.columns.iter().filter_map(|column| match &column.values {
            Values::Text(text) => {
                let example = text.first_other.as_ref()?;
                Some(format!("{} in {} (such as {example})", counted(text.others, "cell"), shortened(&column.name)))
            }
            _ => None,
        });
        let unseen = listed(unseen);
        (!unseen.is_empty())
            .then(|| Notice::Warning(format!("{}: unseen categories count as rare ones: {unseen}", self.feed.name())))
    }
}

fn layout_of(schema: &Schema) -> Layout {
    let names = Names::new(&schema.columns);
    Layout {
        matching: schema.matching,
        inputs: schema.inputs.iter().filter_map(|input| names.find_exactly(&input.name)).collect(),
        labels: schema.label.columns().iter().filter_map(|name| names.find_exactly(name)).collect(),
        weight: schema.weight.as_ref().and_then(|name| names.find_exactly(name)),
        names,
    }
}

fn label_reader(schema: &Schema, options: &InputSpec) -> Result<Labels> {
    if schema.outputs() > 1 && (options.label.is_some() || !options.positive.is_empty()) {
        return Err(Error::usage(format!(
            "--label and --positive are for one output, and the model has {}",
            schema.outputs()
        ))
        .cure("Give a file with a column of targets for each output."));
    }
    let classes =
        |positive, negative| Labels::Classes(Box::new(Classes::new(&schema.label.columns()[0], positive, negative)));
    Ok(match &schema.label {
        _ if !options.positive.is_empty() => classes(&options.positive, &[]),
        Label::Classes { positive, negative, .. } => classes(positive, negative),
        Label::Targets { columns } => Labels::Targets(columns.clone()),
    })
}

/// Row-major `values` as a matrix of `rows`, which divide them evenly.
pub fn matrix(rows: usize, values: Vec<f32>) -> Array2<f32> {
    let columns = values.len().checked_div(rows).unwrap_or(0);
    Array2::from_shape_vec((rows, columns), values).expect("every row has the same length")
}
