//! Scanning and training, and what they give back.

use std::sync::Arc;

use super::{Model, Samples, Settings};
use crate::{
    Result,
    notice::Notice,
    report,
    scan::{Placed, Ranking, Scan, Search},
    train::{Ensemble, Pace, Problem, Run},
};

/// What a scan or a training run found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The rows of the ranking.
    pub networks: Vec<Network>,
    /// The average of the best networks, with its own cutoff.
    pub model: Model,
    /// Why the result may mislead.
    pub warnings: Vec<String>,
    ranking: Ranking,
}

/// One row of a ranking. Its figures are on the validation or out-of-fold rows, at its best epoch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Network {
    /// With the same settings, this trains the network again.
    pub seed: u64,
    /// Input columns, hidden widths and outputs.
    pub dims: Vec<usize>,
    /// Biases and edges.
    pub weights: u64,
    /// The epochs that it trained for.
    pub epochs: u32,
    /// The lowest score that is called positive.
    pub cutoff: f64,
    /// The false positive rate.
    pub fpr: f64,
    /// The false negative rate.
    pub fnr: f64,
    /// What the target minimises.
    pub error: f64,
    /// The area under the ROC curve.
    pub auc: f64,
    /// Mean cross-entropy.
    pub loss: f64,
    /// The false positive rate on the test rows, if there are any.
    pub test_fpr: Option<f64>,
    /// The false negative rate on the test rows.
    pub test_fnr: Option<f64>,
    /// The area under the ROC curve of the test rows.
    pub test_auc: Option<f64>,
}

impl Samples<'_> {
    /// Races seeded networks, as `seedscan scan --model` does.
    pub fn scan(&self, settings: &Settings) -> Result<Found> {
        let (machine, search) = (settings.machine()?, settings.search()?);
        let dataset = self.load(&settings.input, &settings.split(Some(Search::MAX_SAMPLES))?)?;
        let scan = Scan::new(Problem::new(dataset, settings.recipe, &machine)?, search, &machine)?;
        let outcome = scan.run(&machine, None, &|_| ())?;
        let ensemble = Ensemble::new(&scan.problem, &outcome.winners, scan.problem.settings(), &machine.workers)?;
        let caveats = report::scan::caveats(&scan, &outcome);
        Ok(Found::new(&scan.problem, outcome.ranking, ensemble, caveats))
    }

    /// Trains the network that the settings' seed names, as `seedscan train` does.
    pub fn train(&self, settings: &Settings) -> Result<Found> {
        let (machine, seeds) = (settings.machine()?, settings.seeds_to_train()?);
        let problem = Problem::new(self.load(&settings.input, &settings.split(None)?)?, settings.recipe, &machine)?;
        let mut run = Run::of_seeds(&problem, &settings.space, seeds.all(), Pace::default())?;
        run.complete(&machine, |_| Ok(()))?;
        let members = run.members(&machine.workers)?;
        let ensemble = run.ensemble(&members, &machine.workers)?;
        let rows = members.into_iter().map(|member| member.row).collect();
        let ranking = Ranking::new(rows, run.settings.clone(), problem.dataset.fingerprints.main.clone());
        Ok(Found::new(&problem, ranking, ensemble, run.warnings()))
    }
}

impl Found {
    fn new(problem: &Problem, ranking: Ranking, ensemble: Ensemble, findings: Vec<Notice>) -> Self {
        Self {
            networks: ranking.rows.iter().map(Network::new).collect(),
            model: Model(Arc::new(ensemble.model)),
            warnings: Notice::warnings([problem.dataset.notices.clone(), problem.warnings(), findings].concat()),
            ranking,
        }
    }

    /// The ranking file, which `seedscan train --from` and `seedscan merge` read.
    pub fn ranking_csv(&self) -> String {
        self.ranking.to_string()
    }
}

impl Network {
    fn new(Placed { row, .. }: &Placed) -> Self {
        let (dims, figures) = (&row.candidate.dims, row.figures);
        Self {
            seed: row.candidate.seed,
            dims: [&[dims.inputs], &dims.hidden[..], &[dims.outputs]].concat(),
            weights: row.weights,
            epochs: row.epochs,
            cutoff: figures.cutoff.score,
            fpr: figures.fpr,
            fnr: figures.fnr,
            error: figures.error,
            auc: figures.auc,
            loss: figures.loss,
            test_fpr: row.test.map(|test| test.fpr),
            test_fnr: row.test.map(|test| test.fnr),
            test_auc: row.test.map(|test| test.auc),
        }
    }
}
