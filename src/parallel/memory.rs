//! How much work fits in the memory that this process may use.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use crate::{Error, Result};

/// What one limit leaves, after what the process already holds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Room {
    bytes: u64,
    limit: &'static str,
}

/// How many times `bytes` fit in half the memory that is left, and at least once. Refuses what does not fit at all.
pub fn times_in_memory(what: &str, bytes: u64) -> Result<usize> {
    let Some(room) = resident_room().into_iter().chain(mapped_room()).min() else { return Ok(1) };
    if bytes > room.bytes {
        let (needed, left, limit) = (size(bytes), size(room.bytes), room.limit);
        return Err(Error::failure(format!("{what} needs {needed} of memory, and {limit} leaves {left}")));
    }
    Ok((room.bytes / 2 / bytes.max(1)).max(1) as usize)
}

/// Under the machine's memory, and the limits of this process's control group and its parents.
fn resident_room() -> Option<Room> {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let (mut system, id) = (System::new_with_specifics(ram).ok()?, sysinfo::get_current_pid().ok()?);
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
    let process = system.process(id)?;
    let (total, limit) = match process.cgroup_limits() {
        Some(group) if group.total_memory < system.total_memory() => (group.total_memory, "this job's memory limit"),
        _ => (system.total_memory(), "this machine"),
    };
    Some(Room { bytes: total.saturating_sub(process.memory()), limit })
}

/// Under the limits that count all that is mapped, touched or not. Only Linux enforces them.
#[cfg(target_os = "linux")]
fn mapped_room() -> Option<Room> {
    use procfs::process::{LimitValue, Process};
    let process = Process::myself().ok()?;
    let (limits, status) = (process.limits().ok()?, process.status().ok()?);
    let limits = [
        (limits.max_address_space, status.vmsize?, "`ulimit -v`"),
        (limits.max_data_size, status.vmdata?, "`ulimit -d`"),
    ];
    let rooms = limits.into_iter().filter_map(|(most, used_kib, limit)| match most.soft_limit {
        LimitValue::Value(most) => Some(Room { bytes: most.saturating_sub(used_kib * 1024), limit }),
        LimitValue::Unlimited => None,
    });
    rooms.min()
}

#[cfg(not(target_os = "linux"))]
fn mapped_room() -> Option<Room> {
    None
}

/// `1536` as `1.50 KiB`.
fn size(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = bytes.max(1).ilog(1024);
    format!("{:.2} {}", bytes as f64 / 1024u64.pow(power) as f64, UNITS[power as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_in_the_largest_unit_that_they_reach() {
        let sizes = [0, 1023, 1536, 3 << 30, u64::MAX].map(size);
        assert_eq!(sizes, ["0.00 B", "1023.00 B", "1.50 KiB", "3.00 GiB", "16.00 EiB"]);
    }
}
