//! What reading means for the figures that `scan` gives.

use assert_cmd::cargo::cargo_bin_cmd;

use crate::support::*;

/// The label follows the first column, with some noise.
fn table(size: impl Fn(f64) -> f64) -> String {
    let row = |row: usize| {
        let value = (row * 37 % 101) as f64 / 100.0;
        let is_positive = (value > 0.5) != row.is_multiple_of(13);
        format!("{},{},{}", size(value), ["red", "tan", ""][row % 3], u8::from(is_positive))
    };
    "size,colour,label\n".to_owned() + &rows(400, row)
}

fn ranking(table: impl Into<Vec<u8>>) -> String {
    let flags = "scan - -q --candidates 1 --dims 2x8x1 --epochs 10 --validation-fraction 0.4 --threads 1";
    let run = cargo_bin_cmd!().args(flags.split(' ')).write_stdin(table).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn auc(ranking: &str) -> f64 {
    let (header, row) = ranking.split_once('\n').unwrap();
    header.split(',').zip(row.split(',')).find(|&(name, _)| name == "auc").unwrap().1.parse().unwrap()
}

#[test]
fn every_dialect_gives_the_same_ranking() {
    let clean = table(|value| value);
    let spreadsheet =
        format!("\u{feff}Results;;\n{}", clean.replace(',', ";").replace('.', ",")).replace('\n', ";\r\n");
    let bare = clean.split_once('\n').unwrap().1.replace(",,", ",NA,").replace(',', "  ");
    let expected = ranking(clean);
    assert_eq!(ranking(spreadsheet), expected);
    assert_eq!(ranking(gzip(&bare)), expected);
}

#[test]
fn the_scale_and_offset_of_a_column_do_not_change_the_quality() {
    let expected = auc(&ranking(table(|value| value)));
    assert!(expected > 0.85, "{expected}");
    for size in [|value| value * 1e-12, |value| value * 1e12, |value| value + 1e9] {
        assert!((auc(&ranking(table(size))) - expected).abs() < 0.005);
    }
}
