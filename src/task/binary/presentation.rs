//! The columns and the words for two classes.

use super::{Binary, Scale, evaluation};
use crate::{
    frame::{Cell, CellType},
    spec::{Objective, Target},
    task::{
        Evaluation, Figure, Figures, Presentation, Shown,
        presentation::{Metrics, named},
    },
    text::{exact, percent, rounded},
};

impl Binary {
    fn has_cost(&self) -> bool {
        matches!(self.objective, Some(Objective { target: Target::Cost(_), .. }))
    }
}

impl Presentation for Binary {
    fn evaluation_columns(&self, evaluation: &Evaluation) -> Metrics {
        named(evaluation::columns(evaluation))
    }

    fn prediction_columns(&self) -> Vec<String> {
        let further = (2..=self.outputs).map(|output| format!("score_{output}"));
        ["score", "predicted"].map(String::from).into_iter().chain(further).collect()
    }

    fn decision_columns(&self) -> (CellType, &'static [&'static str]) {
        (CellType::Integer, &["predicted"])
    }

    fn predict(&self, outputs: &[f32], shown: Shown, cells: &mut Vec<Cell>) {
        let score = |&output: &f32| match (output.is_finite(), shown) {
            (false, _) => Cell::MISSING,
            (true, Shown::Scores) => self.scale.score(output.into()).into(),
            (true, Shown::Outputs) => f64::from(output).into(),
        };
        let predicted = self.decide(outputs[0]).map_or("", |positive| if positive { "1" } else { "0" });
        cells.extend(
            [score(&outputs[0]), Cell::Text(predicted.to_owned())].into_iter().chain(outputs[1..].iter().map(score)),
        );
    }

    fn score_columns(&self) -> Vec<String> {
        ["label", "score"].map(String::from).to_vec()
    }

    fn score_cells(&self, outputs: &[f32], target: f32) -> Vec<Cell> {
        vec![Cell::Text(target.to_string()), self.scale.score(outputs[0].into()).into()]
    }

    fn headline(&self, figures: &Figures) -> Vec<(&'static str, String)> {
        let [fpr, fnr, auc] = [Figure::Fpr, Figure::Fnr, Figure::Auc].map(|figure| figures.value(figure));
        let cost = figures.get(Figure::Error).filter(|_| self.has_cost()).map(|cost| ("cost", rounded(cost)));
        [("FPR", percent(fpr)), ("FNR", percent(fnr)), ("AUC", format!("{auc:.4}"))].into_iter().chain(cost).collect()
    }

    fn error_in_words(&self, error: f64) -> String {
        if self.has_cost() { format!("cost {}", rounded(error)) } else { format!("error {}", percent(error)) }
    }

    fn meaning(&self) -> (&'static str, String) {
        let score = match self.scale {
            Scale::LogOdds => "the sigmoid of the networks' mean log-odds",
            Scale::Raw => "the imported network's output, which is not a probability",
        };
        ("score", score.to_owned())
    }

    fn rule(&self) -> Option<(&'static str, String)> {
        let cutoff = match (self.cutoff, self.objective) {
            (None, _) => "none; `seedscan calibrate` chooses one".to_owned(),
            (Some(cutoff), None) => exact(cutoff.score),
            (Some(cutoff), Some(objective)) => format!("{}, for {objective}", cutoff.in_words(6)),
        };
        Some(("cutoff", cutoff))
    }
}
