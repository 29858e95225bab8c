//! Facts about running processes. These calls block for a few milliseconds.

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

pub fn is_running(id: u32) -> bool {
    let Ok(mut system) = System::new() else { return false };
    let id = Pid::from_u32(id);
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[id]),
        true,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    system.process(id).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

/// The machine's memory in bytes, or 0 if that cannot be told.
pub fn total_memory() -> u64 {
    let Ok(mut system) = System::new() else { return 0 };
    system.refresh_memory();
    system.total_memory()
}

/// The bytes that this process holds.
pub fn own_memory() -> u64 {
    let Ok(mut system) = System::new() else { return 0 };
    let id = Pid::from_u32(std::process::id());
    let kind = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, kind);
    system.process(id).map_or(0, memory_of)
}

/// The bytes that a process and all its descendants hold.
pub fn tree_memory(root: u32) -> u64 {
    let Ok(mut system) = System::new() else { return 0 };
    let kind = ProcessRefreshKind::nothing().without_tasks();
    let kind = if cfg!(target_os = "linux") { kind } else { kind.with_memory() };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, kind);
    let descends = |process: &&Process| {
        // Bounded, since a reused id can make a process its own ancestor.
        std::iter::successors(Some(process.pid()), |id| system.process(*id)?.parent())
            .take(system.processes().len())
            .any(|id| id.as_u32() == root)
    };
    system.processes().values().filter(descends).map(memory_of).sum()
}

/// Without mapped files, since every process of a browser maps the same large program.
#[cfg(target_os = "linux")]
fn memory_of(process: &Process) -> u64 {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", process.pid())).unwrap_or_default();
    let kilobytes = status.lines().filter_map(|line| {
        let (name, value) = line.split_once(':')?;
        ["RssAnon", "RssShmem", "VmSwap"]
            .contains(&name)
            .then(|| value.split_whitespace().next()?.parse::<u64>().ok())?
    });
    kilobytes.sum::<u64>() * 1024
}

#[cfg(not(target_os = "linux"))]
fn memory_of(process: &Process) -> u64 {
    process.memory()
}
