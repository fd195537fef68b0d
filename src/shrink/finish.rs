//! A student as a model of its own: fewer columns, a new decision rule, and its figures.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{Distillation, Student, TransferSet};
use crate::{
    Error, Result,
    encode::{Derived, Encoder, Encoding, FeatureSpec, MOST_BINS, Rule},
    integer::IntegerNetwork,
    model::{Expectation, Forecast, History, Member, Model, Selection, Summary, Widening},
    notice::Notice,
    ragged::Inputs,
    schema::{ColumnKind, Schema, loose_form},
    spec::{TaskKind, TextEncoding},
    split::{Dataset, Part, RowKey, SeenRecord},
    task::{Figure, Scored, Task},
    train::Rows,
};

#[derive(Clone, Debug)]
pub struct Shrunk {
    pub model: Arc<Model>,
    /// The teacher's inputs that it does without.
    pub dropped: Vec<String>,
    /// What to know about its guarantee.
    pub notices: Vec<Notice>,
}

/// Where each of a student's inputs is among its teacher's, and the teacher's categories or terms that it still knows.
struct Kept(Vec<(usize, Option<Vec<u32>>)>);

impl Kept {
    fn rows(&self, inputs: &Inputs, rows: &[u32]) -> Inputs {
        let mut kept = inputs
            .select_rows(rows.iter().map(|&row| row as usize))
            .select_inputs(&Vec::from_iter(self.0.iter().map(|it| it.0)));
        for (place, known) in self.0.iter().enumerate().filter_map(|(place, it)| Some((place, it.1.as_ref()?))) {
            let new = |old: u32| known.binary_search(&old).ok().map(|new| new as u32);
            kept.map_bags(place, |bag| bag.renumbered(new));
            let codes = kept.column_mut(place).into_iter().filter(|code| **code >= 0.0);
            codes.for_each(|code| *code = new(*code as u32).unwrap_or(known.len() as u32) as f32);
        }
        kept
    }
}

impl Shrunk {
    pub fn new(transfer: &TransferSet, student: &Student) -> Result<Self> {
        let Distillation { teacher, problem, .. } = &*transfer.distillation;
        let (dataset, width) = (&problem.dataset, problem.task.scored_outputs());
        let (schema, encoder, kept) = columns(&transfer.distillation, student);
        let text = if schema.ragged_inputs().next().is_some() { TextEncoding::Terms } else { TextEncoding::None };
        let (spec, link) = (
            FeatureSpec { generated: encoder.feature_set(), text, ..FeatureSpec::of_bins(MOST_BINS) },
            encoder.link(&problem.task, false),
        );
        let network = student.network.with_features(encoder.features(spec)).with_link(link);
        let members = vec![Member { spec, network, gain: 1.0, origin: None }];
        let (task, tags) = (problem.task.clone(), teacher.tags.clone());
        let mut model = Model {
            schema,
            encoder,
            members,
            trees: None,
            integer: None,
            task,
            widening: None,
            history: History::default(),
            tags,
        };

        if transfer.distillation.is_integer {
            let (rows, is_softmax) = (
                kept.rows(&dataset.samples.inputs, &problem.folds[0].training),
                model.task.kind() == TaskKind::Multiclass,
            );
            let integer =
                IntegerNetwork::of(&model.members[0].network, &model.encoder.columns, &rows.cells, is_softmax);
            model.integer = Some(integer.ok_or_else(|| {
                Error::failure("the student's weights do not fit 8 bits").cure("Try another --seed.")
            })?);
        }
        let outputs = match link.is_some() || model.integer.is_some() {
            true => model.outputs(&kept.rows(&dataset.samples.inputs, &problem.folds[0].held_out), width),
            false => transfer.validation_outputs(student.network.view(), width),
        };
        let mut held_out = BTreeMap::from([(Rows::Validation, Scored { outputs, truth: problem.truth.clone() })]);
        for (side, part) in [(Rows::Calibration, &dataset.split.calibration), (Rows::Test, &dataset.split.test)] {
            let Some(part) = part else { continue };
            let outputs = model.outputs(&kept.rows(&dataset.samples.inputs, &part.rows), width);
            held_out.insert(side, Scored { outputs, truth: problem.truth_of(part) });
        }
        if !held_out.values().flat_map(|scored| &scored.outputs).all(|output| output.is_finite()) {
            return Err(Error::failure("the student's outputs overflow").cure("Try another --seed."));
        }
        model.task = match (held_out.get(&Rows::Calibration), &held_out[&Rows::Validation]) {
            (Some(calibration), _) => model.task.calibrated(calibration)?,
            (None, validation) => {
                let corrected = without_leak(&transfer.distillation, &model, &kept, validation);
                model.task.calibrated(corrected.as_ref().unwrap_or(validation))?
            }
        };
        model.widening = teacher
            .widening_for(&model.task)
            .and_then(|it| Some(Widening { input: kept.0.iter().position(|kept| kept.0 == it.input)?, ..it }));
        let figures =
            held_out.iter().filter_map(|(&side, it)| Some((side, model.task.figures(&it.outputs, &it.truth, None)?)));
        let rows: Vec<u32> =
            dataset.representative_rows(Summary::MOST_ROWS, &*model.task).into_iter().map(|row| row as u32).collect();
        let summary = Some(Summary::of(&kept.rows(&dataset.samples.inputs, &rows), &model.schema));
        let expectation = expectation(&transfer.distillation, &model.task, &held_out);
        model.history =
            History { figures: figures.collect(), summary, expectation, ..history(&transfer.distillation, &kept) };
        let notices =
            held_out.get(&Rows::Calibration).map(|scored| model.task.calibration_notices(scored)).unwrap_or_default();

        let dropped = teacher.schema.inputs.iter().zip(&student.encodings).filter(|(_, encoding)| encoding.is_none());
        Ok(Self { model: Arc::new(model), notices, dropped: dropped.map(|(input, _)| input.name.clone()).collect() })
    }
}

