//! Reading a new table from end to end, and concluding what its label and inputs are.

use super::{
    Chunk, ColumnProfile, Identifier, Profile, Reading, Role, Schema,
    categories::Categories,
    identifiers,
    input::{Input, Selected, Values},
    new_table::NewTable,
    profile::LeftOut,
    remarks,
    uses::Use,
};
use crate::{
    Error, Result,
    notice::Notice,
    parallel::Stop,
    source::Source,
    spec::{InputSpec, ReadingRules},
    text::{argument, counted, flag_list, listed, quoted, shortened},
};

/// How a table is read, in bounded memory.
pub fn profile(source: &Source<'_>, spec: &InputSpec, group: Option<&str>, stop: &Stop) -> Result<Profile> {
    let (Reading { mut profile, identifiers, .. }, ()) =
        infer(source, &InputSpec { counts_ignored: true, ..spec.clone() }, group, || (), |(), _| stop.check())?;
    profile.notices.extend(identifiers.first().filter(|_| group.is_none()).map(|it| {
        match spec.rules >= ReadingRules::V3 {
            true => Notice::Note(format!("the rows of each {} stay on one side of a split", shortened(&it.name))),
            false => it.warning(),
        }
    }));
    Ok(profile)
}

/// Pushes every sample to a new sink. Starts again with another where the first rows misled about the label.
pub fn infer<S>(
    source: &Source<'_>,
    spec: &InputSpec,
    group: Option<&str>,
    new_sink: impl Fn() -> S,
    push: impl Fn(&mut S, &Chunk) -> Result<()>,
) -> Result<(Reading, S)> {
    let is_matrix = source.matrix_width().is_some();
    let (is_label_given, mut guess) = (spec.label.is_some(), None);
    let spec = &mut if is_matrix { InputSpec { task: spec.task, ..InputSpec::default() } } else { spec.clone() };
    let (mut table, sink) = loop {
        let open = || NewTable::open(source, spec, group, guess);
        let (table, sink) = NewTable::read_through(open, source.can_reread(), &new_sink, &push)?;
        if !table.reconsider(source, spec, &mut guess)? {
            break (table, sink);
        }
    };
    if !is_label_given {
        table.check_guessed_label()?;
    }
    let notices = [table.check()?, table.check_task()?, table.tell_of_label().filter(|_| !is_label_given)];
    table.reader.notices.extend(notices.into_iter().flatten());
    let mut reading = table.conclude(spec)?;
    // The warnings' cures are flags, which do not apply to a matrix.
    if !is_matrix {
        let warnings = table.warnings(&reading.profile.columns, spec);
        reading.profile.notices.extend(warnings.into_iter().map(Notice::Warning));
    }
    Ok((reading, sink))
}

