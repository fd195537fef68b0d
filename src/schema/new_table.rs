//! Opening a table that has no schema yet.

use super::{
    Chunk, Matching, NumberScale, Reader,
    categories::{Categories, CategoryRules},
    date_evidence::holds_dates,
    dates::Dates,
    input::{Input, Values},
    label_choice,
    layout::{Layout, Pick, Picks},
    numbers::Numbers,
    uses::{self, LABEL_NAMES, Use},
};
use crate::{
    Error, Result,
    notice::Notice,
    ragged::Vocabulary,
    source::{Batch, Cell, ColumnType, Declared, Expected, Names, Source, Vote},
    spec::{InputSpec, ReadingRules, TaskKind},
    task::{Guess, LabelReader},
};

pub struct NewTable<'a> {
    pub reader: Reader<'a>,
    /// One for each column of the first table.
    pub uses: Vec<Use>,
    pub rules: CategoryRules,
}

/// Each costs another reading of the table.
const MOST_LATE_BANDS: usize = 20;
const MOST_CORRECTIONS: usize = 3;

impl<'a> NewTable<'a> {
    /// Without a `guess` from an earlier reading, the first rows give one.
    pub fn open(source: &Source<'a>, spec: &InputSpec, group: Option<&str>, guess: Option<Guess>) -> Result<Self> {
        let lists = [&spec.inputs, &spec.ignore, &spec.categorical, &spec.text].into_iter().flatten();
        let names = Names::new(lists.chain(&spec.label).chain(&spec.weight).map(String::as_str).chain(group));
        let (mut table, pending) =
            source.open(spec, Expected { names, usual_names: &LABEL_NAMES, ..Expected::default() })?;
        table.peek();
        let (head, header) = (&table.batch, &table.batch.header);
        let uses = uses::assign(head, spec, group).map_err(|error| error.at(&header.name))?;
        let places = |wanted: &[Use]| uses::places(&uses, wanted);
        let (labels, weight) = (places(&[Use::Label]), places(&[Use::Weight]).pop());
        let layout = Layout {
            names: header.columns.clone(),
            matching: if header.is_named { Matching::Name } else { Matching::Position },
            inputs: places(&[Use::Candidate, Use::Chosen, Use::Identifier, Use::Personal]),
            ignored: places(&[Use::Ignored, Use::Index]),
            picks: Picks {
                labels: labels.iter().copied().map(Pick::Required).collect(),
                weight: weight.map(Pick::Required),
                group: places(&[Use::Group]).pop().map(Pick::Required),
                ..Picks::default()
            },
            labels,
            weight,
            label_values: Vec::new(),
            is_new: true,
            counts_ignored: spec.counts_ignored,
        };
        let categorical = header.columns.pick_all(&spec.categorical, "--categorical")?;
        let texts = header.columns.pick_all(&spec.text, "--text")?;
        let mut is_text = Vec::from_iter(categorical.iter().zip(&texts).map(|(categorical, text)| categorical | text));
        places(&[Use::Identifier, Use::Personal]).into_iter().for_each(|place| is_text[place] = true);
        let rules = CategoryRules { rules: spec.rules, has_given_missing: spec.missing.is_some() };
        let reads_dates = spec.rules >= ReadingRules::V2 || spec.time_column.is_some();
        let time = spec.time_column.as_ref().and_then(|column| header.columns.pick(column, "--time-column").ok());
        let exposure = spec.exposure.as_ref().and_then(|column| header.columns.pick(column, "--exposure").ok());
        let mut inputs = typed_inputs(head, &layout.inputs, &is_text, rules);
        for (input, &place) in inputs.iter_mut().zip(&layout.inputs) {
            let holds_dates = || holds_dates(head, place, rules, spec.date_format, time == Some(place));
            if reads_dates && !is_text[place] && (head.header.declares_dates(place) || holds_dates()) {
                let dates = Dates::new(&Vec::from_iter(head.present(place)), spec.date_format, spec.rules);
                *input = Input::new(&input.name, Values::Dates(dates.into()));
            }
            if let Declared::Sparse(layout) = header.declared(place) {
                *input = Input::new(&input.name, Values::Ragged(Vocabulary::RawSparse(layout.clone()).into()));
            }
            if exposure == Some(place) {
                *input = Input::new(
                    &input.name,
                    Values::Numbers(Numbers::known(0.0, NumberScale::Plain, spec.rules).into()),
                );
                input.is_exposure = true;
            }
            input.is_text = (is_text[place] || !spec.finds_ragged()).then_some(texts[place]);
        }
        check_marks(head, layout.labels[0], spec)?;

        let notes = header.note.clone().map(Notice::Note);
        let is_unaided =
            spec.label.is_none() && spec.positive.is_empty() && spec.task.is_none_or(|task| task == TaskKind::Binary);
        let is_bare_vectors = is_unaided
            && header.may_be_bare_vectors()
            && inputs.iter().all(|input| matches!(input.values, Values::Numbers(_)))
            && label_choice::holds_targets(head, layout.labels[0]);
        let label_names = layout.names_of(&layout.labels);
        let label = if is_bare_vectors || (is_unaided && header.vectors.is_some()) {
            LabelReader::of_targets(label_names)
        } else {
            label_choice::reader(head, layout.labels[0], spec, guess)
        };
        let mut reader = Reader::new((table, pending), layout, inputs, label)?;
        reader.allows_mismatch = spec.allows_mismatch;
        reader.notices.extend(notes);
        if is_bare_vectors {
            let warning = "the last column holds fractions, read as the targets of a BBTools vector file; give --task regression if they are amounts, or --label if the label is elsewhere";
            reader.notices.push(Notice::Warning(warning.to_owned()));
        }
        Ok(Self { reader, uses, rules })
    }

