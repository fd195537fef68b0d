//! `seedscan predict`

use std::path::PathBuf;

use super::{
    Context, aligned,
    flags::{Flags, Selection},
    outputs::{STDOUT, write},
    reference::ReferenceArgs,
};
use crate::{Frame, Result, Samples};

#[derive(clap::Args)]
#[command(
    about = "Score samples: one row out for every row in",
    before_help = "\
Examples:
  seedscan predict model.json new.csv > scores.csv
  seedscan predict model.json new.tsv.gz --copy id,name -o scores.csv"
)]
pub struct Args {
    /// A model, or a BBTools .bbnet
    model: PathBuf,

    /// Sample files, with or without their labels; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write to this file [default: stdout]
    #[arg(short, long, value_name = "FILE", default_value = STDOUT, hide_default_value = true)]
    output: PathBuf,

    #[command(flatten)]
    reference: ReferenceArgs,

    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    const PARTS: &[&str] = &["copy", "raw", "reasons", "adverse", "Input"];
}

pub fn run(args: Args, context @ Context { session, aligns, .. }: &Context) -> Result<()> {
    context.check_files([&args.output], args.files.iter().chain([&args.model]).chain(&args.reference.reference))?;
    let settings = &args.flags.settings;
    let (model, samples) = (args.reference.model(&args.model, settings, session)?, Samples::from_files(&args.files));
    if *aligns && args.output == std::path::Path::new(STDOUT) {
        let (mut stream, mut has_header) = (aligned::Stream::default(), true);
        let show = |part: Frame| write(STDOUT, stream.lines(&part.csv(std::mem::take(&mut has_header))));
        return session.stream_predictions(&model, &samples, settings, show);
    }
    session.write_predictions(&model, &samples, settings, &args.output)
}
