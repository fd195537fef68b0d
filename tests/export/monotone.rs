//! Monotone columns and exposure in exports.

use crate::{c, cases::Case, onnx};

#[test]
#[ignore = "needs a C compiler, and Python with onnx and onnxruntime; SEEDSCAN_PYTHON names the interpreter"]
fn no_sweep_of_a_monotone_column_falls() {
    for design in ["--seed 1", "--seed 2 --architectures residual --bins 16", "--seed 3 --loss tweedie --bins 0"] {
        let case = Case::claims(&format!("--increasing a --decreasing b {design}"));
        for output in [c::run_driver(&case).1, onnx::run(&case, "")] {
            let values = Vec::from_iter(output.lines().map(|line| line.parse::<f64>().unwrap()));
            assert!(values.len() == 500 && values.chunks(10).all(|sweep| sweep.is_sorted()), "{design}");
            assert!(values.chunks(10).all(|sweep| sweep[0] < sweep[9]), "{design}");
            case.assert_predicts_within(&output, 2e-4);
        }
    }
}

/// Such a prediction is not clipped to the labels' range, so it agrees to a share of its own size.
#[test]
#[ignore = "needs a C compiler, and Python with onnx and onnxruntime; SEEDSCAN_PYTHON names the interpreter"]
fn a_prediction_over_an_exposure_agrees_and_so_does_its_quantile() {
    let case = Case::claims("--loss tweedie --quantiles 0.9");
    for output in [c::run_driver(&case).1, onnx::run(&case, ""), onnx::run(&case, "--named-inputs")] {
        case.assert_predicts(output.replace('\t', ",").lines());
    }
}
