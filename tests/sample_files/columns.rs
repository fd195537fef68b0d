//! Missing cells, categories, weights, and the columns that are left out.

use crate::support::*;

#[test]
fn every_spelling_of_a_missing_cell_is_the_same() {
    let table = |word: &str| with_column(60, |row| if row % 6 == 0 { word.to_owned() } else { fraction(row / 2) });
    let empty = inspect(table(""), &[]);
    assert_eq!(empty.json()["columns"][1]["missing"], 10);
    for word in ["NA", "N/A", "NaN", "nan", "?", ".", "null", "NULL", "None", "#N/A", "<NA>", "\\N", "\"\""] {
        assert_eq!(inspect(table(word), &[]).fingerprint(), empty.fingerprint(), "{word}");
    }
    assert_eq!(inspect(table("-999.0"), &["--missing", "-999"]).fingerprint(), empty.fingerprint());
    inspect(table("NA"), &["--missing", "-999"]).fails(&["\"NA\"", "--missing=-999,NA"]);
}

#[test]
fn a_column_may_be_empty_at_the_top() {
    let late =
        |cell: fn(usize) -> String| with_column(1_500, |row| if row < 1_200 { String::new() } else { cell(row) });
    assert_eq!(inspect(late(fraction), &[]).each("role"), "number number label");
    assert_eq!(inspect(late(|row| format!("kind{}", row % 3)), &[]).each("role"), "number category label");
}

#[test]
fn categories_keep_their_letter_case() {
    let json = inspect(with_column(60, |row| ["AA", "Aa", "aa"][row % 3]), &[]).json();
    assert_eq!(json["columns"][1]["commonest"], serde_json::json!(["AA", "Aa", "aa"]));
}

#[test]
fn numbers_are_categories_on_request() {
    let chromosomes = with_column(60, |row| ["1", "2", "3", "4", "X"][row % 5]);
    inspect(&chromosomes, &[]).fails(&["--categorical it"]);
    assert_eq!(inspect(&chromosomes, &["--categorical", "it"]).json()["columns"][1]["distinct"], 5);
}

#[test]
fn useless_columns_are_left_out_with_a_notice() {
    for (table, reason) in [
        (with_column(60, |_| 7), "constant"),
        (with_column(60, |_| "same"), "constant"),
        (with_column(60, |_| ""), "empty"),
        (with_column(60, |row| format!("2024-03-{:02}", row % 5 + 1)), "date"),
        (with_column(60, |row| format!("{}/3/24 12:30", row % 5 + 1)), "date"),
        (with_column(60, |row| format!("{} Mar 2024", row % 5 + 1)), "date"),
        (with_column(60, |row| format!("name{row}")), "distinct"),
        (with_column(60, |row| row + 1), "counter"),
    ] {
        let recipe = ["--recipe", if reason == "date" { "1" } else { "2" }];
        let outcome = inspect(&table, &recipe);
        assert_eq!(
            (outcome.each("role"), outcome.each("reason")),
            ("number ignored label".into(), format!("- {reason} -"))
        );
        outcome.warns(&["left out it", "--inputs"]);
        assert!(!inspect(&table, &[recipe, ["--inputs", "size,it"]].concat()).each("role").contains("ignored"));
    }
}

#[test]
fn only_its_name_makes_a_numeric_column_an_identifier() {
    let role = |name: &str| inspect(with_column(60, |row| row * 7_919).replacen("it", name, 1), &[]).each("role");
    for name in ["id", "ID", "patient_id", "PassengerId", "index"] {
        assert_eq!(role(name), "number ignored label", "{name}");
    }
    for name in ["acid", "PAID", "refractive_index", "width"] {
        assert_eq!(role(name), "number number label", "{name}");
    }
}

#[test]
fn flags_choose_the_inputs() {
    assert_eq!(inspect(clean(), &["--ignore", "size"]).each("role"), "ignored number label");
    assert_eq!(inspect(clean(), &["--inputs", "1"]).each("role"), "number ignored label");
    inspect(clean(), &["--inputs", "1..2"]).is_clean();
    inspect(clean(), &["--ignore", "1..2"]).fails(&["no column is left to be an input"]);
    inspect(clean(), &["--label", "label", "--inputs", "size,label"]).fails(&["another use"]);
    inspect(clean(), &["--ignore", "size,"]).ends_with(2, &["--ignore", "the list has an empty item"]);
}

#[test]
fn an_input_that_gives_the_label_away_is_named() {
    for table in [with_column(60, |row| row % 2 * 100 + row % 7), with_column(60, |row| ["a", "b", "c", "d"][row % 4])]
    {
        inspect(table, &[]).warns(&["it alone predicts the label, which suggests leakage", "--ignore it"]);
    }
    assert_eq!(inspect(clean(), &[]).stderr, "");
}

#[test]
fn an_identifier_that_repeats_groups_the_rows() {
    let table = with_column(60, |row| row / 3).replacen("it", "patient_id", 1);
    assert!(inspect(&table, &[]).stderr.contains("the rows of each patient_id stay on one side"));
    inspect(&table, &["--recipe", "2"]).warns(&["--group patient_id"]);
    let grouped = inspect(&table, &["--group", "patient_id"]);
    assert_eq!((grouped.each("role").as_str(), grouped.stderr.as_str()), ("number group label", ""));
}

#[test]
fn recipe_2_names_the_numbers_that_are_too_small_for_it() {
    inspect(with_column(60, |row| format!("{}e-60", row % 7)), &["--recipe", "2"]).warns(&["it varies by under 1e-38"]);
    let p_values = with_column(60, |row| format!("1e-{}", row * 7 % 60 * 5));
    inspect(p_values, &["--recipe", "2"]).warns(&["52 cells of it", "logarithm"]);
}

#[test]
fn a_weight_of_zero_skips_the_row_and_a_bad_one_is_an_error() {
    let table = with_column(60, |row| row % 3);
    let outcome = inspect(&table, &["--weight", "it"]);
    assert_eq!((outcome.each("role"), &outcome.json()["rows"]), ("number weight label".into(), &40.into()));
    for (weight, why) in [("-1", "is negative"), ("", "is missing"), ("NA", "not a number"), ("inf", "too large")] {
        inspect(format!("{table}1,{weight},0\n"), &["--weight", "it"]).fails(&["1.csv, line 62, column 2 (it)", why]);
    }
}
