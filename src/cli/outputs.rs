//! The files that a command reads and writes: checks before the work, and writing after it.

use std::path::{Path, PathBuf};

use super::Context;
use crate::{
    Error, ErrorKind, Frame, Frontier, Model, Result,
    files::{self, plain_name},
    frame,
};

pub const STDOUT: &str = "-";

impl Context {
    /// Refuses, before the work starts, files that could not be read or written, or that would destroy another.
    pub fn check_files<'a>(
        &self,
        outputs: impl IntoIterator<Item = &'a PathBuf>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<()> {
        let (outputs, inputs): (Vec<&PathBuf>, Vec<&PathBuf>) = (Vec::from_iter(outputs), Vec::from_iter(inputs));
        outputs.iter().try_for_each(|output| frame::check_name(output))?;
        match inputs.iter().filter(|path| path.as_os_str() == "-").count() {
            1.. if self.session.ranks() > 1 => {
                Err(Error::usage("only one MPI rank gets stdin").cure("Give a file that every rank can read."))
            }
            2.. => Err(Error::usage("stdin can be read only once").cure("Give - for one file at most.")),
            _ if self.session.is_leader() => {
                #[cfg(feature = "parquet")]
                for output in &outputs {
                    inputs.iter().try_for_each(|input| crate::api::check_outside_folder(output, input))?;
                }
                files::check_outputs(outputs, inputs)
            }
            _ => Ok(()),
        }
    }
}

pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    files::write(Some(path.as_ref()), bytes.as_ref())
}

/// The results of one command. Each is written even if another cannot be.
pub struct Outputs<'a> {
    writers: Vec<(&'a Path, Writer<'a>)>,
    /// What to make of a table's CSV on stdout.
    shown: Option<fn(&str) -> String>,
}

type Writer<'a> = Box<dyn FnOnce(&Path) -> Result<()> + 'a>;

impl<'a> Outputs<'a> {
    pub fn showing(shown: Option<fn(&str) -> String>) -> Self {
        Self { writers: Vec::new(), shown }
    }

    pub fn table(mut self, path: impl Into<Option<&'a PathBuf>>, frame: impl FnOnce() -> Result<Frame> + 'a) -> Self {
        let Some(path) = path.into() else { return self };
        let shown = self.shown.filter(|_| path == STDOUT);
        let writer = move |path: &Path| match shown {
            Some(shown) => write(path, shown(&frame()?.to_csv())),
            None => frame()?.save(path),
        };
        self.writers.push((path, Box::new(writer)));
        self
    }
    pub fn model(mut self, path: impl Into<Option<&'a PathBuf>>, model: &'a Model) -> Self {
        self.writers
            .extend(path.into().map(|path| (path.as_path(), Box::new(|path: &Path| model.save(path)) as Writer)));
        self
    }

    pub fn text(mut self, path: impl Into<Option<&'a PathBuf>>, text: impl FnOnce() -> Result<String> + 'a) -> Self {
        self.writers
            .extend(path.into().map(|path| (path.as_path(), Box::new(|path: &Path| write(path, text()?)) as Writer)));
        self
    }

    /// Stdout comes last, since its reader may never read. A reader that went away hides no other failure.
    pub fn write(mut self) -> Result<()> {
        self.writers.sort_by_key(|&(path, _)| path == STDOUT);
        let failures = self.writers.into_iter().filter_map(|(path, write)| write(path).err());
        let (closed, failed): (Vec<_>, Vec<_>) = failures.partition(|error| error.kind() == ErrorKind::ClosedPipe);
        failed.into_iter().reduce(Error::and).or(closed.into_iter().next()).map_or(Ok(()), Err)
    }
}

/// The sizes of a frontier's models are not known until they are made, so any name like `500.json` may be taken.
pub fn check_frontier<'a>(folder: &Path, others: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    for other in others {
        let resolved = other.canonicalize().unwrap_or_else(|_| other.clone());
        let taken = resolved.file_stem().and_then(|stem| Some(Frontier::path(folder, stem.to_str()?.parse().ok()?)));
        if taken.is_some_and(|taken| files::is_same_place(&taken, other)) {
            let (other, folder) = (other.display(), folder.display());
            return Err(Error::failure(format!("{other} may be overwritten by a small model in {folder}"))
                .cure("Give --frontier another folder, or the file another name."));
        }
    }
    Ok(())
}

/// A name that promises another format would mislead whatever opens the file.
pub fn check_model_name(path: &Path) -> Result<()> {
    let name = plain_name(path).to_string_lossy().to_lowercase();
    match [".bbnet", ".onnx", ".c", ".h", ".parquet"].into_iter().find(|extension| name.ends_with(extension)) {
        None => Ok(()),
        Some(".parquet") => Err(Error::usage("--model writes JSON, not Parquet").cure("Use --model model.json.")),
        Some(extension) => Err(Error::usage(format!("--model writes JSON, not {extension}"))
            .cure(format!("Use --model model.json, then `seedscan export model.json -o {}`.", path.display()))),
    }
}
