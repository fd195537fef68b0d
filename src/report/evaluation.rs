//! The CSV of `evaluate` and `calibrate`.

use crate::{
    metrics::{Evaluation, Rates, Roc, Scale},
    text::exact,
};

/// A header and one row. An undefined figure is an empty cell.
pub fn row(figures: &Evaluation) -> String {
    let (fpr_low, fpr_high) = figures.fpr_interval.unzip();
    let (fnr_low, fnr_high) = figures.fnr_interval.unzip();
    let columns = [
        ("rows", Some(figures.rows as f64)),
        ("positives", Some(figures.positives as f64)),
        ("cutoff", figures.cutoff),
        ("tp", figures.true_positives),
        ("fp", figures.false_positives),
        ("fn", figures.false_negatives),
        ("tn", figures.true_negatives),
        ("fpr", figures.fpr),
        ("fnr", figures.fnr),
        ("fpr_low", fpr_low),
        ("fpr_high", fpr_high),
        ("fnr_low", fnr_low),
        ("fnr_high", fnr_high),
        ("sensitivity", figures.sensitivity),
        ("specificity", figures.specificity),
        ("precision", figures.precision),
        ("auc", figures.auc),
        ("eer", figures.eer),
        ("average_precision", figures.average_precision),
        ("loss", figures.loss),
    ];
    format!("{}\n{}\n", columns.map(|(name, _)| name).join(","), columns.map(|(_, value)| cell(value)).join(","))
}

/// One row for each cut, from the highest cutoff down.
pub fn curve(roc: &Roc, rates: Rates, scale: Scale) -> String {
    let points = roc.cuts().map(|cut| {
        let (confusion, output) = (roc.confusion(cut), roc.cutoff(cut));
        let (fpr, fnr) = confusion.rates(rates, roc.inflation);
        let tpr = confusion.true_positives / confusion.positives();
        [scale.score(output), fpr, fnr, tpr, output].map(|value| cell(Some(value))).join(",") + "\n"
    });
    ["cutoff,fpr,fnr,tpr,raw_cutoff\n".to_owned()].into_iter().chain(points).collect()
}

fn cell(value: Option<f64>) -> String {
    value.filter(|value| value.is_finite()).map(exact).unwrap_or_default()
}
