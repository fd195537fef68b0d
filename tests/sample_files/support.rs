//! Small tables, and `inspect --json` on them.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

pub const HEADER: &str = "size,depth,label\n";

/// Sixty rows for [`HEADER`], of which twenty are positive.
pub fn body() -> String {
    rows(60, |row| format!("{},{},{}", fraction(row), row * 7 % 23, u8::from(row % 3 == 0)))
}

pub fn clean() -> String {
    HEADER.to_owned() + &body()
}

pub fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(|place| row(place) + "\n").collect()
}

/// Numbers that follow no order, nor any label.
pub fn fraction(row: usize) -> String {
    format!("{}.{}", (row * 37 % 41) as i64 - 20, row % 9 + 1)
}

/// A table whose column `it` is the one under test.
pub fn with_column<T: ToString>(count: usize, cell: impl Fn(usize) -> T) -> String {
    "size,it,label\n".to_owned()
        + &rows(count, |row| format!("{},{},{}", fraction(row), cell(row).to_string(), row % 2))
}

pub struct Outcome {
    status: Option<i32>,
    stdout: Vec<u8>,
    pub stderr: String,
}

/// The file is called `1.csv`.
pub fn inspect(contents: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    inspect_all(&[contents.as_ref()], flags)
}

pub fn inspect_all(files: &[&[u8]], flags: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<String> = (1..=files.len()).map(|number| format!("{number}.csv")).collect();
    names.iter().zip(files).for_each(|(name, contents)| fs::write(folder.path().join(name), contents).unwrap());
    Outcome::of(cargo_bin_cmd!().current_dir(&folder).args(["inspect", "--json"]).args(names).args(flags))
}

pub fn inspect_pipe(file: &str, contents: impl Into<Vec<u8>>) -> Outcome {
    Outcome::of(cargo_bin_cmd!().args(["inspect", "--json", file]).write_stdin(contents))
}

impl Outcome {
    pub fn of(command: &mut assert_cmd::Command) -> Self {
        let output = command.output().unwrap();
        Self { status: output.status.code(), stdout: output.stdout, stderr: String::from_utf8(output.stderr).unwrap() }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        serde_json::from_slice(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn fingerprint(&self) -> String {
        self.json()["fingerprint"].as_str().unwrap().to_owned()
    }

    /// One text field of every column, with spaces between.
    #[track_caller]
    pub fn each(&self, field: &str) -> String {
        let json = self.json();
        let values = json["columns"].as_array().unwrap().iter().map(|column| column[field].as_str().unwrap_or("-"));
        values.collect::<Vec<_>>().join(" ")
    }

    /// Holds the samples of [`clean`].
    #[track_caller]
    pub fn is_clean(&self) {
        static FINGERPRINT: std::sync::LazyLock<String> =
            std::sync::LazyLock::new(|| inspect(clean(), &[]).fingerprint());
        assert_eq!(self.fingerprint(), *FINGERPRINT);
    }

    #[track_caller]
    pub fn warns(&self, pieces: &[&str]) {
        self.ends_with(0, pieces);
    }

    #[track_caller]
    pub fn fails(&self, pieces: &[&str]) {
        self.ends_with(1, pieces);
        assert!(self.stdout.is_empty());
    }

    #[track_caller]
    pub fn ends_with(&self, status: i32, pieces: &[&str]) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        for piece in pieces {
            assert!(self.stderr.contains(piece), "{piece:?} is not in: {}", self.stderr);
        }
    }
}

pub fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(text: &str) -> Vec<u8> {
    zstd::encode_all(text.as_bytes(), 1).unwrap()
}

/// A model, and the files that it is given.
pub struct Trained(tempfile::TempDir);

impl Trained {
    #[track_caller]
    pub fn on(table: &str, flags: &[&str]) -> Self {
        let trained = Self(tempfile::tempdir().unwrap());
        let usual = ["--epochs", "2", "--validation-fraction", "0.2", "--threads", "1", "--model", "m.json"];
        trained.run(&[&["train", "1.csv"], &usual[..], flags].concat(), table).warns(&[]);
        trained
    }

    /// The table is called `1.csv`, and the model `m.json`.
    pub fn run(&self, arguments: &[&str], table: &str) -> Outcome {
        fs::write(self.0.path().join("1.csv"), table).unwrap();
        Outcome::of(cargo_bin_cmd!().current_dir(&self.0).args(arguments))
    }

    pub fn predict(&self, table: &str) -> Outcome {
        self.run(&["predict", "m.json", "1.csv"], table)
    }

    /// The size and the change of the column that has drifted most.
    #[track_caller]
    pub fn drift(&self, table: &str) -> (f64, String) {
        let lines = self.run(&["drift", "m.json", "1.csv"], table).lines();
        let cells: Vec<&str> = lines[1].splitn(3, ',').collect();
        (cells[1].parse().unwrap(), cells[2].to_owned())
    }

    /// The rows of scores, which must come without a warning.
    #[track_caller]
    pub fn scores(&self, table: &str) -> Vec<String> {
        let outcome = self.predict(table);
        assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
        outcome.lines().split_off(1)
    }
}

impl Outcome {
    #[track_caller]
    pub fn lines(&self) -> Vec<String> {
        self.warns(&[]);
        String::from_utf8_lossy(&self.stdout).lines().map(String::from).collect()
    }

    /// One field of the column `it`.
    #[track_caller]
    pub fn it(&self, field: &str) -> Value {
        self.json()["columns"][1][field].clone()
    }
}

/// A table whose column `it` goes round `cells`, in step with no label.
pub fn cycling(count: usize, cells: &[&str]) -> String {
    with_column(count, |row| format!("\"{}\"", cells[row / 2 % cells.len()]))
}
