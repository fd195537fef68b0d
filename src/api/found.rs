//! What a scan or a training run gives back.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use super::{Model, Ranking, Session, explain::by_input};
use crate::{
    Error, Frame, Result,
    explain::{ExplainedRows, Importance},
    model::Ensemble,
    notice::Notice,
    parallel::{Stop, Workers},
    report::{self, Line, page::Page},
    scan::{Census, Scan},
    task::Figure,
    train::{self, RankedRow, Rows},
};

const SHUFFLED_ROWS: usize = 2_000;

/// What became of a run's model, which its summary and report speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kept<'a> {
    /// Only the ranking is used, so a guarantee that was asked for is lost.
    Nowhere,
    /// The program goes on with it.
    InMemory,
    /// It was saved.
    At(&'a Path),
}

/// What a scan or a training run found. It holds on to the samples, for their scores and the report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The rows of the ranking.
    pub networks: Vec<Network>,
    /// The average of the best networks, with its own decision rule.
    pub model: Model,
    /// Why the result may mislead.
    pub warnings: Vec<String>,
    pub(super) run_record: Arc<RunRecord>,
    importance: OnceLock<Result<Vec<Importance>>>,
}

pub(super) struct RunRecord {
    pub ranking: train::Ranking,
    pub ensemble: Ensemble,
    /// The sample files.
    pub files: Vec<PathBuf>,
    pub scan: Option<(Scan, Census)>,
    /// Those that the observer heard before training.
    pub notices: Vec<Notice>,
    /// What is left for the summary.
    pub lines: Vec<Line>,
    pub findings: Vec<Notice>,
}

/// One row of a ranking. Its figures are on the validation or out-of-fold rows, at its best epoch. Those of another
/// task are NaN or `None`.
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
    /// What the target minimises; for many classes the share that is wrong, and for a number the RMSE.
    pub error: f64,
    /// The area under the ROC curve.
    pub auc: f64,
    /// What training minimises.
    pub loss: f64,
    /// A regression's mean absolute error.
    pub mae: Option<f64>,
    /// The share of a number's variance that is explained.
    pub r2: Option<f64>,
    /// For many classes or a number, the `error` on the test rows.
    pub test_error: Option<f64>,
    /// Likewise, the `loss`.
    pub test_loss: Option<f64>,
    /// The false positive rate on the test rows, if there are any.
    pub test_fpr: Option<f64>,
    /// The false negative rate on the test rows.
    pub test_fnr: Option<f64>,
    /// The area under the ROC curve of the test rows.
    pub test_auc: Option<f64>,
}

impl Found {
    pub(super) fn new(mut run_record: RunRecord) -> Self {
        run_record.findings.extend(run_record.ensemble.calibration_notices());
        run_record.findings.extend(report::model::no_better_than_baseline(&run_record.ensemble.model));
        run_record.findings.extend(report::scan::optimism(&run_record.ensemble));
        Self {
            networks: run_record.ranking.rows.iter().map(Network::new).collect(),
            model: Model::unnamed(Arc::clone(&run_record.ensemble.model)),
            warnings: Notice::warnings([&run_record.notices[..], &run_record.findings].concat()),
            run_record: Arc::new(run_record),
            importance: OnceLock::new(),
        }
    }

    /// The ranking, to train from or to merge.
    pub fn ranking(&self) -> Ranking {
        Ranking::unnamed(self.run_record.ranking.clone())
    }

    /// The command line to run next, once the `ranking` and any `model` are saved.
    pub fn next_command(&self, ranking: &Path, model: Option<&Path>) -> String {
        report::command::next(&self.run_record.files, &self.run_record.ensemble.problem.spec, ranking, model)
    }

    /// One offline page about a scan.
    pub fn report_html(&self, kept: Kept<'_>) -> Result<String> {
        let RunRecord { ranking, ensemble, files, scan, notices, .. } = &*self.run_record;
        let (scan, census) = scan.as_ref().ok_or_else(|| Error::usage("only a scan has a report"))?;
        let notices = &[notices.clone(), self.findings(kept)].concat();
        let saved = match kept {
            Kept::Nowhere => None,
            Kept::InMemory => Some(Path::new("model.json")),
            Kept::At(path) => Some(path),
        };
        let command = &report::command::repeating(files, scan, census, saved);
        let importance = &self.importance()?;
        Ok(Page { scan, census, ranking, ensemble, notices, command, importance }.html())
    }

