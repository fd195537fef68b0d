use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    math::{
        Spread, logit,
        random::{Purpose, Stream},
        sigmoid,
    },
    spec::Rates,
    task::{
        Figure::{Auc, Error, Fnr, Fpr, Loss, RawCutoff},
        binomial,
    },
};

fn rows(negatives: &[f32], positives: &[f32]) -> (Vec<f32>, Truth) {
    let targets = [vec![0.0; negatives.len()], vec![1.0; positives.len()]].concat();
    ([negatives, positives].concat(), Truth { targets, ..Truth::default() })
}

fn figures_at(outputs: &[f32], truth: &Truth, target: Target, rates: Rates) -> Figures {
    Binary::new(1, Objective { target, rates, ..Objective::default() }).figures(outputs, truth, None).unwrap()
}

fn guarantee(target: Target) -> Guarantee {
    Guarantee::of(Objective { target, confidence: Some(0.95), ..Objective::default() }).unwrap()
}

fn measure(negatives: &[f32], positives: &[f32], target: Target) -> Figures {
    let (outputs, truth) = rows(negatives, positives);
    figures_at(&outputs, &truth, target, Rates::Class)
}

/// Outputs are whole numbers in -3..=3, so trying every half-number tries every cut. Counts stay exact.
fn brute_force(negatives: &[f32], positives: &[f32], target: Target, rates: Rates) -> (f64, f64, f64) {
    let all = (negatives.len() + positives.len()) as f64;
    let (of_negatives, of_positives) =
        if rates == Rates::All { (all, all) } else { (negatives.len() as f64, positives.len() as f64) };
    let from_low_to_high: Vec<(f64, f64, f64)> = (-4..=3)
        .map(|whole| {
            let cutoff = whole as f32 + 0.5;
            let fp = negatives.iter().filter(|&&output| output >= cutoff).count() as f64;
            let missed = positives.iter().filter(|&&output| output < cutoff).count() as f64;
            let (fpr, fnr) = (fp / of_negatives, missed / of_positives);
            let error = match target {
                Target::Fpr(_) => fnr,
                Target::Fnr(_) => fpr,
                Target::Crossover(ratio) => fpr.max(ratio * missed / of_positives),
                Target::Cost(ratio) => (fp + ratio * missed) / all,
                Target::Cutoff(_) => fpr + fnr,
            };
            (fpr, fnr, error)
        })
        .collect();
    let mut cuts = from_low_to_high.iter().copied();
    match target {
        Target::Fpr(limit) => cuts.find(|cut| cut.0 <= limit),
        Target::Fnr(limit) => cuts.rfind(|cut| cut.1 <= limit),
        Target::Cutoff(score) => cuts.nth((logit(score).ceil() + 3.0) as usize),
        _ => cuts.min_by(|a, b| a.2.total_cmp(&b.2)),
    }
    .unwrap()
}

fn tied_outputs() -> impl Strategy<Value = Vec<f32>> {
    prop::collection::vec((-3i8..=3).prop_map(|whole: i8| f32::from(whole)), 1..40)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn cutoffs_and_auc_agree_with_brute_force(negatives in tied_outputs(), positives in tied_outputs(), step in 1..20) {
        let (outputs, truth) = rows(&negatives, &positives);
        let (rate, ratio) = (f64::from(step - 1) / 20.0, f64::from(step) / 4.0);
        let pairs = negatives.iter().flat_map(|negative| positives.iter().map(move |positive| positive - negative));
        let wins: f64 = pairs.map(|lead| if lead == 0.0 { 0.5 } else { f64::from(lead > 0.0) }).sum();
        let score = Target::Cutoff(f64::from(step) / 20.0);
        for target in [Target::Fpr(rate), Target::Fnr(rate), Target::Crossover(ratio), Target::Cost(ratio), score] {
            for rates in [Rates::Class, Rates::All] {
                let found = figures_at(&outputs, &truth, target, rates);
                let (fpr, fnr, error) = brute_force(&negatives, &positives, target, rates);
                prop_assert_eq!((found.value(Fpr), found.value(Fnr)), (fpr, fnr), "{} {:?}", target, rates);
                prop_assert!((found.value(Error) - error).abs() < 1e-12);
                prop_assert_eq!(found.value(Auc), wins / (negatives.len() * positives.len()) as f64);
            }
        }
    }

    #[test]
    fn a_weight_counts_as_repeated_rows(negatives in tied_outputs(), positives in tied_outputs()) {
        let (outputs, mut truth) = rows(&negatives, &positives);
        truth.weights = Some((0..outputs.len()).map(|row| if row == 0 { 4.0 } else { 1.0 }).collect());
        let weighted = figures_at(&outputs, &truth, Target::Cost(2.0), Rates::Class);
        let repeated = measure(&[&[negatives[0]; 3], &negatives[..]].concat(), &positives, Target::Cost(2.0));
        prop_assert!((weighted.value(Loss) - repeated.value(Loss)).abs() < 1e-12);
        prop_assert_eq!(weighted.only(&[RawCutoff, Fpr, Fnr, Error, Auc]), repeated.only(&[RawCutoff, Fpr, Fnr, Error, Auc]));
    }

    #[test]
    fn merged_parts_equal_one_pass(negatives in tied_outputs(), positives in tied_outputs(), cuts in [0..80usize, 0..80]) {
        let (outputs, truth) = rows(&negatives, &positives);
        let mut edges = [0, 0, cuts[0].min(outputs.len()), cuts[1].min(outputs.len()), outputs.len(), outputs.len()];
        edges.sort_unstable();
        let parts = || edges.windows(2).map(|pair| pair[0]..pair[1]);

        let merged = parts().map(|rows| Tally::of_part(&outputs, &truth, rows, 0.5)).fold(Tally::default(), Tally::merge);
        let whole = Tally::of_part(&outputs, &truth, 0..outputs.len(), 0.5);
        prop_assert_eq!(merged.confusion, whole.confusion);
        let unthinned = ByClass { negative: 1.0, positive: 1.0 };
        prop_assert!((merged.loss(unthinned) - whole.loss(unthinned)).abs() < 1e-12);

        let values: Vec<f64> = outputs.iter().map(|&output| f64::from(output) + 1e6).collect();
        let merged = parts().map(|rows| Spread::of_part(&values[rows])).fold(Spread::default(), Spread::merge);
        let whole = Spread::of_part(&values);
        prop_assert!((merged.mean() - whole.mean()).abs() < 1e-8 && (merged.deviation() - whole.deviation()).abs() < 1e-8);
    }
}

