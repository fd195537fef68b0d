//! The training step on one core, at batch 128: `cargo bench --bench step`.
//!
//! `-- --rate DIMS ACTIVATION` prints one rate, for the comparison with the peers.

mod common;

use std::{path::Path, process::ExitCode};

use common::{Result, SHAPES, at_least, gigaflops};
use seedscan::internal::stepping::{kernels, kernels_of, level_name, peak, plain};

const SHARES_OF_PEAK: [f64; 3] = [65.0, 78.0, 85.0];

fn main() -> Result<ExitCode> {
    if let [flag, dims, activation] = &common::arguments()[..]
        && flag == "--rate"
    {
        println!("{}", gigaflops([&mut kernels(dims, activation)?])[0]);
        return Ok(ExitCode::SUCCESS);
    }
    common::run(&[("step", step), ("classes", classes), ("residual", residual)])
}

fn residual(_: &Path) -> Result<bool> {
    let [peak, residual] = gigaflops([&mut peak(), &mut kernels_of("residual", "32x64x64x64x1", "swish")?]);
    Ok(at_least("three residual layers against the FMA peak", 100.0 * residual / peak, "%", 60.0))
}

fn classes(_: &Path) -> Result<bool> {
    let mut all_met = true;
    for (name, dims) in SHAPES {
        let many = format!("{}26", dims.trim_end_matches('1'));
        let [one, many] = gigaflops([&mut kernels(dims, "relu")?, &mut kernels(&many, "relu")?]);
        all_met &= at_least(&format!("{name}, 26 classes against one output"), 100.0 * many / one, "%", 85.0);
    }
    Ok(all_met)
}

fn step(_: &Path) -> Result<bool> {
    let mut all_met = true;
    for ((name, dims), share) in SHAPES.into_iter().zip(SHARES_OF_PEAK) {
        let (mut relu, mut tanh, mut plain) = (kernels(dims, "relu")?, kernels(dims, "tanh")?, plain(dims, "relu")?);
        let [peak, relu, tanh, plain] = gigaflops([&mut peak(), &mut relu, &mut tanh, &mut plain]);
        println!(
            "{dims} on {}, GFLOP/s: peak {peak:.1}, relu {relu:.1}, tanh {tanh:.1}, ndarray {plain:.1}",
            level_name()?
        );
        all_met &= at_least(&format!("{name}, relu against the FMA peak"), 100.0 * relu / peak, "%", share);
        all_met &= at_least(&format!("{name}, relu against ndarray"), relu / plain, "times", 1.5);
    }
    Ok(all_met)
}