/// Outputs to choose a cutoff on, where the teacher has passed on labels of the `validation` rows. A student is taken to be
/// no better than its teacher, so they are corrected down to the AUC that the teacher expects, on the rows that gave it.
fn without_leak(distillation: &Distillation, student: &Model, kept: &Kept, validation: &Scored) -> Option<Scored> {
    let Distillation { teacher, problem, is_optimistic, .. } = distillation;
    let expectation = teacher.history.expectation.as_ref();
    let expectation = expectation.filter(|_| *is_optimistic && student.task.kind() == TaskKind::Binary)?;
    let auc = expectation
        .known
        .filter(|_| expectation.is_backtested)
        .unwrap_or(expectation.expected)
        .value
        .get(Figure::Auc)?;
    let Dataset { split, samples, fingerprints, .. } = &*problem.dataset;
    let is_same_table = teacher.history.trained_on.first() == Some(&fingerprints.main);
    let scored = if is_same_table && teacher.history.figures.contains_key(&Rows::OutOfFold) {
        let all = Part { rows: split.learned().collect(), ..split.training.clone() };
        let outputs = student.outputs(&kept.rows(&samples.inputs, &all.rows), student.task.scored_outputs());
        Scored { outputs, truth: problem.truth_of(&all) }
    } else {
        validation.clone()
    };
    Some(Forecast::of_leaked(&student.task, scored).corrected_to(&student.task, auc, 0.0))
}

/// From rows that the teacher has not seen, if there are any.
fn expectation(distillation: &Distillation, task: &Task, held_out: &BTreeMap<Rows, Scored>) -> Option<Expectation> {
    let Distillation { teacher, problem, is_optimistic, .. } = distillation;
    let (dataset, groups) =
        (&problem.dataset, |rows: &[u32]| rows.iter().map(|&row| problem.dataset.samples.group(row)).collect());
    let is_fresh = |rows: &[u32]| teacher.history.seen.is_reliable() && teacher.overlap(dataset, rows).is_none();
    let forecast = match dataset.split.test.as_ref().filter(|test| is_fresh(&test.rows)) {
        _ if !problem.spec.recipe.estimates_errors => return None,
        Some(test) => Forecast::of_fresh(held_out[&Rows::Test].clone(), groups(&test.rows)),
        None if *is_optimistic => return None,
        None => {
            let validation = Scored { truth: problem.true_labels().clone(), ..held_out[&Rows::Validation].clone() };
            let selection = Selection { members: vec![(1.0, Vec::new())], candidates: 1, deviations: Vec::new() };
            Forecast::of_validation(task, validation, groups(&problem.folds[0].held_out), selection)
        }
    };
    Expectation::of(task, &forecast, &[])
}

