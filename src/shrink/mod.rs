//! Distillation: small networks, the students, learn a model's outputs while they are pruned to size.

mod finish;
mod idle;
mod lessons;
mod made_up;
mod prune;
mod race;
mod rows;
mod student;
mod surgeon;

pub use finish::Shrunk;
pub use lessons::Lessons;
pub use race::{Journal, Race, Sizes, Stage};
pub use rows::Course;
pub use student::Student;
