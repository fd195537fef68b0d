//! A model on labelled samples: its outputs, and a new decision rule.

use std::sync::Arc;

use ndarray::Array2;

use super::Model;
use crate::{
    Error, Result,
    notice::Notice,
    parallel::Machine,
    schema::{Reader, Wanted},
    source::Source,
    spec::InputSpec,
    task::{Scored, Truth},
    text::counted,
    train::Rows,
};

/// A model's outputs for some labelled samples. The inputs are not kept.
pub struct ScoredSamples {
    pub scored: Scored,
    /// The hash of the samples.
    pub fingerprint: String,
    pub notices: Vec<Notice>,
}

impl Model {
    /// Every rank reads the samples, and scores its share of their chunks.
    pub fn score(self: &Arc<Self>, source: &Source<'_>, input: &InputSpec, machine: &Machine) -> Result<ScoredSamples> {
        let mut reader = Reader::open(source, &self.schema, input, Wanted::Labelled)?;
        let (mut truth, mut scored, width) = (Truth::default(), Vec::new(), self.task.judged_outputs());
        let (mut chunks, mut ours) = (0, Vec::new());
        let mut score = |ours: Vec<(usize, Array2<f32>)>| {
            let model = Arc::clone(self);
            let job = move |(place, inputs)| Ok((place, model.outputs(&inputs, width)));
            machine.workers.map_in_order(ours, job).map(|outputs| scored.extend(outputs))
        };
        while let Some(chunk) = reader.next_chunk(self.chunk_rows(0))? {
            machine.stop.check()?;
            truth.targets.extend(chunk.targets.column(0));
            if let Some(weights) = chunk.weights {
                truth.weights.get_or_insert_default().extend(weights);
            }
            if chunks % machine.cluster.ranks() == machine.cluster.rank() {
                ours.push((chunks, chunk.inputs));
            }
            chunks += 1;
            if ours.len() == 4 * machine.workers.threads() {
                score(std::mem::take(&mut ours))?;
            }
        }
        score(ours)?;

        let reading = reader.finish();
        machine.cluster.agree("their samples", &reading.fingerprint)?;
        let mut scored: Vec<_> = machine.cluster.all_gather(scored)?.into_iter().flatten().collect();
        scored.sort_by_key(|&(place, _)| place);
        let outputs: Vec<f32> = scored.into_iter().flat_map(|(_, outputs)| outputs).collect();
        check_finite(&outputs, width)?;
        let notices = reading.notices.into_iter().chain(self.warn_if_seen(&reading.fingerprint)).collect();
        Ok(ScoredSamples { scored: Scored { outputs, truth }, fingerprint: reading.fingerprint, notices })
    }

    fn warn_if_seen(&self, fingerprint: &String) -> Option<Notice> {
        let warning = if self.history.trained_on.contains(fingerprint) {
            "the model was trained or ranked on these samples: figures on them are optimistic, and a cutoff chosen on \
             them will not hold; use fresh samples"
        } else if self.history.calibrated_on.as_ref() == Some(fingerprint) {
            "the model's cutoff was chosen on these samples, so its rates on them are optimistic"
        } else {
            return None;
        };
        Some(Notice::Warning(warning.to_owned()))
    }

    /// The same networks with a decision rule chosen on these rows. The figures by the old rule are dropped.
    pub fn calibrated(&self, ScoredSamples { scored, fingerprint, .. }: &ScoredSamples) -> Result<Self> {
        if scored.truth.weights.is_some() {
            self.task.objective().unwrap_or_default().refuse_promise_with("weighted rows")?;
        }
        let mut model = Self { task: self.task.calibrated(scored)?, ..self.clone() };
        let figures = model.task.figures(&scored.outputs, &scored.truth, None);
        let defined = figures.filter(|figures| figures.iter().all(|(_, value)| value.is_finite()));
        model.history.figures = defined.map(|figures| (Rows::Calibration, figures)).into_iter().collect();
        model.history.calibrated_on = Some(fingerprint.clone());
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
