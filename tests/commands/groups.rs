//! Copies and the rows of one person stay on one side of the split, with no flags.

use crate::support::{Folder, edited, normal, number};

/// Wide and long enough to learn rows by heart.
const TRAIN: &str = "train s.csv --width 32 --layers 2 --bins 0 --lasso 0 --epochs 30 --model m.json";
const QUICK: &str = "train s.csv --width 4 --epochs 2 --model m.json";
const INPUTS: &str = "a,b,c,d,e,f";

/// The `name` of each of some `people`, with so many `visits` that are near copies. Their labels are chance.
fn visits(name: &str, people: std::ops::Range<u64>, visits: usize, key: impl Fn(u64) -> String) -> String {
    let rows = people.flat_map(|person| {
        let mut draw = normal(person);
        let (own, label) = ([(); 6].map(|()| draw()), u8::from(draw() > 0.0));
        let visit =
            |_| format!("{},{},{label}\n", key(person), own.map(|it| format!("{:.3}", it + 0.1 * draw())).join(","));
        Vec::from_iter((0..visits).map(visit))
    });
    [format!("{name},{INPUTS},label\n")].into_iter().chain(rows).collect()
}

fn numbered(person: u64) -> String {
    (1000 + person * 37 % 1009).to_string()
}

fn independent(rows: u64) -> String {
    edited(&visits("x", 0..rows, 1, numbered), |_, cells| drop(cells.remove(0)))
}

/// With each row as many times as its label says.
fn copied(table: &str, times: impl Fn(&str) -> usize) -> String {
    let rows =
        |round: usize| table.lines().skip(1).filter(|line| round < times(&line[line.len() - 1..])).collect::<Vec<_>>();
    [table.lines().take(1).collect(), (0..60).flat_map(rows).collect::<Vec<_>>()].concat().join("\n")
}

fn split(table: &str, flags: &str) -> String {
    let folder = Folder::new();
    folder.write("s.csv", table);
    folder.ok(&format!("{QUICK} {flags}")).err.lines().find(|line| line.starts_with("split")).unwrap().to_owned()
}

#[test]
fn people_and_copies_are_not_answered_from_memory() {
    let folder = Folder::new();
    let tables = [
        visits("patient_id", 0..160, 3, |person| format!("P{person}")),
        visits("key", 0..160, 3, numbered),
        copied(&independent(160), |_| 3),
    ];
    for table in tables {
        folder.write("s.csv", table);
        let auc = |flags: &str| number(&folder.ok(&format!("{TRAIN} {flags}")).row(), "auc");
        let (grouped, parted) = (auc(""), auc("--no-auto-group"));
        assert!(grouped < 0.66 && parted > 0.8, "{grouped} {parted}");
    }
}

#[test]
fn a_rare_class_that_was_copied_is_found() {
    let rare = edited(&independent(1500), |line, cells| {
        cells[6] = ["label", "1", "0"][line.min(1 + usize::from(line > 12))].into()
    });
    for times in [5, 50] {
        let table = copied(&rare, |label| if label == "1" { times } else { 1 });
        let numbered = edited(&table, |line, cells| {
            cells.insert(0, if line == 0 { "row".into() } else { (line * 37 % 4001).to_string() });
        });
        assert!([table, numbered].iter().all(|table| split(table, "").contains("copies together")));
    }
}

#[test]
fn common_cases_and_natural_repeats_are_no_copies() {
    let zeros = edited(&independent(600), |line, cells| {
        cells[..6].iter_mut().filter(|_| line % 3 == 1).for_each(|cell| *cell = "0".into());
    });
    let discrete = |columns: usize| {
        edited(&independent(600), |line, cells| {
            cells.drain(columns..6);
            cells[..columns]
                .iter_mut()
                .filter(|_| line > 0)
                .for_each(|cell| *cell = cell.parse::<f64>().unwrap().round().to_string());
        })
    };
    // Of 600 inputs, 24 come twice, 6 three times and 3 five times.
    let plain = independent(600);
    let again =
        [33, 9, 3, 3].map(|rows| plain.lines().skip(1).take(rows).flat_map(|line| [line, "\n"]).collect::<String>());
    for table in [plain.clone() + &again.concat(), zeros, discrete(2), discrete(3), discrete(4), discrete(6)] {
        assert!(!split(&table, "").contains("copies"), "{table:.200}");
    }
}

#[test]
fn a_column_groups_the_rows_by_its_name_its_format_or_its_near_copies() {
    let email = |person| format!("user{person}@example.org");
    let unlike = |name: &str, key: &dyn Fn(u64) -> String| visits(name, 0..360, 1, |row| key(row % 60));
    assert!(split(&visits("key", 0..60, 6, |it| format!("k{it}")), "").contains("grouped by key"));
    assert!(split(&unlike("case_id", &numbered), "").contains("grouped by case_id"));
    assert!(split(&unlike("patient", &numbered), "").contains("grouped by patient"));
    assert!(split(&unlike("contact", &email), "").contains("grouped by contact"));
    assert!(split(&unlike("patientid", &numbered), "").contains("grouped by patientid"));
    assert!(split(&visits("subject", 0..12, 40, numbered), "").contains("grouped by subject"));
    assert!(!split(&visits("subject", 0..360, 1, |row| numbered(row % 12)), "").contains("grouped"));
    assert!(!split(&unlike("shop", &numbered), "").contains("grouped"));
    // A measurement that the others follow is no person.
    let smooth = edited(&independent(600), |_, cells| {
        let Ok(size) = cells[0].parse::<f64>().map(|it| (it * 20.0).round()) else { return };
        (1..6).for_each(|it| cells[it] = format!("{:.3}", size + 2.0 * cells[it].parse::<f64>().unwrap()));
        cells[0] = size.to_string();
    });
    assert!(!split(&smooth, "").contains("grouped"));
}

