//! Rows as other programs spell them, through the exports that take text.

use std::fs;

use crate::{c, cases::Case, onnx};

const KNOWN: [[&str; 4]; 3] =
    [["true", "3", "Café", "Aa"], ["false", "10", "tea shop", "AA"], ["false", "007", "None", "b"]];
/// Every format knows these.
const USUAL: [[&str; 4]; 5] = [
    ["TRUE", "3.0", "Cafe\u{301}", "aa"],
    ["False", "10.00", "CAFÉ", "B"],
    ["1", "7", "Tea Shop", "AA"],
    ["FALSCH", "4", "", "NA"],
    ["NA", "-999", "None", "Aa"],
];

/// `score` is also the name of an output.
fn case(more: &[[&str; 4]], amount: fn(usize) -> String) -> Case {
    let line = |row: usize, cells: [&str; 4]| format!("{},{}", cells.join(","), amount(row));
    let known = |row: usize| {
        std::array::from_fn(
            |column| if row % 50 == 7 { "" } else { KNOWN[row / 3usize.pow(column as u32) % 3][column] },
        )
    };
    let label = |row: usize| u8::from((0..4).map(|column| row / 3usize.pow(column) % 3).sum::<usize>() + row % 5 > 5);
    let (case, header) = (Case::new(), "flag,code,seedscan_shop,score,amount");
    let train: String = (0..810).map(|row| format!("{},{}\n", line(row, known(row)), label(row))).collect();
    fs::write(case.path("train.csv"), format!("{header},label\n{train}")).unwrap();
    let new: String =
        (0..).zip(KNOWN.iter().chain(&USUAL).chain(more)).map(|(row, &cells)| line(row, cells) + "\n").collect();
    fs::write(case.path("new.csv"), format!("{header}\n{new}")).unwrap();
    case.run("train train.csv --categorical code --missing NA,-999 --epochs 5 --model model");
    case
}

#[test]
#[ignore = "needs a C compiler"]
fn c_reads_a_row_as_predict_does() {
    let odd = [[" tRuE ", "3e0", "TEA shop ", "b "], ["0", "+10", "tea", "aA"], ["vrai", "-999.0", "café", "c"]];
    let amounts: [fn(usize) -> String; 3] = [
        |row| if row % 5 == 2 { "-999".to_owned() } else { format!("{}e-1", row % 5) },
        |row| format!("{}.5%", row % 5),
        |row| if row % 5 == 0 { "\"($1,200.50)\"".to_owned() } else { format!("\"${},000.25\"", row % 5) },
    ];
    for amount in amounts {
        let case = case(&odd, amount);
        case.assert_predicts(c::run_driver(&case).1.lines());
    }
}

#[test]
#[ignore = "needs Python with onnx and onnxruntime; SEEDSCAN_PYTHON names the interpreter"]
fn onnx_knows_the_usual_spellings_and_says_so() {
    let case = case(&[], |row| if row % 5 == 2 { "-999".to_owned() } else { (row % 5).to_string() });
    case.assert_predicts(onnx::run(&case, "--named-inputs").lines());
    let said =
        String::from_utf8(case.seedscan("export model -o a.onnx --named-inputs").output().unwrap().stderr).unwrap();
    assert!(said.contains("unlike predict") && said.contains("\"score\" is \"score_input\""), "{said}");
}

#[test]
#[ignore = "needs a C compiler"]
fn models_with_their_own_prefixes_fit_in_one_program_and_in_one_file() {
    let case = case(&[], |row| (row % 5).to_string());
    for (prefix, name) in [("one", "one.c"), ("two", "two.c"), ("spam", "spam.h"), ("Ham_2", "ham.h")] {
        case.run(&format!("export model --prefix {prefix} -o {name}"));
    }
    let main = r#"#include "spam.h"
        #include "ham.h"
        float one_score_row(const char *const *), two_score_row(const char *const *);
        int main(void) {
            const char *row[SPAM_INPUTS] = {"true", "3", NULL, "b", "2"}, *bad[HAM_2_INPUTS] = {"", "", "", "", "2x"};
            float inputs[SPAM_INPUTS], score = spam_score_row(row);
            return !(score == Ham_2_score_row(row) && score == one_score_row(row) && score == two_score_row(row)
                && spam_row(bad, inputs) == 5 && spam_predict_row(bad) == -1
                && strcmp(spam_input_name(2), "seedscan_shop") == 0);
        }
    "#;
    fs::write(case.path("main.c"), main).unwrap();
    c::compile(&case, "main.c one.c two.c -o program -lm");
    assert!(case.command(case.path("program"), "").status().unwrap().success());
}

#[test]
#[ignore = "needs a C compiler"]
fn c_reads_dates_as_predict_does() {
    let case = Case::dated();
    let dates = [
        "2024-02-29",
        "2024-03-01T17:45:30.5Z",
        "2024-01-31 23:30+01:00",
        "2024/2/3 5:45 PM",
        "13.02.2024",
        "2024-02-10 08:00:00 -0530",
    ];
    let header = fs::read_to_string(case.path("new.csv")).unwrap().lines().next().unwrap().to_owned();
    fs::write(case.path("new.csv"), header + "\n" + &dates.map(|date| format!("0.1,0.2,{date},k3\n")).concat())
        .unwrap();
    case.assert_predicts(c::run_driver(&case).1.lines());
}

#[test]
#[ignore = "needs a C compiler, and Python with onnx and onnxruntime"]
fn tiny_numbers_reach_the_exports_that_can_take_them() {
    let cells = |row: usize| format!("{}e-{},{}e-200", row as i32 % 7 - 1, row * 37 % 320, row * 11 % 23);
    let (case, rows) =
        (Case::new(), |end: fn(usize) -> &'static str| (0..300).map(|row| cells(row) + end(row)).collect::<String>());
    let labelled = rows(|row| if row * 37 % 320 > 150 { ",1\n" } else { ",0\n" });
    fs::write(case.path("train.csv"), format!("p,dose,label\n{labelled}")).unwrap();
    fs::write(case.path("new.csv"), format!("p,dose\n{}inf,1\n", rows(|_| "\n"))).unwrap();
    case.run("train train.csv --epochs 5 --width 8 --model model");
    case.assert_predicts(c::run_driver(&case).1.lines());
    case.assert_predicts(onnx::run(&case, "--named-inputs").lines());
    let refusal = case.seedscan("export model -o model.onnx").output().unwrap();
    assert!(!refusal.status.success() && String::from_utf8(refusal.stderr).unwrap().contains("p, dose"));
}
