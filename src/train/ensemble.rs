//! From trained candidates to one model, with its own cutoff and figures.

use std::{collections::BTreeMap, fmt::Write, sync::Arc};

use super::{Candidate, Problem, Trained};
use crate::{
    Error, Result,
    metrics::{Roc, Scale, Truth},
    model::{History, Member, Model, Origin, Rows, average},
    network::Network,
    parallel::Workers,
    text::exact,
};

const MOST_MEMBERS: usize = 1000;

pub fn check_members(members: usize) -> Result<usize> {
    match members {
        1..=MOST_MEMBERS => Ok(members),
        _ => Err(Error::usage(format!("--ensemble must be from 1 to {MOST_MEMBERS}"))),
    }
}

pub struct Ensemble {
    pub model: Model,
    /// The rows that the networks did not train on, with the outputs behind the model's figures.
    pub held_out: BTreeMap<Rows, Judged>,
    problem: Arc<Problem>,
}

pub struct Judged {
    pub rows: Vec<u32>,
    pub outputs: Vec<f32>,
    pub truth: Truth,
}

impl Ensemble {
    /// Uses only this rank, and does not poll the stop flag: it is what saves an interrupted run.
    pub fn new(problem: &Arc<Problem>, members: &[Trained], settings: String, workers: &Workers) -> Result<Self> {
        let mut judged = Judged { rows: Vec::new(), outputs: Vec::new(), truth: problem.truth.clone() };
        for (place, fold) in problem.folds.iter().enumerate() {
            let networks = members.iter().map(|member| &member.networks[place]);
            judged.outputs.extend(mean_outputs(problem, networks, &fold.held_out, workers)?);
            judged.rows.extend(&fold.held_out);
        }
        let mut held_out = BTreeMap::from([(problem.judged_on(), judged)]);
        let split = &problem.dataset.split;
        for (side, part) in [(Rows::Calibration, &split.calibration), (Rows::Test, &split.test)] {
            let Some(part) = part else { continue };
            let outputs =
                mean_outputs(problem, members.iter().flat_map(|member| &member.networks), &part.rows, workers)?;
            held_out.insert(side, Judged { rows: part.rows.clone(), outputs, truth: problem.truth_of(part) });
        }
        if !held_out.values().flat_map(|judged| &judged.outputs).all(|output| output.is_finite()) {
            return Err(Error::failure("the model's outputs overflow").cure("Use a lower --learning-rate."));
        }

        let (aim, roc) = (problem.recipe.aim, |side| Roc::new(&held_out[&side].outputs, &held_out[&side].truth));
        let cutoff = match aim.guarantee()? {
            Some(guarantee) => guarantee.cutoff(&roc(Rows::Calibration), Scale::LogOdds)?,
            None => aim.target.cutoff(&roc(problem.judged_on()), aim.rates, Scale::LogOdds),
        };
        let figures = held_out.iter().filter_map(|(&side, judged)| {
            Some((side, problem.figures(&judged.outputs, &judged.truth, Some(cutoff))?.into()))
        });
        let fingerprints = &problem.dataset.fingerprints;
        let trained_on = [&fingerprints.main].into_iter().chain(&fingerprints.validation_file).cloned().collect();
        let model = Model {
            schema: problem.dataset.schema.clone(),
            encoder: problem.encoder.clone(),
            members: members.iter().flat_map(stored).collect(),
            scale: Scale::LogOdds,
            cutoff: Some(cutoff),
            aim: Some(aim),
            history: History { settings: Some(settings), trained_on, calibrated_on: None, figures: figures.collect() },
            tags: BTreeMap::new(),
        };
        Ok(Self { model, held_out, problem: Arc::clone(problem) })
    }

    /// The text of `--scores`: every sample that was kept, in file order.
    pub fn scores(&self, workers: &Workers) -> Result<String> {
        let (samples, training) = (&self.problem.dataset.samples, &self.problem.dataset.split.training.rows);
        let mut lines = Vec::new();
        let mut add = |side: Rows, rows: &[u32], outputs: &[f32]| {
            lines.extend(rows.iter().zip(outputs).map(|(&row, &output)| (row as usize, side, output)));
        };
        self.held_out.iter().for_each(|(&side, judged)| add(side, &judged.rows, &judged.outputs));
        if self.problem.judged_on() == Rows::Validation {
            let networks = self.model.members.iter().map(|member| &member.network);
            add(Rows::Training, training, &mean_outputs(&self.problem, networks, training, workers)?);
        }
        lines.sort_by_key(|&(row, ..)| row);
        let mut text = "row,split,label,score\n".to_owned();
        for (row, side, output) in lines {
            let (label, score) = (samples.targets[[row, 0]], exact(Scale::LogOdds.score(output.into())));
            writeln!(text, "{},{},{label},{score}", samples.origins[row], side.name()).ok();
        }
        Ok(text)
    }
}

fn mean_outputs<'a>(
    problem: &Arc<Problem>,
    networks: impl Iterator<Item = &'a Network>,
    rows: &[u32],
    workers: &Workers,
) -> Result<Vec<f32>> {
    let (problem, rows) = (Arc::clone(problem), rows.to_vec());
    let score = move |network: Network| Ok(network.view().first_outputs(&problem.dataset.samples.inputs, &rows));
    workers.map_in_order(networks.cloned().collect(), score).map(average)
}

fn stored(Trained { row, networks }: &Trained) -> impl Iterator<Item = Member> {
    let Candidate { seed, density, learning_rate, weight_decay, bins, lasso, .. } = row.candidate;
    let origin = Some(Origin { seed, density, learning_rate, weight_decay, lasso, best_epoch: row.best_epoch });
    networks.iter().map(move |network| Member { bins, network: network.clone(), origin })
}
