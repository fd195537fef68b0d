//! Files for a model that are not what they seem.

use crate::support::*;

#[test]
fn an_input_that_was_never_missing_and_now_is_gets_a_warning() {
    let blank = HEADER.to_owned() + &rows(20, |row| format!("{},,{}", fraction(row), row % 2));
    let model = Trained::on(&clean(), &[]);
    for command in ["predict", "evaluate"] {
        model.run(&[command, "m.json", "1.csv"], &blank).warns(&["warning", "1.csv", "depth (20 cells)"]);
    }
    assert_eq!(Trained::on(&(clean() + &"1,,0\n".repeat(60)), &[]).scores(&blank).len(), 20);
    Trained::on(&(clean() + &"1,,0\n".repeat(9)), &[]).predict(&blank).warns(&["drifted", "more missing: 100%"]);
}

#[test]
fn two_columns_of_one_name_must_be_equal() {
    let model = Trained::on(&clean(), &[]);
    assert_eq!(model.scores("size,x,depth,x,size\n1,2,3,4,1.0\n,2,3,4,NA\n"), model.scores("size,depth\n1,3\n,3\n"));
    model.predict("size,depth,size\n1,3,1\n1,3,2\n").fails(&[
        "line 3, column 3",
        "two columns are named size",
        "Rename",
    ]);
    let twice = clean().replace("depth", "size");
    assert_eq!(Trained::on(&twice, &[]).scores(&twice).len(), 60);
}

#[test]
fn a_row_index_that_shifts_the_columns_gets_a_warning() {
    let model = Trained::on(&body(), &[]);
    let indexed =
        |index: fn(usize) -> usize| rows(12, |row| format!("{},{},{}", index(row), fraction(row), row * 7 % 23));
    model.predict(&indexed(|row| row)).warns(&["warning", "counts the rows", "row index"]);
    model.predict(&indexed(|row| row * 5 % 12)).warns(&["warning", "column 3", "row index"]);
    model.predict("0,1.5,2,0\n1,2.5,3,1\n").fails(&["row index"]);
    assert_eq!(model.scores(&body()).len(), 60);
}

#[test]
fn rows_of_separators_count_only_above_a_sample() {
    let model = Trained::on(&clean(), &[]);
    let outcome = model.predict("size,depth\n1,2\n,\n3,4\n,\n\n,\n");
    outcome.warns(&["skipped 2 rows of only delimiters"]);
    assert_eq!(outcome.lines(), model.predict("size,depth\n1,2\nNA,NA\n3,4\n").lines());
    assert_eq!(model.predict("size,depth\n,\n").lines().len(), 2);
}

#[test]
fn copied_columns_may_be_ranges() {
    let copied =
        Trained::on(&clean(), &[]).run(&["predict", "m.json", "1.csv", "--copy", "label,1..2"], &clean()).lines();
    assert!(copied[0].starts_with("label,size,depth,score") && copied[1].starts_with("1,-20.1,0,"));
}

#[test]
fn a_second_model_is_not_taken_for_samples() {
    let model = Trained::on(&clean(), &[]);
    for command in ["predict", "evaluate"] {
        model.run(&[command, "m.json", "m.json", "1.csv"], &clean()).fails(&["m.json", "this is a model", "one model"]);
    }
    model.predict("##bbnet\n#version 1\n").fails(&["this is a model"]);
}
