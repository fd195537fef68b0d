//! The C function for a row against the reader of sample files: it gives the same input, or refuses the cell.

use std::{fs, process::Command};

use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};

use super::{Constants, columns, macros};
use crate::{
    schema::{ColumnKind, InputColumn, Matching, NumberScale, Reader, Schema, Wanted},
    source::{DURATION, DateStyle, Source, date_spellings},
    spec::{DateOrder, InputSpec, ReadingRules},
    text::DecimalMark,
};

const MAIN: &str = r#"#include <stdio.h>
int main(int count, char **cells) {
    for (int cell = 1; cell < count; cell++) {
        float input;
        if (seedscan_row((const char *const *)cells + cell, &input)) puts("refused");
        else printf("%.9g\n", input);
    }
    return 0;
}
"#;
const CASES: usize = 500;

fn schema(input: InputColumn, rules: ReadingRules, decimal_mark: Option<DecimalMark>) -> Schema {
    Schema { inputs: vec![input], rules, decimal_mark, matching: Matching::Name, ..Schema::positional(1, 1) }
}

/// Each cell in a file of its own, so that no other settles it.
fn read(schema: &Schema, cell: &str, folder: &tempfile::TempDir) -> Option<f32> {
    let delimiter = if schema.decimal_mark == Some(DecimalMark::Comma) { ';' } else { ',' };
    let path = folder.path().join("row.csv");
    fs::write(&path, format!("column1{delimiter}column2\n\"{cell}\"{delimiter}0\n")).unwrap();
    let spec = InputSpec { header: Some(true), delimiter: delimiter.to_string().parse().ok(), ..InputSpec::default() };
    let mut reader = Reader::open(&Source::files([path]), schema, &spec, Wanted::Inputs { copy: Vec::new() }).ok()?;
    Some(reader.next_chunk(1).ok()??.inputs[[0, 0]])
}

