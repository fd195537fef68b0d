//! From a source to a dataset.

use super::{
    Dataset, Fingerprints, Partition, copies, groups, parts, small_classes, splitter::Splitter, timed, timeline,
};
use crate::{
    Error, Result,
    notice::Notice,
    parallel::Stop,
    schema::{self, Identifier, Reading, Schema},
    source::{Names, Source},
    spec::{HeldOut, InputSpec, SplitSpec, TestRule, ValidationRule},
    text::{listed, quoted},
};

/// Reads `source` as one table, works out its label and inputs, and splits it.
pub fn load(source: &Source<'_>, input: &InputSpec, split: &SplitSpec, stop: &Stop) -> Result<Dataset> {
    split.check()?;
    let (reading, rows) =
        schema::infer(source, input, split.group.as_deref(), || Splitter::new(split, stop), Splitter::push)?;
    // These columns are known by name now, and a number might mean another column in another file.
    let mut dataset =
        complete(reading, rows, (&InputSpec { label: None, weight: None, ..input.clone() }, split), stop)?;
    dataset.fit_vocabularies();
    if split.pools_rare_values {
        dataset.pool_rare_values();
    }
    Ok(dataset)
}

/// Reads `source` the way a model does, and splits it.
pub fn load_as(
    source: &Source<'_>,
    schema: &Schema,
    input: &InputSpec,
    split: &SplitSpec,
    stop: &Stop,
) -> Result<Dataset> {
    split.check()?;
    let mut rows = Splitter::new(split, stop);
    let reading = schema::read_as(source, (schema, input, split.group.as_deref()), false, |chunk| rows.push(chunk))?;
    let unknown = reading.profile.label.classes().into_iter().skip(schema.label.values().len());
    match listed(unknown.map(|class| quoted(&class))) {
        unknown if unknown.is_empty() => complete(reading, rows, (input, split), stop),
        unknown => Err(Error::failure(format!("the model has no output for the class {unknown}"))
            .cure("Drop those rows, or train without --init.")),
    }
}

/// Joins any validation and test files to the main samples.
fn complete(main: Reading, rows: Splitter, (input, asked): (&InputSpec, &SplitSpec), stop: &Stop) -> Result<Dataset> {
    let (groups, mut notices) = (rows.groups(), main.profile.notices.clone());
    let (mut reservoir, mut spec) = rows.finish(main.classes_in_every_fold());
    let identities = if spec.looks_for_people() { groups::identities(&reservoir, &main) } else { Vec::new() };
    reservoir.conclude(&main);
    let time_input = spec.time_column.as_ref().map(|column| timed::input(&main.schema, column)).transpose()?;
    if let Some(input) = time_input {
        timed::assign(&mut reservoir, input, main.schema.inputs[input].kind.is_date(), &spec);
    }
    let keep_small_classes = |reservoir: &mut _, is_grouped| {
        if !main.schema.label.needs_every_class() {
            small_classes::keep_in_training(reservoir, is_grouped);
        }
    };
    keep_small_classes(&mut reservoir, spec.group.is_some());
    let grouping = groups::regroup(&mut reservoir, &identities, &main, asked, &mut spec);
    if grouping.is_automatic {
        keep_small_classes(&mut reservoir, true);
    }
    groups::thin_calibration(&mut reservoir, main.schema.label.task());
    notices.extend(main.identifiers.first().filter(|_| grouping.column.is_none()).map(Identifier::warning));
    // They shape the split, and an identifier is no part of the samples' own hash.
    let groups = if grouping.is_automatic { Some(groups::fingerprint(&reservoir.groups)) } else { groups };

    let mut join = |file: &HeldOut, partition, flag| -> Result<Option<String>> {
        let (source, mut rows) = (Source::from(file), Splitter::whole(&spec, partition, stop));
        let reading = schema::read_as(&source, (&main.schema, input, None), true, |chunk| rows.push(chunk))?;
        let (mut joined, _) = rows.finish(None);
        joined.conclude(&reading);
        reservoir.append(joined);
        let inputs = main.profile.columns.iter().filter(|column| column.role.is_input());
        notices.extend(reading.profile.blank_inputs(inputs.map(|column| column.missing == 0)));
        notices.extend(reading.profile.notices);
        if reading.profile.fingerprint == main.profile.fingerprint {
            notices.push(Notice::Warning(format!("{flag} holds the training samples, so its metrics are optimistic")));
        }
        Ok(Some(reading.profile.fingerprint))
    };
    let validation_file = match &spec.validation {
        ValidationRule::Given(file) => join(file, Partition::Validation, "--validation")?,
        _ => None,
    };
    let test_file = if let TestRule::Given(file) = &spec.test { join(file, Partition::Test, "--test")? } else { None };
    if test_file.is_some() && test_file == validation_file {
        let warning = "--test and --validation hold the same samples, so the test metrics are optimistic";
        notices.push(Notice::Warning(warning.to_owned()));
    }

    let split = parts::divide(&reservoir, &spec, &main).map_err(|error| grouping.blame(error))?;
    let Reading { mut schema, profile, .. } = main;
    let place = grouping.column.as_ref().and_then(|column| Names::new(&schema.columns).pick(column, "--group").ok());
    schema.group = place.map(|place| schema.columns[place].clone());
    let fingerprints = Fingerprints { main: profile.fingerprint.clone(), groups, validation_file, test_file };
    notices.extend(small_classes::warning(&reservoir, &spec, &schema.label));
    let samples = reservoir.into_samples();
    notices.extend(copies::warning(&samples, &split, &spec));
    notices.extend(samples.weights.as_deref().and_then(crate::task::uneven_weights));
    Ok(Dataset {
        timeline: timeline::find(&schema, &samples, &split, &spec, time_input),
        exposure: schema.exposure(),
        schema,
        samples,
        split,
        grouping,
        time_input,
        fingerprints,
        notices,
        stale_rows: Vec::new(),
        profile,
        split_spec: spec,
    })
}
