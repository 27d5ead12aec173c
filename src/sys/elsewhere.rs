//! The functions of `linux.rs` for systems that lack them. There, a bot's process group is all we can stop.

use std::io;

use rustix::process::Pid;

pub const CAN_MEASURE_MEMORY: bool = false;

pub fn become_subreaper() -> io::Result<()> {
    Ok(())
}

pub fn die_with(_parent: Pid) -> io::Result<()> {
    Ok(())
}

pub fn seal_descriptors() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn pin_to_core(_nth: usize) {}

pub fn children(_parent: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn resident_bytes(_pid: Pid) -> u64 {
    0
}

pub fn peak_memory(_process: u32) -> Option<u64> {
    None
}

/// With no safe way to ask, a signal is left as it was inherited.
pub fn is_ignored(_signal: i32) -> bool {
    true
}