#[test]
fn equal_scores_give_an_auc_of_a_half() {
    assert_eq!(measure(&[0.0; 7], &[-0.0; 3], Target::default()).value(Auc), 0.5);
}

#[test]
fn a_cutoff_never_splits_a_tie() {
    let negatives = [[0.1; 8].as_slice(), &[0.9; 2]].concat();
    for rate in [0.1, 0.0] {
        let figures = measure(&negatives, &[0.5, 1.9], Target::Fpr(rate));
        assert_eq!((figures.value(Fpr), figures.value(Fnr)), (0.0, 0.5));
        assert_eq!(figures.value(RawCutoff), f64::from(0.9f32).midpoint(1.9f32.into()));
    }
}

#[test]
fn outputs_past_saturation_are_still_ordered() {
    let figures = measure(&[40.0], &[50.0], Target::default());
    assert_eq!((figures.value(Auc), figures.value(Error), figures.value(RawCutoff)), (1.0, 0.0, 45.0));
}

#[test]
fn a_rate_is_a_whole_number_of_rows_where_it_is_on_paper() {
    let negatives: Vec<f32> = (0..100).map(|row| row as f32).collect();
    assert_eq!(measure(&negatives, &[0.5], Target::Fpr(0.29)).value(Fpr), 0.29);
}

#[test]
fn thinning_is_undone_where_the_classes_mix() {
    let (outputs, mut truth) = rows(&[-1.0, 1.0], &[0.0, 2.0]);
    truth.inflation = vec![3.0, 1.0];
    let thinned = figures_at(&outputs, &truth, Target::Cost(2.0), Rates::Class);
    let whole = measure(&[-1.0, -1.0, -1.0, 1.0, 1.0, 1.0], &[0.0, 2.0], Target::Cost(2.0));
    assert_eq!((thinned.value(RawCutoff), thinned.value(Error)), (whole.value(RawCutoff), whole.value(Error)));
}

#[test]
fn intervals_are_exact() {
    let near = |found: (f64, f64), low: f64, high: f64| (found.0 - low).abs() < 1e-6 && (found.1 - high).abs() < 1e-6;
    assert!(near(binomial::interval(5, 100), 0.016_432, 0.112_835));
    assert!(near(binomial::interval(0, 10), 0.0, 0.308_497));
    assert!(near(binomial::interval(10, 10), 0.691_503, 1.0));
    assert!(near(binomial::interval(500_000_000, 1_000_000_000), 0.499_969, 0.500_031));
}

#[test]
fn guarantees_allow_the_known_numbers_of_errors() {
    let allowed = |rate, negative| guarantee(Target::Fpr(rate)).allowed_errors(ByClass { negative, positive: 1 });
    assert_eq!((allowed(0.05, 100).unwrap(), allowed(0.01, 1000).unwrap()), (1, 4));
    for (rate, needed, spelled) in [(0.05, 59, "59"), (0.01, 299, "299"), (0.001, 2995, "2,995")] {
        assert_eq!(allowed(rate, needed).unwrap(), 0);
        assert!(allowed(rate, needed - 1).unwrap_err().to_string().contains(&format!("at least {spelled} negative")));
    }
}

/// Outputs are logistic about 0 and 3, so a cutoff's true rates are known.
#[test]
fn a_guaranteed_cutoff_holds_on_new_data_where_a_plain_one_does_not() {
    for target in [Target::Fpr(0.01), Target::Fnr(0.01)] {
        let guarantee = guarantee(target);
        let misses = |cutoff: Cutoff| {
            usize::from(sigmoid(if target == Target::Fpr(0.01) { -cutoff.output } else { cutoff.output - 3.0 }) > 0.01)
        };
        let (mut guaranteed, mut plain) = (0, 0);
        for sample in 0..1000 {
            let mut stream = Stream::new(sample, Purpose::Split);
            let mut class = |centre| (0..1000).map(|_| (logit(stream.unit()) + centre) as f32).collect::<Vec<_>>();
            let (outputs, truth) = rows(&class(0.0), &class(3.0));
            let roc = Roc::new(&outputs, &truth);
            guaranteed += misses(guarantee.cutoff(&roc, Scale::LogOdds).unwrap());
            plain += misses(target.cutoff(&roc, Rates::Class, Scale::LogOdds));
        }
        assert!((1..=50).contains(&guaranteed) && plain > 400, "{target}: {guaranteed} and {plain} misses");
    }
}
