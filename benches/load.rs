//! The speed and memory of loading: `cargo bench --bench load [-- speed|growth|memory|cap]`. Needs Linux's `/proc`.
//!
//! Each load runs in a process of its own, so that its peak memory and processor time are its alone.

mod common;

use std::{
    env,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::{Command, ExitCode, Stdio},
};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use common::{Benchmark, Result, report};

const BENCHMARKS: [(&str, Benchmark); 4] = [("speed", speed), ("growth", growth), ("memory", memory), ("cap", cap)];
const REPEATS: usize = 5;
const MAX_SAMPLES: u64 = 100_000;
const CAPPED_MEGABYTES: f64 = 64.0;

fn main() -> Result<ExitCode> {
    if let [flag, file, max_samples @ ..] = &common::arguments()[..]
        && flag == "--child"
    {
        let load = Load::here(Path::new(file), max_samples.first().map(|rows| rows.parse()).transpose()?)?;
        serde_json::to_writer(io::stdout(), &load)?;
        return Ok(ExitCode::SUCCESS);
    }
    common::run(&BENCHMARKS)
}

fn speed(folder: &Path) -> Result<bool> {
    let mut all_met = true;
    for places in [3, 6, 16] {
        let file = decimals(folder, 300_000, 30, places)?;
        let rate = megabytes(fs::metadata(&file)?.len()) / least_seconds(&file)?;
        all_met &= report(&format!("speed, {places} decimal places"), rate, "MB/s", "250 or more", rate >= 250.0);
    }
    Ok(all_met)
}

fn growth(folder: &Path) -> Result<bool> {
    let short = least_seconds(&decimals(folder, 100_000, 30, 6)?)?;
    let ratio = least_seconds(&decimals(folder, 1_000_000, 30, 6)?)? / short;
    Ok(report("time for ten times the rows", ratio, "times", "11 or less", ratio <= 11.0))
}

fn memory(folder: &Path) -> Result<bool> {
    let mut all_met = true;
    for (rows, columns) in [(2_000_000, 8), (500_000, 30)] {
        let load = Load::in_child(&decimals(folder, rows, columns, 3)?, None)?;
        let ratio = load.peak_bytes as f64 / (load.rows * load.inputs * size_of::<f32>()) as f64;
        all_met &= report(&format!("peak memory, {columns} columns"), ratio, "matrices", "under 2", ratio < 2.0);
    }
    Ok(all_met)
}

fn cap(folder: &Path) -> Result<bool> {
    const ROWS: usize = 10_000_000;
    const POSITIVES: usize = ROWS / 1_000;
    let bounded = |what: &str, load: &Load| {
        let peak = megabytes(load.peak_bytes);
        report(what, peak, "MB", &format!("under {CAPPED_MEGABYTES}"), peak < CAPPED_MEGABYTES)
    };
    let sorted = table(folder, "a,b,label", ROWS, |out, row, random| {
        let [a, b] = [(); 2].map(|()| random.next_u32() % 1_000);
        writeln!(out, "{a},{b},{}", u8::from(row >= ROWS - POSITIVES))
    })?;
    let rare = Load::in_child(&sorted, Some(MAX_SAMPLES))?;
    let wordy = table(folder, "word,a,label", 2_000_000, |out, row, random| {
        writeln!(out, "word{},{},{}", row / 2, random.next_u32() % 1_000, random.next_u32() % 2)
    })?;
    let words = Load::in_child(&wordy, Some(MAX_SAMPLES))?;
    Ok(bounded("capped, 10 million sorted rows", &rare)
        & report("capped, positives kept", rare.positives as f64, "rows", "all 10000", rare.positives == POSITIVES)
        & bounded("capped, a million words", &words))
}

fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1e6
}

fn least_seconds(file: &Path) -> Result<f64> {
    (0..REPEATS).try_fold(f64::INFINITY, |least, _| Ok(least.min(Load::in_child(file, None)?.seconds)))
}

/// Signs and lengths vary from cell to cell, as in real files, so that branches are as hard to predict.
fn decimals(folder: &Path, rows: usize, columns: usize, places: usize) -> Result<PathBuf> {
    let names: String = (1..=columns).map(|column| format!("x{column},")).collect();
    table(folder, &(names + "label"), rows, |out, _, random| {
        for _ in 0..columns {
            let (whole, fraction) = (random.next_u32() % 40, random.next_u64() % 10u64.pow(places as u32));
            write!(out, "{}.{fraction:0places$},", i64::from(whole) - 20)?;
        }
        writeln!(out, "{}", random.next_u32() % 2)
    })
}

fn table(
    folder: &Path,
    header: &str,
    rows: usize,
    write_row: impl Fn(&mut BufWriter<File>, usize, &mut ChaCha8Rng) -> io::Result<()>,
) -> Result<PathBuf> {
    let path = folder.join("samples.csv");
    let (mut out, mut random) = (BufWriter::new(File::create(&path)?), ChaCha8Rng::seed_from_u64(0));
    writeln!(out, "{header}")?;
    (0..rows).try_for_each(|row| write_row(&mut out, row, &mut random))?;
    out.flush()?;
    Ok(path)
}

/// What one load cost, and what it kept.
#[derive(Serialize, Deserialize)]
struct Load {
    seconds: f64,
    peak_bytes: u64,
    rows: usize,
    inputs: usize,
    positives: usize,
}

impl Load {
    fn in_child(file: &Path, max_samples: Option<u64>) -> Result<Self> {
        let mut child = Command::new(env::current_exe()?);
        child.arg("--child").arg(file).args(max_samples.map(|rows| rows.to_string())).stderr(Stdio::inherit());
        Ok(serde_json::from_slice(&child.output()?.stdout)?)
    }

    fn here(file: &Path, max_samples: Option<u64>) -> Result<Self> {
        let kept = seedscan::internal::loading::load(file, max_samples)?;
        Ok(Self {
            seconds: number_in("/proc/self/schedstat", "")? as f64 / 1e9,
            peak_bytes: number_in("/proc/self/status", "VmHWM:")? * 1024,
            rows: kept.rows,
            inputs: kept.inputs,
            positives: kept.positives,
        })
    }
}

/// The first number after `key`.
fn number_in(file: &str, key: &str) -> Result<u64> {
    let text = fs::read_to_string(file)?;
    let word = text.split_once(key).and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(word.ok_or_else(|| format!("{file} has no {key}"))?.parse()?)
}
