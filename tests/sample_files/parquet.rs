//! Parquet, with files that the command writes itself. `python/tests` has those of other programs.

use std::{fs, path::Path};

use assert_cmd::cargo::cargo_bin_cmd;
use parquet::file::reader::{FileReader, SerializedFileReader};
use seedscan::{Column, Model, Samples, Session, Settings};
use tempfile::TempDir;

use crate::support::{Outcome, fraction, inspect, inspect_pipe, rows};

const ROWS: usize = 3_000;

fn run(folder: &TempDir, line: &str) -> Outcome {
    Outcome::of(cargo_bin_cmd!().current_dir(folder).args(line.split(' ')))
}

fn town(row: usize) -> &'static str {
    ["Bern", "", "Chur"][row * row % 7 % 3]
}

/// Holds `t.csv`, a model of it in `m.json`, and the same table with the model's two columns in `t.parquet`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let line = |row| format!("{},{},2024-03-{:02} 12:00,{}", fraction(row), town(row), row % 28 + 1, row % 2);
    fs::write(folder.path().join("t.csv"), "size,town,seen,label\n".to_owned() + &rows(ROWS, line)).unwrap();
    run(&folder, "train t.csv --epochs 1 --validation-fraction 0.2 --model m.json").warns(&[]);
    write_part(&folder, 0..ROWS, "t.parquet");
    folder
}

fn write_part(folder: &TempDir, rows: std::ops::Range<usize>, name: &str) {
    let samples = Samples::from_columns([
        ("size", Column::singles(rows.clone().map(|row| fraction(row).parse().unwrap()))),
        ("town", Column::categories(rows.clone().map(town))),
        ("seen", Column::dates(rows.clone().map(|row| (1_709_294_400 + row % 28 * 86_400) as f64))),
        ("label", Column::integers(rows.map(|row| Some(row as i64 % 2)))),
    ]);
    let (model, settings) = (Model::load(folder.path().join("m.json")), Settings::default().set("copy", "1..4"));
    let session = Session::new(Some(1)).unwrap();
    session.write_predictions(&model.unwrap(), &samples, &settings.unwrap(), folder.path().join(name)).unwrap();
}

#[test]
fn a_file_or_a_folder_of_parts_is_the_same_table_as_the_csv() {
    let folder = folder();
    fs::create_dir(folder.path().join("parts")).unwrap();
    for (number, rows) in [(1, 0..0), (2, 0..5), (10, 5..1_200), (11, 1_200..ROWS)] {
        write_part(&folder, rows, &format!("parts/part-{number}.parquet"));
    }
    let scan = |file: &str| {
        run(&folder, &format!("scan {file} --label label --inputs 1..3 --candidates 2 --epochs 1")).lines()
    };
    assert_eq!([scan("t.parquet"), scan("parts")], [scan("t.csv"), scan("t.csv")]);
    assert_eq!(
        run(&folder, "inspect --json t.parquet --label label").each("role"),
        "number category date label number number"
    );
    assert_eq!(run(&folder, "evaluate m.json parts").lines(), run(&folder, "evaluate m.json t.csv").lines());
}

#[test]
fn a_ranking_in_parquet_is_read_back_whole() {
    let folder = folder();
    let scan = "scan t.csv --seeds 18446744073709551615,3 --epochs 1";
    run(&folder, &format!("{scan} -o r.parquet --scores s.parquet")).warns(&[]);
    assert!(
        ["r.parquet", "s.parquet"].iter().all(|name| fs::read(folder.path().join(name)).unwrap().ends_with(b"PAR1"))
    );
    assert_eq!(run(&folder, "merge r.parquet").lines(), run(&folder, scan).lines());
    run(&folder, "predict m.json t.csv -o p.parquet.gz").ends_with(2, &["compressed twice"]);
    run(&folder, "train t.csv --model m.parquet").ends_with(2, &["writes JSON"]);
}

