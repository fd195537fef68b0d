use std::fs;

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

#[test]
#[ignore = "needs Python with onnx and onnxruntime; SEEDSCAN_PYTHON names the interpreter"]
fn a_graph_computes_what_that_of_version_0_1_does() {
    let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/1");
    let vectors: String = (0..50).map(|row| format!("{},{},-0.{row}\n", row % 5 - 2, row % 3)).collect();
    let table = fs::read_to_string(format!("{frozen}/tables/new.csv")).unwrap();
    for (name, rows) in [("confidence", table), ("vectors", format!("column1,column2,column3\n{vectors}"))] {
        let case = Case::new();
        fs::write(case.path("new.csv"), rows).unwrap();
        fs::copy(format!("{frozen}/cases/{name}/model.json"), case.path("model")).unwrap();
        fs::copy(format!("{frozen}/cases/{name}/model.onnx"), case.path("model.onnx")).unwrap();
        let answers = [run_file(&case), run(&case, "")];
        let [earlier, now] = answers.map(|text| {
            Vec::from_iter(text.lines().flat_map(|line| line.split(',').map(|it| it.parse::<f64>().unwrap())))
        });
        assert!(earlier.len() >= 80 && now.len() == earlier.len(), "{name}");
        assert!(now.iter().zip(&earlier).all(|(now, earlier)| (now - earlier).abs() < 1e-5), "{name}");
    }
}

pub fn run(case: &Case, flag: &str) -> String {
    case.run(&format!("export model -o model.onnx {flag}"));
    run_file(case)
}

fn run_file(case: &Case) -> String {
    // From the test's own folder, where a relative SEEDSCAN_PYTHON is found.
    let mut command = std::process::Command::new(std::env::var("SEEDSCAN_PYTHON").unwrap_or("python3".to_owned()));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/run_onnx.py");
    stdout_of(command.arg(script).args(["model.onnx", "new.csv"].map(|name| case.path(name))))
}
