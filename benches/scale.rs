//! Whole commands, on one core and on two: `cargo bench --bench scale [-- NAME…]`, with `--features mpi` for ranks.
//!
//! `SEEDSCAN_SETS` names a folder that holds `letter`, `magic` and `phoneme` as `NAME.train.csv.gz` and `NAME.test.csv.gz`.
//! Needs an idle machine with two cores, and GNU `time`.

mod common;

use std::{
    collections::HashMap,
    env, fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode, Stdio},
    time::Instant,
};

use common::{Result, SHAPES, at_least, at_most, gigaflops};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use seedscan::{
    Samples, Settings,
    internal::{simulation::time_on, stepping::kernels},
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_seedscan");
const LARGE: &str = SHAPES[2].1;

fn main() -> Result<ExitCode> {
    common::run(&[
        ("scan", scan),
        ("cores", cores),
        ("memory", memory),
        ("checkpoint", checkpoint),
        ("shards", shards),
        ("modes", modes),
        ("quality", quality),
        ("tasks", tasks),
        ("categories", categories),
    ])
}

fn scan(folder: &Path) -> Result<bool> {
    let letter = set("letter.train")?;
    let [step] = gigaflops([&mut kernels(LARGE, "relu")?]);
    let scan = |threads| {
        [seedscan(
            folder,
            &format!("scan {letter} --candidates 100 --epochs 81 --keep 100 -o r.csv --threads {threads}"),
        )]
    };
    let [one, two] = least_seconds(2, [&|| scan(1).into(), &|| scan(2).into()])?;
    let profile: serde_json::Value =
        serde_json::from_str(&output(seedscan(folder, &format!("inspect {letter} --json")))?)?;
    let training_rows = 0.8 * profile["rows"].as_f64().ok_or("inspect gave no rows")?;
    let ranking = fs::read_to_string(folder.join("r.csv"))?;
    let (weights, epochs) = (column(&ranking, "weights")?, column(&ranking, "epochs")?);
    let operations: f64 =
        weights.iter().zip(epochs).map(|(weights, epochs)| 6.0 * weights * epochs * training_rows).sum();
    println!("scan of letter: {one:.1} s, {:.1} GFLOP/s; the large shape's step: {step:.1}", operations / one / 1e9);
    Ok(at_least("whole scan against the step", 100.0 * operations / one / 1e9 / step, "%", 70.0)
        & at_least("scan, two threads against one", one / two, "times", 1.8))
}

/// The default scan of a table with folds, and of one with a refit.
fn cores(folder: &Path) -> Result<bool> {
    let mut all_met = true;
    for name in ["phoneme", "letter"] {
        let file = set(&format!("{name}.train"))?;
        let scan = |threads| format!("scan {file} --model m.json --threads {threads}");
        let on = |threads| vec![seedscan(folder, &scan(threads))];
        let ranks = || Vec::from_iter(cfg!(feature = "mpi").then(|| two_ranks(folder, &scan(1))));
        let [one, two, ranks] = least_seconds(3, [&|| on(1), &|| on(2), &ranks])?;
        println!("default scan of {name}: {one:.1} s on one thread");
        all_met &= at_least("  two threads against one", one / two, "times", 1.9);
        if cfg!(feature = "mpi") {
            all_met &= at_least("  two ranks against one, launch included", one / ranks, "times", 1.7);
        }
        let samples = Samples::from_files(shlex::split(&file).unwrap_or_default());
        let simulated = |cores| time_on(cores, |session| session.scan(&samples, &Settings::default()).map(drop));
        all_met &= at_least(
            "  16 cores against one, simulated",
            simulated(1)?.div_duration_f64(simulated(16)?),
            "times",
            11.0,
        );
    }
    Ok(all_met)
}

fn memory(folder: &Path) -> Result<bool> {
    table(folder, 100, 3)?;
    let peak = |candidates| -> Result<f64> {
        let scan =
            format!("scan t.csv --validation-fraction 0.2 --width 8..32 --epochs 9 --candidates {candidates} -q");
        output(command(folder, "time", &format!("-f %M -o peak '{PROGRAM}' {scan}")))?;
        Ok(fs::read_to_string(folder.join("peak"))?.trim().parse::<f64>()? / 1024.0)
    };
    let (few, many) = (peak(1000)?, peak(100_000)?);
    println!("peak memory: {few:.1} MiB for 1,000 candidates, {many:.1} MiB for 100,000");
    Ok(at_most("memory, 100,000 candidates against 1,000", many / few, "times", 1.2))
}

/// On a small table, where results come fastest and the log matters most.
fn checkpoint(folder: &Path) -> Result<bool> {
    table(folder, 1000, 8)?;
    let scan = "scan t.csv --validation-fraction 0.2 --candidates 100 --threads 1";
    let logged = || {
        fs::remove_dir_all(folder.join("work")).ok();
        vec![seedscan(folder, &format!("{scan} --checkpoint work"))]
    };
    let [without, with] = least_seconds(7, [&|| vec![seedscan(folder, scan)], &logged])?;
    Ok(at_most("time added by a checkpoint", 100.0 * (with / without - 1.0), "%", 3.0))
}

fn shards(folder: &Path) -> Result<bool> {
    table(folder, 600, 8)?;
    let scan = "scan t.csv --validation-fraction 0.2 --candidates 2000 --threads 1";
    let parts = || ["1/2", "2/2"].map(|part| seedscan(folder, &format!("{scan} --shard {part}"))).into();
    let ranks = || Vec::from_iter(cfg!(feature = "mpi").then(|| two_ranks(folder, scan)));
    let [one, two, ranks] = least_seconds(3, [&|| vec![seedscan(folder, scan)], &parts, &ranks])?;
    println!("2,000 candidates: {one:.1} s on one thread");
    let mut all_met = at_least("  two shards against one", one / two, "times", 1.85);
    if cfg!(feature = "mpi") {
        all_met &= at_least("  two ranks against one, launch included", one / ranks, "times", 1.85);
    }
    Ok(all_met)
}

fn modes(folder: &Path) -> Result<bool> {
    const ROWS: usize = 51_200;
    table(folder, ROWS, 33)?;
    let mut all_met = true;
    for (flags, passes, target) in [
        ("--mode sync --batch 2048 --epochs 16", 16.0, 1.75),
        ("--mode average --batch 128 --epochs 4", 16.0, 1.7),
        ("--mode server --batch 128 --epochs 16", 16.0, 1.4),
    ] {
        let train = format!("train t.csv --dims {LARGE} --bins 0 {flags} --model m.json --threads");
        let on = |threads| vec![seedscan(folder, &format!("{train} {threads}"))];
        let [one, two] = least_seconds(3, [&|| on(1), &|| on(2)])?;
        println!("{flags}: {:.0} rows/s on one thread", passes * 0.8 * ROWS as f64 / one);
        all_met &= at_least("  two threads against one", one / two, "times", target);
        if cfg!(feature = "mpi") && !flags.contains("server") {
            let [ranks] = least_seconds(3, [&|| vec![two_ranks(folder, &format!("{train} 1"))]])?;
            println!("  two ranks against one, launch included: {:.2} times", one / ranks);
        }
    }
    Ok(all_met)
}

/// Four replicas see in 20 epochs the rows that one network sees in 80.
fn quality(folder: &Path) -> Result<bool> {
    let mut all_met = true;
    for name in ["magic", "letter"] {
        let (train, test) = (set(&format!("{name}.train"))?, set(&format!("{name}.test"))?);
        let auc = |flags: &str| -> Result<f64> {
            let line = format!("train {train} --test {test} {flags} --threads 2 --model m.json");
            Ok(column(&output(seedscan(folder, &line))?, "test_auc")?[0])
        };
        let exact = auc("--epochs 80")?;
        for flags in ["--mode average --epochs 20", "--mode server --epochs 80"] {
            all_met &= at_most(&format!("{name}, AUC lost by {flags}"), exact - auc(flags)?, "", 0.005);
        }
    }
    Ok(all_met)
}

/// The same rows and inputs, with a label of 2 classes, of 26, and a number. The epochs are given, since a harder label
/// would go on gaining for longer.
fn tasks(folder: &Path) -> Result<bool> {
    let labels: [fn(i32) -> String; 3] =
        [|it| u8::from(it > 0).to_string(), |it| format!("c{}", (it + 1200) * 26 / 2401), |it| it.to_string()];
    for (place, label) in labels.into_iter().enumerate() {
        labelled(&folder.join(format!("{place}.csv")), 12_000, 16, |amount, _| label(amount))?;
    }
    let scan = |place| vec![seedscan(folder, &format!("scan {place}.csv --epochs 27 --model m.json --threads 1"))];
    let [two, many, number] = least_seconds(2, [&|| scan(0), &|| scan(1), &|| scan(2)])?;
    Ok(at_most("scan of 26 classes against two", many / two, "times", 1.5)
        & at_most("scan of a number against two classes", number / two, "times", 1.5))
}

/// The column has a part in the label.
fn categories(folder: &Path) -> Result<bool> {
    labelled(&folder.join("t.csv"), 1_000_000, 8, |amount, code| {
        format!("k{code},{}", u8::from(amount + code as i32 % 7 * 100 > 300))
    })?;
    let text = fs::read_to_string(folder.join("t.csv"))?.replacen("label", "code,label", 1);
    fs::write(folder.join("t.csv"), text)?;
    let scan = |flags| vec![seedscan(folder, &format!("scan t.csv {flags} --model m.json --threads 1"))];
    let [with, without] = least_seconds(1, [&|| scan(""), &|| scan("--ignore code")])?;
    println!("a million rows: {with:.1} s, and {without:.1} s without the column");
    Ok(at_most("scan with a column of 100,000 values", with / without, "times", 1.5))
}

fn set(name: &str) -> Result<String> {
    let folder = PathBuf::from(env::var_os("SEEDSCAN_SETS").ok_or("set SEEDSCAN_SETS to the folder of sample sets")?);
    Ok(shlex::try_quote(&folder.canonicalize()?.join(format!("{name}.csv.gz")).to_string_lossy())?.into_owned())
}

/// Writes `t.csv`, whose label is a noisy product of its first two columns.
fn table(folder: &Path, rows: usize, columns: usize) -> Result<()> {
    labelled(&folder.join("t.csv"), rows, columns, |amount, _| u8::from(amount > 0).to_string())
}

/// `label` gets that product, from -1,200 to 1,200, and a code below 100,000.
fn labelled(path: &Path, rows: usize, columns: usize, label: impl Fn(i32, u32) -> String) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut text: String = (1..=columns).map(|column| format!("x{column},")).chain(["label\n".to_owned()]).collect();
    for _ in 0..rows {
        let cells: Vec<i32> = (0..=columns).map(|_| (random.next_u32() % 2001) as i32 - 1000).collect();
        text.extend(cells[..columns].iter().map(|cell| format!("{cell},")));
        text += &(label(cells[0] * cells[1] / 1000 - cells[columns] / 5, random.next_u32() % 100_000) + "\n");
    }
    Ok(fs::write(path, text)?)
}

