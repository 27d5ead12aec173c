//! Stand-ins for `linux.rs` on other systems, where only a child's process group can be killed.

use std::io;

use rustix::process::Pid;

pub const CAN_MEASURE_MEMORY: bool = false;

pub fn become_subreaper() -> io::Result<()> {
    Ok(())
}

pub fn die_with(_parent: Pid) -> io::Result<()> {
    Ok(())
}

pub fn written_bytes(_pid: Pid) -> u64 {
    0
}

pub fn allowed_cores() -> Vec<usize> {
    Vec::new()
}

pub fn pin_to(_core: usize) {}

pub fn claim_name(_name: &str) -> Option<std::os::fd::OwnedFd> {
    None
}

pub fn children(_parent: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn parent_of(_process: Pid) -> Option<Pid> {
    None
}

pub fn resident_bytes(_pid: Pid) -> u64 {
    0
}

pub fn proportional_bytes(_pid: Pid) -> u64 {
    0
}

pub fn peak_memory(_process: u32) -> Option<u64> {
    None
}

/// There is no safe way to ask here, and `true` makes the caller leave the signal alone.
pub fn is_ignored(_signal: i32) -> bool {
    true
}
