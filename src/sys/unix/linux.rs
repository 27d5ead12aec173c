//! What only Linux can do. `not_linux.rs` has the same functions for other systems.

use std::os::fd::OwnedFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::process::{Pid, Signal, getpid, getppid, set_child_subreaper, set_parent_process_death_signal};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use crate::sys::entries_of;

pub const CAN_MEASURE_MEMORY: bool = true;

/// Makes this process the parent of any descendant whose own parent dies.
pub fn become_subreaper() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// For a child: die with the thread that started it. It is safe between fork and exec.
pub fn die_with(parent: Pid) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    // The parent may have died before the request was made.
    if getppid() == Some(parent) { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
}

/// The cores that this thread may use.
pub fn allowed_cores() -> Vec<usize> {
    let allowed = sched_getaffinity(None).unwrap_or_default();
    (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect()
}

/// Keeps this thread, and all that it starts, on one core.
pub fn pin_to(core: usize) {
    let mut chosen = CpuSet::new();
    chosen.set(core);
    // If this fails, the thread only runs slower.
    let _ = sched_setaffinity(None, &chosen);
}

/// A name that no other process on this machine can claim until this is dropped.
pub fn claim_name(name: &str) -> Option<OwnedFd> {
    // Only one socket can have a name, and an abstract name needs no file and goes when its process does.
    UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(name).ok()?).ok().map(OwnedFd::from)
}

pub fn children(parent: Pid) -> Vec<Pid> {
    if !Path::new("/proc/thread-self/children").exists() {
        return children_by_scan(parent);
    }
    let mut children = Vec::new();
    for thread in entries_of(&folder_of(parent).join("task")) {
        let list = fs::read_to_string(thread.join("children")).unwrap_or_default();
        children.extend(list.split_whitespace().filter_map(parse_pid));
    }
    children
}

/// For kernels built without the `children` file.
fn children_by_scan(parent: Pid) -> Vec<Pid> {
    let processes =
        entries_of(Path::new("/proc")).filter_map(|folder| parse_pid(folder.file_name()?.to_str()?));
    processes.filter(|&process| parent_of(process) == Some(parent)).collect()
}

/// The process that a thread belongs to.
pub fn process_of(thread: Pid) -> Option<Pid> {
    parse_pid(&field(thread, "status", "Tgid:")?)
}

pub fn parent_of(process: Pid) -> Option<Pid> {
    parse_pid(&field(process, "status", "PPid:")?)
}

pub fn thread_count(process: Pid) -> usize {
    field(process, "status", "Threads:").and_then(|count| count.parse().ok()).unwrap_or(0)
}

pub fn umask_of(thread: Pid) -> Option<u32> {
    u32::from_str_radix(&field(thread, "status", "Umask:")?, 8).ok()
}

/// How much it has written to disks. Pipes do not count.
pub fn written_bytes(pid: Pid) -> u64 {
    field(pid, "io", "write_bytes:").and_then(|bytes| bytes.parse().ok()).unwrap_or(0)
}

pub fn resident_bytes(pid: Pid) -> u64 {
    let pages = memory_figure(pid, "statm", |sizes| sizes.split_whitespace().nth(1));
    pages.unwrap_or(0) * rustix::param::page_size() as u64
}

/// Resident memory, with each shared page divided among the processes that share it. It is slow, since the kernel
/// visits every page. A process that does not let us look is charged for all of its pages.
pub fn proportional_bytes(pid: Pid) -> u64 {
    let kilobytes = memory_figure(pid, "smaps_rollup", |sizes| {
        sizes.lines().find_map(|line| line.strip_prefix("Pss:"))?.split_whitespace().next()
    });
    kilobytes.map_or_else(|| resident_bytes(pid), |kilobytes| kilobytes * 1024)
}

/// The number that `find` picks from one of a process's files, unless it is 0.
fn memory_figure(pid: Pid, file: &str, find: fn(&str) -> Option<&str>) -> Option<u64> {
    let read = |folder: PathBuf| {
        let text = fs::read_to_string(folder.join(file)).ok()?;
        find(&text)?.parse().ok().filter(|&figure| figure > 0)
    };
    // Once its first thread has ended, a process shows its memory only through the others.
    read(folder_of(pid)).or_else(|| entries_of(&folder_of(pid).join("task")).take(2).find_map(read))
}

/// The peak resident memory of a running process, in bytes.
pub fn peak_memory(process: u32) -> Option<u64> {
    let peak = field(Pid::from_raw(process as i32)?, "status", "VmHWM:")?;
    let kilobytes: u64 = peak.trim_end_matches(" kB").parse().ok()?;
    Some(kilobytes * 1024)
}

pub fn is_ignored(signal: i32) -> bool {
    let mask = field(getpid(), "status", "SigIgn:").and_then(|mask| u64::from_str_radix(&mask, 16).ok());
    mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
}

/// What follows `key` in one of a process's files.
fn field(process: Pid, file: &str, key: &str) -> Option<String> {
    // A process's name need not be UTF-8.
    let bytes = fs::read(folder_of(process).join(file)).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    text.lines().find_map(|line| Some(line.strip_prefix(key)?.trim().to_owned()))
}

fn folder_of(process: Pid) -> PathBuf {
    format!("/proc/{}", process.as_raw_nonzero()).into()
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_listing_children_find_one() {
        let mut cat = std::process::Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
        let pid = Pid::from_child(&cat);
        assert!(children(getpid()).contains(&pid));
        assert!(children_by_scan(getpid()).contains(&pid));
        cat.wait().unwrap();
    }
}
