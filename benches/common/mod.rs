//! What the benchmarks share: choosing among them, timing, and reporting against a target.

// Each benchmark uses a part of this.
#![allow(dead_code)]

use std::{env, path::Path, process::ExitCode, time::Instant};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
/// Works in an empty folder, prints its figures, and says whether they meet their targets.
pub type Benchmark = fn(&Path) -> Result<bool>;

pub const SHAPES: [(&str, &str); 3] =
    [("small", "10x32x16x1"), ("medium", "23x96x40x56x9x1"), ("large", "33x144x88x160x48x19x1")];

pub fn arguments() -> Vec<String> {
    env::args().skip(1).filter(|argument| argument != "--bench").collect()
}

/// Runs the benchmarks that the command line names, or all. A missed target fails the run, once all have ended.
pub fn run(benchmarks: &[(&str, Benchmark)]) -> Result<ExitCode> {
    let (names, mut all_met) = (arguments(), true);
    for (name, benchmark) in benchmarks.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|it| it == name))
    {
        all_met &= benchmark(tempfile::tempdir()?.path()).unwrap_or_else(|cause| {
            eprintln!("{name} failed: {cause}");
            false
        });
    }
    println!("{}", if all_met { "All targets were met." } else { "Some targets were missed." });
    Ok(if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn report(what: &str, figure: f64, unit: &str, target: &str, is_met: bool) -> bool {
    println!("{what:<44} {figure:>9.3} {unit:<9} target {target:<13} {}", if is_met { "met" } else { "MISSED" });
    is_met
}

pub fn at_least(what: &str, figure: f64, unit: &str, target: f64) -> bool {
    report(what, figure, unit, &format!("{target} or more"), figure >= target)
}

pub fn at_most(what: &str, figure: f64, unit: &str, target: f64) -> bool {
    report(what, figure, unit, &format!("{target} or less"), figure <= target)
}

/// The best GFLOP/s of each piece of work, which returns its operations. They take turns, so drift hits all alike.
pub fn gigaflops<const N: usize>(mut works: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let mut best = [0.0f64; N];
    for _ in 0..12 {
        for (work, best) in works.iter_mut().zip(&mut best) {
            let (started, mut operations) = (Instant::now(), 0.0);
            while started.elapsed().as_millis() < 40 {
                operations += work();
            }
            *best = best.max(operations / started.elapsed().as_secs_f64() / 1e9);
        }
    }
    best
}
