//! Dates and times: their spellings, and what settles those that could be read in two ways.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use serde_json::json;

use crate::support::*;

const ISO: &str = "%Y-%m-%d %H:%M:%S";

/// Moments at odd minutes of three years, in no order.
fn moment(row: usize) -> NaiveDateTime {
    let start = NaiveDateTime::from(NaiveDate::from_ymd_opt(2021, 1, 4).unwrap());
    start + TimeDelta::days((row * 389 % 1_000) as i64) + TimeDelta::minutes((row * 617 % 1_440) as i64)
}

fn spelled(format: &str) -> String {
    with_column(120, |row| format!("\"{}\"", moment(row).format(format)))
}

/// A table for a model, with these cells in the column `it`.
fn new_rows(cells: &[&str]) -> String {
    "size,it\n".to_owned() + &rows(cells.len(), |row| format!("1,{}", cells[row]))
}

#[track_caller]
fn assert_same(table: &str, flags: &[&str], plain: &str) {
    let outcome = inspect(table, flags);
    let seen = (outcome.it("role"), outcome.fingerprint(), outcome.stderr.as_str());
    assert_eq!(seen, (json!("date"), inspect(plain, &[]).fingerprint(), ""), "{}", &table[..80]);
}

#[test]
fn every_spelling_is_the_same_column() {
    let moments = [
        "%Y%m%dT%H%M%S",
        "%Y%m%d%H%M%S",
        "%d%b%Y:%H:%M:%S",
        "[%d/%b/%Y:%H:%M:%S -0700]",
        "%d-%b-%y %I.%M.%S.000000 %p",
        "%a %b %d %Y %H:%M:%S GMT+0100 (Central European Standard Time)",
        "%Y-%m-%d %H:%M:%S +0800 CST",
        "%Y-%m-%d-%H:%M",
    ];
    for (plain, formats) in [
        (ISO, &moments[..]),
        ("%Y-%m-%d", &["%Y%m%d", "%Y%m%d.0", "%Y-%m-%d+01:00", "%Y-%m-%d-05:00", "%G-W%V-%u", "%m.%d.%Y"]),
        ("%Y-%m-01", &["%Y-%m", "%m/%Y", "%b-%y", "%Y %b", "%YM%m"]),
        ("%H:%M:%S", &["%H.%M.%S"]),
    ] {
        formats.iter().for_each(|format| assert_same(&spelled(format), &[], &spelled(plain)));
    }
}

#[test]
fn a_quarter_or_a_week_is_its_first_day() {
    for (cells, days) in [
        (["2023 Q4", "2024 Q1", "2024 Q3"], ["2023-10-01", "2024-07-01"]),
        (["2020-W53", "2024-W09", "2021-W01"], ["2020-12-28", "2024-02-26"]),
    ] {
        assert_eq!(inspect(cycling(60, &cells), &[]).it("days"), json!(days));
    }
}

#[test]
fn digits_are_dates_only_on_evidence() {
    let role = |name: &str, cells: &[&str]| inspect(cycling(60, cells).replacen("it", name, 1), &[]).it("role");
    for cells in [["20210104", "20210105"], ["202101", "202102"]] {
        assert_eq!([role("it", &cells), role("order_date", &cells)], ["number", "date"]);
    }
    assert_eq!(role("date", &["20210104", "20219999"]), "number");
    assert_eq!(role("it", &["2009-10", "2010-11", "2011-12"]), "category");
    Trained::on(&spelled("%Y-%m"), &["--time-column", "it"]);
}

#[test]
fn a_given_order_holds_for_every_spelling() {
    for (cell, order, day) in [
        ("11.02.2024", "mdy", "2024-11-02"),
        ("11.02.2024", "ymd", "2024-02-11"),
        ("24-Nov-02", "ymd", "2024-11-02"),
        ("24-Nov-02", "%y-%b-%d", "2024-11-02"),
        ("24-Nov-02", "mdy", "2002-11-24"),
        ("20241102", "%Y%m%d", "2024-11-02"),
        ("02112024", "%d%m%Y", "2024-11-02"),
        ("1/1/0001", "dmy", "0001-01-01"),
    ] {
        assert_eq!(
            inspect(cycling(60, &[cell, ""]), &["--date-format", order]).it("days"),
            json!([day, day]),
            "{cell}"
        );
    }
    let model = Trained::on(&spelled("%m.%d.%Y"), &[]);
    assert_eq!(model.scores(&new_rows(&["11.02.2022"])), model.scores(&new_rows(&["2022-11-02"])));
    let model = Trained::on(&spelled("%y/%m/%d"), &["--date-format", "ymd"]);
    assert_eq!(model.scores(&new_rows(&["22/11/02"])), model.scores(&new_rows(&["2022-11-02"])));
}

