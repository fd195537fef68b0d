//! Files for a model that are not what they seem.

use crate::support::*;

#[test]
fn an_input_that_was_never_missing_and_now_is_gets_a_warning() {
    let blank = HEADER.to_owned() + &rows(20, |row| format!("{},,{}", fraction(row), row % 2));
    let model = Trained::on(&clean(), &[]);
    for command in ["predict", "evaluate"] {
        model.run(&[command, "m.json", "1.csv"], &blank).warns(&["warning", "1.csv", "depth (20 cells)"]);
    }
    assert_eq!(Trained::on(&(clean() + &"1,,0\n".repeat(60)), &[]).scores(&blank).len(), 20);
    Trained::on(&(clean() + &"1,,0\n".repeat(9)), &[]).predict(&blank).warns(&["drifted", "more missing: 100%"]);
}

#[test]
fn two_columns_of_one_name_must_be_equal() {
    let model = Trained::on(&clean(), &[]);
    assert_eq!(model.scores("size,x,depth,x,size\n1,2,3,4,1.0\n,2,3,4,NA\n"), model.scores("size,depth\n1,3\n,3\n"));
    model.predict("size,depth,size\n1,3,1\n1,3,2\n").fails(&[
        "line 3, column 3",
        "two columns are named size",
        "Rename",
    ]);
    let twice = clean().replace("depth", "size");
    assert_eq!(Trained::on(&twice, &[]).scores(&twice).len(), 60);
}

#[test]
fn a_row_index_that_shifts_the_columns_is_refused() {
    let model = Trained::on(&body(), &[]);
    let indexed =
        |index: fn(usize) -> usize| rows(12, |row| format!("{},{},{}", index(row), fraction(row), row * 7 % 23));
    model.predict(&indexed(|row| row)).fails(&["counts the rows", "row index", "--allow-mismatch"]);
    model.predict(&indexed(|row| row * 5 % 12)).fails(&["column 3", "row index"]);
    model
        .run(&["predict", "m.json", "1.csv", "--allow-mismatch"], &indexed(|row| row))
        .warns(&["warning", "row index"]);
    model.predict(&rows(12, |row| format!("{row},5"))).warns(&["warning", "counts the rows"]);
    model.predict("0,1.5,2,0\n1,2.5,3,1\n").fails(&["row index"]);
    assert_eq!(model.scores(&body()).len(), 60);
}

#[test]
fn rows_of_separators_count_only_above_a_sample() {
    let model = Trained::on(&clean(), &[]);
    let outcome = model.predict("size,depth\n1,2\n,\n3,4\n,\n\n,\n");
    outcome.warns(&["skipped 2 rows of only delimiters"]);
    assert_eq!(outcome.lines(), model.predict("size,depth\n1,2\nNA,NA\n3,4\n").lines());
    assert_eq!(model.predict("size,depth\n,\n").lines().len(), 2);
}

#[test]
fn copied_columns_may_be_ranges() {
    let copied =
        Trained::on(&clean(), &[]).run(&["predict", "m.json", "1.csv", "--copy", "label,1..2"], &clean()).lines();
    assert!(copied[0].starts_with("label,size,depth,score") && copied[1].starts_with("1,-20.1,0,"));
}

#[test]
fn a_second_model_is_not_taken_for_samples() {
    let model = Trained::on(&clean(), &[]);
    for command in ["predict", "evaluate"] {
        model.run(&[command, "m.json", "m.json", "1.csv"], &clean()).fails(&["m.json", "this is a model", "one model"]);
    }
    model.predict("##bbnet\n#version 1\n").fails(&["this is a model"]);
}

/// The label follows `size`, and `it` is noise.
fn priced(count: usize, size: impl Fn(usize) -> String, it: impl Fn(usize) -> String) -> String {
    "size,it,price\n".to_owned()
        + &rows(count, |row| format!("{},{},{}.5", size(row * 37 % 101), it(row % 7), row * 37 % 101))
}

#[test]
fn a_changed_unit_is_refused_before_anything_is_written() {
    for (was, is) in [("$#", "€#"), ("#%", "#"), ("#", "#%"), ("# kg", "# lb"), ("#", "# kg")] {
        let table = |form: &str| priced(120, |size| form.replace('#', &size.to_string()), |it| it.to_string());
        let model = Trained::on(&table(was), &[]);
        for command in ["predict", "evaluate"] {
            model.run(&[command, "m.json", "1.csv"], &table(is)).fails(&["unit changes in size", "--allow-mismatch"]);
            model.run(&[command, "m.json", "1.csv", "--allow-mismatch"], &table(is)).warns(&["unit changes in size"]);
        }
        model.run(&["drift", "m.json", "1.csv"], &table(is)).warns(&["unit changes in size"]);
        assert_eq!(model.scores("size,it\n0,1\n").len(), 1);
    }
}

#[test]
fn a_blank_input_is_refused_if_it_matters_and_the_rows_are_many() {
    let (number, blank) = (|it: usize| it.to_string(), |_| String::new());
    let model =
        Trained::on(&priced(400, number, number), &["--layers", "0", "--batch", "8", "--learning-rate", "0.05"]);
    for command in ["predict", "evaluate"] {
        model
            .run(&[command, "m.json", "1.csv"], &priced(100, blank, number))
            .fails(&["needs size", "--allow-mismatch"]);
    }
    model
        .run(&["predict", "m.json", "1.csv", "--allow-mismatch"], &priced(100, blank, number))
        .warns(&["mostly missing"]);
    model.predict(&priced(99, blank, number)).warns(&["mostly missing"]);
    model.predict(&priced(1_500, number, blank)).warns(&["mostly missing"]);
    assert!(model.drift(&priced(100, blank, number)).1.contains("more missing"));
}

#[test]
fn a_shuffled_index_is_known_by_the_first_input() {
    let bare = |table: String| table.split_once('\n').unwrap().1.to_owned();
    let table = bare(priced(120, |size| format!("0.{size:03}"), |it| it.to_string()));
    let model = Trained::on(&table, &[]);
    model
        .predict(&rows(20, |row| format!("{},0.0{},3", row * 37 % 101, 20 + row)))
        .fails(&["in column 2", "row index"]);
    assert_eq!(model.scores(&table).len(), 120);
}

#[test]
fn drift_says_when_the_shops_are_all_new_or_all_one() {
    let table = |seed: usize, name: &dyn Fn(usize) -> String| {
        with_column(1_200, |row| {
            name(((row + seed) as u64).wrapping_pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15) as usize / 4_096 % 200)
        })
    };
    let known = |shop| format!("s{shop}");
    let model = Trained::on(&table(0, &known), &[]);
    assert!(model.drift(&table(5_000, &known)).0 < 0.1);
    for (rows, words) in [
        (table(0, &|shop| format!("n{shop}")), "new or rare values: 100%"),
        (table(0, &|_| known(7)), "s7\"\": 100%"),
        (table(0, &|_| "other".to_owned()), "other\"\": 100%"),
    ] {
        let (size, change) = model.drift(&rows);
        assert!(size > 0.85 && change.contains(words), "{size} {change}");
        model.predict(&rows).warns(&["drifted far"]);
    }
}
