//! BBTools vector files.

use crate::support::*;

fn vectors(top: &str) -> String {
    top.to_owned() + &body().replace(',', "\t")
}

#[test]
fn a_vector_file_holds_the_same_samples_as_its_table() {
    for top in
        ["#dims\t2\t1\n", "#dims\t2\t1\t0\n", "#inputs\t2\n#outputs\t1\n", "#made\tby\thand\n\n#dims\t2\t1\n", ""]
    {
        inspect(vectors(top), &[]).is_clean();
    }
    assert_eq!(inspect(vectors("#dims\t2\t1\n##size\tdepth\tsick\n"), &[]).each("name"), "size depth sick");
}

#[test]
fn a_vector_file_that_went_through_a_spreadsheet_keeps_its_shape() {
    let plain =
        "#dims\t1\t2\t1\n".to_owned() + &rows(60, |row| format!("{}\t{}\t{}\t1", fraction(row), 1 + row % 4, row % 2));
    let quoted: String = plain.lines().map(|line| format!("\"{}\"\n", line.replace('\t', "\"\t\""))).collect();
    for text in
        [plain.replace('\t', ","), plain.replace('\t', ";"), quoted.replace('\t', ","), quoted, format!(" {plain}")]
    {
        let outcome = inspect(text, &[]);
        assert_eq!((outcome.each("role").as_str(), &outcome.json()["rows"]), ("number weight label label", &60.into()));
    }
}

#[test]
fn a_first_row_that_starts_with_a_spreadsheets_error_is_kept() {
    let body = rows(60, |row| format!("{}\t{}\t{}", fraction(row), row % 7, row % 2));
    assert_eq!(inspect(format!("#dims\t2\t1\n#N/A\t3\t1\n{body}"), &[]).json()["rows"], 61);
}

#[test]
fn weights_stand_between_inputs_and_outputs() {
    let body = rows(60, |row| format!("{}\t{}\t{}\t1", fraction(row), row % 4, ["0.2", "0.5", "0.9"][row % 3]));
    let outcome = inspect(format!("#dims\t1\t2\t1\n{body}"), &[]);
    let json = outcome.json();
    assert_eq!(outcome.each("role"), "number weight label label");
    assert_eq!([&json["rows"], &json["positives"], &json["outputs"]], [45, 30, 2]);
}

#[test]
fn every_input_of_a_vector_file_counts() {
    let body = rows(60, |row| format!("{row}\t7\t{}", row % 2));
    assert_eq!(inspect(format!("#dims\t2\t1\n{body}"), &[]).each("role"), "number number label");
}

#[test]
fn fractional_targets_need_no_dims_line() {
    let outcome = inspect(rows(60, |row| format!("{}\t0.{}", fraction(row), row % 10)), &[]);
    outcome.warns(&["fractions", "--label"]);
    assert_eq!(outcome.json()["positives"], 30);
}

#[test]
fn joined_files_must_agree() {
    let file = vectors("#dims\t2\t1\n");
    assert_eq!(inspect(file.repeat(2), &[]).json()["rows"], 120);
    inspect(file + &vectors("#dims\t1\t2\n"), &[]).fails(&["line 62", "disagrees"]);
}

#[test]
fn a_spreadsheet_error_is_no_comment() {
    let file = vectors("#dims\t2\t1\n");
    inspect(format!("{file}#1.5\t2\t1\n"), &[]).is_clean();
    assert_eq!(inspect(format!("{file}#N/A\t2\t1\n"), &[]).json()["rows"], 61);
    inspect(format!("{file}#DIV/0!\t2\t1\n"), &[]).fails(&["line 62, column 1"]);
}

#[test]
fn rows_must_fit_the_dims() {
    inspect(vectors("#dims\t5\t1\n"), &[]).fails(&["line 2", "3 cells", "6 columns", "counts of inputs and outputs"]);
    inspect(vectors("#dims\t0\t1\n"), &[]).fails(&["line 1", "make no sense"]);
    inspect(vectors("#dims\t2\t1\n") + "1\t2\t-1\n", &[]).fails(&["line 62, column 3", "from 0 to 1", "--positive"]);
}