#[test]
fn a_time_is_its_clock_as_written() {
    let zones = ["-08:00", "+08:00", "Z"];
    let zoned = with_column(120, |row| format!("{}{}", moment(row).format(ISO), zones[row % 3]));
    assert_same(&zoned, &[], &spelled(ISO));
    let scores = Trained::on(&zoned, &[]).scores(&new_rows(&[
        "2022-05-03 06:43",
        "2022-05-03 06:43-08:00",
        "2022-05-03 14:43Z",
    ]));
    assert!(scores[0] == scores[1] && scores[1] != scores[2], "{scores:?}");
    let earlier =
        Trained::on(&zoned, &["--recipe", "2"]).scores(&new_rows(&["2022-05-03 06:43-08:00", "2022-05-03 14:43Z"]));
    assert_eq!(earlier[0], earlier[1]);
}

#[test]
fn a_lost_time_of_day_is_the_usual_one_and_is_named() {
    let times = ["08:10", "14:30", "19:50"];
    let model = Trained::on(&with_column(120, |row| format!("{} {}", moment(row).date(), times[row % 3])), &[]);
    let outcome = model.predict(&new_rows(&["2022-05-03"]));
    outcome.warns(&["time of day is missing", "14:30"]);
    assert_eq!(outcome.lines()[1..], model.scores(&new_rows(&["2022-05-03 14:30"])));

    let model = Trained::on(&spelled(ISO), &[]);
    for format in ["%Y-%m-%d", "%Y-%m-%d 00:00:00"] {
        let (size, change) = model.drift(&spelled(format));
        assert!(size > 0.8 && change.contains("lack a time of day: 100%"), "{size} {change}");
    }
}

#[test]
fn a_regular_series_may_write_no_time_at_midnight() {
    let hourly = |midnight: &str| {
        with_column(120, |row| format!("2024-03-0{} {:02}:00", 1 + row / 24, row % 24).replace(" 00:00", midnight))
    };
    assert_same(&hourly(""), &[], &hourly(" 00:00"));
}

#[test]
fn two_digit_years_stay_together_and_in_the_past() {
    for (first, last) in [(1945, 1999), (1921, 2004), (1975, 2024), (2005, 2045)] {
        // In order, so that the first rows do not show them all.
        let table = |digits: usize| {
            with_column(3_000, |row| {
                format!("12/25/{}", &(first + row * (last + 1 - first) / 3_000).to_string()[4 - digits..])
            })
        };
        assert_same(&table(2), &[], &table(4));
    }
}

#[test]
fn a_model_takes_the_century_that_fits_its_range() {
    for (first, short, full) in
        [(1945, "01/14/50", "1950-01-14"), (1880, "01/14/20", "1920-01-14"), (2020, "01/14/72", "2072-01-14")]
    {
        let model = Trained::on(&with_column(120, |row| format!("{}-06-{}", first + row % 55, 10 + row % 19)), &[]);
        assert_eq!(model.scores(&new_rows(&[short])), model.scores(&new_rows(&[full])));
    }
}

#[test]
fn a_far_first_date_blurs_no_other() {
    let table =
        with_column(120, |row| if row == 0 { "9999-12-31".to_owned() } else { moment(row).format(ISO).to_string() });
    let mut scores =
        Trained::on(&table, &[]).scores(&new_rows(&["2022-05-03 09:00", "2022-05-03 09:20", "2022-05-03 09:40"]));
    scores.dedup();
    assert_eq!(scores.len(), 3);
}

#[test]
fn serial_numbers_among_dates_are_dates() {
    let model = Trained::on(&spelled(ISO), &[]);
    let expected = model.scores(&new_rows(&["2022-05-03 18:00", "2022-05-04 00:00"]));
    assert_eq!(model.scores(&new_rows(&["44684.75", "44685"])), expected);
    model.predict(&new_rows(&["2022"])).warns(&["no dates"]);
    assert_same(&cycling(60, &["2022-05-03", "44685"]), &[], &cycling(60, &["2022-05-03", "2022-05-04"]));
}

#[test]
fn so_is_a_whole_column_of_them_that_is_named_like_a_date() {
    let named = |name: &str| inspect(cycling(60, &["44684", "44685"]).replacen("it", name, 1), &[]);
    assert_eq!(named("OrderDate").it("days"), json!(["2022-05-03", "2022-05-04"]));
    assert_eq!([named("candidate").it("role"), named("time").it("role")], ["number", "number"]);
}
