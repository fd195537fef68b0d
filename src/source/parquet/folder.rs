//! The files of a table that Spark, DuckDB or pandas wrote as a folder.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use percent_encoding::percent_decode_str;

use crate::{Error, Result, files::is_same_place, frame::is_parquet_name};

const HIVE_NULL: &str = "__HIVE_DEFAULT_PARTITION__";

pub struct PartName {
    pub path: PathBuf,
    /// The column and value of each folder like `year=2024` above it.
    pub keys: Vec<(String, String)>,
}

/// At least one, in the order of their names, with `part-2` before `part-10`.
pub fn parts(path: &Path) -> Result<Vec<PartName>> {
    let mut parts = Vec::new();
    if path.is_dir() {
        // The same goes for a partition of such a table, and for Iceberg's folder of data.
        let folder = path.canonicalize().map_err(|cause| Error::io("read", path, &cause))?;
        let is_inner =
            |it: &&Path| it.file_name().is_some_and(|name| name == "data" || name.to_string_lossy().contains('='));
        folder.ancestors().take_while(is_inner).filter_map(Path::parent).try_for_each(check_unversioned)?;
    }
    walk(path, Vec::new(), &mut HashSet::new(), &mut parts)?;
    if parts.is_empty() {
        return Err(Error::failure(format!("{} is a folder without Parquet files", path.display()))
            .cure("Name the sample files in it."));
    }
    Ok(parts)
}

/// Refuses an `output` that would replace a part of the table in `input`, or be read as one.
pub fn check_output(output: &Path, input: &Path) -> Result<()> {
    let Some(folder) = input.canonicalize().ok().filter(|input| input.is_dir()) else { return Ok(()) };
    let parent = std::path::absolute(output).ok().and_then(|output| output.parent()?.canonicalize().ok());
    let is_added = is_parquet_name(output) && parent.is_some_and(|parent| parent.starts_with(&folder));
    if is_added || (output.exists() && parts(input)?.iter().any(|part| is_same_place(&part.path, output))) {
        let (output, input) = (output.display(), input.display());
        return Err(Error::failure(format!("{output} would be a part of the table in {input}, which is an input"))
            .cure("Put the output outside that folder."));
    }
    Ok(())
}

fn walk(
    path: &Path,
    keys: Vec<(String, String)>,
    visited: &mut HashSet<PathBuf>,
    parts: &mut Vec<PartName>,
) -> Result<()> {
    let failed = |cause| Error::io("read", path, &cause);
    if !path.is_dir() {
        parts.push(PartName { path: path.to_owned(), keys });
        return Ok(());
    } else if !visited.insert(path.canonicalize().map_err(failed)?) {
        return Ok(());
    }
    check_unversioned(path)?;
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = entries.map_err(failed)?;
    names.sort_by_cached_key(|name| (natural_key(&name.to_string_lossy()), name.clone()));
    for name in names {
        let (entry, name) = (path.join(&name), name.to_string_lossy());
        let key = name.split_once('=').filter(|_| entry.is_dir());
        // Writers keep their marks and checksums under such names.
        let is_hidden = name.starts_with('.') || (name.starts_with('_') && key.is_none());
        if !is_hidden && (is_parquet_name(&entry) || super::recognises(&entry)) {
            let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().replace(HIVE_NULL, "");
            let key = key.map(|(column, value)| (decoded(column), decoded(value)));
            walk(&entry, keys.iter().cloned().chain(key).collect(), visited, parts)?;
        }
    }
    Ok(())
}

/// Refuses a folder that keeps replaced rows beside current ones, and tells them apart by a log.
fn check_unversioned(folder: &Path) -> Result<()> {
    let is_iceberg_log = |name: &str| name.contains(".metadata.json") || name == "version-hint.text";
    let mut metadata = fs::read_dir(folder.join("metadata")).into_iter().flatten().flatten();
    let kind = match () {
        () if folder.join("_delta_log").exists() => "a Delta Lake",
        () if folder.join(".hoodie").exists() => "a Hudi",
        () if metadata.any(|entry| is_iceberg_log(&entry.file_name().to_string_lossy())) => "an Iceberg",
        () => return Ok(()),
    };
    Err(Error::failure(format!("{} is {kind} table, whose files may hold deleted rows", folder.display()))
        .cure("Write its current rows as plain Parquet."))
}

/// Runs of digits are padded to one length.
fn natural_key(name: &str) -> Vec<u8> {
    let runs = name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    let padding = |run: &[u8]| if run[0].is_ascii_digit() { 20usize.saturating_sub(run.len()) } else { 0 };
    runs.flat_map(|run| std::iter::repeat_n(b'0', padding(run)).chain(run.iter().copied())).collect()
}
