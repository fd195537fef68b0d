//! Which column is the label, and which class is the positive one.

use crate::support::*;

fn labelled(values: &[&str]) -> String {
    "size,state\n".to_owned() + &rows(60, |row| format!("{},{}", fraction(row), values[row % values.len()]))
}

#[test]
fn a_two_valued_column_with_the_name_of_a_label_beats_the_last() {
    let table = |name: &str, values: usize| {
        format!("{name},size,last\n") + &rows(60, |row| format!("{},{},{}", row / 2 % values, fraction(row), row % 2))
    };
    for name in ["label", "Class", "TARGET", "outcome", "y"] {
        assert_eq!(inspect(table(name, 2), &[]).json()["label"], name);
    }
    assert_eq!(inspect(table("sick", 2), &[]).json()["label"], "last");
    assert_eq!(inspect(table("y", 5), &[]).json()["label"], "last");
    inspect(table("class", 3), &[]).warns(&["the label is last", "--label class"]);
    for given in ["sick", "SICK", "1"] {
        assert_eq!(inspect(table("sick", 2), &["--label", given]).json()["label"], "sick");
    }
    inspect(table("sick", 2), &["--label", "ill"]).fails(&["\"ill\"", "--label", "sick, size, last"]);
}

#[test]
fn the_label_of_a_sorted_file_is_validated_on_every_row() {
    let table = |classes: usize| {
        "class,size,last\n".to_owned()
            + &rows(1_200 * classes, |row| format!("{},{},{}", row / 1_200, fraction(row), row % 2))
    };
    assert_eq!(inspect(table(2), &[]).json()["label"], "class");
    assert_eq!(inspect_pipe("-", table(2)).json()["label"], "class");
    assert_eq!(inspect(table(3), &[]).json()["label"], "last");
    inspect_pipe("-", table(3)).fails(&["--label last"]);
}

#[test]
fn the_positive_class_is_the_obvious_the_larger_or_the_rarer() {
    for (values, positive, count) in [
        (["true", "true", "false"], "true", 40),
        (["N", "Y", "Y"], "Y", 40),
        (["yes", "YES", "No"], "yes", 40),
        (["-1", "1", "1.0"], "1", 40),
        (["10", "10", "9"], "10", 40),
        (["'-1'", "'1'", "'1'"], "'1'", 40),
        (["ham", "spam", "Ham"], "spam", 20),
        (["ham", "spam", "spam"], "ham", 20),
    ] {
        let json = inspect(labelled(&values), &[]).json();
        assert_eq!((&json["positive"], &json["positives"]), (&positive.into(), &count.into()), "{values:?}");
    }
}

#[test]
fn the_spelling_of_labels_does_not_change_the_samples() {
    inspect(clean().replace(",1\n", ",TRUE\n").replace(",0\n", ",false\n"), &[]).is_clean();
}

#[test]
fn more_than_two_values_need_a_flag_to_be_two_classes() {
    let table = "smokes,size,state\n".to_owned()
        + &rows(60, |row| format!("{},{},{}", row / 4 % 2, fraction(row), ["well", "well", "mild", "grave"][row % 4]));
    inspect(&table, &["--task", "binary"]).fails(&[
        "\"well\" (30)",
        "\"mild\" (15)",
        "\"grave\" (15)",
        "--positive",
        "--label",
        "smokes",
    ]);
    assert_eq!(inspect(&table, &["--positive", "Mild, GRAVE"]).json()["positives"], 30);
    inspect(&table, &["--positive", "dead"]).fails(&["\"dead\"", "\"grave\" (15)"]);
    inspect(&table, &["--positive", "mild,dead"]).warns(&["\"dead\""]);
}

#[test]
fn a_value_with_a_comma_is_given_in_quotes() {
    let table = labelled(&["no", "\"yes, often\"", "\"yes, once\""]);
    let json = inspect(table, &["--positive", "\"yes, often\""]).json();
    assert_eq!((&json["positive"], &json["positives"]), (&"\"yes, often\"".into(), &20.into()));
}

#[test]
fn a_row_with_no_label_is_skipped_and_counted() {
    let outcome = inspect(clean() + "1,2,\n3,4,NA\n", &[]);
    outcome.is_clean();
    outcome.warns(&["skipped 2 rows with no label"]);
    assert_eq!(outcome.json()["rows_without_label"], 2);
}

#[test]
fn one_class_is_refused() {
    inspect(labelled(&["sick"]), &[]).fails(&["only one value", "\"sick\" (60)"]);
    inspect(labelled(&["NA", "Severe"]), &[]).fails(&["missing in 30 rows", "--missing"]);
    assert_eq!(inspect(labelled(&["None", "Severe"]), &["--missing", ""]).json()["rows"], 60);
}
