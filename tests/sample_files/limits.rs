//! The stated limits.

use crate::support::*;

#[test]
fn a_table_has_at_most_100_000_columns() {
    let wide = "1,".repeat(100_000) + "1\n";
    inspect(&wide, &[]).fails(&["line 1", "100,000 columns"]);
    inspect(clean() + &wide, &[]).fails(&["line 62", "100,000 columns"]);
    inspect("#dims\t99999999999999999999999\t1\n1\t0\n", &[]).fails(&["line 1", "100,000 columns"]);
}

#[test]
fn a_line_has_at_most_64_mib() {
    let mebibyte = zstd(&"x".repeat(1 << 20));
    inspect([zstd(&with_column(1_500, fraction)), mebibyte.repeat(10_000)].concat(), &[])
        .fails(&["line 1502", "64 MiB"]);
}

#[test]
fn a_column_of_endless_words_is_counted_in_bounded_memory() {
    for (recipe, counted) in [("1", 50_000), ("2", 250_000)] {
        let outcome =
            inspect(with_column(2 * counted + 20_000, |row| format!("word{}", row / 2)), &["--recipe", recipe]);
        outcome.warns(&["it has too many values", "20,000 cells"]);
        assert_eq!(outcome.json()["columns"][1]["distinct"], counted);
    }
}
