//! Reading a new table from end to end, and concluding what its label and inputs are.

use std::path::PathBuf;

use super::{
    InputColumn, Schema,
    column::{Column, Values},
    label::{Classes, Side},
    looks,
    parser::{Labels, Row},
    plan::{Plan, Use},
    profile::{ColumnProfile, LeftOut, Profile, Role},
    verdict::{self, Kept},
};
use crate::{
    Error, Result, files,
    notice::Notice,
    source::Source,
    spec::InputSpec,
    task::Label,
    text::{argument, counted, listed, quoted, shortened},
};

/// Where parsed rows go.
pub trait Sink {
    fn push(&mut self, row: &Row<'_>) -> Result<()>;
}

impl Sink for () {
    fn push(&mut self, _: &Row<'_>) -> Result<()> {
        Ok(())
    }
}

pub struct Survey {
    pub schema: Schema,
    pub profile: Profile,
    pub positive: Side,
    /// The inputs of the schema, each with its place among those of a [`Row`].
    pub kept: Vec<(usize, Kept)>,
}

/// How `files` are read, in bounded memory.
pub fn profile(source: &Source, options: &InputSpec, group: Option<&str>) -> Result<Profile> {
    survey(source.paths(), options, group, || ()).map(|(survey, ())| survey.profile)
}

/// Reads the files once, or twice where their first rows pointed to the wrong label.
pub fn survey<S: Sink>(
    files: &[PathBuf],
    options: &InputSpec,
    group: Option<&str>,
    new_sink: impl Fn() -> S,
) -> Result<(Survey, S)> {
    let (mut plan, mut sink) = (Plan::new(files, options, group)?, new_sink());
    while let Some(row) = plan.feed.next()? {
        sink.push(&row)?;
    }
    if let Some(label) = plan.truer_label().filter(|_| options.label.is_none()) {
        if !files.iter().all(|file| files::can_reread(file)) {
            return Err(Error::failure(format!("the first rows did not show that the label is {}", quoted(&label)))
                .at(plan.feed.name())
                .cure(format!("A pipe cannot be read twice: give --label {}.", argument(&label))));
        }
        drop((plan, sink));
        return survey(files, &InputSpec { label: Some(label), ..options.clone() }, group, new_sink);
    }
    plan.check(options)?;
    Ok((plan.conclude(options)?, sink))
}

impl Plan {
    /// The columns that were parsed, each with its place in the table.
    fn columns(&self) -> impl Iterator<Item = (usize, &Column)> {
        self.feed.layout.inputs.iter().copied().zip(&self.feed.parser.columns)
    }

    fn classes(&self) -> Option<&Classes> {
        match &self.feed.parser.labels {
            Labels::Classes(classes) => Some(classes),
            Labels::Targets(_) | Labels::Unwanted => None,
        }
    }

    /// Two-valued columns with the name of a label, other than the one that was read as the label.
    fn rival_labels(&self) -> Vec<&Column> {
        let is_rival = |&(place, column): &(usize, &Column)| {
            self.uses[place] == Use::Candidate && looks::names_label(&column.name) && verdict::is_two_valued(column)
        };
        self.columns().filter(is_rival).map(|(_, column)| column).collect()
    }

    /// An input that the user may have meant as the label. A `y` of many values is more likely a coordinate.
    fn passed_over_label(&self) -> Option<&Column> {
        let is_named = |name: &str| name.len() > 1 && looks::names_label(name);
        let took_last = self.classes().is_some_and(|classes| !looks::names_label(&classes.column));
        let named =
            self.columns().find(|&(place, column)| self.uses[place] == Use::Candidate && is_named(&column.name));
        self.rival_labels().first().copied().or(named.filter(|_| took_last).map(|(_, column)| column))
    }

