//! Currencies, percentages, and marks between thousands.

use serde_json::json;

use crate::support::*;

const PLAIN: [&str; 4] = ["1234567.5", "-40", "980.25", "2000"];

/// Whole numbers only, so that nothing but the column `it` shows what a mark means.
fn unmarked(delimiter: char, cells: &[&str]) -> String {
    let row = |row: usize| format!("{}|\"{}\"|{}", row * 7 % 23, cells[row / 2 % cells.len()], row % 2);
    ("size|it|label\n".to_owned() + &rows(60, row)).replace('|', &delimiter.to_string())
}

#[test]
fn amounts_are_the_numbers_that_they_stand_for() {
    let expected = inspect(cycling(60, &PLAIN), &[]).fingerprint();
    for cells in [
        ["$1,234,567.50", "-$40.00", "$980.25", "$2,000.00"],
        ["£1,234,567.5", "(£40)", "£980.25", "£2,000"],
        ["1.234.567,50 €", "-40,00 €", "980,25 €", "2.000 €"],
        ["CHF 1'234'567.50", "CHF -40", "CHF 980.25", "CHF 2'000"],
        ["₹12,34,567.50", "₹-40", "₹980.25", "₹2,000"],
        ["1,234,567.5", "(40)", "980.25", "2,000"],
        ["1.234.567,5", "40-", "980,25", "2.000"],
        ["1 234 567.5", "−40", "980.25", "2\u{a0}000"],
        ["123456750%", "-4000%", "98025 %", "200,000.0%"],
    ] {
        let outcome = inspect(cycling(60, &cells), &[]);
        assert_eq!((outcome.fingerprint(), outcome.stderr.as_str()), (expected.clone(), ""), "{cells:?}");
    }
}

#[test]
fn the_first_amount_may_come_late() {
    let late = |early: &'static str, cell: &'static str| {
        inspect(with_column(1_500, |row| if row < 1_400 { early } else { [cell, early][row / 2 % 2] }), &[])
    };
    assert_eq!(late("", "$5").it("range"), json!([5.0, 5.0]));
    assert_eq!(late("2.5", "\"1,234.5\"").it("range"), json!([2.5, 1234.5]));
    assert_eq!(late("2", "\"1,234\"").it("range"), json!([2.0, 1234.0]));
    late("2.125", "\"1,234\"").fails(&["line 1402", "ambiguous", "--decimal"]);
}

#[test]
fn a_column_must_agree_on_its_unit() {
    for (usual, odd) in [("$5", "€5"), ("5%", "0.05"), ("$5", "5"), ("5", "$5"), ("5", "5-"), ("5", "(5)")] {
        let table =
            with_column(
                60,
                |row| if row == 30 { odd.to_owned() } else { usual.replace('5', &(row % 7 + 1).to_string()) },
            );
        inspect(table, &[]).fails(&["line 32, column 2 (it)", odd]);
    }
    assert_eq!(inspect(cycling(60, &["$5", "0", "$ -", "NA"]), &[]).it("range"), json!([0.0, 5.0]));
}

#[test]
fn an_amount_may_be_missing_or_a_weight() {
    for missing in ["$9", "9"] {
        assert_eq!(inspect(cycling(60, &["$5", "$7", "$9"]), &["--missing", missing]).it("missing"), 20);
    }
    let weighted = |cells| inspect(cycling(60, cells), &["--weight", "it"]).fingerprint();
    assert_eq!(weighted(&["$1,200.50", "$3"]), weighted(&["1200.5", "3"]));
}

#[test]
fn a_mark_before_three_digits_is_settled_by_the_flag() {
    for delimiter in [';', '\t', ','] {
        let table = unmarked(delimiter, &["2,346", "980"]);
        inspect(&table, &[])
            .ends_with(i32::from(delimiter == '\t'), &["line 2, column 2", "\"2,346\"", "--decimal point"]);
        for (mark, range) in [("point", [980.0, 2346.0]), ("comma", [2.346, 980.0])] {
            let outcome = inspect(&table, &["--decimal", mark]);
            assert_eq!((outcome.it("range"), outcome.stderr.as_str()), (json!(range), ""));
        }
    }
    inspect(unmarked(';', &["1", "2"]) + &"3;4;0\n".repeat(1_000) + "3;2,346;1\n", &[])
        .warns(&["line 1062", "--decimal"]);
    inspect(clean(), &["--decimal", "dot"]).ends_with(2, &["point or comma"]);
}

#[test]
fn other_cells_of_the_file_settle_it_too() {
    let outcome = inspect(unmarked(';', &["2.346", "980"]) + "0,5;1;0\n", &[]);
    assert_eq!((outcome.it("range"), outcome.stderr.as_str()), (json!([1.0, 2346.0]), ""));
}

#[test]
fn a_model_reads_amounts_again() {
    let model = Trained::on(&cycling(60, &["$1,200.00", "-$40.00", "$7.50"]), &[]);
    let expected = model.scores("size,it\n1,1200\n1,-40\n");
    assert_ne!(expected[0], expected[1]);
    assert_eq!(model.scores("size,it\n1,\"$1,200\"\n1,($40.00)\n"), expected);
    model.predict("size,it\n1,€40\n").fails(&["it (from $ to €)"]);
    Trained::on(&cycling(60, &["5%", "12.5%"]), &[])
        .predict("size,it\n1,12.5\n")
        .fails(&["it (from % to plain numbers)"]);
}

#[test]
fn a_model_remembers_its_decimal_mark() {
    let model = Trained::on(&unmarked(';', &["2,346", "980"]), &["--decimal", "point"]);
    assert_eq!(model.scores("size;it\n1;2,346\n"), model.scores("size,it\n1,2346\n"));
    assert_eq!(model.scores("size;it\n1;2,5\n"), model.scores("size,it\n1,2.5\n"));
    let model = Trained::on(&unmarked(';', &["2.346,5", "980"]), &[]);
    assert_eq!(model.scores("size;it\n1;2.346\n"), model.scores("size,it\n1,2346\n"));
}

#[test]
fn recipe_1_keeps_a_currency_in_letters_as_text() {
    assert_eq!(inspect(cycling(60, &["CHF 5", "CHF 7"]), &["--recipe", "1"]).it("role"), "category");
}

#[test]
fn a_price_may_be_the_label() {
    let table = |price: fn(usize) -> String| {
        HEADER.to_owned() + &rows(60, |row| format!("{},{},{}", fraction(row), row % 7, price(row)))
    };
    let (dressed, plain) = (table(|row| format!("\"${},200.50\"", row + 1)), table(|row| format!("{}200.5", row + 1)));
    assert_eq!(inspect(&dressed, &[]).fingerprint(), inspect(&plain, &[]).fingerprint());
    assert_eq!(Trained::on(&dressed, &[]).scores(&dressed), Trained::on(&plain, &[]).scores(&plain));
}
