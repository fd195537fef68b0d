//! What an export takes of a microcontroller's memory.

use std::fs;

use crate::cases::{Case, stdout_of};

/// The bytes of code and constants, and those of RAM that are filled at the start.
fn sizes(case: &Case, tools: &str, compile: &str) -> [u32; 2] {
    stdout_of(&mut case.command(format!("{tools}-gcc"), &format!("-Os -Wall -Wextra -Werror {compile} -o built")));
    let sizes = stdout_of(&mut case.command(format!("{tools}-size"), "built"));
    let mut sizes = sizes.split_whitespace().filter_map(|word| word.parse().ok());
    [(); 2].map(|()| sizes.next().unwrap())
}

#[test]
#[ignore = "needs avr-gcc and avr-libc"]
fn on_avr_the_tables_take_no_ram() {
    let integers = Case::integers("", |amount| u8::from(amount > 0.0).to_string());
    let floats = Case::mixed_table();
    floats.run("shrink model train.csv --max-weights 500 --model small");
    fs::rename(floats.path("small"), floats.path("model")).unwrap();
    for (case, kind) in [(integers, "int32_t"), (floats, "float")] {
        case.run("export model -o model.h");
        let main = format!(
            "#include \"model.h\"\n{kind} inputs[SEEDSCAN_INPUTS];\nint main() {{ return (int)seedscan_predict(inputs); }}\n"
        );
        fs::write(case.path("sketch.cpp"), main).unwrap();
        let [flash, ram] = sizes(&case, "avr", "-mmcu=atmega328p -std=gnu++11 sketch.cpp");
        assert!(flash > 500 && ram == 0, "{flash} {ram}");
    }
}

#[test]
#[ignore = "needs arm-none-eabi-gcc and newlib"]
fn without_an_operating_system_a_source_file_reads_no_text_unless_asked() {
    let case = Case::mixed_table();
    case.run("export model -o model.c");
    let reader = |flag: &str| {
        let [flash, _] = sizes(&case, "arm-none-eabi", &format!("-mcpu=cortex-m0 -mthumb -std=c99 {flag} -c model.c"));
        (flash, stdout_of(&mut case.command("arm-none-eabi-nm", "built")).contains("seedscan_row"))
    };
    let (lean, whole) = (reader(""), reader("-DSEEDSCAN_READS_TEXT=1"));
    assert!(!lean.1 && whole.1 && lean.0 + 2000 < whole.0, "{lean:?} {whole:?}");
}