impl NewTable<'_> {
    fn check(&self) -> Result<Option<Notice>> {
        let (reader, labels, name) = (&self.reader, &self.reader.labels, self.reader.name());
        let slips = reader.inputs.iter().filter_map(|input| {
            input.first_word.as_ref().filter(|_| input.categories().is_some_and(Categories::are_numbers))
        });
        if let Some((_, complaint)) = slips.min_by_key(|(decided_at, _)| decided_at) {
            return Err(complaint.clone());
        }
        if let Some(complaint) = reader.inputs.iter().find_map(|input| input.numbers()?.lone_band()) {
            return Err(complaint.clone());
        }
        reader.inputs.iter().filter_map(Input::dates).try_for_each(|dates| dates.check(true))?;
        let other_label = self.other_label();
        if labels.seen == 0 {
            Err(Error::failure(format!("{name} has no rows of samples")).cure("Check that it is the right file."))
        } else if labels.weightless == labels.seen {
            Err(Error::failure("every weight is zero").at(name).cure("Give the rows weights of at least 1e-38."))
        } else if labels.samples == 0 {
            let label = quoted(&reader.layout.names.all()[reader.layout.labels[0]]);
            Err(Error::failure(format!("no row has a label in column {label}"))
                .at(name)
                .cure(format!("Fill the column in, or {other_label}.")))
        } else {
            labels.reader.check_new(&name, labels.unlabelled, &other_label)
        }
    }

    fn conclude(&mut self, spec: &InputSpec) -> Result<Reading> {
        let has_dates = self.reader.inputs.iter().any(|input| input.dates().is_some());
        self.reader.inputs.iter_mut().for_each(|input| input.settle(has_dates));
        let columns = self.column_profiles();
        let (identifiers, reader) = (self.identifiers(&columns), &mut self.reader);
        let is_input = |&index: &usize| columns[reader.layout.inputs[index]].role != Role::Ignored;
        let used: Vec<usize> = (0..reader.inputs.len()).filter(is_input).collect();
        let left_out = listed(columns.iter().filter_map(|column| {
            let reason = column.reason.filter(|&reason| reason != LeftOut::Unwanted)?;
            Some(format!("{} ({})", shortened(&column.name), reason.describe()))
        }));
        if used.is_empty() {
            let left_out = if left_out.is_empty() { left_out } else { format!("; left out: {left_out}") };
            return Err(Error::failure(format!("no column is left to be an input{left_out}"))
                .at(reader.name())
                .cure("Name the inputs with --inputs, and give --text for a column whose words or letters count."));
        }
        let (mut profile, classes) = reader.conclude(&reader.layout.names_of(&reader.layout.labels), columns, &used);
        if !left_out.is_empty() {
            profile.notices.push(Notice::Note(format!("left out {left_out}; --inputs overrides this")));
        }
        let kept: Vec<&Input> = used.iter().map(|&index| &reader.inputs[index]).collect();
        profile.notices.extend(remarks::of_new(&Vec::from_iter(
            kept.iter().copied().filter(|input| input.vocabulary().is_none()),
        )));
        let (inputs, selected): (_, Vec<_>) = used.iter().map(|&index| reader.inputs[index].conclude(index)).unzip();
        let schema = Schema {
            inputs,
            label: reader.labels.reader.label(),
            weight: reader.layout.names_of(reader.layout.weight.as_slice()).pop(),
            group: None,
            missing: reader.table.batch.header.missing_words().to_vec(),
            columns: reader.layout.names.all().to_vec(),
            matching: reader.layout.matching,
            decimal_mark: spec.decimal.or(kept.iter().find_map(|input| input.decimal_mark)),
            rules: spec.rules,
        };
        let changes = used.len() < reader.inputs.len() || selected.iter().any(Selected::changes_cells);
        Ok(Reading { schema, profile, classes, selected: changes.then_some(selected), identifiers })
    }

    fn identifiers(&self, columns: &[ColumnProfile]) -> Vec<Identifier> {
        let mut repeated = Vec::from_iter(self.inputs().enumerate().filter(|(_, (column, input))| {
            matches!(columns[*column].reason, Some(LeftOut::Identifier | LeftOut::Personal))
                && input.categories().is_some_and(Categories::can_group)
        }));
        repeated.sort_by_key(|(_, (column, input))| {
            (!identifiers::names_person(&input.name), columns[*column].reason != Some(LeftOut::Personal))
        });
        repeated.into_iter().map(|(place, (_, input))| Identifier { name: input.name.clone(), place }).collect()
    }

    fn column_profiles(&self) -> Vec<ColumnProfile> {
        let (reader, labels) = (&self.reader, &self.reader.labels);
        // A counter starts again in each table, and jumps where a row is skipped.
        let gaps = reader.names.len() as u64 + labels.seen - labels.samples;
        let has_dates = reader.inputs.iter().any(|input| input.dates().is_some());
        let (mut inputs, mut ignored) = (reader.inputs.iter(), reader.ignored_missing.iter().copied());
        let profile = |(&purpose, name): (&Use, &String)| {
            let plain = |role, missing| ColumnProfile::new(name, role, missing);
            Some(match purpose {
                Use::Label => plain(Role::Label, labels.unlabelled),
                Use::Weight => plain(Role::Weight, 0),
                Use::Group => plain(Role::Group, 0),
                Use::Ignored => plain(Role::Ignored, ignored.next()?).left_out(LeftOut::Unwanted),
                Use::Index => plain(Role::Ignored, ignored.next()?).left_out(LeftOut::Index),
                Use::Chosen => ColumnProfile::of_input(inputs.next()?),
                Use::Personal => ColumnProfile::of_input(inputs.next()?).left_out(LeftOut::Personal),
                Use::Candidate | Use::Identifier => {
                    let input = inputs.next()?;
                    let is_category = |it: &Categories| {
                        let cells = labels.samples - input.missing.cells;
                        self.rules.rules >= ReadingRules::V3
                            && identifiers::is_category(name, it.entries().len(), cells, has_dates)
                    };
                    let identifies = purpose == Use::Identifier
                        && input.categories().is_some_and(|it| it.may_identify() && !is_category(it));
                    let reason =
                        identifies.then_some(LeftOut::Identifier).or_else(|| input.left_out(labels.samples, gaps));
                    reason.into_iter().fold(ColumnProfile::of_input(input), ColumnProfile::left_out)
                }
            })
        };
        self.uses.iter().zip(reader.layout.names.all()).filter_map(profile).collect()
    }

    fn warnings(&self, profiles: &[ColumnProfile], spec: &InputSpec) -> Vec<String> {
        let (mut warnings, mut giveaways) = (Vec::new(), Vec::new());
        for (place, input) in self.inputs() {
            let (name, flag, is_input) =
                (shortened(&input.name), argument(&flag_list([&*input.name])), profiles[place].role != Role::Ignored);
            warnings.extend(match &input.values {
                Values::Categories(categories) if is_input && categories.others > 0 && input.vocabulary().is_none() => {
                    Some(format!(
                        "{name} has too many values to count, so {} were taken as rare; --ignore {flag} leaves it out",
                        counted(categories.others, "cell")
                    ))
                }
                Values::Numbers(numbers) if is_input && numbers.vanishes() => {
                    Some(format!("{name} varies by under 1e-38, which is lost; scale it up or take its logarithm"))
                }
                Values::Numbers(numbers) if is_input && numbers.loses_cells() => Some(format!(
                    "{} of {name} are nearer to 0 than 1e-38, and so are lost; give its logarithm in its place",
                    counted(numbers.tiny, "cell")
                )),
                _ => None,
            });
            giveaways.extend((is_input && input.gives_label_away(&self.reader.labels.strata.rows)).then_some(flag));
        }
        if let Some(first) = giveaways.first().cloned() {
            let subject = if giveaways.len() == 1 { "" } else { "each of " };
            let names = listed(giveaways);
            warnings.push(format!(
                "{subject}{names} alone predicts the label, which suggests leakage; if it is not known before the label is, give --ignore {first}"
            ));
        }
        if let (None, Some(classes)) = (&spec.label, self.reader.labels.reader.classes())
            && let Some(rival) = self.passed_over(&classes.column)
        {
            let (label, rival) = (shortened(&classes.column), argument(&rival.name));
            warnings.push(format!(
                "the label is {label}, and {rival} is an input; give --label {rival} if that is the label"
            ));
        }
        warnings
    }
}
