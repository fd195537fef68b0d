//! The columns and the words for many classes.

use super::{Multiclass, best, scores, sets};
use crate::{
    frame::{Cell, CellType},
    task::{
        Evaluation, Figure, Figures, Presentation, Rules, Shown,
        presentation::{Metrics, named},
    },
    text::{percent, significant},
};

impl Multiclass {
    fn cells(&self, outputs: &[f32], shown: Shown) -> impl Iterator<Item = Cell> {
        let values =
            if shown == Shown::Scores { scores(outputs) } else { outputs.iter().map(|&it| it.into()).collect() };
        [Cell::Text(self.classes[best(outputs)].clone())].into_iter().chain(values.into_iter().map(Cell::from))
    }

    fn names(&self) -> impl Iterator<Item = String> {
        ["predicted".to_owned()].into_iter().chain(self.classes.iter().map(|class| format!("score_{class}")))
    }
}

impl Presentation for Multiclass {
    fn evaluation_columns(&self, figures: &Evaluation) -> Metrics {
        let (low, high) = figures.accuracy_interval.unzip();
        let mut columns = vec![
            ("rows", Some(figures.rows as f64)),
            ("accuracy", figures.accuracy),
            ("accuracy_low", low),
            ("accuracy_high", high),
            ("balanced_accuracy", figures.balanced_accuracy),
            ("auc", figures.auc),
            ("loss", figures.loss),
        ];
        columns.extend(
            self.least_tail.iter().flat_map(|_| [("coverage", figures.coverage), ("set_size", figures.set_size)]),
        );
        named(columns)
    }

    fn prediction_columns(&self) -> Vec<String> {
        self.names().chain(self.least_tail.map(|_| "set".to_owned())).collect()
    }

    fn decision_columns(&self) -> (CellType, &'static [&'static str]) {
        (CellType::Text, &["label", "predicted", "set"])
    }

    fn predict(&self, outputs: &[f32], shown: Shown, cells: &mut Vec<Cell>) {
        cells.extend(self.cells(outputs, shown));
        cells.extend(
            self.least_tail.map(|least| Cell::Text(sets::text(&sets::set(&scores(outputs), least), &self.classes))),
        );
    }

    fn score_columns(&self) -> Vec<String> {
        ["label".to_owned()].into_iter().chain(self.names()).collect()
    }

    fn score_cells(&self, outputs: &[f32], target: f32) -> Vec<Cell> {
        let label = self.classes.get(self.class(target)).cloned();
        [label.map_or(Cell::MISSING, Cell::Text)].into_iter().chain(self.cells(outputs, Shown::Scores)).collect()
    }

    fn headline(&self, figures: &Figures) -> Vec<(&'static str, String)> {
        let mut words = vec![
            ("accuracy", percent(1.0 - figures.value(Figure::Error))),
            ("loss", significant(figures.value(Figure::Loss), 4).to_string()),
            ("AUC", format!("{:.4}", figures.value(Figure::Auc))),
        ];
        words.extend(figures.get(Figure::Coverage).map(|share| ("coverage", percent(share))));
        words.extend(figures.get(Figure::SetSize).map(|size| ("set size", significant(size, 3).to_string())));
        words
    }

    fn meaning(&self) -> (&'static str, String) {
        ("score", "the softmax of the networks' mean outputs".to_owned())
    }

    fn rule(&self) -> Option<(&'static str, String)> {
        self.least_tail.map(|_| ("sets", format!("for {}", self.objective)))
    }
}