fn command(folder: &Path, program: &str, line: &str) -> Command {
    let mut command = Command::new(program);
    command.args(shlex::split(line).unwrap_or_default()).current_dir(folder);
    command
}

fn seedscan(folder: &Path, line: &str) -> Command {
    command(folder, PROGRAM, line)
}

fn two_ranks(folder: &Path, line: &str) -> Command {
    let loopback = "--allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo";
    command(folder, "mpirun", &format!("{loopback} -n 2 '{PROGRAM}' {line}"))
}

fn output(mut command: Command) -> Result<String> {
    let output = command.output()?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(String::from_utf8(output.stderr)?.into())
    }
}

fn column(csv: &str, name: &str) -> Result<Vec<f64>> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    reader.deserialize::<HashMap<String, String>>().map(|row| Ok(row?[name].parse()?)).collect()
}

/// Each trial starts some commands together and waits for them all. Trials take turns, so drift hits all alike.
fn least_seconds<const N: usize>(repeats: usize, trials: [&dyn Fn() -> Vec<Command>; N]) -> Result<[f64; N]> {
    let mut least = [f64::INFINITY; N];
    for _ in 0..repeats {
        for (trial, least) in trials.iter().zip(&mut least) {
            let (mut commands, started) = (trial(), Instant::now());
            let children = commands.iter_mut().map(|it| it.stdout(Stdio::null()).stderr(Stdio::null()).spawn());
            for mut child in children.collect::<std::io::Result<Vec<_>>>()? {
                child.wait()?.success().then_some(()).ok_or_else(|| format!("one of {commands:?} failed"))?;
            }
            *least = least.min(started.elapsed().as_secs_f64());
        }
    }
    Ok(least)
}
