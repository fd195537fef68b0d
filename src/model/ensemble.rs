//! From trained candidates to one model, with its own decision rule and figures.

use std::{collections::BTreeMap, sync::Arc};

use ndarray::Axis;

use super::{History, Member, Model, Origin, Summary, weighing};
use crate::{
    Error, Result,
    network::{Network, average},
    notice::Notice,
    parallel::{Machine, Workers},
    split::SeenRows,
    task::Scored,
    train::{self, Candidate, Problem, Rows, Trained},
};

/// A few rows at a time, so that the members' outputs are never all held.
const PART_ROWS: usize = 512;

pub struct Ensemble {
    pub model: Arc<Model>,
    /// The samples that the networks did not train on, with the outputs behind the model's figures.
    pub held_out: BTreeMap<Rows, (Vec<u32>, Scored)>,
    pub problem: Arc<Problem>,
}

/// Candidates with their gains, which average 1.
type Chosen<'a> = Vec<(&'a Trained, f32)>;

impl Ensemble {
    /// `parent` is the model that training went on from. This uses only one rank, and does not poll the stop flag: it
    /// is what saves an interrupted run.
    pub fn interim(
        problem: &Arc<Problem>,
        winners: &[Trained],
        parent: Option<&Model>,
        workers: &Workers,
    ) -> Result<Self> {
        let chosen = choose(problem, winners, workers)?;
        Self::of(problem, &chosen, (problem, &chosen), parent, workers)
    }

    /// The same, but with the networks trained again if the spec asks for that.
    pub fn new(problem: &Arc<Problem>, winners: &[Trained], parent: Option<&Model>, machine: &Machine) -> Result<Self> {
        if !problem.refits() {
            return Self::interim(problem, winners, parent, &machine.workers);
        }
        let chosen = choose(problem, winners, &machine.workers)?;
        let (whole, refitted) = train::refit(problem, &Vec::from_iter(chosen.iter().map(|it| it.0)), machine)?;
        let refitted = refitted.iter().zip(chosen.iter().map(|it| it.1)).collect();
        Self::of(problem, &chosen, (&whole, &refitted), parent, &machine.workers)
    }

