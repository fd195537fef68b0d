//! A model on labelled samples: its outputs, and a new decision rule.

use std::sync::Arc;

use super::{Expectation, Forecast, Model, Subset};
use crate::{
    Error, Result,
    notice::Notice,
    parallel::Machine,
    ragged::Inputs,
    schema::{Copied, Wanted},
    source::Source,
    spec::{InputSpec, TaskKind},
    split::{Overlap, RowKey, SeenRecord, own_group},
    task::{Scored, Truth, uneven_weights},
    text::counted,
    train::Rows,
};

/// A model's outputs for some labelled samples.
#[derive(Clone, Debug)]
pub struct ScoredSamples {
    pub scored: Scored,
    /// The hash of the samples.
    pub fingerprint: String,
    /// The names of many classes, with any that the model lacks at the end.
    pub classes: Vec<String>,
    /// If some of them trained or chose the model.
    pub overlap: Option<Overlap>,
    /// Whether many of them did, and the model cannot tell which.
    pub is_suspect: bool,
    /// For each, if they have the column that grouped the model's rows.
    pub groups: Vec<u64>,
    pub notices: Vec<Notice>,
    /// The inputs of some of them.
    pub subset: Subset,
    /// The name and the cells of each column to divide them by.
    pub segments: Vec<(String, Vec<Copied>)>,
}

/// What to keep of the samples, besides their labels.
#[derive(Clone, Copy)]
pub struct Retention<'a> {
    pub has_outputs: bool,
    /// The most rows of inputs.
    pub rows: usize,
    pub by: Option<&'a str>,
}

impl Model {
    /// Every rank reads the samples, and scores its share of their chunks.
    pub fn score(
        self: &Arc<Self>,
        source: &Source<'_>,
        input: &InputSpec,
        kept: Retention<'_>,
        machine: &Machine,
    ) -> Result<ScoredSamples> {
        let mut reader = self.open(source, input, Wanted::Labelled { by: kept.by.map(String::from) })?;
        let mut subset = Subset::new(kept.rows, self.schema.inputs.len());
        let mut segments = Vec::from_iter(reader.copied_columns().into_iter().map(|(name, _)| (name, Vec::new())));
        let (mut truth, mut scored, width) = (Truth::default(), Vec::new(), self.task.scored_outputs());
        let (mut chunks, mut ours, mut keys) = (0, Vec::new(), Vec::new());
        let mut groups = Vec::new();
        let mut score = |ours: Vec<(usize, Inputs)>| {
            let model = Arc::clone(self);
            let job = move |(place, inputs)| Ok((place, model.outputs(&inputs, width)));
            machine.workers.map_in_order(ours, job).map(|outputs| scored.extend(outputs))
        };
        while let Some(chunk) = reader.next_chunk(self.chunk_rows(0))? {
            machine.stop.check()?;
            truth.targets.extend(chunk.targets.column(0));
            let rows = (0..).zip(chunk.targets.column(0));
            let rows = rows.take_while(|_| self.history.seen != SeenRecord::NONE);
            groups.extend(&chunk.groups);
            keys.extend(rows.map(|(row, &target)| RowKey::of(chunk.inputs.contents(row), target, &*self.task)));
            if let Some(weights) = chunk.weights {
                truth.weights.get_or_insert_default().extend(weights);
            }
            subset.add(&chunk.inputs);
            (0..segments.len()).cycle().zip(chunk.copied).for_each(|(column, cell)| segments[column].1.push(cell));
            if kept.has_outputs && chunks % machine.cluster.ranks() == machine.cluster.rank() {
                ours.push((chunks, chunk.inputs));
            }
            chunks += 1;
            if ours.len() == 4 * machine.workers.threads() {
                score(std::mem::take(&mut ours))?;
            }
        }
        score(ours)?;

        let mut reading = reader.finish();
        reading.notices.extend(reading.blank_inputs(self.complete_columns()));
        machine.cluster.agree("their samples", &reading.fingerprint)?;
        let mut scored: Vec<_> = machine.cluster.all_gather(scored)?.into_iter().flatten().collect();
        scored.sort_by_key(|&(place, _)| place);
        let outputs: Vec<f32> = scored.into_iter().flat_map(|(_, outputs)| outputs).collect();
        check_finite(&outputs, width)?;
        let notices = reading.notices.into_iter().chain(truth.weights.as_deref().and_then(uneven_weights)).collect();
        let (fingerprint, classes) = (reading.fingerprint, reading.label.classes());
        let is_same = self.history.trained_on.contains(&fingerprint);
        let overlap = self.history.seen.overlap(&keys, is_same);
        Ok(ScoredSamples {
            scored: Scored { outputs, truth },
            fingerprint,
            classes,
            overlap,
            is_suspect: self.history.seen.suspects(&keys),
            groups,
            notices,
            subset,
            segments,
        })
    }

    /// The same networks with a decision rule chosen on these rows. The figures by the old rule are dropped.
    pub fn calibrated(&self, ScoredSamples { scored, fingerprint, groups, .. }: &ScoredSamples) -> Result<Self> {
        if scored.truth.weights.is_some() {
            self.task.objective().unwrap_or_default().refuse_guarantee_with("weighted rows")?;
        }
        let mut model = Self { task: self.task.calibrated(scored)?, ..self.clone() };
        let figures = model.task.figures(&scored.outputs, &scored.truth, None);
        let defined = figures.filter(|figures| figures.iter().all(|(_, value)| value.is_finite()));
        model.history.figures = defined.map(|figures| (Rows::Calibration, figures)).into_iter().collect();
        // A new coverage changes none of the figures that are expected, and a new cutoff does.
        if model.task.kind() == TaskKind::Binary {
            let groups =
                (0..scored.truth.targets.len()).map(|row| groups.get(row).copied().unwrap_or(own_group(row as u64)));
            model.history.expectation =
                Expectation::of(&model.task, &Forecast::of_fresh(scored.clone(), groups.collect()), &[]);
        }
        (model.history.calibrated_on, model.history.stored_name) = (Some(fingerprint.clone()), None);
        Ok(model)
    }
}

fn check_finite(outputs: &[f32], width: usize) -> Result<()> {
    let mut unscored = outputs.chunks(width).enumerate().filter(|(_, row)| !row.iter().all(|it| it.is_finite()));
    let Some((first, _)) = unscored.next() else { return Ok(()) };
    let rows = counted(1 + unscored.count(), "row");
    Err(Error::failure(format!("the model has no score for {rows}, first for sample {}", first + 1))
        .cure("An imported network cannot take missing or huge values: fill them in, or drop those rows."))
}
