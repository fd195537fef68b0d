//! Tables with a timeline, on the days after their last.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, TimeDelta, Weekday};
use serde_json::Value;

use crate::support::{Folder, normal, number, uniform};

const SCAN: &str = "scan s.csv --candidates 2 --model m.json -o r.csv";
const TWO_YEARS: Range<i64> = 0..730;
const HALF_YEAR: Range<i64> = 730..912;

fn date(day: i64) -> NaiveDate {
    NaiveDate::from_ymd_opt(2015, 1, 1).unwrap() + TimeDelta::days(day)
}

/// A row for each day, with a useless number, and noise of deviation 3 round the `level`.
pub fn series(days: impl Iterator<Item = i64>, seed: u64, level: impl Fn(i64) -> f64) -> String {
    let mut noise = normal(seed);
    let rows = days.map(|day| format!("{},{:.2},{:.2}\n", date(day), noise(), level(day) + 3.0 * noise()));
    format!("day,x,label\n{}", rows.collect::<String>())
}

/// Scans the `past`, and leaves the half year after it in `new.csv`.
fn scanned(past: impl Iterator<Item = i64>, flags: &str, level: impl Fn(i64) -> f64) -> (Folder, String) {
    let folder = Folder::new();
    folder.write("s.csv", series(past, 1, &level));
    folder.write("new.csv", series(HALF_YEAR, 2, &level));
    let summary = folder.ok(&format!("{SCAN} {flags}")).err;
    (folder, summary)
}

fn figure(folder: &Folder, model: &str, name: &str) -> f64 {
    number(&folder.ok(&format!("evaluate {model} new.csv")).row(), name)
}

fn outline(folder: &Folder) -> Value {
    serde_json::from_str(&folder.ok("inspect m.json --json").out).unwrap()
}

pub fn line(day: i64) -> f64 {
    100.0 + 0.2 * day as f64
}

#[test]
fn a_straight_trend_is_followed_past_the_largest_label_and_a_year_ahead() {
    let (folder, summary) = scanned(TWO_YEARS, "--coverage 0.9", line);
    assert!(summary.contains("on later rows, up to 2017-06-") && summary.contains("rises by"), "{summary}");
    let (rmse, outline) = (figure(&folder, "m.json", "rmse"), outline(&folder));
    assert!(
        rmse < 3.6 && (0.7..1.4).contains(&(rmse / outline["expected"]["error"].as_f64().unwrap())),
        "{rmse} {summary}"
    );
    assert!(outline["known"]["error"].as_f64().unwrap() < 3.4 && outline["timeline"] == "day");
    assert!(figure(&folder, "m.json", "coverage") >= 0.85 && figure(&folder, "m.json", "width") < 14.0);

    let days = [729, 731, 912, 1_095];
    folder.write("new.csv", series(days.into_iter(), 3, line));
    let rows = folder.ok("predict m.json new.csv").rows();
    assert!(rows.iter().zip(days).all(|(row, day)| (number(row, "predicted") - line(day)).abs() < 4.0), "{rows:?}");

    // These differ in distance alone: they share their season and weekday.
    folder.write("new.csv", format!("day,x\n{},0\n{},0\n{},0\n", date(731), date(1_095), date(1_459)));
    let rows = folder.ok("predict m.json new.csv").rows();
    let widths = Vec::from_iter(rows.iter().map(|row| number(row, "high") - number(row, "low")));
    assert!(widths[0] < widths[1] && widths[1] < widths[2], "{widths:?}");
}

#[test]
fn the_refit_of_a_large_table_follows_its_trend_whichever_days_validated_it() {
    for split in ["", "--split ordered --refit"] {
        let (folder, summary) = scanned(TWO_YEARS.flat_map(|day| [day; 14]), &format!("--epochs 3 {split}"), line);
        assert!(folder.read("r.csv").contains("refit") && figure(&folder, "m.json", "rmse") < 3.6, "{summary}");
    }
}

#[test]
fn a_trend_that_has_ended_is_not_followed() {
    let (folder, _) = scanned(TWO_YEARS, "", |day| line(day.min(520)));
    assert!(figure(&folder, "m.json", "rmse") < 5.0);
}

#[test]
fn a_level_that_has_shifted_is_held() {
    let (folder, _) = scanned(TWO_YEARS, "", |day| if day < 600 { 100.0 } else { 130.0 });
    assert!(figure(&folder, "m.json", "rmse") < 5.0);
}

#[test]
fn gaps_in_the_history_do_no_harm() {
    let (folder, _) = scanned(TWO_YEARS.filter(|day| day % 240 < 150), "", line);
    assert!(figure(&folder, "m.json", "rmse") < 4.0);
}