#[test]
fn a_column_that_is_not_needed_is_not_read() {
    let folder = folder();
    let path = folder.path().join("t.parquet");
    let (start, length) =
        SerializedFileReader::try_from(path.as_path()).unwrap().metadata().row_group(0).column(4).byte_range();
    let mut bytes = fs::read(&path).unwrap();
    bytes[start as usize..][..length as usize].fill(0xff);
    fs::write(&path, bytes).unwrap();
    assert_eq!(run(&folder, "predict m.json t.parquet").lines().len(), ROWS + 1);
    run(&folder, "train t.parquet --label label --ignore score,predicted --epochs 1 --model n.json").warns(&[]);
    run(&folder, "predict m.json t.parquet --copy score")
        .fails(&["t.parquet, column \"score\", from row 1", "damaged"]);
}

#[test]
fn damage_anywhere_gives_an_error_or_a_table_and_never_a_panic() {
    let folder = folder();
    write_part(&folder, 0..40, "small.parquet");
    let (sound, path) = (fs::read(folder.path().join("small.parquet")).unwrap(), folder.path().join("damaged.parquet"));
    let read = |path: &Path| {
        Session::new(Some(1))?.inspect(&Samples::from_files([path]), &Settings::default().label("label"), true)
    };
    let (mut refused, mut panics) = (0, 0);
    for (place, bits) in (0..sound.len()).flat_map(|place| [(place, 0xff), (place, 1 << (place % 7))]) {
        let mut bytes = sound.clone();
        bytes[place] ^= bits;
        fs::write(&path, bytes).unwrap();
        if let Err(error) = read(&path) {
            assert!(
                error.to_string().contains("damaged.parquet") && !error.to_string().contains("panic"),
                "{place}: {error}"
            );
            refused += 1;
            // Here the `parquet` crate panicked, of which the command must print nothing.
            if error.to_string().contains("does not fit its header") && panics < 3 {
                let outcome = run(&folder, "inspect damaged.parquet --label label");
                outcome.fails(&["cut short or damaged"]);
                assert!(!outcome.stderr.contains("panic"), "{}", outcome.stderr);
                panics += 1;
            }
        }
    }
    assert!(refused > sound.len() / 4 && panics > 0);
    for length in [5, 100, sound.len() - 1] {
        inspect(&sound[..length], &[]).fails(&["1.csv: the Parquet file is cut short or damaged", "Copy it again"]);
    }
    inspect_pipe("-", sound).fails(&["Parquet", "not through a pipe"]);
}

#[test]
fn text_that_starts_like_parquet_is_text_and_an_empty_folder_is_named() {
    assert_eq!(
        inspect("PAR1,depth,label\n".to_owned() + &crate::support::body(), &[]).each("name"),
        "PAR1 depth label"
    );
    run(&tempfile::tempdir().unwrap(), "inspect .").fails(&["folder without Parquet files"]);
}

#[test]
fn an_output_may_neither_replace_a_part_nor_become_one() {
    let folder = folder();
    fs::create_dir_all(folder.path().join("parts/more")).unwrap();
    write_part(&folder, 0..100, "parts/p1.parquet");
    fs::copy(folder.path().join("t.parquet"), folder.path().join("parts/000000_0")).unwrap();
    let before = fs::read(folder.path().join("parts/p1.parquet")).unwrap();
    for output in ["parts/p1.parquet", "parts/new.parquet", "./parts/more/../more/new.parquet", "parts/000000_0"] {
        run(&folder, &format!("predict m.json parts -o {output}")).fails(&[output, "would be a part of the table"]);
    }
    assert_eq!(fs::read(folder.path().join("parts/p1.parquet")).unwrap(), before);
    run(&folder, "predict m.json parts -o parts/scores.csv").warns(&[]);
}

#[test]
fn an_iceberg_table_is_refused_and_so_is_its_folder_of_data() {
    let folder = folder();
    ["t/data/day=1", "t/metadata"].iter().for_each(|it| fs::create_dir_all(folder.path().join(it)).unwrap());
    write_part(&folder, 0..100, "t/data/day=1/p.parquet");
    run(&folder, "inspect t --label label").warns(&[]);
    fs::write(folder.path().join("t/metadata/00001-5f2c.metadata.json"), "{}").unwrap();
    for table in ["t", "t/data", "t/data/day=1"] {
        run(&folder, &format!("inspect {table} --label label")).fails(&["is an Iceberg table", "deleted rows"]);
    }
}
