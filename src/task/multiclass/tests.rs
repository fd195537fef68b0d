use ndarray::Array2;

use super::*;
use crate::{
    math::{
        random::{Purpose, Stream},
        vector::{LANES, available_levels},
    },
    task::binary::Roc,
};

fn task(classes: usize) -> Multiclass {
    let classes = (0..classes).map(|class| class.to_string()).collect();
    Multiclass { classes, objective: Objective::default(), least_tail: None }
}

/// Outputs in steps of a half, so that many tie.
fn rows(rows: usize, width: usize, seed: u64) -> Scored {
    let mut stream = Stream::new(seed, Purpose::Resampling);
    let outputs = (0..rows * width).map(|_| stream.below(5) as f32 / 2.0).collect();
    let targets = (0..rows).map(|_| stream.below(width) as f32).collect();
    let weights = Some((0..rows).map(|_| 0.5 + stream.unit() as f32).collect());
    Scored { outputs, truth: Truth { targets, weights, inflation: Vec::new() } }
}

#[test]
fn the_kernel_gives_the_slope_of_the_loss_in_the_same_bits_at_every_level() {
    let (width, Scored { mut outputs, truth }) = (7, rows(LANES, 7, 1));
    outputs[..2].copy_from_slice(&[300.0, -300.0]);
    let lanes: Vec<Lanes> =
        (0..width).map(|class| Lanes(std::array::from_fn(|row| outputs[row * width + class]))).collect();
    let (targets, weights) =
        (Array2::from_shape_vec((LANES, 1), truth.targets.clone()).unwrap(), truth.weights.unwrap());
    let rows = LossRows { targets: &targets, weights: &weights, rows: &Vec::from_iter(0..LANES as u32), scale: 0.5 };
    let at_level = |(_, level)| {
        let mut deltas = Lanes::zeros(width);
        vectorised!(level, simd => softmax::cross_entropy(simd, width, rows, &lanes, &mut deltas));
        deltas
    };
    let all: Vec<Vec<Lanes>> = available_levels().into_iter().map(at_level).collect();
    assert!(all.iter().all(|deltas| *deltas == all[0]));
    for (row, outputs) in outputs.chunks(width).enumerate() {
        for (class, score) in scores(outputs).into_iter().enumerate() {
            let slope = (score - f64::from(truth.targets[row] == class as f32)) * f64::from(weights[row]) * 0.5;
            assert!((f64::from(all[0][class].0[row]) - slope).abs() < 1e-6, "row {row}, class {class}");
        }
    }
}

#[test]
fn the_figures_are_those_of_their_definitions() {
    let (width, Scored { outputs, truth }) = (3, rows(400, 3, 2));
    let (figures, logs) = (task(width).figures(&outputs, &truth, None).unwrap(), softmax::log_scores(&outputs, width));
    let against_rest = |class: usize| {
        let targets = truth.targets.iter().map(|&target| f32::from(target == class as f32)).collect();
        Roc::new(&Vec::from_iter(logs.iter().copied().skip(class).step_by(width)), &Truth { targets, ..truth.clone() })
            .auc()
    };
    let mean = |term: &dyn Fn(&[f32], usize) -> f64| {
        let terms = outputs
            .chunks(width)
            .enumerate()
            .map(|(row, it)| truth.weight(row) * term(it, truth.targets[row] as usize));
        terms.sum::<f64>() / (0..400).map(|row| truth.weight(row)).sum::<f64>()
    };
    assert!((figures.value(Figure::Auc) - (0..width).map(against_rest).sum::<f64>() / 3.0).abs() < 1e-12);
    assert!((figures.value(Figure::Loss) - mean(&|outputs, class| -libm::log(scores(outputs)[class]))).abs() < 1e-6);
    assert!((figures.value(Figure::Error) - mean(&|outputs, class| f64::from(best(outputs) != class))).abs() < 1e-12);
}

#[test]
fn a_thinned_class_counts_as_all_its_rows() {
    let truth = Truth { targets: vec![0.0, 1.0], weights: None, inflation: vec![9.0, 1.0] };
    assert_eq!(task(2).figures(&[1.0, 0.0, 1.0, 0.0], &truth, None).unwrap().value(Figure::Error), 0.1);
}

#[test]
fn a_set_has_the_best_class_and_grows_as_the_threshold_falls() {
    let sets = [1.0, 0.25, 0.05].map(|least| sets::set(&[0.1, 0.6, 0.3], least));
    assert_eq!(sets, [vec![1], vec![1, 2], vec![1, 2, 0]]);
    assert_eq!(sets::text(&[0, 1], &["=a|b".to_owned(), r"c\d".to_owned()]), r"=a\|b|c\d");
}
