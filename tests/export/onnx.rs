use crate::cases::{Case, stdout_of};

const FORMS: [&str; 2] = ["", "--named-inputs"];

#[test]
#[ignore = "needs Python with onnx and onnxruntime; SEEDSCAN_PYTHON names the interpreter"]
fn onnxruntime_agrees_with_predict() {
    for case in Case::all() {
        FORMS.iter().for_each(|flag| case.assert_predicts(run(&case, flag).lines()));
    }
    for (case, tolerance) in Case::other_tasks() {
        FORMS.iter().for_each(|flag| case.assert_predicts_within(&run(&case, flag), tolerance));
    }
}

pub fn run(case: &Case, flag: &str) -> String {
    case.run(&format!("export model -o model.onnx {flag}"));
    // From the test's own folder, where a relative SEEDSCAN_PYTHON is found.
    let mut command = std::process::Command::new(std::env::var("SEEDSCAN_PYTHON").unwrap_or("python3".to_owned()));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/run_onnx.py");
    stdout_of(command.arg(script).args(["model.onnx", "new.csv"].map(|name| case.path(name))))
}
