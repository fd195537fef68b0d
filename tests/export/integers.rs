//! An integer model gives the same bits in `predict`, in C on this machine and on a Cortex-M0, and in ONNX.

use std::fs;

use serde_json::Value;

use crate::{
    c::compile,
    cases::{Case, stdout_of},
    onnx,
};

const CORTEX_M0: &str = "-mcpu=cortex-m0 -mthumb -std=c99 -Os -Wall -Wextra -Werror -ffreestanding -nostdlib";

fn cases() -> [Case; 3] {
    [
        Case::integers("", |amount| u8::from(amount > 0.0).to_string()),
        Case::integers("--coverage 0.9", |amount| format!("c{}", (amount + 2.5).clamp(1.0, 3.0) as usize)),
        Case::integers("--coverage 0.9", |amount| amount.to_string()),
    ]
}

/// The rows of `new.csv` as the header says to pass them. Numbers far out of range go in as the ends of 32 bits.
fn rows(case: &Case, model: &Value) -> String {
    let inputs =
        model["schema"]["inputs"].as_array().unwrap().iter().zip(model["integer"]["inputs"].as_array().unwrap());
    let cell = |((column, integer), cell): ((&Value, &Value), &str)| {
        let known = column["values"].as_array().and_then(|values| values.iter().position(|it| it == cell));
        match (known, integer["number"]["decimals"].as_i64()) {
            (Some(code), _) => code.to_string(),
            _ if ["", "NA", "None"].contains(&cell) => "SEEDSCAN_MISSING".to_owned(),
            (_, None) => "-1".to_owned(),
            (_, Some(decimals)) => {
                let number = cell.parse::<f64>().unwrap() - column["offset"].as_f64().unwrap();
                (((number * libm::exp10(decimals as f64)).round() as i32).max(-i32::MAX)).to_string()
            }
        }
    };
    let line =
        |row: csv::StringRecord| format!("{{{}}},\n", Vec::from_iter(inputs.clone().zip(&row).map(cell)).join(", "));
    let lines = String::from_iter(
        csv::Reader::from_path(case.path("new.csv")).unwrap().into_records().map(|it| line(it.unwrap())),
    );
    format!("static const int32_t rows[][SEEDSCAN_INPUTS] = {{\n{lines}}};\n")
}

#[test]
#[ignore = "needs a C compiler, arm-none-eabi-gcc and qemu-system-arm"]
fn c_gives_the_bits_of_predict_here_and_on_a_cortex_m0() {
    for case in cases() {
        let model: Value = serde_json::from_slice(&fs::read(case.path("model")).unwrap()).unwrap();
        case.run("export model -o model.c");
        fs::write(case.path("rows.h"), rows(&case, &model)).unwrap();
        fs::write(case.path("firmware.c"), include_str!("firmware.c")).unwrap();
        compile(&case, "-fsanitize=undefined -fsanitize-undefined-trap-on-error firmware.c -o host");
        let host = stdout_of(&mut case.command(case.path("host"), ""));
        let link = format!("{CORTEX_M0} -Wl,--section-start=.vectors=0,-Ttext=0x100,-ereset firmware.c -o firmware");
        stdout_of(&mut case.command("arm-none-eabi-gcc", &link));
        let emulate = "-M microbit -display none -chardev file,id=out,path=printed -semihosting-config enable=on,chardev=out -kernel firmware";
        stdout_of(&mut case.command("qemu-system-arm", emulate));
        assert_eq!(fs::read_to_string(case.path("printed")).unwrap(), host);

        let (task, step) = (&model["task"], model["integer"]["steps"][0].as_f64().unwrap() as f32);
        let predicted = case.run(if task["kind"] == "regression" {
            "predict model new.csv"
        } else {
            "predict model new.csv --raw"
        });
        assert_eq!(predicted.lines().count(), host.lines().count() + 1);
        for (line, cells) in host.lines().zip(predicted.lines().skip(1).map(|it| Vec::from_iter(it.split(',')))) {
            let words =
                Vec::from_iter(line.split(' ').map(|word| u32::from_str_radix(word, 16).unwrap().cast_signed()));
            let (answer, outputs) = words.split_last().unwrap();
            let is_same = |(&sum, cell): (&i32, &&str)| sum as f32 * step == cell.parse::<f32>().unwrap();
            let scale = |key: &str| task["scale"][key].as_f64().unwrap();
            let agrees = match task["kind"].as_str() {
                None => is_same((&outputs[0], &cells[0])) && answer.to_string() == cells[1],
                Some("multiclass") => {
                    outputs.iter().zip(&cells[1..]).all(is_same) && format!("c{}", answer + 1) == cells[0]
                }
                Some(_) => {
                    let value = (f64::from(*answer as f32 * step) * scale("unit") + scale("centre"))
                        .clamp(scale("low"), scale("high"));
                    (value - cells[0].parse::<f64>().unwrap()).abs() < 0.25 * f64::from(step) * scale("unit")
                }
            };
            assert!(agrees, "{words:?} {cells:?}");
        }
    }
}

#[test]
#[ignore = "needs Python with onnx and onnxruntime; SEEDSCAN_PYTHON names the interpreter"]
fn onnx_agrees_with_predict() {
    let [binary, others @ ..] = cases();
    for flag in ["", "--named-inputs"] {
        binary.assert_predicts(onnx::run(&binary, flag).lines());
        others.iter().for_each(|case| case.assert_predicts_within(&onnx::run(case, flag), 1e-5));
    }
    assert!(fs::read(binary.path("model.onnx")).unwrap().windows(13).any(|it| it == b"MatMulInteger"));
}
