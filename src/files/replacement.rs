//! A file that takes another's place whole or not at all, and the removal of those that killed runs left.

use std::{
    collections::BTreeSet,
    fs::{self, DirEntry, File, TryLockError},
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
    sync::{LazyLock, Mutex, PoisonError},
    time::Duration,
};

use atomic_write_file::AtomicWriteFile;

const PREFIX: &str = "seedscan-unfinished.";
/// No run goes this long without writing to a file that it means to finish.
const LONGEST_PAUSE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// How the names of this host's unfinished files start, after their dots.
static HOST_PREFIX: LazyLock<String> = LazyLock::new(|| {
    let host = sysinfo::System::host_name().unwrap_or_default();
    format!("{PREFIX}{}.", host.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-"))
});

/// It has no name while it is written, where the file system allows that.
pub struct Replacement {
    file: AtomicWriteFile,
    /// The name that it has on its way. `AtomicWriteFile` names its own after this, and so after nothing of a user's:
    /// a leftover of `m.json` could not be told from `.m.json.backup`.
    staging: PathBuf,
    target: PathBuf,
}

impl Replacement {
    pub fn create(target: &Path) -> io::Result<Self> {
        static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        // Once is enough, and a folder may be large.
        if SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
            sweep(folder);
        }
        let staging = folder.join(format!(".{}{:016x}", *HOST_PREFIX, RandomState::new().hash_one(())));
        let file = AtomicWriteFile::open(&staging)?;
        // The sign of a live run. Where there are no locks, `is_abandoned` does without it.
        file.lock().ok();
        match fs::metadata(target) {
            Ok(earlier) => inherit_access(&file, &earlier)?,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => return Err(cause),
        }
        Ok(Self { file, staging, target: target.to_owned() })
    }

    pub fn file(&mut self) -> &mut File {
        &mut self.file
    }

    pub fn commit(self) -> io::Result<()> {
        let _lock = self.file.try_clone()?;
        let renamed = self.file.commit().and_then(|()| fs::rename(&self.staging, &self.target));
        renamed.inspect_err(|_| drop(fs::remove_file(&self.staging)))?;
        // Makes the new name outlast a power cut, on the systems that let a folder be synced.
        File::open(self.target.with_file_name(".")).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

fn inherit_access(file: &File, earlier: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away.
        fchown(file, Some(earlier.uid()), Some(earlier.gid()))
            .or_else(|_| fchown(file, None, Some(earlier.gid())))
            .ok();
    }
    file.set_permissions(earlier.permissions())
}

/// A failure here must not stop the work, so none is reported.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_abandoned(&entry).unwrap_or(false) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

fn is_abandoned(entry: &DirEntry) -> io::Result<bool> {
    let name = entry.file_name().to_string_lossy().into_owned();
    let unhidden = name.trim_start_matches('.');
    if unhidden == name || !unhidden.starts_with(PREFIX) || !entry.file_type()?.is_file() {
        return Ok(false);
    }
    let found = entry.metadata()?;
    let is_old = found.modified()?.elapsed().is_ok_and(|age| age > LONGEST_PAUSE);
    Ok(match File::open(entry.path())?.try_lock_shared() {
        // Some shared file systems keep locks to one host, and an empty file may be about to get its lock.
        Ok(()) => is_old || unhidden.starts_with(&*HOST_PREFIX) && found.len() > 0,
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => is_old,
    })
}

#[cfg(test)]
mod tests {
    use std::{io::Write, time::SystemTime};

    use super::*;

    #[test]
    fn a_file_on_its_way_is_swept_only_once_its_run_has_ended() {
        let folder = tempfile::tempdir().unwrap();
        let Replacement { mut file, staging, .. } = Replacement::create(&folder.path().join("m.json")).unwrap();
        let run = file.try_clone().unwrap();
        file.write_all(b"{}").and_then(|()| file.commit()).unwrap();
        sweep(folder.path());
        assert!(staging.exists());
        // Closing is not enough while another test's child process shares the descriptor.
        run.unlock().unwrap();
        sweep(folder.path());
        assert!(!staging.exists());
    }

    #[test]
    fn the_first_output_in_a_folder_removes_only_what_is_surely_abandoned() {
        let (folder, here) = (tempfile::tempdir().unwrap(), &*HOST_PREFIX);
        let files = [
            (format!("..{here}01.Ab3xYz"), "{}", 0, false),
            (format!(".{here}02"), "", 0, true),
            (format!(".{here}03"), "", 8, false),
            (format!(".{PREFIX}another_host.04"), "{}", 6, true),
            (format!(".{PREFIX}another_host.05"), "{}", 8, false),
            (format!("{here}06"), "{}", 8, true),
            (".m.json.backup".to_owned(), "{}", 8, true),
        ];
        for (name, text, days, _) in &files {
            let mut file = File::create(folder.path().join(name)).unwrap();
            file.write_all(text.as_bytes()).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60)).unwrap();
        }
        Replacement::create(&folder.path().join("m.json")).unwrap().commit().unwrap();
        files.iter().for_each(|(name, .., stays)| assert_eq!(folder.path().join(name).exists(), *stays, "{name}"));
    }
}