/// C must read the `usual` cells. It may refuse the `others`, and random ones of some `patterns`.
#[track_caller]
fn assert_agree(schema: &Schema, usual: &[&str], others: &[&str], patterns: &[&'static str]) {
    let (folder, mut constants) = (tempfile::tempdir().unwrap(), Constants::default());
    columns::add(schema, &mut constants).unwrap();
    let definitions = macros(columns::definitions(schema).into_iter().chain([("API", "extern".to_owned())]));
    let parts = [
        &definitions,
        include_str!("includes.c"),
        include_str!("interface.c"),
        &constants.text,
        columns::FUNCTIONS,
        MAIN,
    ];
    fs::write(folder.path().join("main.c"), parts.join("\n")).unwrap();
    let flags = "-std=c99 -Wall -Wextra -Werror -pedantic main.c -o program -lm".split(' ');
    let compiler = std::env::var("CC").unwrap_or("cc".to_owned());
    assert!(Command::new(compiler).current_dir(&folder).args(flags).status().unwrap().success());

    let (mut cells, mut runner) =
        (Vec::from_iter(usual.iter().chain(others).map(|&it| it.to_owned())), TestRunner::deterministic());
    for pattern in patterns {
        cells.extend((0..CASES).map(|_| pattern.new_tree(&mut runner).unwrap().current()));
    }
    let output = Command::new(folder.path().join("program")).args(&cells).output().unwrap().stdout;
    let found: Vec<Option<f32>> = String::from_utf8(output).unwrap().lines().map(|line| line.parse().ok()).collect();
    assert_eq!(found.len(), cells.len());
    let mut faults = Vec::new();
    for (cell, found) in
        cells.iter().zip(found).filter(|(cell, found)| found.is_some() || usual.contains(&cell.as_str()))
    {
        let expected = read(schema, cell, &folder);
        let agree = |(one, other): (f32, f32)| {
            (one.is_nan() && other.is_nan()) || (one.next_down()..=one.next_up()).contains(&other)
        };
        if !found.zip(expected).is_some_and(agree) {
            faults.push(format!("{cell:?}: {found:?} for {expected:?}"));
        }
    }
    assert!(faults.is_empty(), "{:?} {:?} {:?}: {faults:#?}", schema.rules, schema.decimal_mark, schema.inputs);
}

fn number(unit: &str, scale: NumberScale) -> InputColumn {
    InputColumn { unit: unit.to_owned(), scale, ..InputColumn::new("column1", ColumnKind::Number { offset: 0.0 }) }
}

#[test]
#[ignore = "needs a C compiler"]
fn numbers_are_the_same_or_refused() {
    let patterns = [
        "[-+(]?[0-9]{0,4}([., '][0-9]{1,3}){0,3}(e-?[0-9])?[-).]?",
        r"[-(]?(\$|CHF)? ?[-(]?[0-9]{1,3}([., ][0-9]{2,3}){0,2} ?(\$|%|kgs?|CHF)?[-)]?",
        "[-+0-9.,e ()%$]{1,5}",
    ];
    for (unit, usual) in [
        ("", &["1500,25", "1500.25", "-1e-3", "1 234 567.5", "12,34,567", "(40.00)", "NA", "-inf"][..]),
        ("$", &["$1,200.50", "-$40", "($40.10)", "$-4", "40"]),
        ("CHF", &["CHF 1'200.50", "12 CHF"]),
        ("%", &["12.5%", "-3,5 %", "0"]),
        ("kgs", &["1250 kg", "1,250.5kgs", "-3"]),
    ] {
        for mark in [None, Some(DecimalMark::Point), Some(DecimalMark::Comma)] {
            let schema = schema(number(unit, NumberScale::Plain), ReadingRules::V3, mark);
            assert_agree(&schema, usual, &["1 5", "1,2,3", "1,234", "1.234", "1e39"], &patterns);
        }
    }
    assert_agree(&schema(number("", NumberScale::Plain), ReadingRules::V2, None), &["1500,25"], &["inf"], &patterns);
}

#[test]
#[ignore = "needs a C compiler"]
fn so_are_durations_and_tiny_numbers() {
    let usual = ["2 days 14:42:19", "-1 days +23:00:00.5", "1 day, 0:00:00", "3 days", "62:42:19", "42:19", "90"];
    let pattern = r"-?([0-9] days?,? ?\+?)?[0-9]{0,3}(:[0-6][0-9]?(\.[0-9])?){0,3}";
    assert_agree(&schema(number(DURATION, NumberScale::Plain), ReadingRules::V3, None), &usual, &[], &[pattern]);
    for scale in [NumberScale::Logarithmic, NumberScale::Divided(1e-200)] {
        let usual = ["0", "1", "-2.5e-201", "1e-310"];
        assert_agree(
            &schema(number("", scale), ReadingRules::V3, None),
            &usual,
            &[],
            &[r"-?[0-9]\.[0-9]{2}e-[12]?[0-9]{2}"],
        );
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn so_are_dates() {
    let spelled = date_spellings::SPELLINGS.iter().flat_map(|(_, cells)| *cells).chain(date_spellings::NO_DATES);
    let spelled: Vec<&str> = spelled.copied().collect();
    let patterns = [
        "[0-3]?[0-9][-/.][01]?[0-9][-/.](19|20|00)?[0-9]{1,2}",
        "[01]?[0-9][-/.][0-3][0-9][-/.](20)?[0-9]{2}( 1[0-9]:[0-5]0)?",
        "202[0-9][-/.]?[01][0-9]([-/.]?[0-2][0-9])?([T ][0-2]?[0-9](:?[0-5][0-9]){1,2}(\\.5)?( ?[AP]M)? ?(Z|UTC)?([-+]0[0-9]:?(30)?)?)?",
        "[0-2]?[0-9][:.][0-6][0-9]([:.][0-6][0-9])?",
    ];
    let date = |style| InputColumn::new("column1", ColumnKind::Date { origin: 1_704_067_200, style });
    for (order, own) in [
        (None, "13.02.24"),
        (Some(DateOrder::Dmy), "11.02.24"),
        (Some(DateOrder::Mdy), "11.02.24"),
        (Some(DateOrder::Ymd), "11.02.24"),
    ] {
        let usual =
            [own, "2024-02-29", "2024-02-29T17:45:30.5Z", "2024/2/3 5:45 PM", "2024-02-10 08:00 -0530", "17:45"];
        let style = DateStyle { order, ..DateStyle::default() };
        assert_agree(&schema(date(style), ReadingRules::V2, None), &usual, &spelled, &patterns);
        for is_strict in [false, order.is_some()] {
            let style = DateStyle { is_strict, last_year: 2044, usual_time: Some(45_000), ..style };
            assert_agree(&schema(date(style), ReadingRules::V3, None), &usual, &spelled, &patterns);
        }
    }
    let style = DateStyle { prefers_clocks: true, ..DateStyle::default() };
    let usual = ["09.30.00", "20240229", "20240229T174500", "2024-03"];
    assert_agree(&schema(date(style), ReadingRules::V3, None), &usual, &spelled, &patterns);
}