#[test]
fn the_intervals_of_random_walks_hold() {
    let coverage = |seed: u64| {
        let mut step = normal(100 + seed);
        let walk = Vec::from_iter(
            (0..HALF_YEAR.end).scan(200.0, |level, _| Some(std::mem::replace(level, *level + 2.0 * step()))),
        );
        figure(&scanned(TWO_YEARS, "--coverage 0.9 --epochs 27", |day| walk[day as usize]).0, "m.json", "coverage")
    };
    let all = Vec::from_iter((0..8).map(coverage));
    assert!(all.iter().sum::<f64>() / 8.0 >= 0.85, "{all:?}");
}

#[test]
fn a_time_column_ranks_on_the_latest_rows_and_then_learns_them() {
    let (folder, summary) =
        scanned(TWO_YEARS, "--time-column day --coverage 0.9", |day| if day < 640 { 100.0 } else { 130.0 });
    assert!(!summary.contains("calibration") && summary.contains("is no guarantee"), "{summary}");
    assert!(figure(&folder, "m.json", "rmse") < 6.0 && figure(&folder, "m.json", "coverage") >= 0.85);
    folder.ok("train s.csv --from r.csv --ensemble 2 --model again.json");
    assert_eq!(folder.read("again.json"), folder.read("m.json"));
    folder.ok(&format!("{SCAN} --time-column day --no-refit"));
    assert!(figure(&folder, "m.json", "rmse") > 20.0);
}

#[test]
fn a_column_of_numbers_can_be_the_timeline() {
    let (folder, mut noise) = (Folder::new(), normal(1));
    let mut table = |steps: Range<i64>| {
        format!(
            "step,x,label\n{}",
            steps.map(|it| format!("{},{:.2},{:.2}\n", 2 * it, noise(), line(it) + 3.0 * noise())).collect::<String>()
        )
    };
    folder.write("s.csv", table(TWO_YEARS));
    folder.write("new.csv", table(HALF_YEAR));
    folder.ok(&format!("{SCAN} --time-column step"));
    assert!(figure(&folder, "m.json", "rmse") < 4.0);
}

#[test]
fn each_series_has_its_own_trend_even_if_it_starts_late_and_a_new_one_gets_the_tables() {
    let (folder, mut noise) = (Folder::new(), normal(1));
    let level = |shop: usize, month: i32| 200.0 + 20.0 * shop as f64 + (shop as f64 - 1.0) * 0.3 * f64::from(month);
    let mut table = |months: Range<i32>, shops: Range<usize>| {
        let cells = months
            .flat_map(|month| shops.clone().map(move |shop| (shop, month)))
            .filter(|&(shop, month)| shop != 7 || month >= 45);
        let row = |(shop, month)| {
            format!("{}-{:02},s{shop},{:.1}\n", 2015 + month / 12, 1 + month % 12, level(shop, month) + 2.0 * noise())
        };
        format!("month,shop,label\n{}", cells.map(row).collect::<String>())
    };
    folder.write("s.csv", table(0..72, 0..8));
    folder.ok(SCAN).says("with a curve for each value of shop");
    for shops in [0..7, 7..8] {
        folder.write("new.csv", table(72..90, shops.clone()));
        let growth = shops.flat_map(|shop| (72..90).map(move |month| level(shop, month) - level(shop, 71)));
        let squares = Vec::from_iter(growth.map(|it| it * it + 4.0));
        let (rmse, if_held) =
            (figure(&folder, "m.json", "rmse"), (squares.iter().sum::<f64>() / squares.len() as f64).sqrt());
        assert!(rmse < if_held / 3.0, "{rmse} {if_held}");
    }
    folder.write("new.csv", "month,shop\n2021-01,new\n2022-06,new\n");
    let values = Vec::from_iter(folder.ok("predict m.json new.csv").rows().iter().map(|row| number(row, "predicted")));
    assert!(level(0, 72) < values[0] && values[0] < values[1] && values[1] < level(7, 89), "{values:?}");

    // Months show no weekday.
    let has_week = |it: &Value| it["rule"]["cycle"]["period"] == 7.0;
    assert!(!folder.json("m.json")["derived"].as_array().unwrap().iter().any(has_week));
}

