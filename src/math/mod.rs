//! Vector kernels, portable elementary functions and seeded random streams.
//!
//! Every kernel vectorises across independent results and fuses each multiply-add, so all instruction sets give the
//! same bits. Everything below [`vector::vectorised`] must be `#[inline(always)]`, or it is compiled for the baseline.

mod activation;
pub mod adam;
mod bloom;
mod by_hash;
pub mod elementary;
pub mod halves;
mod linear;
pub mod muon;
mod octets;
pub mod products;
pub mod random;
pub mod sparse;
mod spread;
pub mod tables;
pub mod transpose;
pub mod vector;

pub use activation::Activation;
pub use bloom::Bloom;
pub use by_hash::ByHash;
pub use linear::{inverse, subtract};
pub use octets::Octets;
pub use spread::Spread;

pub fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

/// `ln(1 + e^x)`.
pub fn softplus(x: f64) -> f64 {
    x.max(0.0) + libm::log1p(libm::exp(-x.abs()))
}

pub fn logit(probability: f64) -> f64 {
    libm::log(probability / (1.0 - probability))
}

/// There is at least one value.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
