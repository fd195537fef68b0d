use std::fs;

use crate::cases::Case;

#[test]
fn a_model_read_back_predicts_as_before() {
    let flags = ["--ensemble 4 --bins 0..64", "--ensemble 1 --bins 0 --activations relu", "--ensemble 2 --folds 3"];
    for case in flags.map(|flags| Case::numbers(&format!("--plain {flags}"))).into_iter().chain([Case::imported()]) {
        case.run("export model -o copy.bbnet.gz");
        case.assert_predicts(case.run("predict copy.bbnet.gz new.csv").lines().skip(1));
    }
}

#[test]
fn a_number_is_its_output_and_what_it_cannot_hold_is_refused() {
    let case = Case::amounts("--plain --bins 0..16", |amount| 50.0 + 10.0 * amount);
    case.run("export model -o copy.bbnet");
    let values = case.run("predict copy.bbnet new.csv").replace(',', "");
    case.assert_predicts_within(values.split_once('\n').unwrap().1, 8.8e-4);
    let [.., (classes, _), (far, _), _, (counts, _)] = Case::other_tasks();
    for (case, why) in [(classes, "no softmax"), (far, "far from zero"), (counts, "no exponential")] {
        let output = case.seedscan("export model -o copy.bbnet").output().unwrap();
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(why), "{why}");
    }
}

#[test]
fn it_takes_raw_inputs_and_ends_in_sig() {
    let case = Case::numbers("--plain --ensemble 3");
    let text = case.run("export model --format bbnet -o -");
    assert!(text.starts_with("##bbnet\n#version 1\n#concise\n#sparse\n") && text.contains("\n#dims 3 "));
    assert_eq!(text.lines().last().unwrap().split(' ').nth(1), Some("SIG"));
    assert!(!text.contains("RELU"));
}

#[test]
fn tags_survive_and_can_be_changed() {
    let case = Case::imported();
    case.run("export model -o one.bbnet --tag lab=a=b --tag spare=1");
    case.run("export one.bbnet -o two.bbnet --tag spare=");
    let text = fs::read_to_string(case.path("two.bbnet")).unwrap();
    assert!(text.contains("\n##ctf -1\n##lab a=b\n##platform 7\n#coding"), "{text}");
}
