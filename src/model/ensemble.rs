//! From trained candidates to one model, with its own decision rule and figures.

use std::{collections::BTreeMap, sync::Arc};

use super::{History, Member, Model, Origin};
use crate::{
    Error, Result,
    network::{Network, average},
    parallel::Workers,
    split::SeenRows,
    task::Scored,
    train::{Candidate, Problem, Rows, Trained},
};

pub struct Ensemble {
    pub model: Arc<Model>,
    /// The samples that the networks did not train on, with the outputs behind the model's figures.
    pub held_out: BTreeMap<Rows, (Vec<u32>, Scored)>,
    pub problem: Arc<Problem>,
}

impl Ensemble {
    /// `parent` is the model that training went on from. This uses only one rank, and does not poll the stop flag: it
    /// is what saves an interrupted run.
    pub fn new(problem: &Arc<Problem>, winners: &[Trained], parent: Option<&Model>, workers: &Workers) -> Result<Self> {
        let (mut rows, mut outputs) = (Vec::new(), Vec::new());
        for (place, fold) in problem.folds.iter().enumerate() {
            let networks = winners.iter().map(|winner| &winner.networks[place]);
            outputs.extend(mean_outputs(problem, networks, &fold.held_out, workers)?);
            rows.extend(&fold.held_out);
        }
        let mut held_out =
            BTreeMap::from([(problem.judged_on(), (rows, Scored { outputs, truth: problem.truth.clone() }))]);
        let split = &problem.dataset.split;
        for (side, part) in [(Rows::Calibration, &split.calibration), (Rows::Test, &split.test)] {
            let Some(part) = part else { continue };
            let outputs =
                mean_outputs(problem, winners.iter().flat_map(|winner| &winner.networks), &part.rows, workers)?;
            held_out.insert(side, (part.rows.clone(), Scored { outputs, truth: problem.truth_of(part) }));
        }
        if !held_out.values().flat_map(|(_, scored)| &scored.outputs).all(|output| output.is_finite()) {
            return Err(Error::failure("the model's outputs overflow").cure("Use a lower --learning-rate."));
        }

        let (_, deciding) = held_out.get(&Rows::Calibration).unwrap_or(&held_out[&problem.judged_on()]);
        let task = problem.task.calibrated(deciding)?;
        let figures =
            held_out.iter().filter_map(|(&side, (_, it))| Some((side, task.figures(&it.outputs, &it.truth, None)?)));
        let fingerprints = &problem.dataset.fingerprints;
        let learned = problem.dataset.keys(split.learned(), &*task);
        let history = History {
            seen: Some(SeenRows::of(learned, parent.map(|parent| parent.history.seen.as_ref()))),
            settings: Some(problem.settings.clone()),
            trained_on: [&fingerprints.main].into_iter().chain(&fingerprints.validation_file).cloned().collect(),
            calibrated_on: None,
            figures: figures.collect(),
        };
        let model = Model {
            schema: problem.dataset.schema.clone(),
            encoder: problem.encoder.clone(),
            members: winners.iter().flat_map(members).collect(),
            task,
            history,
            tags: parent.map(|parent| parent.tags.clone()).unwrap_or_default(),
        };
        Ok(Self { model: Arc::new(model), held_out, problem: Arc::clone(problem) })
    }

    /// The outputs for the training rows, unless folds have held each of them out.
    pub fn training_outputs(&self, workers: &Workers) -> Result<Option<Vec<f32>>> {
        let (networks, rows) =
            (self.model.members.iter().map(|it| &it.network), &self.problem.dataset.split.training.rows);
        (self.problem.judged_on() == Rows::Validation)
            .then(|| mean_outputs(&self.problem, networks, rows, workers))
            .transpose()
    }
}

/// A few rows at a time, so that the members' outputs are never all held.
fn mean_outputs<'a>(
    problem: &Arc<Problem>,
    networks: impl Iterator<Item = &'a Network>,
    rows: &[u32],
    workers: &Workers,
) -> Result<Vec<f32>> {
    const PART_ROWS: usize = 512;
    let (problem, networks): (_, Vec<Network>) = (Arc::clone(problem), networks.cloned().collect());
    let score =
        move |rows: Vec<u32>| Ok(average(networks.iter().map(|network| problem.outputs(network.view(), &rows))));
    Ok(workers.map_in_order(rows.chunks(PART_ROWS).map(<[u32]>::to_vec).collect(), score)?.concat())
}

fn members(Trained { row, networks }: &Trained) -> impl Iterator<Item = Member> {
    let Candidate { seed, density, learning_rate, weight_decay, bins, lasso, .. } = row.candidate;
    let origin = Some(Origin { seed, density, learning_rate, weight_decay, lasso, best_epoch: row.best_epoch });
    networks.iter().map(move |network| Member { bins, network: network.clone(), origin })
}
