use ndarray::Array2;

use super::*;
use crate::{
    math::vector::{LANES, available_levels},
    spec::Named,
};

fn task(loss: Loss, labels: &[f32]) -> Regression {
    let scale = LabelScale::fit(labels.to_vec(), 0.0, loss, true, None).unwrap();
    Regression::new(loss, 0.0, scale)
}

#[test]
fn the_kernel_gives_the_slope_of_each_loss_in_the_same_bits_at_every_level() {
    let labels: [f32; LANES] = std::array::from_fn(|row| (row * 7 % 16 + 1) as f32);
    let outputs = [Lanes(std::array::from_fn(|row| row as f32 / 9.0 - 0.8)), Lanes([-0.5; LANES])];
    let targets = Array2::from_shape_vec((LANES, 1), labels.to_vec()).unwrap();
    let rows =
        LossRows { targets: &targets, weights: &[2.0; LANES], rows: &Vec::from_iter(0..LANES as u32), scale: 0.5 };
    for &(loss, ..) in Loss::ALL {
        let task = task(loss, &labels);
        let at_level = |(_, level)| {
            let mut deltas = Lanes::zeros(OUTPUTS);
            vectorised!(level, simd => loss::deltas(simd, &task, rows, &outputs, &mut deltas));
            deltas
        };
        let all: Vec<Vec<Lanes>> = available_levels().into_iter().map(at_level).collect();
        assert!(all.iter().all(|deltas| *deltas == all[0]));
        for (row, &label) in labels.iter().enumerate() {
            let (output, target) = (f64::from(outputs[0].0[row]), task.scale.scaled(label.into()));
            let value = |output: f64| if loss.is_logarithmic() { libm::exp(output) } else { output };
            let slope = (loss::of((loss, task.power), value(output + 1e-6), target)
                - loss::of((loss, task.power), value(output - 1e-6), target))
                / 2e-6;
            let slope = if loss == Loss::Squared { slope / 2.0 } else { slope };
            assert!((f64::from(all[0][0].0[row]) - slope).abs() < 1e-4, "{loss:?}, row {row}");
            let error_slope = (libm::exp(-0.5) - (value(output) - target).abs()) * f64::from(loss::ERROR_SHARE);
            assert!((f64::from(all[0][1].0[row]) - error_slope).abs() < 1e-5, "{loss:?}, row {row}");
        }
    }
}

#[test]
fn the_figures_are_those_of_their_definitions() {
    let scale = LabelScale { centre: 10.0, unit: 2.0, low: 0.0, high: 14.0, margins: [0.0; 2] };
    let task = Regression { scale, reach: Some(1.0), ..task(Loss::Squared, &[0.0, 1.0]) };
    // The values are 10, 12 and, at the end of the range, 14; each interval reaches 2.
    let truth = Truth { targets: vec![9.0, 15.0, 12.0], ..Truth::default() };
    let it = task.measure(&[0.0, 0.0, 1.0, 0.0, 50.0, 0.0], &truth);
    let expected = [(14.0f64 / 3.0).sqrt(), 2.0, 1.0 - 14.0 / 18.0, 0.0, 2.0 / 3.0, 4.0];
    for (found, expected) in [it.rmse, it.mae, it.r2, it.bias, it.coverage, it.width].into_iter().zip(expected) {
        assert!((found.unwrap() - expected).abs() < 1e-12, "{it:?}");
    }
}

#[test]
fn a_wild_label_is_cut_off_and_a_long_tail_is_not() {
    let range =
        |labels: Vec<f32>| Some(task(Loss::Squared, &labels).scale).map(|scale| (scale.low, scale.high)).unwrap();
    let ordinary = || (0..500).map(|label| label as f32);
    assert_eq!(range(ordinary().chain([1e9, 2e9, -1e7]).collect()), (0.0, 499.0));
    assert_eq!(range(ordinary().chain([1e5, 2e5, 3e5]).collect()), (0.0, 3e5));
    assert_eq!(range(ordinary().chain([5e4; 3]).collect()), (0.0, 5e4));
    assert_eq!(range(ordinary().chain([99_999.0; 3]).collect()), (0.0, 499.0));
    assert_eq!(range(ordinary().map(|step| libm::exp10f(step / 99.8)).collect()), (1.0, 1e5));
    assert_eq!(range(ordinary().map(|_| 0.0).chain([7.0]).collect()), (0.0, 7.0));
}
