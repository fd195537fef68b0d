//! A damaged file gets an error with its place and a cure, wherever the damage stands.

use crate::support::*;

/// Runs past the rows that the dialect and the column types are inferred from.
fn damaged_at(line: usize, row: &str) -> String {
    let table = with_column(1_500, |row| fraction(row / 2));
    let mut lines: Vec<&str> = table.lines().collect();
    lines.insert(line - 1, row);
    lines.join("\n") + "\n"
}

#[test]
fn a_bad_row_is_reported_at_any_line() {
    for (row, column, what, cure) in [
        ("1,12x,0", "column 2 (it)", "\"12x\" is not a number", "--categorical it or --ignore it"),
        ("#REF!,1,0", "column 1 (size)", "\"#REF!\" is not a number", "--missing='#REF!'"),
        ("1,1e39,0", "column 2 (it)", "too large", "Scale"),
        ("1,\"1,23.5\",0", "column 2 (it)", "not a plain number", "thousands separator"),
        ("1,40%,0", "column 2 (it)", "not a plain number", "percent sign"),
        ("1,2", "column 3 (label)", "2 cells, but the table has 3 columns", "Complete the row"),
        ("1,2,0,4", "column 4", "4 cells, but the table has 3 columns", "Remove the extra cells"),
        ("1,\"2,0", "column 2", "never closed", "Close it"),
    ] {
        for line in [2, 150, 1_400, 1_502] {
            inspect(damaged_at(line, row), &[]).fails(&[&format!("1.csv, line {line}"), column, what, cure]);
        }
    }
}

#[test]
fn lines_are_counted_whatever_ends_them() {
    let table = damaged_at(40, "1,x,0").replacen("size", "\"size\nin cm\"", 1);
    for end in ["\n", "\r\n", "\r"] {
        inspect(table.replace('\n', end), &[]).fails(&["line 41, column 2"]);
    }
}

#[test]
fn a_damaged_first_row_is_not_taken_for_a_title_or_a_header() {
    for row in ["1,2", "5", "1,2,0,4", "1,x,0"] {
        inspect(format!("{row}\n{}", body()), &[]).fails(&["1.csv, line 1"]);
    }
}

#[test]
fn stray_words_never_turn_numbers_into_categories() {
    let words_first = with_column(3_000, |row| if row < 1_200 { "n.d.".to_owned() } else { fraction(row) });
    let mostly_words = with_column(90, |row| if row % 3 == 2 { fraction(row) } else { "trace".to_owned() });
    let among_two_values = with_column(60, |row| if row == 0 { "x" } else { ["0", "1"][row / 2 % 2] });
    for table in [words_first, mostly_words, among_two_values] {
        inspect(table, &[]).fails(&["line 2, column 2 (it)", "is not a number"]);
    }
}

#[test]
fn an_unclosed_quote_does_not_end_at_the_next_quoted_cell() {
    let table = with_column(60, |row| if row == 9 { "\"red" } else { "\"red\"" });
    inspect(table, &[]).fails(&["line 11", "column 2", "never closed"]);
}

#[test]
fn a_truncated_archive_is_never_read_as_a_shorter_table() {
    for compress in [gzip, zstd] {
        let archive = compress(&with_column(1_500, fraction));
        for length in [12, archive.len() / 2, archive.len() - 1] {
            inspect(&archive[..length], &[]).fails(&["1.csv, line", "truncated", "again"]);
        }
    }
}

#[test]
fn bytes_that_are_not_utf8_get_their_line() {
    inspect([damaged_at(2, "1,2,0").as_bytes(), b"1,\xe9,0\n"].concat(), &[]).fails(&["line 1503", "--encoding"]);
}

#[test]
fn other_formats_are_named_with_what_to_do() {
    for (start, pieces) in [
        (&b"PK\x03\x04\x14\x00"[..], ["workbook", "CSV"]),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ["workbook", "CSV"]),
        (b"PAR1\x15\x04", ["Parquet", "CSV"]),
        (b"BZh91AY&SY", ["gzip or zstd", "Decompress"]),
        (b"\xfd7zXZ\x00\x00", ["gzip or zstd", "Decompress"]),
    ] {
        inspect(start, &[]).fails(&pieces);
    }
}

#[test]
fn a_file_without_samples_is_refused() {
    for nothing in ["", "\n\n", ",,\n"] {
        inspect(nothing, &[]).fails(&["1.csv holds no table"]);
    }
    inspect(HEADER, &[]).fails(&["1.csv has no rows"]);
    inspect(clean(), &["absent.csv"]).fails(&["cannot read absent.csv"]);
}

#[test]
fn a_suggested_list_of_missing_words_is_whole() {
    let word = "not measured because the instrument was away for its yearly service";
    let table = with_column(90, |row| ["NA".to_owned(), word.to_owned()].get(row).cloned().unwrap_or(fraction(row)));
    inspect(&table, &[]).fails(&[&format!("--missing='NA,{word}'")]);
    assert_eq!(inspect(&table, &["--missing", &format!("NA,{word}")]).it("missing"), 2);
}