    /// The label by the rule, now that every row is known, if it is not the one that was guessed.
    fn truer_label(&self) -> Option<String> {
        let classes = self.classes()?;
        let holds_positive = matches!(classes.check_positive(), Ok(None)) && classes.is_given();
        let is_named = looks::names_label(&classes.column) && (classes.values.len() == 2 || holds_positive);
        let last = self
            .columns()
            .last()
            .filter(|&(place, _)| place > self.feed.layout.labels[0] && self.uses[place] == Use::Candidate);
        match (&self.rival_labels()[..], last) {
            _ if holds_positive => None,
            ([], _) if is_named => None,
            ([rival], _) if !is_named => Some(rival.name.clone()),
            (_, Some((_, last))) if verdict::is_two_valued(last) => Some(last.name.clone()),
            _ => None,
        }
    }

    fn check(&mut self, options: &InputSpec) -> Result<()> {
        let (parser, files) = (&self.feed.parser, self.feed.name());
        if let Some((_, complaint)) =
            parser.first_words.iter().find(|(index, _)| verdict::is_mostly_numbers(&parser.columns[*index]))
        {
            return Err(complaint.clone());
        }
        if parser.tally.seen == 0 {
            return Err(
                Error::failure(format!("{files} has no rows of samples")).cure("Check that it is the right file.")
            );
        }
        let two_valued = self.columns().filter(|(_, column)| verdict::is_two_valued(column));
        let other_label = match listed(two_valued.map(|(_, column)| shortened(&column.name))) {
            names if names.is_empty() => "name another column with --label".to_owned(),
            names => format!("name another column with --label (these have two values: {names})"),
        };
        if parser.tally.rows() == 0 {
            let label = quoted(&self.feed.layout.names.all()[self.feed.layout.labels[0]]);
            let (why, cure) = match parser.tally.unlabelled {
                0 => ("every weight is 0".to_owned(), "Give the rows weights of at least 1e-38.".to_owned()),
                _ => {
                    (format!("no row has a label in column {label}"), format!("Fill the column in, or {other_label}."))
                }
            };
            return Err(Error::failure(why).at(files).cure(cure));
        }
        let Some(classes) = self.classes() else { return Ok(()) };
        let (label, tally) = (quoted(&classes.column), classes.tally());
        if let Some(place) = &parser.unknown_label_at {
            return Err(Error::failure(format!("the label column {label} has more than two values: {tally}"))
                .at(place)
                .cure(format!("Name the positive ones with --positive, or {other_label}.")));
        }
        if classes.values.len() == 1 && options.positive.is_empty() {
            let cure = match parser.tally.unlabelled {
                0 => "Add samples of the other class".to_owned(),
                rows => format!(
                    "It is missing in {}: fill it in, give a --missing list without that word",
                    counted(rows, "row")
                ),
            };
            return Err(Error::failure(format!("the label column {label} has only one value: {tally}"))
                .at(files)
                .cure(format!("{cure}, or {other_label}.")));
        }
        let absent = classes.check_positive().map_err(|error| error.at(files))?;
        self.feed.notices.extend(absent);
        Ok(())
    }

    fn conclude(mut self, options: &InputSpec) -> Result<Survey> {
        let positive = self.feed.parser.settle();
        let (parser, layout) = (&self.feed.parser, &self.feed.layout);
        let columns = self.column_profiles();
        let is_input = |&(_, (place, _)): &(usize, (usize, &Column))| columns[place].role != Role::Ignored;
        let kept: Vec<(usize, Kept)> =
            self.columns().enumerate().filter(is_input).map(|(index, (_, column))| (index, Kept::of(column))).collect();
        let left_out =
            columns.iter().filter_map(|column| Some((column, column.reason.filter(|&why| why != LeftOut::Unwanted)?)));
        let left_out =
            listed(left_out.map(|(column, why)| format!("{} ({})", shortened(&column.name), why.describe())));
        if kept.is_empty() {
            let left_out = if left_out.is_empty() { left_out } else { format!("; left out: {left_out}") };
            return Err(Error::failure(format!("no column is left to be an input{left_out}"))
                .at(self.feed.name())
                .cure("Name the inputs with --inputs."));
        }

        let name = |&place: &usize| layout.names.all()[place].clone();
        let input = |(index, kept): &(usize, Kept)| InputColumn {
            name: parser.columns[*index].name.clone(),
            kind: kept.kind.clone(),
        };
        let schema = Schema {
            inputs: kept.iter().map(input).collect(),
            label: self
                .classes()
                .map_or_else(|| Label::Targets { columns: layout.labels.iter().map(name).collect() }, Classes::label),
            weight: layout.weight.as_ref().map(name),
            missing: parser.missing.words().to_vec(),
            columns: layout.names.all().to_vec(),
            matching: layout.matching,
        };
        let mut notices = self.feed.notices.clone();
        notices.extend(parser.tally.notices());
        if !left_out.is_empty() {
            notices.push(Notice::Note(format!("left out {left_out}; --inputs overrides this")));
        }
        notices.extend(self.warnings(&columns, options).into_iter().map(Notice::Warning));
        let fingerprint = parser.fingerprint(kept.iter().map(|(index, _)| *index), positive);
        let profile = Profile::of_targets(schema.label.columns(), &parser.tally, positive, columns, fingerprint)
            .with_classes(parser);
        Ok(Survey { schema, profile: Profile { files: self.feed.files, notices, ..profile }, positive, kept })
    }

