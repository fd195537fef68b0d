//! Opening and decompressing inputs, and replacing outputs atomically.

mod checkpoint;
mod input;
mod output;

pub use checkpoint::{Checkpoint, Log, Setup};
pub use input::{Input, can_reread, display_name, open, read_text};
pub use output::{Output, check_outputs, write};

/// `-` stands for stdin or stdout.
fn is_standard(path: &std::path::Path) -> bool {
    path.as_os_str() == "-"
}