fn columns(Distillation { problem, encoder, .. }: &Distillation, student: &Student) -> (Schema, Encoder, Kept) {
    let (all, inputs) = (&problem.dataset.schema, encoder.inputs());
    let derived = || {
        encoder
            .derived
            .iter()
            .zip(&student.encodings[inputs..])
            .filter(|(_, encoding)| encoding.is_some())
            .map(|it| it.0)
    };
    let (mut schema, mut columns, mut kept) = (Schema { inputs: Vec::new(), ..all.clone() }, Vec::new(), Vec::new());
    for (place, encoding) in student.encodings.iter().enumerate() {
        let Some(mut encoding) = encoding.clone() else { continue };
        if let Some(mut input) = all.inputs.get(place).cloned() {
            let mut known = None;
            // A table of means goes by the teacher's codes. A word for missing, or one that looks like a named
            // category, is told apart only while it is listed.
            if let (ColumnKind::Category { values }, Encoding::Category { codes, .. }) = (&input.kind, &mut encoding)
                && derived().all(|derived| !derived.inputs.contains(&place))
            {
                let named: Vec<String> = codes.iter().map(|&code| loose_form(&values[code as usize])).collect();
                let is_needed = |&code: &u32| {
                    named.contains(&loose_form(&values[code as usize])) || all.missing.contains(&values[code as usize])
                };
                let needed: Vec<u32> = (0..values.len() as u32).filter(is_needed).collect();
                codes.iter_mut().for_each(|code| *code = needed.partition_point(|it| it < code) as u32);
                input.keep_categories(&needed, problem.dataset.training_cells(place));
                known = Some(needed);
            }
            if let ColumnKind::Ragged(vocabulary) = &mut input.kind {
                let features = derived().filter(|it| it.inputs == [place]).filter_map(Derived::bag_feature);
                let terms = Vec::from_iter(BTreeSet::from_iter(features.flat_map(|it| it.terms())));
                (*vocabulary, known) = (vocabulary.keeping(&terms).into(), Some(terms));
            }
            schema.inputs.push(input);
            kept.push((place, known));
        }
        columns.push(encoding);
    }
    let moved = |Derived { inputs, rule, folds }: &Derived| {
        let (inputs, mut rule) =
            (Vec::from_iter(inputs.iter().map(|&input| kept.partition_point(|it| it.0 < input))), rule.clone());
        if let (Rule::Bag(feature), Some(terms)) = (&mut rule, &kept[inputs[0]].1) {
            feature.keep(terms);
        }
        Derived { inputs, rule, folds: folds.iter().copied().take(1).collect() }
    };
    (schema, Encoder { columns, derived: derived().map(moved).collect() }, Kept(kept))
}

/// A row that taught the teacher taught the student too, but can be known again only if it is among the samples.
fn history(Distillation { teacher, problem, .. }: &Distillation, kept: &Kept) -> History {
    let (dataset, earlier) = (&problem.dataset, &teacher.history);
    let mut rows: Vec<u32> = dataset.split.learned().collect();
    if let Some(test) = &dataset.split.test {
        let is_fresh = teacher.overlap(dataset, &test.rows).map(|overlap| overlap.is_fresh).unwrap_or_default();
        rows.extend(test.rows.iter().zip(is_fresh).filter(|&(_, is_fresh)| !is_fresh).map(|(&row, _)| row));
    }
    let inputs = kept.rows(&dataset.samples.inputs, &rows);
    let key = |(place, &row): (usize, &u32)| {
        RowKey::of(inputs.contents(place), dataset.samples.targets[[row as usize, 0]], &*problem.task)
    };
    let mut seen = SeenRecord::of(rows.iter().enumerate().map(key).collect(), None);
    let files = [&dataset.fingerprints.main].into_iter().chain(&dataset.fingerprints.validation_file);
    let is_whole = |part: &Part| part.kept == part.found;
    let has_same_rows = earlier.settings.as_ref().is_some_and(|it| {
        it.hashes().init.is_none()
            && (is_whole(&dataset.split.training) || it.get("max-samples") == problem.settings.get("max-samples"))
    });
    let is_complete = has_same_rows && earlier.trained_on.iter().all(|data| files.clone().any(|file| file == data));
    seen.rows.iter_mut().for_each(|rows| rows.is_complete = is_complete);
    let main = dataset.profile.fingerprint_of(kept.0.iter().map(|&(place, _)| place));
    let trained_on = [main].into_iter().chain(dataset.fingerprints.validation_file.clone()).collect();
    History { settings: Some(problem.settings.clone()), trained_on, seen, ..History::default() }
}