#[test]
fn holidays_are_learned_whether_they_go_by_date_or_by_weekday() {
    let is_holiday = |it: NaiveDate| {
        (it.month(), it.day()) == (7, 4)
            || (it.month() == 11 && it.weekday() == Weekday::Thu && (22..29).contains(&it.day()))
    };
    let (folder, level) = (Folder::new(), |day| if is_holiday(date(day)) { 40.0 } else { 100.0 });
    folder.write("s.csv", series(0..2_190, 1, level));
    folder.write("new.csv", series((2_190..3_300).filter(|&day| is_holiday(date(day))), 2, level));
    folder.ok(SCAN).says("2 special days");
    assert!(figure(&folder, "m.json", "rmse") < 12.0);
}

#[test]
fn classes_hold_their_level_where_recent_loans_have_not_had_time_to_fail() {
    let (folder, mut draw) = (Folder::new(), uniform(1));
    let row = |_| {
        let (day, risk) = ((draw() * 1_095.0) as i64, draw());
        let matured = ((1_200.0 - day as f64) / 500.0).min(1.0);
        format!("{},{risk:.3},{}\n", date(day), u8::from(draw() < 0.6 * risk * matured))
    };
    folder.write("s.csv", format!("issued,risk,label\n{}", (0..3_000).map(row).collect::<String>()));
    assert!(!folder.ok(&format!("{SCAN} --fpr 0.1")).says("by backtests").err.contains("\ntrend"));
    // The same weekday and season, four and eight years on.
    let days = [1_094 + 1_456, 1_094 + 2 * 1_456].map(|day| format!("{},0.9\n", date(day)));
    folder.write("new.csv", format!("issued,risk\n{}", days.concat()));
    let scores = Vec::from_iter(folder.ok("predict m.json new.csv").rows().iter().map(|row| number(row, "score")));
    assert!(scores[0] > 0.08 && (scores[0] - scores[1]).abs() < 0.03, "{scores:?}");
}

#[test]
fn a_history_that_is_too_short_to_backtest_says_so() {
    let (folder, summary) = scanned((0..5).cycle().take(200), "", line);
    assert!(summary.contains("it knows nothing of later days"), "{summary}");
    assert_eq!(outline(&folder)["backtested"], false);
}

#[test]
fn a_date_of_birth_or_of_hiring_is_no_timeline() {
    let folder = Folder::new();
    let mut draw = uniform(1);
    let even = series((0..400).map(|_| (draw() * 3_000.0) as i64), 1, line);
    let thinning_out = series((0..400).map(|_| ((draw() + draw() + draw() + draw()) * 3_000.0) as i64), 1, line);
    for (name, table, is_timeline) in
        [("date_of_birth", &even, false), ("HireDate", &even, false), ("d", &thinning_out, false), ("d", &even, true)]
    {
        folder.write("s.csv", table.replacen("day", name, 1));
        folder.ok(&format!("{SCAN} --epochs 3"));
        assert_eq!(outline(&folder)["timeline"].is_string(), is_timeline, "{name}");
    }
    folder.ok(&format!("{SCAN} --epochs 3 --no-timeline")).says("on new rows\n");
}

#[test]
fn a_student_follows_the_trend_and_keeps_wide_intervals() {
    let (folder, _) = scanned(TWO_YEARS, "--coverage 0.9", line);
    let shrunk = folder.ok("shrink m.json s.csv --max-weights 80 --model small.json").row();
    assert!(number(&shrunk, "model_weights") <= 80.0);
    assert!(figure(&folder, "small.json", "rmse") < 6.0 && figure(&folder, "small.json", "coverage") >= 0.8);
    folder.ok("train s.csv --init m.json --epochs 2 --model on.json").says("it knows nothing of later days");
    assert!(figure(&folder, "on.json", "rmse") < 4.0);
}

#[test]
fn a_level_that_is_added_takes_no_log_link() {
    let folder = Folder::new();
    // The weekend's dip stays the same while the level rises.
    folder.write("s.csv", series(TWO_YEARS, 1, |day| line(day) - if day % 7 < 2 { 80.0 } else { 0.0 }));
    for transforms in ["none,log", "log"] {
        folder.ok(&format!("scan s.csv --candidates 4 --epochs 3 --label-transforms {transforms} --model m.json"));
        let model: Value = serde_json::from_str(&folder.read("m.json")).unwrap();
        for network in model["networks"].as_array().unwrap() {
            assert!(network["link"]["level"]["is_factor"] == false && network["link"]["log_ceiling"].is_null());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_refit_whose_training_spikes_keeps_an_earlier_epoch() {
    let (folder, bikes) =
        (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/future/bikes.train.csv.gz"));
    // By its last epoch, this network has an RMSE of 167 on its own training rows.
    folder.ok(&format!("scan {bikes} --time-column date --seeds 6974132118 --model m.json"));
    assert!(number(&folder.ok(&format!("evaluate m.json {bikes}")).row(), "rmse") < 80.0);
}
