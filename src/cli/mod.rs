//! The command line: one file for each command.

mod aligned;
mod bbtools;
mod calibrate;
mod completions;
mod console;
mod drift;
mod evaluate;
mod explain;
mod export;
mod flags;
mod inspect;
mod merge;
mod observer;
mod outputs;
mod predict;
mod progress;
mod reference;
mod scan;
mod shrink;
mod signals;
mod train;

use std::{
    ffi::OsString,
    io::{IsTerminal, stdout},
    panic,
    sync::LazyLock,
};

use clap::Parser;

use crate::{
    Error, ErrorKind, Result, Session,
    math::vector::level_name,
    parallel::{contain_panic, is_output_relayed, is_panic_expected, usable_cores},
};
use console::Console;
use outputs::Outputs;
use signals::Signals;

static LONG_VERSION: LazyLock<String> = LazyLock::new(|| {
    let level = level_name().unwrap_or("none that SEEDSCAN_SIMD names");
    let mpi = if cfg!(feature = "mpi") { "yes" } else { "no" };
    format!("{}\nvector instructions: {level}\nMPI: {mpi}", env!("CARGO_PKG_VERSION"))
});

#[derive(Parser)]
#[command(
    name = "seedscan",
    version,
    long_version = LONG_VERSION.as_str(),
    max_term_width = 120,
    about = "Find a small neural network for a table of labelled samples",
    before_help = "\
Examples:
  seedscan scan samples.csv --model model.json > ranking.csv
  seedscan predict model.json new.csv > scores.csv"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Worker threads, which never change a result [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    threads: Option<usize>,

    /// Print only warnings and errors on stderr
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
    /// Print CSV in a terminal too, and not a rounded table
    #[arg(long, global = true, help_heading = "General", hide_short_help = true)]
    csv: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Scan(Box<scan::Args>),
    Train(Box<train::Args>),
    Predict(predict::Args),
    Evaluate(evaluate::Args),
    Explain(explain::Args),
    Drift(drift::Args),
    Calibrate(calibrate::Args),
    Shrink(Box<shrink::Args>),
    Inspect(inspect::Args),
    Merge(merge::Args),
    Export(export::Args),
    Bbtools(bbtools::Args),
    Completions(completions::Args),
}

/// What every command runs in.
struct Context {
    session: Session,
    console: Console,
    signals: Signals,
    /// False when `bbtools` runs the command, and will run the next one too.
    suggests_next: bool,
    /// Whether tables on stdout are for reading.
    aligns: bool,
}

impl Command {
    fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Scan(args) => scan::run(*args, context),
            Self::Train(args) => train::run(*args, context),
            Self::Predict(args) => predict::run(args, context),
            Self::Evaluate(args) => evaluate::run(args, context),
            Self::Explain(args) => explain::run(args, context),
            Self::Drift(args) => drift::run(args, context),
            Self::Calibrate(args) => calibrate::run(args, context),
            Self::Shrink(args) => shrink::run(*args, context),
            Self::Inspect(args) => inspect::run(args, context),
            Self::Merge(args) => merge::run(args, context),
            Self::Export(args) => export::run(args, context),
            Self::Bbtools(args) => bbtools::run(args, context),
            Self::Completions(args) => completions::run(args),
        }
    }

    fn is_shared_among_ranks(&self) -> bool {
        matches!(self, Self::Scan(_) | Self::Train(_) | Self::Evaluate(_))
    }
}

/// The whole program, from its name and arguments to its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::parse_from(arguments);
    hide_expected_panics();
    let status = match Context::start(&cli) {
        Ok(context) => match contain_panic(|| cli.command.run(&context)) {
            Ok(()) => context.signals.exit_status().unwrap_or(0),
            Err(error) => conclude(&error, context.signals.exit_status()),
        },
        Err(error) => conclude(&error, None),
    };
    Session::leave(status);
    status
}

#[expect(clippy::disallowed_methods, reason = "the command owns its process")]
fn hide_expected_panics() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !is_panic_expected() {
            print(panic);
        }
    }));
}

impl Context {
    fn start(cli: &Cli) -> Result<Self> {
        let session = Session::join(cli.threads)?;
        if session.ranks() > 1 && !cli.command.is_shared_among_ranks() {
            return Err(Error::usage("only scan, train and evaluate divide their work among MPI ranks")
                .cure("Run this command without the launcher."));
        }
        let console = match (session.is_leader(), cli.quiet) {
            (false, _) => Console::ErrorsOnly,
            (true, true) => Console::Quiet,
            (true, false) => Console::Normal,
        };
        let signals = Signals::watch(&session.canceller())?;
        let session = session.observer(observer::observer(console, signals.clone()));
        if session.ranks() > 1 && session.threads() > 1 && usable_cores() == 1 {
            console.warn("the launcher has bound each rank to one core, which its --threads share; use --bind-to none");
        }
        let aligns = !cli.csv && stdout().is_terminal() && !is_output_relayed();
        Ok(Self { session, console, signals, suggests_next: true, aligns })
    }

    fn outputs<'a>(&self) -> Outputs<'a> {
        let shown =
            |csv: &str| aligned::table(csv, terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into()));
        Outputs::showing(self.aligns.then_some(shown))
    }

    fn suggest(&self, command: String) {
        if self.suggests_next {
            self.console.line("next", command);
        }
    }
}

/// Reports the error, and gives the exit status.
fn conclude(error: &Error, after_signal: Option<u8>) -> u8 {
    let status = match error.kind() {
        ErrorKind::ClosedPipe => return 0,
        ErrorKind::Failure => 1,
        ErrorKind::Usage => 2,
        ErrorKind::Interrupted => after_signal.unwrap_or(1),
    };
    console::report(error);
    status
}
