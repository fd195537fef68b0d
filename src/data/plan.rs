//! Deciding from the flags and the first rows how each column of a new table is read.

use std::{collections::HashSet, path::PathBuf};

use super::{
    Delimiter, InputOptions, Matching,
    cells::Missing,
    classes,
    column::{self, Column, Freedom, Numbers, Text, Values},
    dictionary::Dictionary,
    feed::{Extras, Feed, Opener, Pick},
    label::Classes,
    locate::Layout,
    looks::{self, Vote},
    names::Names,
    parser::{Labels, Parser},
    table::{EmptyRows, Line, Table},
    wording::shortened,
};
use crate::{Error, Result, notice::Notice};

/// A few words at the top of a sparse column may be slips, so the verdict waits for the rest.
const FEWEST_VOTES: usize = 10;

/// What a column is for, as far as can be told before the rows are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// An input, unless its values speak against it.
    Candidate,
    /// An input, because a flag says so.
    Chosen,
    /// Read only to see whether it repeats.
    Identifier,
    Index,
    Ignored,
    Label,
    Weight,
    Group,
}

pub struct Plan {
    pub feed: Feed,
    /// One for each column of the first file.
    pub uses: Vec<Use>,
}

impl Plan {
    pub fn new(files: &[PathBuf], options: &InputOptions, group: Option<&str>) -> Result<Self> {
        let lists = [&options.inputs, &options.ignore, &options.categorical].into_iter().flatten();
        let named = lists.chain(&options.label).chain(&options.weight).map(String::as_str).chain(group);
        let (opener, mut table) = Opener::start(files, options, Names::new(named), EmptyRows::Skip)?;
        let head = Head { rows: table.head(), missing: Missing::given_or_usual(options.missing.as_deref()) };
        let uses = assign_uses(&table, &head, options, group).map_err(|error| error.at(table.file()))?;
        let names = table.shape.names.clone();
        let categorical =
            names.pick_all(&options.categorical, "--categorical").map_err(|error| error.at(table.file()))?;
        let places =
            |wanted: &[Use]| (0..uses.len()).filter(|&place| wanted.contains(&uses[place])).collect::<Vec<_>>();

        let inputs = places(&[Use::Candidate, Use::Chosen, Use::Identifier]);
        let is_text = |place: usize| categorical[place] || uses[place] == Use::Identifier;
        let column = |&place: &usize| {
            let text = Text::new(Dictionary::one_of(inputs.len()));
            let values = if is_text(place) { Values::Text(text) } else { head.values(place, &table, text) };
            Column::new(&names.all()[place], values)
        };
        let columns: Vec<Column> = inputs.iter().map(column).collect();
        let first_words = (inputs.iter().enumerate())
            .filter(|&(_, &place)| !is_text(place))
            .filter(|&(index, _)| matches!(columns[index].values, Values::Text(_)))
            .filter_map(|(index, &place)| Some((index, head.first_word(place, &table)?)))
            .collect();

        let labels = places(&[Use::Label]);
        let label_names: Vec<String> = labels.iter().map(|&place| names.all()[place].clone()).collect();
        let is_unaided = options.label.is_none() && options.positive.is_empty();
        let is_bare_vectors = is_unaided && head.is_bare_vectors(&table, &columns, labels[0]);
        let label_reader = if is_bare_vectors || (is_unaided && table.shape.dims.is_some()) {
            Labels::Targets(label_names)
        } else {
            Labels::Classes(Box::new(Classes::new(&label_names[0], &options.positive, &[])))
        };

        let weight = places(&[Use::Weight]).pop();
        let extras = Extras {
            labels: labels.iter().copied().map(Pick::Required).collect(),
            weight: weight.map(Pick::Required),
            group: places(&[Use::Group]).pop().map(Pick::Required),
            copied: Vec::new(),
            ignored: places(&[Use::Ignored, Use::Index]),
        };
        let matching = if table.shape.header.is_some() { Matching::Name } else { Matching::Position };
        let layout = Layout { names, matching, inputs, labels, weight };
        let mut parser = Parser::new(columns, label_reader, head.missing, Freedom::Open);
        parser.first_words = first_words;
        let mut feed = Feed::new(opener, table, layout, extras, parser)?;
        if is_bare_vectors {
            let warning = "the last column holds fractions, read as the targets of a BBTools vector file; give --label if the label is elsewhere";
            feed.notices.push(Notice::Warning(warning.to_owned()));
        }
        Ok(Self { feed, uses })
    }
}

