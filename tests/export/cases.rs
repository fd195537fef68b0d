//! Models that between them use everything an export has to express, each with samples to score.

use std::{fs, path::PathBuf, process::Command};

use serde_json::json;
use tempfile::TempDir;

/// Text that would end a C comment or string, or splice two lines.
pub const AWKWARD_NAMES: [&str; 5] = ["a */ b /* c", "say \"hi\" \\", "what??/", "größe %s\u{202e}", "#error\nx"];
const AWKWARD_CATEGORIES: [&str; 5] = ["red", "*/\"", "back\\", "??/", "grün"];

/// A folder that holds `model` and `new.csv`, whose columns are the model's inputs.
pub struct Case(TempDir);

/// The stdout of a command that must succeed.
pub fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Spread evenly from -1 to 1, and unrelated between columns.
fn noise(row: usize, column: usize) -> f64 {
    (row as f64 * [2.0_f64, 3.0, 5.0, 7.0, 11.0][column].sqrt()).fract() * 2.0 - 1.0
}

/// The last number needs an offset, and `f32` holds it exactly.
fn numbers(row: usize) -> Vec<String> {
    let stretch = if row >= 3_000 && row.is_multiple_of(7) { 1e5 } else { 1.0 };
    [noise(row, 0) * stretch, 1.0 / (1.001 - noise(row, 1)), 3e6 + (noise(row, 2) * 200.0).round()]
        .map(|number| f64::from(number as f32).to_string())
        .to_vec()
}

/// `None` is a category in the last column, and missing in the one before.
///
/// Rows from 3,000 on also have unseen categories, and missing cells where training saw none.
fn mixed_cells(row: usize) -> Vec<String> {
    let mut cells = numbers(row);
    cells.extend([AWKWARD_CATEGORIES[row % 5], ["yes", "no", "NA", "None"][row % 7 % 4]].map(String::from));
    for (column, cell, is_due) in
        [(1, "", row % 9 == 1), (0, "NA", row > 3_400), (3, "new", row > 3_300), (3, "None", row > 3_450)]
    {
        if is_due && row % 2 == 1 {
            cells[column] = cell.to_owned();
        }
    }
    cells
}

