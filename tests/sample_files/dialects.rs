//! However a table is saved, it holds the same samples.

use crate::support::*;

#[test]
fn the_fingerprint_follows_the_samples() {
    let original = inspect(clean(), &[]).fingerprint();
    for other in [clean().replacen("-20.1", "-20.2", 1), clean().replacen(",1\n", ",0\n", 1), clean() + "1,2,0\n"] {
        assert_ne!(inspect(other, &[]).fingerprint(), original);
    }
    assert_ne!(inspect(clean(), &["--positive", "0"]).fingerprint(), original);
}

#[test]
fn delimiters_are_detected() {
    for (delimiter, name) in [("\t", "tab"), (";", "semicolon"), ("|", "pipe"), ("   ", "space"), (" , ", "comma")] {
        for table in [clean(), body()] {
            let outcome = inspect(table.replace(',', delimiter), &[]);
            outcome.is_clean();
            assert_eq!(outcome.json()["files"][0]["delimiter"], name);
        }
    }
}

#[test]
fn a_space_after_each_comma_is_no_delimiter() {
    let row = |row| format!("{}, \"two\nlines\", red, red, red, {}", fraction(row), row % 2);
    let table = "Results\nday 1, day 2, day 3, day 4, day 5, sick\n".to_owned() + &rows(40, row);
    assert_eq!(inspect(table, &[]).json()["files"][0]["delimiter"], "comma");
}

#[test]
fn the_spaces_in_long_dates_are_no_delimiter() {
    let row = |row| format!("Thu Nov 21 2024 07:{row:02}:44 GMT+0100 (Central European Standard Time),{}", row % 2);
    assert_eq!(inspect("when,y\n".to_owned() + &rows(40, row), &[]).json()["files"][0]["delimiter"], "comma");
}

#[test]
fn any_other_delimiter_is_named() {
    let table = clean().replace(',', "~");
    inspect(&table, &[]).fails(&["--delimiter"]);
    inspect(&table, &["--delimiter", "~"]).is_clean();
}

#[test]
fn decimal_commas_are_read() {
    for delimiter in [";", "\t"] {
        inspect(clean().replace(',', delimiter).replace('.', ","), &[]).is_clean();
        inspect(body().replace(',', delimiter).replace('.', ","), &[]).is_clean();
    }
}

#[test]
fn a_decimal_comma_may_first_appear_late() {
    let table = with_column(1_500, |row| row % 7).replace('.', "").replace(',', ";") + "1;99,5;0\n";
    assert_eq!(inspect(table, &[]).json()["columns"][1]["range"][1], 99.5);
}

#[test]
fn a_mark_that_may_be_for_thousands_is_never_read_silently() {
    let table = |delimiter: &str, mark: &str| {
        rows(40, |row| format!("{}{mark}{:03}{delimiter}{}", row % 9 + 1, row * 37 % 1_000, row % 2))
    };
    inspect(table(";", "."), &[]).warns(&["1.csv, line 1, column 1", "\"1.000\"", "thousands"]);
    inspect(table("\t", ","), &[]).fails(&["1.csv, line 1, column 1", "\"1,000\"", "thousands"]);
    assert_eq!(inspect(table(";", ".") + "0.125;1\n", &[]).stderr, "");
}

#[test]
fn layout_does_not_matter() {
    let quoted = clean().lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect();
    for table in [
        clean().replace('\n', "\r\n"),
        clean().replace('\n', "\r"),
        clean().replace('\n', "\r\r\n"),
        clean().replace('\n', "\n\n"),
        clean().replace('\n', "\n,,\n"),
        clean().replace('\n', ",,\n"),
        clean().replace('\n', " \n "),
        clean().replace('-', "−"),
        clean().trim_end().to_owned(),
        HEADER.to_owned() + &body().replace('\n', ",\n"),
        format!("\u{feff}{}", clean()),
        format!("\u{feff}{}", body()),
        quoted,
    ] {
        inspect(table, &[]).is_clean();
    }
}

#[test]
fn quoted_cells_hold_delimiters_quotes_and_line_ends() {
    let table = with_column(60, |row| ["\"a,b\"", "\"say \"\"hi\"\"\"", "\"two\nlines\""][row % 3]);
    let values = &inspect(table, &[]).json()["columns"][1]["commonest"];
    assert_eq!(*values, serde_json::json!(["a,b", "say \"hi\"", "two\nlines"]));
}

#[test]
fn compressed_files_may_have_several_members() {
    for compress in [gzip, zstd] {
        inspect(compress(&clean()), &[]).is_clean();
        inspect([compress(&clean()[..100]), compress(&clean()[100..]), compress("")].concat(), &[]).is_clean();
    }
}

#[test]
fn a_header_is_not_taken_for_bzip2() {
    inspect(clean().replace("size", "BZ"), &[]).is_clean();
    inspect(clean().replace("size", "BZh"), &[]).is_clean();
}

#[test]
fn stdin_and_pipes_are_read() {
    inspect_pipe("-", clean()).is_clean();
    inspect_pipe("-", gzip(&clean())).is_clean();
    #[cfg(unix)]
    inspect_pipe("/dev/stdin", clean()).is_clean();
}

#[test]
fn other_character_sets_need_a_mark_or_a_flag() {
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    inspect(utf16(format!("\u{feff}{}", clean())), &[]).is_clean();
    inspect(utf16(clean()), &[]).fails(&["--encoding utf-16le"]);
    inspect(utf16(clean()), &["--encoding", "utf-16le"]).is_clean();
    let latin = [b"gr\xf6\xdfe", &clean().as_bytes()[4..]].concat();
    inspect(&latin, &[]).fails(&["1.csv, line 1", "--encoding"]);
    assert_eq!(inspect(&latin, &["--encoding", "latin1"]).each("name"), "größe depth label");
}

#[test]
fn several_files_are_matched_by_column_name() {
    let (body, mut second) = (body(), "LABEL\textra\tDepth\tsize\n".to_owned());
    let first = HEADER.to_owned() + &rows(25, |row| body.lines().nth(row).unwrap().to_owned());
    for cells in body.lines().skip(25).map(|line| line.split(',').collect::<Vec<_>>()) {
        second += &format!("{}\tx\t{}\t{}\n", cells[2], cells[1], cells[0]);
    }
    inspect_all(&[first.as_bytes(), &gzip(&second)], &[]).is_clean();
    inspect_all(&[first.as_bytes(), second.replace("Depth", "height").as_bytes()], &[]).fails(&["2.csv", "depth"]);
}

#[test]
fn a_header_that_comes_again_is_skipped() {
    let twice = inspect(clean() + &body(), &[]).fingerprint();
    assert_eq!(inspect(clean() + "\u{feff}" + &clean(), &[]).fingerprint(), twice);
}

#[test]
fn a_spreadsheet_may_have_put_each_whole_line_in_quotes() {
    let wrapped =
        |table: String| table.lines().map(|line| format!("\"{}\"\r\n", line.replace('"', "\"\""))).collect::<String>();
    for delimiter in [",", "\t", ";"] {
        inspect(wrapped(clean().replace(',', delimiter)), &[]).is_clean();
    }
    inspect(wrapped(clean().replace(',', "\t")), &["--delimiter", "tab"]).is_clean();
    let words = cycling(60, &["red, dark", "tan"]);
    assert_eq!(inspect(wrapped(words.clone()), &[]).json()["columns"], inspect(words, &[]).json()["columns"]);
}
