//! A folder that holds unfinished work: logs of small records, or snapshots of a whole state.
//!
//! Every file opens with a line that says what work it belongs to. Each line and snapshot has a checksum, and whatever
//! fails it counts as work that was never done. `docs/file-formats.md` has the details.

use std::{
    collections::BTreeMap,
    fmt,
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Error, Result, math::random::hash_bytes};

const FORMAT: u64 = 1;
const LOG: &str = "log";
const SNAPSHOT: &str = "snapshot";
/// Snapshots take turns in two files, so that damage to the newer one loses little.
const SNAPSHOT_FILES: u64 = 2;

/// All that decides the results of some work, by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup(BTreeMap<String, String>);

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    setup: Setup,
    /// Counts snapshots.
    #[serde(default)]
    number: u64,
}

pub struct Checkpoint {
    folder: PathBuf,
    setup: Setup,
    snapshots: u64,
    /// The system releases it when the process ends, however it ends.
    _lock: Option<File>,
}

/// One rank's log, open for more records.
pub struct Log {
    path: PathBuf,
    file: File,
}

impl Setup {
    pub fn new<const N: usize>(parts: [(&str, String); N]) -> Self {
        Self(parts.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, value)| write!(out, "[{name} {value}]"))
    }
}

impl Checkpoint {
    /// Creates the folder if need be, and refuses it if it is in use or holds other work.
    pub fn lock(folder: &Path, setup: Setup) -> Result<Self> {
        let failed = |cause: io::Error| Error::io("keep a checkpoint in", folder, &cause);
        fs::create_dir_all(folder).map_err(failed)?;
        let lock = File::options().create(true).append(true).open(folder.join("seedscan.lock")).map_err(failed)?;
        lock.try_lock().map_err(|cause| match cause {
            TryLockError::Error(cause) => failed(cause),
            TryLockError::WouldBlock => Error::failure(format!("the checkpoint in {} is in use", folder.display()))
                .cure("Wait for the other run, or give --checkpoint a folder of its own."),
        })?;
        let checkpoint = Self { _lock: Some(lock), ..Self::share(folder, setup) };
        [LOG, SNAPSHOT].into_iter().try_for_each(|kind| checkpoint.read(kind).map(drop))?;
        Ok(checkpoint)
    }

    /// For the other ranks of a job whose leader holds the lock.
    pub fn share(folder: &Path, setup: Setup) -> Self {
        Self { folder: folder.to_owned(), setup, snapshots: 0, _lock: None }
    }

    fn path(&self, number: u64, kind: &str) -> PathBuf {
        self.folder.join(format!("seedscan-{number}.{kind}"))
    }

    fn header(&self) -> Vec<u8> {
        line(&Header { format: FORMAT, setup: self.setup.clone(), number: self.snapshots })
    }

    /// Each file of a kind whose header is whole, with what follows the header.
    fn read(&self, kind: &str) -> Result<Vec<(Header, Vec<u8>)>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.folder).map_err(|cause| Error::io("read", &self.folder, &cause))?.flatten() {
            let (path, is_ours) = (entry.path(), entry.file_name().to_string_lossy().starts_with("seedscan-"));
            if is_ours && path.extension().is_some_and(|extension| extension == kind) {
                let bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
                if let Some((header, body)) = split_header(&bytes) {
                    self.check(&header)?;
                    files.push((header, body.to_vec()));
                }
            }
        }
        Ok(files)
    }

    fn check(&self, Header { format, setup, .. }: &Header) -> Result<()> {
        let folder = self.folder.display();
        if *format > FORMAT {
            return Err(Error::failure(format!("the checkpoint in {folder} has the newer format {format}"))
                .cure("Upgrade seedscan."));
        }
        let Some((name, ours)) = self.setup.0.iter().find(|&(name, ours)| setup.0.get(name) != Some(ours)) else {
            return Ok(());
        };
        let theirs = setup.0.get(name).map_or("none", String::as_str);
        Err(Error::failure(format!("the checkpoint in {folder} differs in its {name}: \"{theirs}\", not \"{ours}\""))
            .cure("Run the command that made it, or give --checkpoint a new folder."))
    }

    /// The whole records of every rank's log.
    pub fn read_logs<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let logs = self.read(LOG)?;
        Ok(logs.iter().flat_map(|(_, body)| body.split(|&byte| byte == b'\n')).filter_map(parse).collect())
    }

    pub fn open_log(&self, rank: usize) -> Result<Log> {
        let path = self.path(rank as u64, LOG);
        let open = || {
            let mut file = File::options().create(true).append(true).open(&path)?;
            let bytes = fs::read(&path)?;
            if split_header(&bytes).is_none() {
                file.set_len(0)?;
                file.write_all(&self.header())?;
            } else if !bytes.ends_with(b"\n") {
                file.write_all(b"\n")?;
            }
            Ok(file)
        };
        let file = open().map_err(|cause| Error::io("write", &path, &cause))?;
        Ok(Log { path, file })
    }

    /// The newest whole snapshot.
    pub fn read_snapshot<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let whole = self.read(SNAPSHOT)?.into_iter().filter_map(|(header, body)| {
            let (checksum, state) = body.split_first_chunk()?;
            (u64::from_le_bytes(*checksum) == hash_bytes(state)).then_some(())?;
            Some((header.number, postcard::from_bytes(state).ok()?))
        });
        let newest = whole.max_by_key(|&(number, _)| number);
        self.snapshots = newest.as_ref().map_or(0, |(number, _)| number + 1);
        Ok(newest.map(|(_, state)| state))
    }

    pub fn write_snapshot(&mut self, state: &impl Serialize) -> Result<()> {
        let state = postcard::to_stdvec(state).map_err(|cause| Error::failure(cause.to_string()))?;
        let bytes = [&self.header()[..], &hash_bytes(&state).to_le_bytes(), &state].concat();
        super::write(Some(&self.path(self.snapshots % SNAPSHOT_FILES, SNAPSHOT)), &bytes)?;
        self.snapshots += 1;
        Ok(())
    }
}

impl Log {
    /// The record is with the system when this returns, so it outlives the process.
    pub fn append(&self, record: &impl Serialize) -> Result<()> {
        (&self.file).write_all(&line(record)).map_err(|cause| Error::io("write", &self.path, &cause))
    }
}

fn line(record: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_string(record).unwrap_or_default();
    format!("{:016x} {json}\n", hash_bytes(json.as_bytes())).into_bytes()
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let (checksum, json) = str::from_utf8(line).ok()?.split_once(' ')?;
    (u64::from_str_radix(checksum, 16) == Ok(hash_bytes(json.as_bytes()))).then(|| serde_json::from_str(json).ok())?
}

fn split_header(bytes: &[u8]) -> Option<(Header, &[u8])> {
    let end = memchr::memchr(b'\n', bytes)?;
    Some((parse(&bytes[..end])?, &bytes[end + 1..]))
}
