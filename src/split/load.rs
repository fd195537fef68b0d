//! From sample files to a dataset.

use std::path::Path;

use super::{Dataset, Fingerprints, Pile, Sampler, Seated};
use crate::{
    Result,
    notice::Notice,
    schema::{Profile, Reader, Schema, Wanted, label::Side, survey::survey},
    source::Source,
    spec::{InputSpec, SplitSpec, TestRule, ValidationRule},
    task::Label,
};

/// Reads `files` as one table, works out its label and inputs, and splits it.
pub fn load(source: &Source, options: &InputSpec, split: &SplitSpec) -> Result<Dataset> {
    let files = match source {
        Source::Files(files) => files,
        Source::Arrays(inputs, labels) => return super::arrays::from_arrays(inputs.view(), labels, split),
    };
    split.check()?;
    let (survey, sampler) = survey(files, options, split.group.as_deref(), || Sampler::new(split))?;
    let mut rows = sampler.finish();
    rows.store.select_inputs(&survey.kept);
    if matches!(survey.schema.label, Label::Classes { .. }) {
        rows.store.set_classes(survey.positive);
    }
    // These columns are known by name now, and a number might mean another column in another file.
    let options = InputSpec { label: None, weight: None, ..options.clone() };
    Loaded { schema: survey.schema, profile: survey.profile, rows, positive: survey.positive }.complete(&options)
}

/// Reads `files` the way a model does, and splits them.
pub fn load_as(source: &Source, schema: &Schema, options: &InputSpec, split: &SplitSpec) -> Result<Dataset> {
    split.check()?;
    let mut reader = Reader::open_grouped(source.paths(), schema, options, Wanted::Labelled, split.group.as_deref())?;
    let mut sampler = Sampler::new(split);
    reader.drain_into(&mut sampler)?;
    let (profile, positive) = (reader.profile(), reader.positive_side());
    let reading = reader.finish();
    let schema = Schema { label: reading.label.unwrap_or_else(|| schema.label.clone()), ..schema.clone() };
    Loaded { schema, profile: Profile { notices: reading.notices, ..profile }, rows: sampler.finish(), positive }
        .complete(options)
}

/// The main samples, before any validation or test file joins them.
pub(super) struct Loaded {
    pub schema: Schema,
    pub profile: Profile,
    pub rows: Seated,
    pub positive: Side,
}

impl Loaded {
    pub fn complete(mut self, options: &InputSpec) -> Result<Dataset> {
        let split_spec = self.rows.options.clone();
        let mut notices = self.profile.notices.clone();
        let mut fingerprints = Fingerprints {
            main: self.profile.fingerprint.clone(),
            groups: self.rows.groups.clone(),
            validation_file: None,
            test_file: None,
        };
        if let ValidationRule::File(file) = &split_spec.validation {
            fingerprints.validation_file = Some(self.join_file(file, Pile::Validation, options, &mut notices)?);
        }
        if let TestRule::File(file) = &split_spec.test {
            fingerprints.test_file = Some(self.join_file(file, Pile::Test, options, &mut notices)?);
        }
        if fingerprints.test_file.is_some() && fingerprints.test_file == fingerprints.validation_file {
            notices.push(Notice::Warning(
                "--test and --validation hold the same samples, so the test figures are optimistic".to_owned(),
            ));
        }
        let (samples, split) = self.rows.into_split(self.positive)?;
        Ok(Dataset { schema: self.schema, samples, split, fingerprints, notices, profile: self.profile, split_spec })
    }

    /// Returns the file's fingerprint.
    fn join_file(&mut self, file: &Path, pile: Pile, options: &InputSpec, notices: &mut Vec<Notice>) -> Result<String> {
        let mut reader = Reader::open(&Source::files([file.to_owned()]), &self.schema, options, Wanted::Labelled)?;
        reader.is_beside_training = true;
        let mut sampler = Sampler::whole(&self.rows.options, pile);
        reader.drain_into(&mut sampler)?;
        self.rows.join(self.positive, sampler.finish(), reader.positive_side());
        let reading = reader.finish();
        notices.extend(reading.notices);
        if reading.fingerprint == self.profile.fingerprint {
            let flag = if pile == Pile::Test { "--test" } else { "--validation" };
            notices.push(Notice::Warning(format!("{flag} holds the training samples, so its figures are optimistic")));
        }
        Ok(reading.fingerprint)
    }
}