    fn column_profiles(&self) -> Vec<ColumnProfile> {
        let parser = &self.feed.parser;
        let (mut parsed, mut ignored_missing) = (parser.columns.iter(), parser.ignored_missing.iter().copied());
        let profile = |(&purpose, name): (&Use, &String)| match purpose {
            Use::Label => Some(ColumnProfile::new(name, Role::Label, parser.tally.unlabelled)),
            Use::Weight => Some(ColumnProfile::new(name, Role::Weight, 0)),
            Use::Group => Some(ColumnProfile::new(name, Role::Group, 0)),
            Use::Ignored => {
                Some(ColumnProfile::new(name, Role::Ignored, ignored_missing.next()?).left_out(LeftOut::Unwanted))
            }
            Use::Index => {
                Some(ColumnProfile::new(name, Role::Ignored, ignored_missing.next()?).left_out(LeftOut::Index))
            }
            Use::Identifier => Some(ColumnProfile::of_input(parsed.next()?).left_out(LeftOut::Identifier)),
            Use::Chosen => Some(ColumnProfile::of_input(parsed.next()?)),
            Use::Candidate => {
                let column = parsed.next()?;
                let reason = verdict::left_out(column, &parser.tally, self.feed.files.len());
                Some(reason.into_iter().fold(ColumnProfile::of_input(column), ColumnProfile::left_out))
            }
        };
        self.uses.iter().zip(self.feed.layout.names.all()).filter_map(profile).collect()
    }

    fn warnings(&self, profiles: &[ColumnProfile], options: &InputSpec) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut giveaways = Vec::new();
        for (place, column) in self.columns() {
            let (name, flag) = (shortened(&column.name), argument(&column.name));
            if self.uses[place] == Use::Identifier && !self.uses.contains(&Use::Group) && verdict::repeats(column) {
                warnings.push(format!(
                    "the identifier {name} repeats; give --group {flag} to keep its rows on one side of the split"
                ));
            }
            if profiles[place].role == Role::Ignored {
                continue;
            }
            if verdict::gives_label_away(column, &self.feed.parser.tally) {
                giveaways.push(flag.clone());
            }
            if verdict::vanishes(column) {
                warnings
                    .push(format!("{name} varies by under 1e-38, which is lost; scale it up or take its logarithm"));
            }
            if let Values::Text(text) = &column.values
                && text.others > 0
            {
                let cells = counted(text.others, "cell");
                warnings.push(format!(
                    "{name} has too many values to count, so {cells} were taken as rare; --ignore {flag} leaves it out"
                ));
            }
        }
        if let Some(first) = giveaways.first().cloned() {
            let subject = if giveaways.len() == 1 { "" } else { "each of " };
            let names = listed(giveaways);
            warnings.push(format!(
                "{subject}{names} alone gives the label away; if it is not known before the label is, give --ignore {first}"
            ));
        }
        if let (None, Some(rival), Some(classes)) = (&options.label, self.passed_over_label(), self.classes()) {
            let (label, rival) = (shortened(&classes.column), argument(&rival.name));
            warnings.push(format!(
                "the label is {label}, and {rival} is an input; give --label {rival} if that is the label"
            ));
        }
        warnings
    }
}