fn assign_uses(table: &Table, head: &Head, options: &InputOptions, group: Option<&str>) -> Result<Vec<Use>> {
    let (names, dims) = (&table.shape.names, table.shape.dims);
    let mut uses = vec![Use::Candidate; table.shape.width()];
    let mut claim = |place: usize, purpose: Use, flag: &str| match std::mem::replace(&mut uses[place], purpose) {
        Use::Candidate => Ok(()),
        _ => Err(Error::failure(format!(
            "column {} is given to {flag}, but it has another use",
            shortened(&names.all()[place])
        ))
        .cure("Give each column to only one of --label, --weight, --group and --inputs.")),
    };
    if let Some(label) = &options.label {
        claim(names.pick(label, "--label")?, Use::Label, "--label")?;
    }
    let weight = options.weight.as_ref().map(|weight| names.pick(weight, "--weight")).transpose()?;
    if let Some(place) = weight.or(dims.and_then(|dims| dims.weight)) {
        claim(place, Use::Weight, "--weight")?;
    }
    if let Some(group) = group {
        claim(names.pick(group, "--group")?, Use::Group, "--group")?;
    }
    let ignored = names.pick_all(&options.ignore, "--ignore")?;
    for (place, _) in names
        .pick_all(&options.inputs, "--inputs")?
        .iter()
        .enumerate()
        .filter(|&(place, &chosen)| chosen && !ignored[place])
    {
        claim(place, Use::Chosen, "--inputs")?;
    }
    for (purpose, _) in
        uses.iter_mut().zip(ignored).filter(|(purpose, ignored)| *ignored && **purpose == Use::Candidate)
    {
        *purpose = Use::Ignored;
    }
    for place in dims.into_iter().flat_map(|dims| dims.output_places()) {
        if uses[place] == Use::Candidate {
            let is_target = options.label.is_none() && (options.positive.is_empty() || !uses.contains(&Use::Label));
            uses[place] = if is_target { Use::Label } else { Use::Ignored };
        }
    }
    if !uses.contains(&Use::Label) {
        let label = head
            .guess_label(names, &uses, options)
            .ok_or_else(|| Error::failure("no column is left to be the label").cure("Name it with --label."))?;
        uses[label] = Use::Label;
    }
    let categorical = names.pick_all(&options.categorical, "--categorical")?;
    for (place, purpose) in uses.iter_mut().enumerate().filter(|(_, purpose)| **purpose == Use::Candidate) {
        *purpose = match place {
            _ if !options.inputs.is_empty() => Use::Ignored,
            // Every input of a vector file counts, so that a network fits the file's `#dims`.
            _ if categorical[place] || dims.is_some() => Use::Chosen,
            0 if table.shape.has_index() => Use::Index,
            _ if looks::names_identifier(&names.all()[place]) => Use::Identifier,
            _ => Use::Candidate,
        };
    }
    if uses.len() == 1 {
        return Err(Error::failure("the table has only one column")
            .cure("It needs inputs and a label. If they are there, name what separates them with --delimiter."));
    }
    Ok(uses)
}

/// The first rows of the first file.
struct Head {
    rows: Vec<Line>,
    missing: Missing,
}

impl Head {
    fn cells(&self, place: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(place)).filter(|cell| !self.missing.has_word(cell))
    }

    fn labels(&self, place: usize) -> HashSet<String> {
        self.cells(place).map(classes::key).collect()
    }

    fn values(&self, place: usize, table: &Table, text: Box<Text>) -> Values {
        let numbers: Vec<f64> = self.cells(place).filter_map(|cell| table.decimal_mark.parse(cell)).collect();
        let cells = self.cells(place).count();
        if table.shape.dims.is_some()
            || (cells > 0 && (numbers.len() == cells || Vote::over(self.cells(place)).is_for_numbers()))
        {
            Values::Numbers(Numbers::suited_to(numbers))
        } else if cells < FEWEST_VOTES && numbers.is_empty() {
            Values::Unknown(text)
        } else {
            Values::Text(text)
        }
    }

    /// The complaint about the first cell that is no number.
    fn first_word(&self, place: usize, table: &Table) -> Option<Error> {
        let is_word = |cell| !self.missing.has_word(cell) && table.decimal_mark.parse(cell).is_none();
        let row = self.rows.iter().find(|row| is_word(row.cell(place)))?;
        let name = &table.shape.names.all()[place];
        let complaint = column::not_a_number(row.cell(place), name, table.decimal_mark, &self.missing, Freedom::Open);
        Some(complaint.at(table.place(row.number, Some(place))))
    }

    /// A file sorted by class shows one value at its top, so the guess is checked once every row has been read.
    fn guess_label(&self, names: &Names, uses: &[Use], options: &InputOptions) -> Option<usize> {
        let free = || (0..uses.len()).filter(|&place| uses[place] == Use::Candidate);
        let named: Vec<(usize, HashSet<String>)> = free()
            .filter(|&place| looks::names_label(&names.all()[place]))
            .map(|place| (place, self.labels(place)))
            .collect();
        let only = |test: &dyn Fn(&HashSet<String>) -> bool| {
            let mut passed = named.iter().filter(|(_, values)| test(values));
            passed.next().filter(|_| passed.next().is_none()).map(|(place, _)| *place)
        };
        let holds_positive =
            |values: &HashSet<String>| options.positive.iter().any(|value| values.contains(&classes::key(value)));
        only(&holds_positive)
            .or_else(|| only(&|values| values.len() == 2))
            .or_else(|| only(&|values| values.len() <= 2))
            .or_else(|| free().next_back())
    }

    /// BBTools reads tab-separated numbers with no header at all, and their targets may be fractions.
    fn is_bare_vectors(&self, table: &Table, columns: &[Column], label: usize) -> bool {
        table.shape.header.is_none()
            && table.shape.dims.is_none()
            && table.delimiter() == Delimiter::TAB
            && columns.iter().all(|column| matches!(column.values, Values::Numbers(_)))
            && self.cells(label).all(|cell| matches!(table.decimal_mark.parse(cell), Some(0.0..=1.0)))
            && self.labels(label).len() > 2
    }
}
