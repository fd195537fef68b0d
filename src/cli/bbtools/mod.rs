//! `seedscan bbtools`

mod activations;
mod flags;
mod keys;
mod line;
mod settings;
mod target;
mod translation;

use super::{Cli, Context};
use crate::{
    Error, Result,
    cli::outputs::{STDOUT, write},
};
use line::Line;
use settings::Settings;
use translation::Translation;

#[derive(clap::Args)]
#[command(
    about = "Translate a BBTools train.sh command line into native commands, and run them",
    before_help = "\
Examples:
  seedscan bbtools in=vectors.tsv dims=5,24,18,1 out=net.bbnet
  seedscan bbtools in=vectors.tsv scan=200 fpr=0.001 out=net.bbnet --dry-run
  seedscan bbtools in=fresh.tsv net=net.bbnet evaluate"
)]
pub struct Args {
    /// The arguments of train.sh; those with no counterpart are listed and dropped
    #[arg(value_name = "KEY=VALUE", required = true)]
    words: Vec<String>,

    /// Print the commands on stdout, and run nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    jvm: JvmArgs,
}

/// Declared as flags, so that ours can still follow them.
#[derive(clap::Args)]
struct JvmArgs {
    #[arg(short = 'X', hide = true)]
    extra: Vec<String>,
    #[arg(short = 'D', hide = true)]
    properties: Vec<String>,
    #[arg(short = 'e', hide = true, value_parser = ["a", "oom"])]
    enabled: Vec<String>,
    #[arg(short = 'd', hide = true, value_parser = ["a"])]
    disabled: Vec<String>,
    #[arg(long, hide = true)]
    add_modules: Vec<String>,
}

impl JvmArgs {
    fn words(&self) -> impl Iterator<Item = String> {
        [
            ("-X", &self.extra),
            ("-D", &self.properties),
            ("-e", &self.enabled),
            ("-d", &self.disabled),
            ("--add-modules=", &self.add_modules),
        ]
        .into_iter()
        .flat_map(|(flag, values)| values.iter().map(move |value| format!("{flag}{value}")))
    }
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let mut settings = Settings::read(&args.words)?;
    args.jvm.words().for_each(|word| settings.drop_word(&word, keys::JVM));
    let translation = Translation::new(settings)?;
    let commands: Vec<Cli> = translation.lines.iter().map(Line::parse).collect::<Result<_>>()?;
    translation.warnings.iter().for_each(|warning| context.console.warn(warning));
    if args.dry_run {
        return write(STDOUT, translation.lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    }

    context.check_files(&translation.writes, &translation.reads)?;
    if let Some(taken) = translation.writes.iter().find(|output| !translation.overwrites && output.is_file()) {
        return Err(Error::failure(format!("{} exists", taken.display())).cure("Add ow to overwrite it."));
    }
    for (line, cli) in translation.lines.iter().zip(commands) {
        context.console.line("running", line);
        cli.command.run(&with_threads(context, cli.threads)?)?;
        // A command that saves its work on a signal ends without an error.
        if context.signals.exit_status().is_some() {
            return Err(Error::interrupted());
        }
    }
    Ok(())
}

fn with_threads(context: &Context, threads: Option<usize>) -> Result<Context> {
    let session =
        threads.map_or_else(|| Ok(context.session.clone()), |threads| context.session.with_threads(threads))?;
    Ok(Context {
        session,
        console: context.console,
        signals: context.signals.clone(),
        suggests_next: false,
        aligns: false,
    })
}
