//! The full account of a two-class model on some rows.

use super::{Binary, ByClass, Roc, Scale, Tally, calibration, mean_placement, placements};
use crate::{
    spec::{Rates, Target},
    task::{Evaluation, NORMAL_REACH, Scored, binomial},
};

pub fn evaluate(
    &Binary { scale, objective, cutoff, .. }: &Binary,
    scored @ Scored { outputs, truth }: &Scored,
) -> Evaluation {
    let (roc, rates) = (Roc::new(outputs, truth), objective.unwrap_or_default().rates);
    let tally = Tally::of(outputs, truth, cutoff.map_or(0.0, |cutoff| cutoff.output));
    let defined = |value: f64| value.is_finite().then_some(value);
    let at_cutoff = |value: f64| cutoff.and(defined(value));
    let counts = tally.confusion;
    let (fpr, fnr) = counts.rates(rates, roc.inflation);
    let interval = |errors: f64, class: f64| {
        let trials = if rates == Rates::All { counts.total() } else { class };
        let countable = cutoff.is_some() && truth.weights.is_none() && trials > 0.0;
        countable.then(|| binomial::interval(errors as u64, trials as u64))
    };
    let auc_error = truth.weights.is_none().then(|| mean_placement(&placements(scored), truth).1).and_then(defined);
    let cost = objective.map(|it| it.target).filter(|target| matches!(target, Target::Cost(_)));
    Evaluation {
        rows: truth.targets.len() as u64,
        positives: ByClass::rows(truth).positive,
        cutoff: cutoff.map(|cutoff| cutoff.score),
        true_positives: at_cutoff(counts.true_positives),
        false_positives: at_cutoff(counts.false_positives),
        false_negatives: at_cutoff(counts.false_negatives),
        true_negatives: at_cutoff(counts.true_negatives),
        fpr: at_cutoff(fpr),
        fnr: at_cutoff(fnr),
        fpr_interval: interval(counts.false_positives, counts.negatives()),
        fnr_interval: interval(counts.false_negatives, counts.positives()),
        sensitivity: at_cutoff(counts.true_positives / counts.positives()),
        specificity: at_cutoff(counts.true_negatives / counts.negatives()),
        precision: at_cutoff(counts.inflated(roc.inflation).precision()),
        auc: defined(roc.auc()),
        auc_interval: auc_error
            .map(|error| ((roc.auc() - NORMAL_REACH * error).max(0.0), (roc.auc() + NORMAL_REACH * error).min(1.0))),
        calibration_error: (scale == Scale::LogOdds).then(|| calibration::error(scored)),
        cost: cost.and_then(|target| at_cutoff(target.error(counts, rates, roc.inflation))),
        eer: defined(roc.equal_error_rate()),
        average_precision: defined(roc.average_precision()),
        loss: defined(tally.loss(roc.inflation)).filter(|_| scale == Scale::LogOdds),
        ..Evaluation::default()
    }
}

pub fn columns(figures: &Evaluation) -> Vec<(&'static str, Option<f64>)> {
    let (fpr_low, fpr_high) = figures.fpr_interval.unzip();
    let (fnr_low, fnr_high) = figures.fnr_interval.unzip();
    let (auc_low, auc_high) = figures.auc_interval.unzip();
    let mut columns = vec![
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
        ("auc_low", auc_low),
        ("auc_high", auc_high),
        ("calibration_error", figures.calibration_error),
    ];
    columns.extend(figures.cost.map(|cost| ("cost", Some(cost))));
    columns
}