    /// Pushes every sample to a new sink. Starts again where the first rows did not show that a column has bands, the
    /// order or century of its dates, or how tiny its numbers get.
    pub fn read_through<S>(
        open: impl Fn() -> Result<Self>,
        can_reread: bool,
        new_sink: impl Fn() -> S,
        push: impl Fn(&mut S, &Chunk) -> Result<()>,
    ) -> Result<(Self, S)> {
        let (mut banded, mut earlier, mut corrections) = (Vec::<(usize, Error)>::new(), Vec::<Input>::new(), 0);
        loop {
            let (mut table, mut sink) = (open()?, new_sink());
            let (columns, rules) = (table.reader.inputs.len(), table.rules);
            for (index, complaint) in banded.iter().filter(|(index, _)| *index < columns) {
                let input = &mut table.reader.inputs[*index];
                *input = Input::of_text(&input.name, Categories::one_of(columns, rules), Some(complaint.clone()));
            }
            for (input, earlier) in table.reader.inputs.iter_mut().zip(&earlier) {
                earlier.afresh().into_iter().filter(|_| !earlier.is_exposure).for_each(|afresh| *input = afresh);
            }
            match (table.reader.drain(|chunk| push(&mut sink, chunk)), table.reader.late_band) {
                (Err(complaint), Some(index))
                    if rules.rules >= ReadingRules::V2 && can_reread && banded.len() < MOST_LATE_BANDS =>
                {
                    banded.push((index, complaint));
                }
                (Ok(()), _)
                    if can_reread
                        && corrections < MOST_CORRECTIONS
                        && table.reader.inputs.iter().any(Input::was_misread) =>
                {
                    (earlier, corrections) = (table.reader.inputs, corrections + 1);
                }
                (outcome, _) => return outcome.map(|()| (table, sink)),
            }
        }
    }

    /// The columns that are parsed, each with its place in the table.
    pub fn inputs(&self) -> impl Iterator<Item = (usize, &Input)> {
        self.reader.layout.inputs.iter().copied().zip(&self.reader.inputs)
    }
}

/// Refuses a label of many numbers like `8,654` whose marks nothing settles, which would pass for text.
fn check_marks(head: &Batch, label: usize, spec: &InputSpec) -> Result<()> {
    let Some(cell) = head.present(label).find(|cell| cell.may_be_slip() && cell.is_ambiguous()) else { return Ok(()) };
    let texts: Vec<_> = head.present(label).map(Cell::category).collect();
    let vote = Vote::over(texts.iter().map(AsRef::as_ref));
    let is_amount = spec.task.map_or(vote.is_for_numbers() && !vote.has_few_numbers(), |it| it == TaskKind::Regression);
    if is_amount { Err(cell.not_a_number("", false)) } else { Ok(()) }
}

/// The columns at `places`, as the first rows show them. `is_text` marks the columns that are categories regardless.
fn typed_inputs(head: &Batch, places: &[usize], is_text: &[bool], rules: CategoryRules) -> Vec<Input> {
    let column_type = |&place: &usize| match head.column_type(place) {
        ColumnType::Number if rules.rules >= ReadingRules::V2 && head.has_bands(place) => ColumnType::Category,
        _ if is_text[place] => ColumnType::Category,
        column_type => column_type,
    };
    let types: Vec<ColumnType> = places.iter().map(column_type).collect();
    let dictionaries = types.iter().filter(|&&column_type| column_type != ColumnType::Number).count();
    let input = |(&place, column_type): (&usize, ColumnType)| {
        let (name, mut cells) = (&head.header.columns.all()[place], head.present(place));
        match column_type {
            ColumnType::Number => Input::new(
                name,
                Values::Numbers(Numbers::of_head(cells.filter_map(Cell::number).collect(), rules.rules).into()),
            ),
            ColumnType::Unknown => Input::new(name, Values::Unknown(dictionaries, rules)),
            ColumnType::Category | ColumnType::Date => {
                let word = cells.find(|cell| !is_text[place] && cell.may_be_slip());
                Input::of_text(
                    name,
                    Categories::one_of(dictionaries, rules),
                    word.map(|it| it.not_a_number(name, true)),
                )
            }
        }
    };
    places.iter().zip(types).map(input).collect()
}