    /// The `judged` candidates give the figures of the judged rows, and the `kept` ones, with their problem, all else.
    fn of(
        problem: &Arc<Problem>,
        judged: &Chosen<'_>,
        (kept_problem, kept): (&Arc<Problem>, &Chosen<'_>),
        parent: Option<&Model>,
        workers: &Workers,
    ) -> Result<Self> {
        let rows = problem.folds.iter().flat_map(|fold| &fold.held_out).copied().collect();
        let scored = Scored { outputs: judged_outputs(problem, judged, workers)?, truth: problem.truth.clone() };
        let (mut held_out, split) = (BTreeMap::from([(problem.judged_on(), (rows, scored))]), &problem.dataset.split);
        let members: Vec<Member> = kept.iter().flat_map(members).collect();
        for (side, part) in [(Rows::Calibration, &split.calibration), (Rows::Test, &split.test)] {
            let Some(part) = part else { continue };
            let networks = members.iter().map(|member| member.network.clone()).collect();
            let outputs = mean_outputs(kept_problem, 0, networks, &part.rows, workers)?;
            held_out.insert(side, (part.rows.clone(), Scored { outputs, truth: problem.truth_of(part) }));
        }
        if !held_out.values().flat_map(|(_, scored)| &scored.outputs).all(|output| output.is_finite()) {
            return Err(Error::failure("the model's outputs overflow").cure("Use a lower --learning-rate."));
        }
        let (_, deciding) = held_out.get(&Rows::Calibration).unwrap_or(&held_out[&problem.judged_on()]);
        let task = problem.task.calibrated(deciding)?;
        let figures =
            held_out.iter().filter_map(|(&side, (_, it))| Some((side, task.figures(&it.outputs, &it.truth, None)?)));
        let (fingerprints, learned) = (&problem.dataset.fingerprints, problem.dataset.keys(split.learned(), &*task));
        let history = History {
            settings: Some(problem.settings.clone()),
            trained_on: [&fingerprints.main].into_iter().chain(&fingerprints.validation_file).cloned().collect(),
            seen: Some(SeenRows::of(learned, parent.map(|parent| parent.history.seen.as_ref()))),
            summary: Some(Summary::of_learned(&problem.dataset, &*task)),
            figures: figures.collect(),
            ..History::default()
        };
        let (schema, encoder) = (problem.dataset.schema.clone(), kept_problem.encoder.clone());
        let tags = parent.map(|parent| parent.tags.clone()).unwrap_or_default();
        let model = Arc::new(Model { schema, encoder, members, task, history, tags });
        Ok(Self { model, held_out, problem: Arc::clone(problem) })
    }

    /// The test rows, or else those that the networks were judged on.
    pub fn fairest_rows(&self) -> Rows {
        if self.held_out.contains_key(&Rows::Test) { Rows::Test } else { self.problem.judged_on() }
    }

    /// What to know about a promise, which was made on the calibration rows.
    pub fn calibration_notices(&self) -> Vec<Notice> {
        self.held_out
            .get(&Rows::Calibration)
            .map(|(_, scored)| self.model.task.calibration_notices(scored))
            .unwrap_or_default()
    }

    /// The outputs for the training rows, unless folds have held each of them out.
    pub fn training_outputs(&self, workers: &Workers) -> Result<Option<Vec<f32>>> {
        let (model, dataset) = (Arc::clone(&self.model), Arc::clone(&self.problem.dataset));
        let parts = dataset
            .split
            .training
            .rows
            .chunks(PART_ROWS)
            .map(|rows| rows.iter().map(|&row| row as usize).collect())
            .collect();
        let score = move |rows: Vec<usize>| {
            Ok(model.outputs(&dataset.samples.inputs.select(Axis(0), &rows), model.task.judged_outputs()))
        };
        (self.problem.judged_on() == Rows::Validation)
            .then(|| Ok(workers.map_in_order(parts, score)?.concat()))
            .transpose()
    }
}

fn choose<'a>(problem: &Arc<Problem>, winners: &'a [Trained], workers: &Workers) -> Result<Chosen<'a>> {
    if !problem.spec.recipe.weighs_members || !(2..=weighing::MOST_MEMBERS).contains(&winners.len()) {
        return Ok(winners.iter().map(|winner| (winner, 1.0)).collect());
    }
    let outputs = winners.iter().map(|winner| judged_outputs(problem, &vec![(winner, 1.0)], workers));
    let shares = weighing::shares(problem, &outputs.collect::<Result<Vec<_>>>()?);
    let kept = shares.iter().filter(|&&share| share > 0.0).count() as f64;
    Ok(winners
        .iter()
        .zip(shares)
        .filter(|&(_, share)| share > 0.0)
        .map(|(it, share)| (it, (share * kept) as f32))
        .collect())
}

/// For each fold's held-out rows in turn.
fn judged_outputs(problem: &Arc<Problem>, chosen: &Chosen<'_>, workers: &Workers) -> Result<Vec<f32>> {
    let of_fold = |fold: usize| {
        let networks = chosen.iter().map(|(winner, gain)| winner.networks[fold].clone().with_gain(*gain));
        mean_outputs(problem, fold, networks.collect(), &problem.folds[fold].held_out, workers)
    };
    Ok((0..problem.folds.len()).map(of_fold).collect::<Result<Vec<_>>>()?.concat())
}

fn mean_outputs(
    problem: &Arc<Problem>,
    fold: usize,
    networks: Vec<Network>,
    rows: &[u32],
    workers: &Workers,
) -> Result<Vec<f32>> {
    let problem = Arc::clone(problem);
    let score = move |rows: Vec<u32>| Ok(average(networks.iter().map(|it| problem.outputs(fold, it.view(), &rows))));
    Ok(workers.map_in_order(rows.chunks(PART_ROWS).map(<[u32]>::to_vec).collect(), score)?.concat())
}

fn members<'a>(&(Trained { row, networks }, gain): &(&'a Trained, f32)) -> impl Iterator<Item = Member> + use<'a> {
    let Candidate { seed, density, learning_rate, weight_decay, bins, lasso, .. } = row.candidate;
    let origin = Some(Origin { seed, density, learning_rate, weight_decay, lasso, best_epoch: row.best_epoch });
    networks.iter().map(move |network| Member { bins, network: network.clone().with_gain(gain), gain, origin })
}
