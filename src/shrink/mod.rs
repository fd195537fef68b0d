//! Distillation: small networks, the students, learn a model's outputs while they are pruned to size.

mod distillation;
mod finish;
mod idle;
mod integers;
mod oracle;
mod prune;
mod race;
mod schedule;
mod student;
mod surgeon;
mod synthetic;
mod terms;
mod transfer;

pub use distillation::Distillation;
pub use finish::Shrunk;
pub use oracle::{Blend, Oracle};
pub use race::{ByteLimit, Journal, Race, Sizes, Stage};
pub use student::Student;
pub use transfer::TransferSet;
