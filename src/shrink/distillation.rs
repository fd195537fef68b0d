//! The split of the samples for a teacher, and whether a guarantee can be made again on it.

use std::sync::Arc;

use crate::{
    Error, Result,
    encode::Encoder,
    model::Model,
    notice::Notice,
    parallel::Machine,
    source::Source,
    spec::{AUTOMATIC_FRACTION, Bits, Choices, Job, MaxSamples, Objective, Spec, SplitSpec, Target, ValidationRule},
    split::{self, Dataset, Part},
    task::Task,
    train::{Parent, Problem},
};

/// A teacher with its samples.
#[derive(Clone)]
pub struct Distillation {
    pub teacher: Arc<Model>,
    pub problem: Arc<Problem>,
    /// The teacher's, unless that takes its inputs unscaled. Of a trend it has only the growth after the last day.
    pub encoder: Encoder,
    /// Whether the teacher may have learned from the validation rows.
    pub is_optimistic: bool,
    pub notices: Vec<Notice>,
    /// Whether its students are quantised.
    pub is_integer: bool,
}

impl Distillation {
    /// `hash` names the teacher. A guarantee that was not asked for again is dropped if it cannot be kept.
    pub fn new(
        teacher: &Arc<Model>,
        hash: &str,
        source: &Source<'_>,
        choices: &Choices,
        machine: &Machine,
    ) -> Result<Self> {
        let earlier = inherited(teacher)?;
        let spec = |earlier: &Choices| {
            let mut all = choices.clone().inheriting(earlier.clone());
            all.validation.take_if(|rule| matches!(rule, ValidationRule::Folds(_)));
            all.validation.get_or_insert(ValidationRule::Fraction(AUTOMATIC_FRACTION));
            all.max_samples.get_or_insert(MaxSamples::Rows(all.recipe().scan_rows));
            Spec::new(&Choices { max_weights: None, refit: Some(false), trees: Some(0), ..all }, Job::Train)
        };
        let mut spec = spec(&earlier)?;
        teacher.spare_calibration(&mut spec, choices);
        let mut dataset = split::load_as(source, &teacher.schema, &spec.input, &spec.split, &machine.stop)?;
        let sides = Spec::new(&earlier, Job::Train)?.split;
        let is_asked = choices.confidence.or(choices.coverage).is_some();
        let mut notices = Vec::new();
        let dropped = |guarantee: Objective, why: &str| {
            Notice::Warning(format!(
                "the teacher's {guarantee} is dropped: {why}; `seedscan calibrate` makes it again on fresh samples"
            ))
        };
        let lost = teacher.task.objective().filter(|it| it.is_guarantee() && !spec.objective.is_guarantee());
        notices.extend(lost.map(|guarantee| dropped(guarantee, "it does not go with this target")));
        match keep_guarantee(teacher, &mut dataset, &spec, &sides, is_asked) {
            Err(error) if !is_asked => {
                notices.push(dropped(spec.objective, error.message()));
                spec.objective = Objective { coverage: None, confidence: None, ..spec.objective };
                dataset.give_up_calibration();
            }
            kept => notices.extend(kept?),
        }

        let task = Problem::task(&dataset, &spec, Some(&teacher.task))?;
        let parent = Parent { hash, keeps_target_encodings: teacher.keeps_target_encodings(&dataset), goes_on: false };
        let dataset = Arc::new(dataset);
        let mut encoder = match teacher.task.is_imported() {
            true => Encoder::fit(&dataset, spec.recipe, machine)?,
            false => teacher.encoder.clone(),
        };
        let problem = Problem::fitted(dataset, spec, encoder.clone(), task, Some(parent))?;
        encoder.keep_only_growth();
        let is_integer = choices.bits == Some(Bits::Eight);
        if is_integer {
            notices.extend(super::integers::check(&teacher.schema)?);
        }
        let is_optimistic = may_have_seen(teacher, &problem.dataset, &problem.folds[0].held_out);
        let test = problem.dataset.split.test.iter().find_map(|test| teacher.overlap(&problem.dataset, &test.rows));
        notices.extend(
            test.map(|it| Notice::Warning(format!("{}, so their metrics are optimistic", it.describe("test ")))),
        );
        Ok(Self { teacher: Arc::clone(teacher), problem, encoder, is_optimistic, notices, is_integer })
    }
}

/// The teacher's settings, with the objective that it has now. A cutoff on an imported network's scale means nothing.
fn inherited(teacher: &Model) -> Result<Choices> {
    let earlier = teacher.history.settings.clone().unwrap_or_default().choices()?;
    let is_void = |it: &Objective| teacher.task.is_imported() && matches!(it.target, Target::Cutoff(_));
    let mut earlier =
        teacher.task.objective().filter(|it| !is_void(it)).into_iter().fold(earlier, Choices::with_objective);
    if let Task::Regression(task) = &teacher.task {
        earlier.quantiles = task.levels();
    }
    earlier.calibration_fraction.take_if(|_| earlier.confidence.or(earlier.coverage).is_none());
    Ok(earlier)
}

fn may_have_seen(teacher: &Model, dataset: &Dataset, rows: &[u32]) -> bool {
    let is_other_file =
        dataset.fingerprints.validation_file.as_ref().is_some_and(|it| !teacher.history.trained_on.contains(it));
    let is_same_table = teacher.history.trained_on.contains(&dataset.fingerprints.main) && !is_other_file;
    is_same_table || !teacher.history.seen.is_reliable() || teacher.overlap(dataset, rows).is_some()
}

/// Leaves only calibration rows that the teacher has not seen, and fails if they are too few. `earlier` is its split.
fn keep_guarantee(
    teacher: &Model,
    dataset: &mut Dataset,
    spec: &Spec,
    earlier: &SplitSpec,
    is_asked: bool,
) -> Result<Option<Notice>> {
    let Some(Part { rows, .. }) = &dataset.split.calibration else { return Ok(None) };
    if dataset.samples.weights.is_some() {
        spec.objective.refuse_guarantee_with("--weight")?;
    }
    let mut notice = None;
    if teacher.history.seen.is_reliable() {
        if let Some(seen) = teacher.overlap(dataset, rows) {
            dataset.withhold_from_calibration(&seen, &*teacher.task);
            notice = Some(format!("{}, and were kept out of calibration", seen.describe("calibration ")));
        }
    } else {
        // Calibration rows do not depend on how the validation rows are chosen.
        let sides = |split: &SplitSpec| SplitSpec { validation: ValidationRule::Automatic, ..split.sides() };
        let is_same_table = teacher.history.trained_on.first() == Some(&dataset.fingerprints.main);
        let is_first = teacher.history.settings.as_ref().is_some_and(|it| it.hashes().init.is_none());
        let doubt = "the model has no full record of the rows that trained it, so it cannot tell which are fresh";
        match (is_same_table, is_asked) {
            (true, _) if is_first && sides(earlier) == sides(&dataset.split_spec) => {}
            (false, true) if !teacher.suspects(dataset) => {
                notice = Some(format!("{doubt}; {} holds only if these are", spec.objective.guarantee_flag()))
            }
            _ => {
                return Err(
                    Error::failure(doubt).cure("Shrink it without a guarantee, and calibrate on fresh samples.")
                );
            }
        }
    }
    let kept = dataset.split.calibration.as_ref().map(|part| &part.kept[..]).unwrap_or_default();
    let enough = Problem::task(dataset, spec, Some(&teacher.task))?.check_calibration(kept);
    enough.map_err(|error| notice.iter().fold(error, Error::at))?;
    Ok(notice.map(Notice::Warning))
}
