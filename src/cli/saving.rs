//! The files that `scan` and `train` read and write.

use std::path::{Path, PathBuf};

use super::Context;
use crate::{Error, Result, files, text::shell_word, train::Ensemble};

/// A name that promises another format would mislead whatever opens the file.
pub fn check_model_name(path: &Path) -> Result<()> {
    let name = files::plain_name(path).to_string_lossy().to_lowercase();
    let other = [".bbnet", ".onnx", ".c", ".h"].into_iter().find(|extension| name.ends_with(extension));
    match other {
        None => Ok(()),
        Some(extension) => Err(Error::usage(format!("--model writes JSON, not {extension}"))
            .cure(format!("Use --model model.json, then `seedscan export model.json -o {}`.", path.display()))),
    }
}

/// Checks, before the work starts, the files of a command that ranks share. Without `main`, results go to stdout.
pub fn check_files<'a>(
    main: &Option<PathBuf>,
    others: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    context: &Context,
) -> Result<()> {
    let inputs: Vec<&PathBuf> = inputs.into_iter().collect();
    let (cluster, from_stdin) =
        (&context.machine.cluster, inputs.iter().filter(|path| path.as_os_str() == "-").count());
    if from_stdin > 0 && cluster.ranks() > 1 {
        return Err(Error::usage("only one MPI rank gets stdin").cure("Give a file that every rank can read."));
    }
    if from_stdin > 1 {
        return Err(Error::usage("stdin can be read only once").cure("Give - for one file at most."));
    }
    let outputs: Vec<PathBuf> =
        [main.clone().unwrap_or_else(|| "-".into())].into_iter().chain(others.into_iter().cloned()).collect();
    if cluster.is_leader() { files::check_outputs(&outputs, inputs) } else { Ok(()) }
}

pub fn save_scores(path: Option<&Path>, ensemble: &Ensemble, context: &Context) -> Result<()> {
    path.map_or(Ok(()), |path| files::write(Some(path), ensemble.scores(&context.machine.workers)?.as_bytes()))
}

/// What to run once a model is saved.
pub fn predict_command(model: &Path) -> String {
    format!("seedscan predict {} NEW.csv > scores.csv", shell_word(&model.to_string_lossy()))
}
