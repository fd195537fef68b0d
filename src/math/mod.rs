//! Vector kernels, portable elementary functions and seeded random streams.

pub mod random;
