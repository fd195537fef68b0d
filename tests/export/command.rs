use std::{fs, process::Command};

use assert_cmd::assert::OutputAssertExt;

use crate::cases::Case;

fn assert_ends(command: &mut Command, status: i32, phrases: &[&str]) {
    let outcome = command.assert().code(status);
    let stderr = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert!(phrases.iter().all(|phrase| stderr.contains(phrase)), "{stderr}");
}

#[test]
fn the_format_comes_from_the_flag_or_else_the_extension() {
    let case = Case::imported();
    for (format, name) in [("onnx", "a.ONNX"), ("c", "a.c"), ("h", "a.h"), ("bbnet", "a.bbnet")] {
        case.run(&format!("export model -o {name}"));
        case.run(&format!("export model -o other.c --format {format}"));
        assert_eq!(fs::read(case.path(name)).unwrap(), fs::read(case.path("other.c")).unwrap());
    }
    assert_ends(&mut case.seedscan("export model -o a.json"), 2, &["a.json", "--format"]);
}

#[test]
fn the_output_is_checked_first() {
    let case = Case::imported();
    assert_ends(&mut case.seedscan("export model -o model --format bbnet"), 1, &["is also an input"]);
    assert_ends(&mut case.seedscan("export absent -o nowhere/a.c"), 1, &["cannot create nowhere/a.c"]);
}

#[test]
fn what_a_bbnet_cannot_hold_is_refused_by_name() {
    let table = Case::mixed_table();
    assert_ends(&mut table.seedscan("export model -o a.bbnet"), 1, &["text columns", "größe", ".onnx"]);
    table.run("train train.csv --inputs 1..3 --epochs 1 --model gaps");
    assert_ends(&mut table.seedscan("export gaps -o a.bbnet"), 1, &["missing cells", "say"]);
    assert!(!table.path("a.bbnet").exists());

    assert_ends(&mut Case::saturated().seedscan("export model -o a.bbnet"), 1, &["cutoff", "rounds to 1"]);
    let imported = Case::imported();
    for tag in ["errors=1", "ctf=1", "layer=1", "two words=1", "a=one\nC3 SIG"] {
        assert_ends(imported.seedscan("export model -o a.bbnet --tag").arg(tag), 1, &["cannot hold the tag"]);
    }
    assert_ends(&mut imported.seedscan("export model -o a.bbnet --tag platform"), 2, &["platform=1"]);
}

#[test]
fn it_warns_where_the_export_may_differ() {
    let export = "export model -o a.c -q";
    assert_ends(&mut Case::numbers("").seedscan(export), 0, &["\"what??/\" (offset 3000000", "steps by 0.25"]);
    assert_ends(&mut Case::imported().seedscan(export), 0, &["no cutoff", "calibrate"]);
    assert_ends(&mut Case::saturated().seedscan(export), 0, &["-999", "pass NaN"]);
}

#[test]
fn values_that_make_no_difference_are_not_exported() {
    let case = Case::useless_codes();
    let tells = |name: &str| fs::read(case.path(name)).unwrap().windows(6).any(|it| it.eq_ignore_ascii_case(b"secret"));
    assert!(tells("model"));
    for (name, flag) in [("a.c", ""), ("a.onnx", ""), ("b.onnx", "--named-inputs")] {
        case.run(&format!("export model -o {name} {flag}"));
        assert!(!tells(name), "{name}");
    }
}