impl Case {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, words: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).args(words.split_whitespace());
        command
    }

    pub fn seedscan(&self, words: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_seedscan"), words)
    }

    pub fn run(&self, words: &str) -> String {
        stdout_of(&mut self.seedscan(words))
    }

    fn write_table(&self, name: &str, rows: impl IntoIterator<Item = Vec<String>>) {
        let mut table = csv::Writer::from_path(self.path(name)).unwrap();
        rows.into_iter().for_each(|row| table.write_record(row).unwrap());
    }

    fn scanned(cells: fn(usize) -> Vec<String>, flags: &str) -> Self {
        Self::labelled(cells, flags, |amount| u8::from(amount > 0.0).to_string())
    }

    /// A date, and 100 categories, which both have means. Rows from 3,000 on have later dates too.
    pub fn dated() -> Self {
        let cells = |row: usize| {
            let (day, year) = (((noise(row, 2) + 1.0) * 42.0) as usize, if row > 3_400 { 2025 } else { 2024 });
            let date = format!("{year}-0{}-{:02} {:02}:30:00", 1 + day / 28, 1 + day % 28, row % 24);
            let code = format!("k{}", ((noise(row, 3) + 1.0) * if row > 3_300 { 60.0 } else { 50.0 }) as usize);
            vec![
                noise(row, 0).to_string(),
                noise(row, 1).to_string(),
                if row.is_multiple_of(41) { String::new() } else { date },
                code,
            ]
        };
        Self::scanned(cells, "--ensemble 3")
    }

    /// A column of 250 codes that say nothing about the label, and the word `None`.
    pub fn useless_codes() -> Self {
        fn code(row: usize) -> String {
            match row * row / 7 % 251 {
                250 => "None".to_owned(),
                code => format!("secret{code}"),
            }
        }
        Self::scanned(|row| vec![noise(row, 0).to_string(), noise(row, 2).to_string(), code(row)], "--ensemble 1")
    }

    /// Some rows divide by zero, or lack a cell.
    pub fn ratios() -> Self {
        let cells = |row: usize| {
            let below = if row.is_multiple_of(50) { 0.0 } else { noise(row, 1) };
            let above = if row.is_multiple_of(70) { String::new() } else { noise(row, 0).to_string() };
            vec![above, below.to_string(), (noise(row, 2) - noise(row, 3)).to_string()]
        };
        let case = Self::scanned(cells, "--features arithmetic --ensemble 2");
        assert!(case.run("inspect model").contains("\nfeature "));
        case
    }

    /// Every design, with boosted trees.
    pub fn designs(flags: &str, label: fn(f64) -> String) -> Self {
        let designs =
            "--architectures residual --embeddings periodic --bins 8 --features arithmetic+crosses --trees 60";
        let case = Self::labelled(mixed_cells, &format!("{designs} --ensemble 2 {flags}"), label);
        let inspected = case.run("inspect model");
        assert!(inspected.contains("\nfeature ") && inspected.contains("\ntrees "), "{inspected}");
        case
    }

    /// Growing series with a holiday. The new rows come later, some have a new series, and some no date.
    pub fn timeline() -> Self {
        let case = Self::new();
        let row = |row: usize| {
            let (day, shop) =
                (chrono::NaiveDate::from_epoch_days(18_000 + row as i32 / 2).unwrap().to_string(), row % 2);
            let level = (50.0 + row as f64 * [0.01, 0.04][shop]) * if day.ends_with("12-25") { 0.3 } else { 1.0 };
            let day = if row % 97 == 96 { String::new() } else { day };
            vec![
                day,
                if row > 3_400 { "new".into() } else { format!("s{shop}") },
                (level * (1.0 + 0.05 * noise(row, 0))).to_string(),
            ]
        };
        let names = || ["day", "shop", "label"].map(String::from).to_vec();
        case.write_table("train.csv", [names()].into_iter().chain((0..3_000).map(row)));
        case.write_table(
            "new.csv",
            [names()].into_iter().chain((2_900..3_500).map(row)).map(|cells| cells[..2].to_vec()),
        );
        case.run("scan train.csv --candidates 2 --epochs 9 --coverage 0.9 --model model");
        let inspected = case.run("inspect model");
        assert!(inspected.contains("\nholidays ") && inspected.contains("each value of shop"), "{inspected}");
        case
    }

    /// Two columns of text in several scripts. Rows from 3,000 on have new characters, other spellings and no words too.
    pub fn texts(flags: &str, label: fn(f64) -> String) -> Self {
        fn text(row: usize, column: usize) -> String {
            const WORDS: [&str; 10] =
                ["awful", "*/\"poor??/", "déçu", "一般", "fair£5", "ดีมาก", "Хорошо", "great!", "👍🏽", "한글"];
            let (word, other) = (WORDS[((noise(row, column) + 1.0) * 4.99) as usize], WORDS[row % 7]);
            match row % 23 {
                0 => String::new(),
                1 => "NA".to_owned(),
                2 if row >= 3_000 => "…".to_owned(),
                3 if row >= 3_000 => format!("(ＧＲＥＡＴ--{}e\u{301}é\u{200d}ω😀 {other})", word.to_uppercase()),
                4 if row >= 3_000 => format!("{word} {other}").repeat(200),
                _ => format!("{word} {word} item{}, {other}", row % 13),
            }
        }
        let case = Self::labelled(
            |row| vec![text(row, 2), noise(row, 0).to_string(), text(row, 3)],
            &format!("--ensemble 2 --trees 30 {flags}"),
            label,
        );
        assert_eq!(case.run("inspect model").matches(": text (").count(), 2);
        case
    }

    pub fn shrunk_texts() -> Self {
        Self::texts("", |amount| u8::from(amount > 0.0).to_string()).shrunk_to("300")
    }

    /// Trained on LIBSVM. The new rows have the same pairs in one cell, with some indices that are new.
    pub fn sparse() -> Self {
        let case = Self::new();
        let pairs = |row: usize| {
            format!("1:{:.3} {}:2 {}:-0.5e1", noise(row, 0), 2 + row % 40, 50 + row * row % 1_009 + row / 3_400 * 5_000)
        };
        let line =
            |row: usize| format!("{} {}\n", u8::from(noise(row, 0) + (row % 40) as f64 / 20.0 > 1.0), pairs(row));
        fs::write(case.path("train.svm"), String::from_iter((0..2_500).map(line))).unwrap();
        case.write_table(
            "new.csv",
            ["features".to_owned()].into_iter().chain((3_000..3_500).map(pairs)).map(|it| vec![it]),
        );
        case.run("scan train.svm --candidates 2 --epochs 3 --width 8 --trees 30 --model model");
        assert!(case.run("inspect model").contains(": sparse ("));
        case
    }

    /// Costs over an exposure, which go both ways with `a` and `b`. The new rows come in sweeps of ten, which raise `a` or
    /// lower `b`, and end far outside the training range.
    pub fn claims(flags: &str) -> Self {
        let (case, names) = (Self::new(), ["a", "b", "years", "label"].map(String::from));
        let row = |row: usize| {
            let (a, b, years) = (noise(row, 0), noise(row, 1), 1.1 + noise(row, 2));
            [a, b, years, years * (a - b + libm::sin(5.0 * a * b) + noise(row, 3)).max(0.0)]
                .map(|it| it.to_string())
                .to_vec()
        };
        let swept = |place: usize| {
            let (mut cells, step) =
                (row(place / 10), [-1e5, -3.0, -0.9, -0.5, -0.1, 0.0, 0.4, 0.9, 4.0, 1e5][place % 10]);
            cells[place / 10 % 2] = (if place % 20 < 10 { step } else { -step }).to_string();
            cells[..3].to_vec()
        };
        case.write_table("train.csv", [names.to_vec()].into_iter().chain((0..2_500).map(row)));
        case.write_table("new.csv", [names[..3].to_vec()].into_iter().chain((0..500).map(swept)));
        case.run(&format!(
            "scan train.csv --candidates 4 --epochs 5 --exposure years --trees 40 --model model {flags}"
        ));
        case
    }

    /// Five classes with awkward names, and sets.
    pub fn classes() -> Self {
        Self::labelled(mixed_cells, "--ensemble 2 --coverage 0.9", |amount| {
            AWKWARD_CATEGORIES[((amount + 2.5) as usize).min(4)].to_owned()
        })
    }

    /// The label is made from an amount whose standard deviation is 0.88.
    pub fn amounts(flags: &str, label: fn(f64) -> f64) -> Self {
        Self::labelled(numbers, &format!("--task regression --ensemble 2 {flags}"), |amount| label(amount).to_string())
    }

    fn labelled(cells: fn(usize) -> Vec<String>, flags: &str, label: impl Fn(f64) -> String) -> Self {
        let case = Self::new();
        let names: Vec<String> = AWKWARD_NAMES.map(String::from)[..cells(0).len()].to_vec();
        let label = |row| label(noise(row, 0) * noise(row, 1) + noise(row, 2) - noise(row, 3));
        let labelled = (0..2_500).map(|row| [cells(row), vec![label(row)]].concat());
        case.write_table("train.csv", [[&names[..], &["label".to_owned()]].concat()].into_iter().chain(labelled));
        case.write_table("new.csv", [names].into_iter().chain((3_000..3_500).map(cells)));
        case.run(&format!("scan train.csv --candidates 4 --epochs 3 --width 8..24 --model model {flags}"));
        case
    }

    /// Categories, missing cells and ramps.
    pub fn mixed_table() -> Self {
        Self::scanned(mixed_cells, "--ensemble 4 --bins 0..32")
    }

    pub fn numbers(flags: &str) -> Self {
        Self::scanned(numbers, flags)
    }

    /// Every activation of BBTools, two outputs, no cutoff, and a row that has no score.
    pub fn imported() -> Self {
        let case = Self::new();
        let activations = ["SIG", "TANH", "RSLOG", "SWISH", "ESIG", "MSIG", "EMSIG", "BELL", "LINEAR"];
        let mut net = "##bbnet\n#dims 2 9 2\n##platform 7\n".to_owned();
        net.extend((3..).zip(activations).map(|(cell, name)| format!("C{cell} {name} 0.{cell} 1.5 -0.{cell}\n")));
        net += "C12 RSLOG 0.1 1 -2 3 -1 2 -3 1 2 -1\nC13 SIG 0 1 1 -1 1 -1 1 -1 1 -1\n";
        fs::write(case.path("model"), net).unwrap();
        let rows = (0..200).map(|row| [0, 1].map(|column| (noise(row, column) * 4.0).to_string()));
        let edges = [["column1", "column2"], ["NA", "1"]].map(|row| row.map(String::from));
        case.write_table("new.csv", edges.into_iter().chain(rows).map(Vec::from));
        case
    }

    /// Its log-odds are its input. The cutoff lies between two neighbouring outputs, whose scores both round to 1.
    pub fn saturated() -> Self {
        let case = Self::new();
        let model = json!({
            "format": 1, "scale": "log_odds", "cutoff": {"output": 30.000_000_1, "score": 1.0}, "aim": null,
            "history": {"trained_on": [], "figures": {}}, "tags": {}, "encoding": [{"kind": "raw"}],
            "schema": {
                "inputs": [{"name": "x", "kind": "number", "offset": 0}], "label": {"kind": "targets", "columns": ["y"]},
                "missing": ["-999"], "columns": ["x", "y"], "matching": "name",
            },
            "networks": [{"bins": 0, "layers": [{"activations": ["linear"], "biases": [0], "weights": [[1]]}]}],
        });
        fs::write(case.path("model"), model.to_string()).unwrap();
        fs::write(case.path("new.csv"), "x\n-200\n25\n30\n30.000002\n200\n").unwrap();
        case
    }

    /// A student, with fewer columns, categories and knots than its teacher.
    pub fn shrunk() -> Self {
        Self::scanned(|row| mixed_cells(row)[1..].to_vec(), "--ensemble 2").shrunk_to("60")
    }

    /// The new rows have missing cells, new categories and numbers far out of range.
    pub fn integers(flags: &str, label: fn(f64) -> String) -> Self {
        Self::labelled(mixed_cells, &format!("--ensemble 2 --label-transforms none {flags}"), label)
            .shrunk_to("300 --bits 8")
    }

    fn shrunk_to(self, weights: &str) -> Self {
        let case = self;
        case.run(&format!("shrink model train.csv --max-weights {weights} --model small"));
        fs::rename(case.path("small"), case.path("model")).unwrap();
        let scored = case.run("inspect model --json");
        let inputs: serde_json::Value = serde_json::from_str(&scored).unwrap();
        let mut table = csv::Reader::from_path(case.path("new.csv")).unwrap();
        let header = table.headers().unwrap().clone();
        let is_kept = |name: &str| inputs["inputs"].as_array().unwrap().iter().any(|input| input["name"] == name);
        let kept = |row: &csv::StringRecord| {
            row.iter().zip(&header).filter(|it| is_kept(it.1)).map(|it| it.0.to_owned()).collect()
        };
        let rows: Vec<_> = [kept(&header)].into_iter().chain(table.records().map(|row| kept(&row.unwrap()))).collect();
        case.write_table("new.csv", rows);
        case
    }

    pub fn all() -> [Self; 12] {
        [
            Self::shrunk_texts(),
            Self::sparse(),
            Self::designs("", |amount| u8::from(amount > 0.0).to_string()),
            Self::ratios(),
            Self::numbers("--architectures residual --layers 4 --ensemble 3"),
            Self::useless_codes(),
            Self::shrunk(),
            Self::dated(),
            Self::mixed_table(),
            Self::numbers("--ensemble 1 --activations relu"),
            Self::imported(),
            Self::saturated(),
        ]
    }

    /// Each with the largest difference that is allowed in a number: 1e-5 of a score, or 1e-4 of the label's deviation.
    pub fn other_tasks() -> [(Self, f64); 10] {
        [
            (Self::amounts("--quantiles 0.05,0.5,0.975", libm::exp), 1.3e-4),
            (Self::texts("--coverage 0.9", |amount| amount.to_string()), 0.88e-4),
            (Self::texts("--coverage 0.9", |amount| format!("c{}", (amount + 2.5).clamp(1.0, 3.0) as usize)), 1e-5),
            (Self::designs("--coverage 0.9", |amount| format!("c{}", (amount + 2.5).clamp(1.0, 3.0) as usize)), 1e-5),
            (Self::designs("--label-transforms log --coverage 0.9", |amount| (amount * amount).to_string()), 1e-4),
            (Self::timeline(), 30e-4),
            (Self::classes(), 1e-5),
            (Self::amounts("--coverage 0.9", |amount| 1e9 + 100.0 * amount), 88e-4),
            (Self::amounts("--loss huber", |amount| -1e-6 * amount), 0.88e-10),
            (Self::amounts("--loss poisson --coverage 0.9", |amount| (3.0 * amount).max(0.0).round()), 1.5e-4),
        ]
    }

    /// `found` has the rows of `predict` with tabs between their cells, and no header.
    pub fn assert_predicts_within(&self, found: &str, tolerance: f64) {
        let expected = self.run("predict model new.csv");
        let expected: Vec<_> =
            csv::Reader::from_reader(expected.as_bytes()).into_records().map(Result::unwrap).collect();
        assert_eq!(found.lines().count(), expected.len());
        // A set escapes a backslash at the end of a name.
        let agree = |scale: f64, (found, expected): (&str, &str)| match (found.parse::<f64>(), expected.parse::<f64>())
        {
            (Ok(found), Ok(expected)) => (found - expected).abs() <= tolerance * scale,
            _ => found == expected.replace(r"\\", r"\"),
        };
        for (found, expected) in found.lines().zip(expected) {
            // The ends of an interval that is far wider than the label's spread agree to 1e-6 of its width.
            let ends: Vec<f64> = expected.iter().filter_map(|cell| cell.parse().ok()).collect();
            let scale =
                if let [_, low, .., high] = ends[..] { (1e-6 * (high - low) / tolerance).max(1.0) } else { 1.0 };
            let mut cells = found.split('\t').zip(&expected).enumerate();
            assert!(
                found.split('\t').count() == expected.len()
                    && cells.all(|(place, it)| agree(if place == 0 { 1.0 } else { scale }, it)),
                "{found} {expected:?}"
            );
        }
    }

    /// `found` has the rows of `predict`, without its header.
    pub fn assert_predicts<'a>(&self, found: impl IntoIterator<Item = &'a str>) {
        let (expected, found) = (self.run("predict model new.csv"), Vec::from_iter(found));
        assert_eq!(found.len(), expected.lines().count() - 1);
        let numbers = |line: &str| line.split(',').map(|cell| cell.parse().ok()).collect::<Vec<Option<f64>>>();
        let agree = |pair| match pair {
            (Some::<f64>(found), Some::<f64>(expected)) => (found - expected).abs() <= 1e-5 * expected.abs().max(1.0),
            (found, expected) => found == expected,
        };
        for (row, (found, expected)) in found.into_iter().zip(expected.lines().skip(1)).enumerate() {
            let (ours, theirs) = (numbers(found), numbers(expected));
            assert!(ours.len() == theirs.len() && ours.into_iter().zip(theirs).all(agree), "{row}: {found} {expected}");
        }
    }
}