    /// For each of the model's inputs, the rise in loss when it is shuffled in the test rows, or else in the rows that
    /// ranked the networks. No row is scored by a network that learned from it.
    pub fn importances(&self) -> Result<Vec<f64>> {
        Ok(by_input(&self.importance()?))
    }

    fn importance(&self) -> Result<Vec<Importance>> {
        self.importance.get_or_init(|| self.measure_importance()).clone()
    }

    fn measure_importance(&self) -> Result<Vec<Importance>> {
        let ensemble = &self.run_record.ensemble;
        let (rows, scored) = &ensemble.held_out[&ensemble.fairest_rows()];
        let inputs = ensemble.problem.dataset.samples.inputs_of(rows);
        let mut explained_rows = ExplainedRows::new(&ensemble.scorer, &inputs, &scored.truth, SHUFFLED_ROWS);
        if ensemble.fairest_rows() != Rows::Test {
            explained_rows = explained_rows
                .out_of_fold(ensemble.fold_models.models(&ensemble.scorer), &ensemble.fold_models.folds());
        }
        explained_rows.importance(&Workers::start(1)?, &Stop::default())
    }

    fn findings(&self, kept: Kept<'_>) -> Vec<Notice> {
        let objective = self.run_record.ensemble.problem.spec.objective;
        let warning = match objective.coverage {
            None => "the ranking's cutoffs carry no guarantee: --confidence is for the cutoff of a --model",
            Some(_) => "a ranking holds no sets or intervals: --coverage is for a --model",
        };
        let is_unkept = kept == Kept::Nowhere && objective.is_guarantee();
        self.run_record.findings.iter().cloned().chain(is_unkept.then(|| Notice::Warning(warning.to_owned()))).collect()
    }
}

impl Session {
    /// The model's score for each sample, as `--scores` writes them.
    pub fn scores(&self, found: &Found) -> Result<Frame> {
        report::tables::scores(&found.run_record.ensemble, &self.machine.workers)
    }

    /// Tells the observer the closing lines for a model that was saved at `path`.
    pub fn summarise_model(&self, model: &Model, path: &Path) {
        self.say(
            report::model::expectation(&model.inner).into_iter().chain(report::scan::kept(Some(path), &model.inner)),
        );
    }

    /// Tells the observer the closing lines and warnings of a run.
    pub fn summarise(&self, found: &Found, kept: Kept<'_>) {
        self.say(found.run_record.lines.iter().cloned());
        match kept {
            Kept::Nowhere => {}
            Kept::InMemory => self.say(report::scan::kept(None, &found.model.inner)),
            Kept::At(path) => self.say(report::scan::kept(Some(path), &found.model.inner)),
        }
        self.notify(&found.findings(kept));
    }
}

impl fmt::Debug for RunRecord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ranking.fmt(out)
    }
}

impl Network {
    pub(super) fn new(RankedRow { row, .. }: &RankedRow) -> Self {
        let (dims, figures, test) = (&row.candidate.dims, row.figures, |figure| row.test?.get(figure));
        Self {
            seed: row.candidate.seed,
            dims: [&[dims.inputs], &dims.hidden[..], &[dims.outputs]].concat(),
            weights: row.weights,
            epochs: row.epochs,
            cutoff: figures.value(Figure::Cutoff),
            fpr: figures.value(Figure::Fpr),
            fnr: figures.value(Figure::Fnr),
            error: figures.value(Figure::Error),
            auc: figures.value(Figure::Auc),
            loss: figures.value(Figure::Loss),
            mae: figures.get(Figure::Mae),
            r2: figures.get(Figure::R2),
            test_error: test(Figure::Error),
            test_loss: test(Figure::Loss),
            test_fpr: test(Figure::Fpr),
            test_fnr: test(Figure::Fnr),
            test_auc: test(Figure::Auc),
        }
    }
}
