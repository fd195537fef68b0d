//! A folder to run commands in, and samples from a known rule.

use std::{
    collections::HashMap,
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use seedscan::Settings;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_seedscan");
pub const SHARED_NETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/bbtools/nets");
/// Flags that make a scan quick, and leave it two rounds.
pub const QUICK: &str = "--width 4..12 --epochs 9 --validation-fraction 0.25";

/// Starts with 600 rows in `s.csv`, and 600 others in `new.csv`.
pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

pub type Row = HashMap<String, String>;

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("s.csv", samples(600, 1));
        folder.write("new.csv", samples(600, 2));
        folder
    }

    /// Also has a small ensemble in `m.json`, and its ranking in `r.csv`.
    pub fn with_model() -> Self {
        let folder = Self::new();
        folder.ok(&format!("scan s.csv {QUICK} --candidates 12 --ensemble 3 --model m.json -o r.csv"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn program(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        self.program(PROGRAM, line)
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        self.run(line).ends_with(0)
    }

    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, message: &str) {
        let ran = self.run(line).ends_with(status);
        ran.says(message);
        assert_eq!(ran.out, "", "{line}");
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn ends_with(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn says(&self, message: &str) -> &Self {
        assert!(self.err.contains(message), "no {message:?} in:\n{}", self.err);
        self
    }

    pub fn rows(&self) -> Vec<Row> {
        rows(&self.out)
    }

    pub fn row(&self) -> Row {
        self.rows().swap_remove(0)
    }
}

/// From flags that each have a value.
pub fn settings(flags: &str) -> Settings {
    try_settings(flags).unwrap()
}

pub fn try_settings(flags: &str) -> seedscan::Result<Settings> {
    let mut pairs = flags.split("--").skip(1).map(|pair| pair.trim().split_once(' ').unwrap());
    pairs.try_fold(Settings::default(), |settings, (flag, value)| settings.set(flag, value))
}

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

pub fn uniform(seed: u64) -> impl FnMut() -> f64 {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    move || f64::from(random.next_u32()) / f64::from(u32::MAX)
}

/// Near enough to the standard normal: the sum of twelve uniform draws.
pub fn normal(seed: u64) -> impl FnMut() -> f64 {
    let mut draw = uniform(seed);
    move || (0..12).map(|_| draw()).sum::<f64>() - 6.0
}

/// Two numbers that matter together, a colour, a useless column with gaps, and a noisy label.
pub fn samples(rows: usize, seed: u64) -> String {
    let mut draw = uniform(seed);
    let line = |_| {
        let [a, b, c] = [(); 3].map(|()| draw() * 4.0 - 2.0);
        let colour = (draw() * 2.999) as usize;
        let is_positive = a * b + a + colour as f64 + 2.0 * draw() > 2.5;
        let c = if draw() < 0.1 { String::new() } else { format!("{c:.3}") };
        format!("{a:.3},{b:.3},{c},{},{}\n", ["red", "green", "blue"][colour], if is_positive { "yes" } else { "no" })
    };
    ["a,b,c,colour,label\n".to_owned()].into_iter().chain((0..rows).map(line)).collect()
}

/// The inputs `a` and `b`, and a label from the row's number, those inputs and some noise, all from -1 to 1.
pub fn labelled(rows: usize, seed: u64, label: impl Fn(usize, [f64; 3]) -> String) -> String {
    let mut draw = uniform(seed);
    let line = |row| {
        let [a, b, noise] = [(); 3].map(|()| (draw() * 2e4).round() / 1e4 - 1.0);
        format!("{a:.4},{b:.4},{}\n", label(row, [a, b, noise]))
    };
    ["a,b,label\n".to_owned()].into_iter().chain((0..rows).map(line)).collect()
}

/// The table with each line's cells changed; the header is line 0.
pub fn edited(csv: &str, mut edit: impl FnMut(usize, &mut Vec<String>)) -> String {
    let line = |(number, line): (usize, &str)| {
        let mut cells = line.split(',').map(String::from).collect();
        edit(number, &mut cells);
        cells.join(",") + "\n"
    };
    csv.lines().enumerate().map(line).collect()
}
