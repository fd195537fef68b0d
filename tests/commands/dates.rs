//! Dates as inputs, and splits by time.

use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike};

use crate::support::{Folder, Ran, edited, number, rows, uniform};

const TRAIN: &str = "train s.csv --width 32 --bins 16 --epochs 20 --validation-fraction 0.2 --model m.json";
const ISO: &str = "%Y-%m-%d %H:%M";

/// Random moments in some `days` from 2023-12-01, a number, and a label made from both and some noise.
fn table(
    count: usize,
    seed: u64,
    days: std::ops::Range<f64>,
    format: &str,
    label: impl Fn(NaiveDateTime, f64) -> String,
) -> String {
    let mut draw = uniform(seed);
    let line = |_| {
        let minutes = ((days.start + draw() * (days.end - days.start)) * 1440.0) as i64;
        let when = NaiveDateTime::from(NaiveDate::from_ymd_opt(2023, 12, 1).unwrap()) + TimeDelta::minutes(minutes);
        format!("{},{:.3},{}\n", when.format(format), draw(), label(when, draw()))
    };
    ["when,x,label\n".to_owned()].into_iter().chain((0..count).map(line)).collect()
}

fn coin(_: NaiveDateTime, noise: f64) -> String {
    u8::from(noise > 0.5).to_string()
}

fn fingerprint(ran: Ran) -> serde_json::Value {
    serde_json::from_str::<serde_json::Value>(&ran.out).unwrap()["fingerprint"].clone()
}

#[test]
fn the_hour_the_weekday_and_the_season_are_learned_and_hold_a_year_later() {
    let label = |when: NaiveDateTime, noise: f64| {
        let effects = [when.hour() >= 17, when.weekday().number_from_monday() > 5, (6..=8).contains(&when.month())];
        format!("{:.2}", effects.map(f64::from).iter().sum::<f64>() + noise / 10.0)
    };
    let folder = Folder::new();
    folder.write("s.csv", table(4000, 1, 0.0..365.0, ISO, label));
    folder.write("new.csv", table(1000, 2, 730.0..1095.0, ISO, label));
    folder.ok(&format!("{TRAIN} --split ordered")).says("(1 date)");
    let figures = folder.ok("evaluate m.json new.csv");
    assert!(number(&figures.row(), "r2") > 0.85, "{}", figures.out);
    assert!(folder.ok("inspect s.csv --recipe 1").says("left out when").out.contains("1 input"));
    folder.fails("train s.csv --dims 1x4x1 --epochs 1 --model m.json", 1, "use dims 2x4x1");
}

#[test]
fn every_spelling_gives_the_same_samples() {
    let folder = Folder::new();
    let spelled = |format: &str| {
        folder.write("s.csv", table(300, 1, 0.0..200.0, format, coin));
        fingerprint(folder.ok("inspect s.csv --json"))
    };
    for format in ["%Y-%m-%dT%H:%M:%SZ", "%-m/%-d/%y %-I:%M %p", "%d/%m/%Y %H:%M", "%d.%m.%Y %H:%M", "%d-%b-%y %H:%M"] {
        assert_eq!(spelled(format), spelled(ISO), "{format}");
    }
}

#[test]
fn a_change_of_clocks_a_leap_day_a_bare_date_and_an_empty_cell_are_read() {
    let folder = Folder::new();
    folder.write("s.csv", table(600, 1, 0.0..200.0, ISO, |when, _| u8::from(when.hour() < 3).to_string()));
    folder.ok(TRAIN);
    let cells = [
        ["2024-03-31T03:30+02:00", "2024-03-31 03:30"],
        ["2024-03-31 01:59 CET", "2024-03-31T01:59Z"],
        ["2024-02-29", "2024-02-29-05:00"],
        ["", "2023-02-29"],
    ];
    folder.write(
        "new.csv",
        cells.as_flattened().iter().fold("when,x\n".to_owned(), |table, cell| format!("{table}{cell},0.5\n")),
    );
    let ran = folder.ok("predict m.json new.csv");
    let scores: Vec<f64> =
        ran.says("\"2023-02-29\" at new.csv, line 9").rows().iter().map(|row| number(row, "score")).collect();
    assert!(scores.chunks(2).all(|pair| pair[0] == pair[1]) && scores[0] != scores[2], "{scores:?}");
}

