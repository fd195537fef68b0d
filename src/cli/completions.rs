//! `seedscan completions`

use clap::CommandFactory;

use crate::{
    Result,
    cli::outputs::{STDOUT, write},
};

#[derive(clap::Args)]
#[command(
    about = "Print a script that completes commands and flags in a shell",
    before_help = "\
Examples:
  seedscan completions bash > ~/.local/share/bash-completion/completions/seedscan
  seedscan completions fish > ~/.config/fish/completions/seedscan.fish"
)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "seedscan", &mut script);
    write(STDOUT, script)
}
