//! Opening and decompressing inputs, and replacing outputs atomically.

mod compression;
mod input;
mod output;
mod place;

pub use compression::plain_name;
pub use input::{Input, can_reread, display_name, open, read_text};
pub use output::{Output, check_outputs, is_plain_file, write, write_private};
pub use place::{NOWHERE, is_same_place};

/// `-` stands for stdin or stdout.
fn is_standard(path: &std::path::Path) -> bool {
    path.as_os_str() == "-"
}
