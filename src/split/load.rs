//! From a source to a dataset.

use super::{Dataset, Fingerprints, Partition, copies, parts, small_classes, splitter::Splitter, timed};
use crate::{
    Error, Result,
    notice::Notice,
    parallel::Stop,
    schema::{self, Reading, Schema},
    source::Source,
    spec::{HeldOut, InputSpec, SplitSpec, TestRule, ValidationRule},
    text::{listed, quoted},
};

/// Reads `source` as one table, works out its label and inputs, and splits it.
pub fn load(source: &Source<'_>, input: &InputSpec, split: &SplitSpec, stop: &Stop) -> Result<Dataset> {
    split.check()?;
    let (reading, rows) =
        schema::infer(source, input, split.group.as_deref(), || Splitter::new(split, stop), Splitter::push)?;
    // These columns are known by name now, and a number might mean another column in another file.
    complete(reading, rows, &InputSpec { label: None, weight: None, ..input.clone() }, stop)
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
        unknown if unknown.is_empty() => complete(reading, rows, input, stop),
        unknown => Err(Error::failure(format!("the model has no output for the class {unknown}"))
            .cure("Drop those rows, or train without --init.")),
    }
}

/// Joins any validation and test files to the main samples.
fn complete(main: Reading, rows: Splitter, input: &InputSpec, stop: &Stop) -> Result<Dataset> {
    let (groups, mut notices) = (rows.groups(), main.profile.notices.clone());
    let (mut reservoir, spec) = rows.finish(main.schema.label.needs_every_class().then_some(main.classes.len()));
    reservoir.conclude(&main);
    let time_input = spec.time_column.as_ref().map(|column| timed::input(&main.schema, column)).transpose()?;
    if let Some(input) = time_input {
        timed::assign(&mut reservoir, input, main.schema.inputs[input].kind.is_date(), &spec);
    }
    if !main.schema.label.needs_every_class() {
        small_classes::keep_in_training(&mut reservoir, &spec);
    }
    if spec.groups_copies {
        reservoir.group_copies();
    }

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
            notices.push(Notice::Warning(format!("{flag} holds the training samples, so its figures are optimistic")));
        }
        Ok(Some(reading.profile.fingerprint))
    };
    let validation_file = match &spec.validation {
        ValidationRule::Given(file) => join(file, Partition::Validation, "--validation")?,
        _ => None,
    };
    let test_file = if let TestRule::Given(file) = &spec.test { join(file, Partition::Test, "--test")? } else { None };
    if test_file.is_some() && test_file == validation_file {
        let warning = "--test and --validation hold the same samples, so the test figures are optimistic";
        notices.push(Notice::Warning(warning.to_owned()));
    }

    let split = parts::divide(&reservoir, &spec, &main)?;
    let Reading { schema, profile, .. } = main;
    let fingerprints = Fingerprints { main: profile.fingerprint.clone(), groups, validation_file, test_file };
    notices.extend(small_classes::warning(&reservoir, &spec, &schema.label));
    let samples = reservoir.into_samples();
    notices.extend(copies::warning(&samples, &split, &spec));
    notices.extend(samples.weights.as_deref().and_then(crate::task::uneven_weights));
    Ok(Dataset { schema, samples, split, time_input, fingerprints, notices, profile, split_spec: spec })
}
