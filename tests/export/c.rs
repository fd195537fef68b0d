use std::fs::{self, File};

use crate::cases::{AWKWARD_NAMES, Case, stdout_of};

pub fn compile(case: &Case, words: &str) {
    let compiler = std::env::var("CC").unwrap_or("cc".to_owned());
    stdout_of(&mut case.command(compiler, &format!("-std=c99 -O2 -Wall -Wextra -Werror -pedantic {words}")));
}

/// The names of the inputs, and the predictions.
pub fn run_driver(case: &Case) -> (Vec<String>, String) {
    case.run("export model -o model.c --tag note=*/\"??/");
    fs::write(case.path("driver.c"), include_str!("driver.c")).unwrap();
    compile(case, "driver.c -o driver -lm");
    let rows = csv::Reader::from_path(case.path("new.csv")).unwrap().into_records().map(Result::unwrap);
    let cells: String = rows.map(|row| row.iter().map(|cell| format!("{cell}\n")).collect::<String>()).collect();
    fs::write(case.path("cells"), cells).unwrap();
    let output = stdout_of(case.command(case.path("driver"), "").stdin(File::open(case.path("cells")).unwrap()));
    let (names, predictions) = output.rsplit_once('\0').unwrap();
    (names.split('\0').map(String::from).collect(), predictions.to_owned())
}

#[test]
#[ignore = "needs a C compiler"]
pub fn compiled_c_agrees_with_predict() {
    for case in Case::all() {
        case.assert_predicts(run_driver(&case).1.lines());
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn so_do_classes_and_numbers() {
    for (case, tolerance) in Case::other_tasks() {
        case.assert_predicts_within(&run_driver(&case).1, tolerance);
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn column_names_stay_text() {
    assert_eq!(run_driver(&Case::mixed_table()).0, AWKWARD_NAMES);
}

#[test]
#[ignore = "needs a C compiler"]
fn a_source_file_links_and_a_header_can_be_included_again() {
    let case = Case::saturated();
    case.run("export model -o model.c");
    case.run("export model -o model.h");
    let main = "int seedscan_predict(const float *);\nint main(void) { float x = 1; return seedscan_predict(&x); }\n";
    let user = |name| format!("#include \"model.h\"\n#include \"model.h\"\nint {name}(void) {{ return 0; }}\n");
    for (name, text) in [("main.c", main.to_owned()), ("one.c", user("one")), ("two.c", user("two"))] {
        fs::write(case.path(name), text).unwrap();
    }
    compile(&case, "main.c one.c two.c model.c -o program -lm");
    stdout_of(&mut case.command(case.path("program"), ""));
}

#[test]
#[ignore = "needs a C compiler"]
fn the_functions_answer_as_those_of_version_0_1_do() {
    let main = r#"#include <stdio.h>
        #include "model.c"
        int main(void) {
            float inputs[SEEDSCAN_INPUTS];
            for (int row = 0; row < 300; row++) {
                for (int input = 0; input < SEEDSCAN_INPUTS; input++) inputs[input] = (float)(row * (input + 3) % 23) / 4 - 1;
                printf("%d %.9g %g\n", seedscan_predict(inputs), seedscan_score(inputs), seedscan_category(row % 7, "red"));
            }
            return 0;
        }
    "#;
    for name in ["confidence", "vectors"] {
        let (case, stored) = (Case::new(), format!("{}/tests/frozen/1/cases/{name}", env!("CARGO_MANIFEST_DIR")));
        let answers = || {
            compile(&case, "main.c -o program -lm");
            let text = stdout_of(&mut case.command(case.path("program"), ""));
            text.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<f64>>()
        };
        fs::write(case.path("main.c"), main).unwrap();
        ["model.c", "model.json"]
            .iter()
            .for_each(|file| _ = fs::copy(format!("{stored}/{file}"), case.path(file)).unwrap());
        let earlier = answers();
        case.run("export model.json -o model.c");
        let agree = |(now, earlier): (&f64, &f64)| (now - earlier).abs() < 1e-5 || (now.is_nan() && earlier.is_nan());
        assert!(earlier.len() == 900 && answers().iter().zip(&earlier).all(agree), "{name}");
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_header_compiles_as_cpp() {
    for case in [
        Case::dated(),
        Case::texts("", |amount| amount.to_string()),
        Case::classes(),
        Case::amounts("--coverage 0.9", |amount| amount),
    ] {
        case.run("export model -o model.h");
        let main = "#include \"model.h\"\nint main() { return seedscan_input_name(0) == nullptr; }\n";
        fs::write(case.path("main.cpp"), main).unwrap();
        let compiler = std::env::var("CXX").unwrap_or("c++".to_owned());
        stdout_of(&mut case.command(compiler, "-std=c++17 -Wall -Wextra -Werror -pedantic main.cpp -o program"));
        stdout_of(&mut case.command(case.path("program"), ""));
    }
}
