//! `seedscan export`: each format is run by its own runtime, and must agree with `predict`.

mod bbnet;
mod c;
mod cases;
mod command;
mod flash;
mod integers;
mod monotone;
mod onnx;
mod spellings;
