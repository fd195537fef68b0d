//! The columns and the words for a regression.

use super::{Quantile, Regression, numbers};
use crate::{
    frame::Cell,
    spec::Named,
    task::{
        Evaluation, Figure, Figures, Presentation, Shown,
        presentation::{Metrics, named},
    },
    text::{exact, percent, rounded},
};

impl Regression {
    fn cells(&self, outputs: &[f32]) -> impl Iterator<Item = Cell> {
        let ends = self.interval(outputs).into_iter().flat_map(<[f64; 2]>::from);
        [self.value(outputs)]
            .into_iter()
            .chain(ends)
            .chain(self.quantile_values(outputs))
            .map(|target| (target + self.offset).into())
    }
}

impl Presentation for Regression {
    fn evaluation_columns(&self, it: &Evaluation) -> Metrics {
        let mut columns =
            vec![("rows", Some(it.rows as f64)), ("rmse", it.rmse), ("mae", it.mae), ("r2", it.r2), ("bias", it.bias)];
        columns.extend(self.reach.iter().flat_map(|_| [("coverage", it.coverage), ("width", it.width)]));
        columns.extend(self.loss.is_logarithmic().then_some(("deviance", it.deviance)));
        columns.extend((!self.quantiles.is_empty()).then_some(("pinball", it.pinball)));
        let below = self
            .quantiles
            .iter()
            .zip(&it.below_quantiles)
            .map(|(it, &share)| (format!("below_{}", it.name()).into(), Some(share)));
        named(columns).into_iter().chain(below).collect()
    }

    fn prediction_columns(&self) -> Vec<String> {
        ["predicted"]
            .into_iter()
            .chain(self.reach.iter().flat_map(|_| ["low", "high"]))
            .map(String::from)
            .chain(self.quantiles.iter().map(Quantile::name))
            .collect()
    }

    fn predict(&self, outputs: &[f32], _: Shown, cells: &mut Vec<Cell>) {
        cells.extend(self.cells(outputs));
    }

    fn score_columns(&self) -> Vec<String> {
        [vec!["label".to_owned()], self.prediction_columns()].concat()
    }

    fn score_cells(&self, outputs: &[f32], target: f32) -> Vec<Cell> {
        [numbers::label(target, self.offset).into()].into_iter().chain(self.cells(outputs)).collect()
    }

    fn headline(&self, figures: &Figures) -> Vec<(&'static str, String)> {
        let mut words = vec![
            ("RMSE", rounded(figures.value(Figure::Error))),
            ("MAE", rounded(figures.value(Figure::Mae))),
            ("R²", format!("{:.4}", figures.value(Figure::R2))),
        ];
        words.extend(figures.get(Figure::Coverage).map(|share| ("coverage", percent(share))));
        words.extend(figures.get(Figure::Width).map(|width| ("width", rounded(width))));
        words
    }

    fn error_in_words(&self, error: f64) -> String {
        format!("RMSE {}", rounded(error))
    }

    fn meaning(&self) -> (&'static str, String) {
        let [low, high] = [self.scale.low, self.scale.high].map(|end| exact(numbers::label(end as f32, self.offset)));
        let beyond = match self.scale.margins {
            [0.0, 0.0] => "",
            _ if self.scale == self.scale.unbounded() => ", or beyond with the exposure",
            _ => ", or beyond with the trend",
        };
        ("value", format!("from {low} to {high}{beyond}, by --loss {}", self.loss.name()))
    }

    fn rule(&self) -> Option<(&'static str, String)> {
        let quantiles = Vec::from_iter(self.quantiles.iter().map(Quantile::name)).join(", ");
        match (self.reach, quantiles.is_empty()) {
            (None, true) => None,
            (None, false) => Some(("quantiles", quantiles)),
            (Some(_), true) => Some(("intervals", format!("for {}", self.objective))),
            (Some(_), false) => Some(("intervals", format!("for {}, and {quantiles}", self.objective))),
        }
    }
}