#[test]
fn the_order_of_day_and_month_is_settled_or_asked_for() {
    let folder = Folder::new();
    let early = |format| table(1500, 1, 32.0..42.0, format, coin);
    folder.write("s.csv", early("%d/%m/%y"));
    folder.fails("inspect s.csv", 1, "--date-format dmy");
    folder.write("iso.csv", early("%Y-%m-%d"));
    assert_eq!(
        fingerprint(folder.ok("inspect s.csv --json --date-format %d/%m/%y")),
        fingerprint(folder.ok("inspect iso.csv --json"))
    );
    folder.ok("train iso.csv --epochs 1 --model iso.json");
    folder.fails("predict iso.json s.csv", 1, "--date-format");

    // Only the last row tells, and the model remembers it.
    folder.write("late.csv", early("%d/%m/%y") + "13/01/24,0.5,1\n");
    folder.write("iso.csv", early("%Y-%m-%d") + "2024-01-13,0.5,1\n");
    assert_eq!(fingerprint(folder.ok("inspect late.csv --json")), fingerprint(folder.ok("inspect iso.csv --json")));
    folder.ok("train late.csv --epochs 1 --model m.json");
    assert!(folder.ok("predict m.json iso.csv").out.starts_with(&folder.ok("predict m.json s.csv").out));
}

#[test]
fn a_day_is_learned_from_unless_the_split_is_by_time() {
    let label = |when: NaiveDateTime, noise: f64| u8::from(uniform(when.ordinal().into())() + noise > 1.0).to_string();
    let folder = Folder::new();
    let table = table(6000, 1, 31.0..331.0, ISO, label);
    folder.write("s.csv", &table);
    let random = folder.ok(&format!("{TRAIN} --test-fraction 0.2"));
    assert!(
        number(&random.says("on new rows from the days that it has seen").says("by backtests").row(), "test_auc")
            > 0.75
    );

    let timed = folder
        .ok(&format!("{TRAIN} --test-fraction 0.2 --time-column when --max-samples 2000 --scores t.csv -o r.csv"));
    assert!(!timed.says("in order of when").err.contains("days that it has seen"));
    let (lines, scores) = (Vec::from_iter(table.lines()), rows(&folder.read("t.csv")));
    let days = |side: &str| {
        let days =
            scores.iter().filter(|row| row["split"] == side).map(|row| &lines[number(row, "row") as usize][..10]);
        (days.clone().min().unwrap(), days.max().unwrap())
    };
    assert!(days("training").1 < days("validation").0 && days("validation").1 < days("test").0);
    assert!(number(&rows(&folder.read("r.csv"))[0], "test_auc") < 0.62);
    folder.ok("train s.csv --from r.csv --model n.json");
    assert_eq!(folder.read("n.json"), folder.read("m.json"));
    folder.fails("scan s.csv --time-column label --label label", 1, "--time-column");
}

#[test]
fn a_bbnet_holds_a_date_at_its_median() {
    let folder = Folder::new();
    let table =
        table(201, 1, 0.0..3000.0, ISO, |when, noise| u8::from(f64::from(when.hour()) / 24.0 > noise).to_string());
    folder.write("s.csv", &table);
    folder.ok("train s.csv --width 8 --bins 4 --epochs 9 --folds 2 --model m.json");
    folder.ok("export m.json -o m.bbnet").says("held at a typical value");
    let mut dates: Vec<&str> = table.lines().skip(1).map(|line| &line[..16]).collect();
    dates.sort_unstable();
    folder.write(
        "held.csv",
        edited(&table, |line, cells| {
            if line > 0 {
                cells[0] = dates[100].into()
            }
        }),
    );
    folder.write("numbers.csv", edited(&table, |_, cells| drop(cells.remove(0))));
    for (ours, theirs) in
        folder.ok("predict m.json held.csv").rows().iter().zip(folder.ok("predict m.bbnet numbers.csv").rows())
    {
        assert!((number(ours, "score") - number(&theirs, "score")).abs() < 1e-5);
    }
}
