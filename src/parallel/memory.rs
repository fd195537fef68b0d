//! How much work this machine's memory can hold.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::{Error, Result};

/// How many times `bytes` fit in half the memory, and at least once. Refuses what does not fit at all.
pub fn times_in_memory(what: &str, bytes: u64) -> Result<usize> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let Ok(system) = system else { return Ok(1) };
    let memory = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    if bytes > memory {
        let (needed, memory) = (size(bytes), size(memory));
        return Err(Error::failure(format!("{what} needs {needed} of memory, and this machine has {memory}")));
    }
    Ok((memory / 2 / bytes.max(1)).max(1) as usize)
}

/// `1536` as `1.50 KiB`.
fn size(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = bytes.max(1).ilog(1024);
    format!("{:.2} {}", bytes as f64 / 1024u64.pow(power) as f64, UNITS[power as usize])
}
