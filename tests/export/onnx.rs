use crate::cases::{Case, stdout_of};

#[test]
#[ignore = "needs Python with onnx and onnxruntime; SEEDSCAN_PYTHON names the interpreter"]
fn onnxruntime_agrees_with_predict() {
    for case in Case::all() {
        case.assert_predicts(run(&case).lines());
    }
    for (case, tolerance) in Case::other_tasks() {
        case.assert_predicts_within(&run(&case), tolerance);
    }
}

fn run(case: &Case) -> String {
    case.run("export model -o model.onnx");
    // From the test's own folder, where a relative SEEDSCAN_PYTHON is found.
    let mut command = std::process::Command::new(std::env::var("SEEDSCAN_PYTHON").unwrap_or("python3".to_owned()));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/run_onnx.py");
    stdout_of(command.arg(script).args(["model.onnx", "new.csv"].map(|name| case.path(name))))
}
