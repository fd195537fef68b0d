//! Deciding from the flags and the first rows how each column of a new table is read.

use std::path::PathBuf;

use super::{
    Matching,
    cells::Missing,
    column::{Column, Freedom, Values},
    feed::{Extras, Feed, Opener, Pick},
    head::{Guess, Head},
    label::Classes,
    locate::Layout,
    looks,
    parser::{Labels, Parser},
};
use crate::{
    Error, Result,
    notice::Notice,
    source::{EmptyRows, Expected, Table},
    spec::InputSpec,
    text::shortened,
};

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
    pub fn new(files: &[PathBuf], options: &InputSpec, group: Option<&str>) -> Result<Self> {
        let lists = [&options.inputs, &options.ignore, &options.categorical].into_iter().flatten();
        let named = lists.chain(&options.label).chain(&options.weight).map(String::as_str).chain(group);
        let (opener, mut table) = Opener::start(files, options, Expected::of_flags(named), EmptyRows::Skip)?;
        let head = Head { rows: table.head(), missing: Missing::given_or_usual(options.missing.as_deref()) };
        let uses = assign_uses(&table, &head, options, group).map_err(|error| error.at(table.file()))?;
        let names = table.shape.names.clone();
        let categorical =
            names.pick_all(&options.categorical, "--categorical").map_err(|error| error.at(table.file()))?;
        let places =
            |wanted: &[Use]| (0..uses.len()).filter(|&place| wanted.contains(&uses[place])).collect::<Vec<_>>();

        let inputs = places(&[Use::Candidate, Use::Chosen, Use::Identifier]);
        let is_text = |place: usize| categorical[place] || uses[place] == Use::Identifier;
        let guess = |&place: &usize| if is_text(place) { Guess::Text } else { head.guess(place, &table) };
        let guesses: Vec<Guess> = inputs.iter().map(guess).collect();
        let dictionaries = guesses.iter().filter(|guess| !matches!(guess, Guess::Numbers(_))).count();
        let column = |(&place, guess): (&usize, Guess)| Column::new(&names.all()[place], guess.values(dictionaries));
        let columns: Vec<Column> = inputs.iter().zip(guesses).map(column).collect();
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

fn assign_uses(table: &Table, head: &Head, options: &InputSpec, group: Option<&str>) -> Result<Vec<Use>> {
    let (names, dims) = (&table.shape.names, table.shape.dims);
    let mut uses = vec![Use::Candidate; table.shape.width()];
    if uses.len() == 1 {
        return Err(Error::failure("the table has only one column")
            .cure("It needs inputs and a label. If they are there, name what separates them with --delimiter."));
    }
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
        let free: Vec<usize> = (0..uses.len()).filter(|&place| uses[place] == Use::Candidate).collect();
        let label = head
            .guess_label(names, &free, options)
            .ok_or_else(|| Error::failure("no column is left to be the label").cure("Name it with --label."))?;
        uses[label] = Use::Label;
    }
    let categorical = names.pick_all(&options.categorical, "--categorical")?;
    for (place, purpose) in uses.iter_mut().enumerate().filter(|(_, purpose)| **purpose == Use::Candidate) {
        *purpose = match place {
            _ if !options.inputs.is_empty() => Use::Ignored,
            // Every input of a vector file counts, so that a network fits the file's `#dims`.
            _ if categorical[place] || dims.is_some() => Use::Chosen,
            0 if table.shape.has_index() && !head.has_fractions(0, table) => Use::Index,
            _ if looks::names_identifier(&names.all()[place]) => Use::Identifier,
            _ => Use::Candidate,
        };
    }
    Ok(uses)
}
