//! A model on labelled samples: its figures, and a new cutoff.

use std::{path::PathBuf, sync::Arc};

use ndarray::Array2;

use super::{Aim, Model, Quality, Rows, every_row};
use crate::{
    Error, Result,
    metrics::{Evaluation, Guarantee, Rates, Roc, Tally, Target, Truth},
    notice::Notice,
    parallel::Machine,
    schema::{Reader, Wanted},
    spec::InputSpec,
    text::counted,
};

/// A model's outputs for some labelled samples. The inputs are not kept.
pub struct Scored {
    pub outputs: Arc<Vec<f32>>,
    pub truth: Arc<Truth>,
    pub roc: Roc,
    /// The hash of the samples, if they came from files.
    pub fingerprint: Option<String>,
    pub notices: Vec<Notice>,
}

impl Scored {
    pub fn new(outputs: Vec<f32>, truth: Truth) -> Result<Self> {
        if outputs.is_empty() {
            return Err(Error::failure("there are no labelled rows"));
        }
        if let Some(first) = outputs.iter().position(|output| !output.is_finite()) {
            let rows = counted(outputs.iter().filter(|output| !output.is_finite()).count(), "row");
            return Err(Error::failure(format!("the model has no score for {rows}, first for sample {}", first + 1))
                .cure("An imported network cannot take missing or huge values: fill them in, or drop those rows."));
        }
        let roc = Roc::new(&outputs, &truth);
        Ok(Self { outputs: outputs.into(), truth: truth.into(), roc, fingerprint: None, notices: Vec::new() })
    }
}

impl Model {
    /// Every rank reads the files, and scores its share of their chunks.
    pub fn score_files(self: &Arc<Self>, files: &[PathBuf], options: &InputSpec, machine: &Machine) -> Result<Scored> {
        let mut reader =
            Reader::open(&crate::source::Source::files(files.to_vec()), &self.schema, options, Wanted::Labelled)?;
        let (mut truth, mut scored) = (Truth::new(Vec::new(), None), Vec::new());
        let (mut chunks, mut ours) = (0, Vec::new());
        let mut score = |ours: Vec<(usize, Array2<f32>)>| {
            let model = Arc::clone(self);
            let job = move |(place, inputs)| Ok((place, model.first_outputs(&inputs, &every_row(&inputs))));
            machine.workers.map_in_order(ours, job).map(|outputs| scored.extend(outputs))
        };
        while let Some(chunk) = reader.next_chunk(self.chunk_rows(0))? {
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
        machine.cluster.agree("their model", &self.fingerprint()?)?;
        let mut scored: Vec<_> = machine.cluster.all_gather(scored)?.into_iter().flatten().collect();
        scored.sort_by_key(|&(place, _)| place);

        let mut notices = reading.notices;
        notices.extend(self.warn_if_seen(&reading.fingerprint));
        let scored = Scored::new(scored.into_iter().flat_map(|(_, outputs)| outputs).collect(), truth)?;
        Ok(Scored { fingerprint: Some(reading.fingerprint), notices, ..scored })
    }

    pub fn fingerprint(&self) -> Result<String> {
        super::json::text(self).map(|bytes| crate::math::random::hash_name('m', &bytes))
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

    pub fn evaluate(&self, scored: &Scored, rates: Rates, machine: &Machine) -> Result<Evaluation> {
        let cutoff = self.cutoff.map_or(0.0, |cutoff| cutoff.output);
        let tally = Tally::shared(&scored.outputs, &scored.truth, cutoff, machine)?;
        Ok(Evaluation::new(&scored.truth, &scored.roc, tally, self.cutoff, rates, self.scale))
    }

    pub fn check_aim(&self, aim: Aim) -> Result<()> {
        aim.target.check(self.scale).and(aim.guarantee().map(drop))
    }

    /// The same networks with a cutoff chosen on these rows. The figures at the old cutoff are dropped.
    pub fn calibrated(&self, scored: &Scored, aim: Aim) -> Result<Self> {
        let Aim { target, rates, .. } = aim;
        self.check_aim(aim)?;
        let rows = scored.truth.rows();
        let lacking =
            [(rows.positive, "positive"), (rows.negative, "negative")].into_iter().find(|&(rows, _)| rows == 0);
        // One class is enough to hold its own error rate.
        match (lacking, target) {
            (None, _) | (Some((_, "positive")), Target::Fpr(_)) | (Some((_, "negative")), Target::Fnr(_)) => {}
            (Some((_, class)), _) => {
                return Err(Error::failure(format!("there are no {class} rows to choose a cutoff for {target} on"))
                    .cure("Give samples of both classes."));
            }
        }
        let cutoff = match aim.guarantee()? {
            Some(_) if scored.truth.weights.is_some() => return Err(Guarantee::refuse_with("weighted rows")),
            Some(guarantee) => guarantee.cutoff(&scored.roc, self.scale)?,
            None => target.cutoff(&scored.roc, rates, self.scale),
        };
        let mut model = Self { cutoff: Some(cutoff), aim: Some(aim), ..self.clone() };
        model.history.calibrated_on.clone_from(&scored.fingerprint);
        model.history.figures.clear();
        let tally = Tally::of(&scored.outputs, &scored.truth, cutoff.output);
        let found = Evaluation::new(&scored.truth, &scored.roc, tally, model.cutoff, rates, self.scale);
        if let (Some(fpr), Some(fnr), Some(auc)) = (found.fpr, found.fnr, found.auc) {
            let error = target.error(tally.confusion, rates, scored.truth.inflation);
            model.history.figures.insert(Rows::Calibration, Quality { fpr, fnr, error, auc, loss: found.loss });
        }
        Ok(model)
    }
}
