use std::fs;

use crate::cases::Case;

#[test]
fn a_model_read_back_predicts_as_before() {
    let flags = ["--ensemble 4 --bins 0..64", "--ensemble 1 --bins 0 --activations relu", "--ensemble 2 --folds 3"];
    for case in flags.map(Case::numbers).into_iter().chain([Case::imported()]) {
        case.run("export model -o copy.bbnet.gz");
        case.assert_predicts(case.run("predict copy.bbnet.gz new.csv").lines().skip(1));
    }
}

#[test]
fn it_takes_raw_inputs_and_ends_in_sig() {
    let case = Case::numbers("--ensemble 3");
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
