//! Where a table starts, and whether its first row names the columns.

use crate::support::*;

#[test]
fn titles_above_the_header_are_skipped() {
    for titles in [
        "Results\n",
        "2024\n\n",
        "Results,,\n,,\nDate:,2024-01-01,\n",
        "Ward three, spring\nConfidential\n",
        "Patients, ward three, spring\n",
        "Patients, ward 3, 2024\nby age, sex, town, and year\n",
        "# written by hand, with one \" in it\n",
        "# one, two, three\n",
    ] {
        let outcome = inspect(titles.to_owned() + &clean(), &[]);
        outcome.is_clean();
        assert_eq!(outcome.each("name"), "size depth label", "{titles}");
    }
}

#[test]
fn a_title_needs_no_header() {
    inspect("Results\n".to_owned() + &body(), &[]).is_clean();
    assert_eq!(inspect("Results,,\n".to_owned() + &body(), &[]).json()["files"][0]["title_lines"], 1);
    inspect("sep=;\n".to_owned() + &body().replace(',', ";"), &[]).is_clean();
}

#[test]
fn a_second_row_of_words_is_named() {
    inspect(format!("{HEADER}cm,m,flag\n{}", body()), &[]).fails(&["1.csv, line 2", "line 1", "units"]);
}

#[test]
fn row_names_of_pandas_and_r_are_left_out() {
    let indexed = |index: fn(usize) -> String| {
        body().lines().enumerate().map(|(row, line)| format!("{},{line}\n", index(row))).collect::<String>()
    };
    let (shuffled, named) = (indexed(|row| (row * 11 % 60).to_string()), indexed(|row| format!("\"s{row}\"")));
    for table in [
        format!(",{HEADER}{shuffled}"),
        format!("Unnamed: 0,{HEADER}{shuffled}"),
        format!(",0,1,2\n{shuffled}"),
        format!("\"\",{HEADER}{named}"),
        format!("{HEADER}{shuffled}"),
        format!("{HEADER}{named}").replace(',', " "),
    ] {
        let outcome = inspect(table, &[]);
        outcome.is_clean();
        assert_eq!(outcome.each("role"), "ignored number number label");
    }
}

#[test]
fn an_unnamed_column_of_fractions_is_an_input() {
    inspect(clean().replace("size", ""), &[]).is_clean();
}

#[test]
fn a_short_header_stays_one_above_a_row_with_no_numbers() {
    let table = "size,colour,sick\nfirst,NA,red,no\n".to_owned()
        + &rows(40, |row| {
            format!("s{row},{},{},{}", fraction(row), ["red", "tan"][row / 2 % 2], ["no", "yes"][row % 2])
        });
    let outcome = inspect(table, &[]);
    assert_eq!((outcome.each("name"), &outcome.json()["rows"]), ("column1 size colour sick".into(), &41.into()));
}

#[test]
fn names_may_be_numbers() {
    inspect("0,1,2\n".to_owned() + &body(), &[]).is_clean();
    let years =
        "2019,2020,2021,sick\n".to_owned() + &rows(30, |row| format!("{0},{0},{0},{1}", fraction(row), row % 2));
    assert_eq!(inspect(years, &[]).each("name"), "2019 2020 2021 sick");
}

#[test]
fn a_table_of_words_shows_its_header_by_what_repeats() {
    let words = rows(30, |row| format!("{},{}", ["red", "tan", "blue"][row % 3], ["sick", "well"][row % 2]));
    assert_eq!(inspect(&words, &[]).json()["rows"], 30);
    assert_eq!(inspect(format!("colour,state\n{words}"), &[]).each("name"), "colour state");
}

#[test]
fn a_doubtful_first_row_asks_for_a_flag() {
    let table = "7,3,sick\n".to_owned() + &body();
    inspect(&table, &[]).fails(&["1.csv, line 1", "--header", "--no-header"]);
    inspect(&table, &["--header"]).is_clean();
    inspect(clean(), &["--no-header"]).fails(&["line 1, column 1", "\"size\""]);
}

#[test]
fn a_hash_line_is_a_comment_unless_it_fits_the_table() {
    let variants = format!("##format=VCF\n##a,b\n#CHROM\tPOS\tlabel\n{}", body().replace(',', "\t"));
    assert_eq!(inspect(variants, &[]).each("name"), "CHROM POS label");
    inspect(clean().replace('\n', "\n# checked\n") + "# padded,,\n", &[]).is_clean();
    for table in [format!("{HEADER}#N/A,3,1\n{}", body()), format!("#N/A,3,1\n{}", body())] {
        let json = inspect(table, &[]).json();
        assert_eq!((&json["rows"], &json["columns"][0]["missing"]), (&61.into(), &1.into()));
    }
}

#[test]
fn every_row_may_start_with_a_hash() {
    let colours =
        rows(500, |row| format!("{},{},{}", ["#ff0000", "#00ff00", "#0000ff"][row % 3], fraction(row), row % 2));
    assert_eq!(inspect(&colours, &[]).json()["rows"], 500);
    assert_eq!(inspect(format!("colour,size,label\n{colours}"), &[]).json()["rows"], 500);
}

#[test]
fn numpy_headers_are_read() {
    for table in [format!("# {}", clean()), format!("# {}", clean().replace(',', " "))] {
        assert_eq!(inspect(table, &[]).each("name"), "size depth label");
    }
    let remark = format!("# made last week\n{}", body().replace(',', " "));
    assert_eq!(inspect(remark, &[]).each("name"), "column1 column2 column3");
}

#[test]
fn repeated_names_are_told_apart() {
    assert_eq!(inspect(clean().replace("depth", "size"), &[]).each("name"), "size size.2 label");
}

#[test]
fn a_line_that_is_no_sample_gets_a_flag_that_skips_it() {
    for (table, line) in [
        (format!("{HEADER}cm,m,0 or 1\n{}", body()), "2"),
        (format!("{HEADER}cm,,flag\n{}", body()), "2"),
        (format!("60 2\n{}", body().replace(',', " ")), "1"),
        (format!("60,2,sick,well\n{}", body()), "1"),
        (clean() + "end,60\n", "62"),
    ] {
        inspect(&table, &[]).fails(&[&format!("--skip-lines {line}")]);
        inspect(&table, &["--skip-lines", line]).is_clean();
    }
}

#[test]
fn skipped_lines_may_hold_anything_and_are_still_counted() {
    let table = format!("\"open\n1,2,0\n{HEADER}cm,m,flag\n{}", body());
    for end in ["\n", "\r\n", "\r"] {
        inspect(table.replace('\n', end), &["--skip-lines", "1..2,4"]).is_clean();
    }
    inspect(&table, &["--skip-lines", "1..2"]).fails(&["line 4", "--skip-lines 1..2,4"]);
    inspect(&table, &["--skip-lines", "1..1e18"]).fails(&["holds no table"]);
    inspect(&table, &["--skip-lines", "0"]).ends_with(2, &["from 1"]);
}
