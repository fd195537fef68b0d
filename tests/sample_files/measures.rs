//! Numbers that are not plain: with a unit, durations, ranges, infinities, and those too near zero for `f32`.

use serde_json::json;

use crate::support::*;

fn size(row: usize) -> usize {
    row * 389 % 2_000 + 1
}

fn sized(cell: impl Fn(usize) -> String) -> String {
    with_column(120, |row| format!("\"{}\"", cell(size(row))))
}

#[test]
fn a_column_that_agrees_on_its_unit_is_numbers() {
    let plain = inspect(sized(|it| it.to_string()), &[]).fingerprint();
    for unit in [" kg", "kg", " °C", " sq ft", " kg/m3", "V"] {
        let outcome = inspect(sized(|it| format!("{it}{unit}")), &[]);
        assert_eq!((outcome.fingerprint(), outcome.it("unit")), (plain.clone(), json!(unit.trim())));
    }
    assert_eq!(inspect(cycling(60, &["1 day", "2 days", "1,250.5 days"]), &[]).it("range"), json!([1.0, 1250.5]));
    assert_eq!(inspect(sized(|it| format!("{it} kg")), &["--recipe", "2"]).it("role"), "ignored");
}

#[test]
fn mixed_units_are_refused_and_codes_stay_categories() {
    for share in [2, 60] {
        let table = with_column(120, |row| format!("{} {}", size(row), if row % share == 1 { "g" } else { "kg" }));
        inspect(table, &[]).fails(&["line 3, column 2", "not written like the rest", "with kg"]);
    }
    for cells in
        [["1st", "2nd", "3rd"], ["3G", "4G", "5G"], ["1 year", "2 years", "10+ years"], ["1:20", "1:40", "1:10"]]
    {
        assert_eq!(inspect(cycling(60, &cells), &[]).it("role"), "category", "{cells:?}");
    }
    let late = with_column(1_500, |row| if row < 1_400 { format!("{} doors", 2 + row % 3) } else { "van".to_owned() });
    assert_eq!(inspect(late, &[]).it("distinct"), 4);
}

#[test]
fn durations_are_seconds() {
    let spellings: [fn(usize) -> String; 4] = [
        |it| format!("{} days {:02}:{:02}:00", it / 1_440, it / 60 % 24, it % 60),
        |it| format!("{}:{:02}:00", it / 60, it % 60),
        |it| format!("{it}:00"),
        |it| format!("PT{}H{}M", it / 60, it % 60),
    ];
    let plain = sized(|it| (60 * it).to_string());
    let (fingerprint, model) = (inspect(&plain, &[]).fingerprint(), Trained::on(&plain, &[]));
    for table in spellings.map(sized) {
        assert_eq!(inspect(&table, &[]).fingerprint(), fingerprint);
        assert_eq!(model.scores(&table), model.scores(&plain));
    }
    let model = Trained::on(&sized(spellings[0]), &[]);
    for cell in ["1 days", "24:00:00"] {
        assert_eq!(model.scores(&format!("size,it\n1,{cell}\n")), model.scores("size,it\n1,86400\n"));
    }
    assert_eq!(inspect(sized(|it| format!("{}:{:02}", it % 24, it % 60)), &[]).it("role"), "date");
}

#[test]
fn a_few_ranges_among_many_numbers_are_their_middles() {
    let table = |odd: &[&str]| {
        with_column(120, |row| odd.get(row.wrapping_sub(50)).map_or(size(row).to_string(), |it| it.to_string()))
    };
    let outcome = inspect(table(&["2663 - 2763", "10-15", "<5"]), &[]);
    outcome.warns(&["ranges", "3 cells of it", "line 52"]);
    assert_eq!(outcome.fingerprint(), inspect(table(&["2713", "12.5", "5"]), &[]).fingerprint());
    for (odd, line) in
        [(&["10-15"][..], "line 52"), (&["10-15", "20-25", "12x"], "line 54"), (&["12-5", "13-5"], "line 52")]
    {
        inspect(table(odd), &[]).fails(&[line, "is not a number"]);
    }
}