#[test]
fn of_several_columns_the_one_with_near_copies_groups_the_rows() {
    for (first, second) in [("doctor_id", "patient_id"), ("doctor", "patient"), ("doctor_id", "key")] {
        let table = edited(&visits(second, 0..60, 6, numbered), |line, cells| {
            cells.insert(0, if line == 0 { first.into() } else { (line * line % 83).to_string() });
        });
        assert!(split(&table, "").contains(&format!("grouped by {second}")), "{first}");
    }
}

#[test]
fn rows_from_another_file_are_not_said_to_be_of_new_people() {
    let folder = Folder::new();
    folder.write("s.csv", visits("patient_id", 0..80, 3, numbered));
    folder.write("later.csv", visits("patient_id", 0..80, 12, numbered));
    folder.ok(QUICK).says("for a new value of patient_id");
    folder.ok("calibrate m.json later.csv --fpr 0.1 --model n.json");
    assert!(folder.ok("inspect n.json").out.contains("like those that calibrated it"));
    folder.ok(&format!("{QUICK} --validation later.csv")).says("like those of the validation file");
    folder.ok(&format!("{QUICK} --split ordered")).says("on later rows");
}

#[test]
fn only_a_name_or_a_format_removes_an_input_and_a_series_is_a_category() {
    let folder = Folder::new();
    let dated = |name: &str| {
        edited(&visits(name, 0..40, 14, numbered), |line, cells| {
            cells.insert(1, if line == 0 { "day".into() } else { format!("2024-03-0{}", 1 + line % 6) });
        })
    };
    let cases = [
        (visits("patient", 0..40, 6, numbered), true, true),
        (dated("patient_id"), false, true),
        (dated("store_id"), true, false),
        (dated("route"), true, false),
        (dated("animal_id"), true, true),
    ];
    for (table, is_input, is_group) in cases {
        folder.write("s.csv", &table);
        folder.ok(QUICK);
        let (schema, name) = (&folder.json("m.json")["schema"], table.split(',').next().unwrap());
        assert_eq!((schema["inputs"][0]["name"] == name, schema["group"] == name), (is_input, is_group), "{name}");
    }
}

#[test]
fn going_on_from_a_model_keeps_its_groups_where_they_were() {
    let folder = Folder::new();
    folder.write("s.csv", visits("patient_id", 0..60, 4, numbered));
    let sides = |line: &str| {
        folder.ok(&format!("{line} --scores sides.csv")).says("grouped by patient_id");
        Vec::from_iter(crate::support::rows(&folder.read("sides.csv")).into_iter().map(|row| row["split"].clone()))
    };
    let first = sides(&format!("{QUICK} --test-fraction 0.3"));
    assert!(first.chunks(4).all(|person| person.iter().all(|side| *side == person[0])));
    assert_eq!(sides("train s.csv --init m.json --epochs 1 --model n.json"), first);
}

#[test]
fn guarantees_rest_on_one_row_of_each_group() {
    let folder = Folder::new();
    folder.write("s.csv", visits("patient_id", 0..200, 3, numbered));
    folder.ok(&format!("{QUICK} --label a --coverage 0.8")).says("40 calibration").says("from a new group");
    folder.ok(&format!("{QUICK} --fpr 0.2 --confidence 0.8 --group patient_id")).says("from a new group");
    // 180 negative rows would be enough, but they are of 60 people at most.
    folder.write("new.csv", visits("patient_id", 200..260, 6, numbered));
    folder.ok("calibrate m.json new.csv --model n.json").says("60 of the 360 rows are used");
    folder.fails("calibrate m.json new.csv --fpr 0.02 --model n.json", 1, "needs at least 80 negative");
}

#[test]
fn a_placeholder_is_nobody() {
    let guests = |name: &str| {
        visits(name, 0..200, 3, |person| if person % 4 == 0 { format!("c{person}") } else { "guest".into() })
    };
    let line = split(&guests("customer_id"), "--test-fraction 0.3");
    let tested: u32 = line.split(" test").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(line.contains("grouped by customer_id") && (160..200).contains(&tested), "{line}");
    assert!(!split(&guests("company"), "").contains("grouped"));
}

#[test]
fn a_later_number_for_a_person_is_no_drift_and_widens_no_interval() {
    let folder = Folder::new();
    folder.write("s.csv", visits("patient", 0..150, 3, |person| person.to_string()));
    folder.ok(&format!("{QUICK} --label a --coverage 0.8"));
    let width = |first: u64| {
        folder.write("new.csv", visits("patient", 200..300, 1, |person| (first + person - 200).to_string()));
        let ran = folder.ok("evaluate m.json new.csv");
        assert!(!ran.err.contains("drift"), "{}", ran.err);
        number(&ran.row(), "width")
    };
    assert!(width(600) < 2.0 * width(0));
}