#[test]
fn an_infinity_is_missing_with_a_warning() {
    let table =
        |odd: [&str; 2]| with_column(120, |row| odd.get(row % 40).map_or(fraction(row / 2), |it| it.to_string()));
    let (infinite, blank) = (table(["inf", "-Infinity"]), table(["", ""]));
    let model = Trained::on(&infinite, &[]);
    let outcome = model.predict(&infinite);
    outcome.warns(&["infinite", "6 cells of it"]);
    assert_eq!(outcome.lines()[1..], Trained::on(&blank, &[]).scores(&blank));
    inspect(infinite, &["--recipe", "2"]).fails(&["is infinite", "--missing=inf"]);
}

#[test]
fn thousands_show_themselves_beside_smaller_numbers() {
    let grouped =
        |it: usize, mark| if it < 1_000 { it.to_string() } else { format!("{}{mark}{:03}", it / 1_000, it % 1_000) };
    let table = |delimiter, mark, count, rent: fn(usize) -> usize| {
        format!("size{delimiter}it{delimiter}price\n")
            + &rows(count, |row| [row % 7, rent(row), 9 * size(row)].map(|it| grouped(it, mark)).join(delimiter))
    };
    let rent = |row| 300 + row * 5 % 28 * 100;
    let plain = inspect(table(",", "", 120, rent), &[]).fingerprint();
    for (delimiter, mark) in [(";", "."), (";", ","), ("\t", ","), ("\t", ".")] {
        let outcome = inspect(table(delimiter, mark, 120, rent), &[]);
        assert_eq!(
            (outcome.fingerprint(), outcome.it("range")),
            (plain.clone(), json!([300.0, 3000.0])),
            "{delimiter}{mark}"
        );
    }
    let sorted = "size;it;label\n".to_owned()
        + &rows(3_000, |row| format!("{};{};{}", row % 7, grouped(303 + row / 2, "."), row % 2));
    assert_eq!(inspect(sorted, &[]).it("range"), json!([303.0, 1802.0]));
    let label =
        "size\tprice\n".to_owned() + &rows(120, |row| format!("{}\t{}", row % 7, grouped(8_000 + size(row), ",")));
    inspect(label, &[]).fails(&["line 2, column 2 (price)", "ambiguous", "--decimal point"]);
}

/// The label is 1 in the upper half of 100 steps. So many rows of one plain number come `before` them.
fn stepped(before: usize, cell: impl Fn(usize) -> String) -> String {
    let step = |row: usize| if row < before { 99 } else { row * 37 % 100 };
    "it,label\n".to_owned() + &rows(before + 200, |row| format!("{},{}", cell(step(row)), u8::from(step(row) >= 50)))
}

#[test]
fn tiny_numbers_keep_their_order() {
    let p_value = |step: usize| format!("1e-{}", 3 * (99 - step));
    for (table, middle, words) in [
        (stepped(0, p_value), "1e-147", "e-1"),
        (stepped(1_000, p_value), "1e-147", "fewer are 1:"),
        (stepped(0, |step| format!("{step}e-200")), "5e-199", "e-199"),
    ] {
        let model = Trained::on(&table, &["--width", "8"]);
        let mut scores = model.scores(&table);
        scores.sort_unstable();
        scores.dedup();
        assert!(scores.len() > 90, "{}", scores.len());
        let (size, change) = model.drift(&format!("it\n{}", rows(200, |_| middle.to_owned())));
        assert!(size > 0.3 && change.contains(words), "{change}");
        let effects = model.run(&["explain", "m.json", "1.csv", "-o", "out.csv", "--effects", "-"], &table).lines();
        assert!(effects.iter().filter(|line| line.contains("e-1") || line.contains("e-2")).count() > 3, "{effects:?}");
    }
}
