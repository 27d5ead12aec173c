//! Whether a sandboxed process has taken more of the machine than it may.

use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;

use walkdir::WalkDir;

use crate::sys::ProcessTree;
use crate::sys::confine::{Denial, Walls};

const MOST_PROCESSES: usize = 512;
const MOST_THREADS: usize = 4096;

pub fn excess(tree: ProcessTree, walls: &Walls) -> Option<Denial> {
    let threads = tree.thread_counts();
    if threads.len() > MOST_PROCESSES {
        return Some(Denial::TooMany(MOST_PROCESSES, "processes"));
    }
    if threads.iter().sum::<usize>() > MOST_THREADS {
        return Some(Denial::TooMany(MOST_THREADS, "threads"));
    }
    (disk_bytes(walls) >= walls.most_bytes()).then_some(Denial::Disk(walls.spare_bytes))
}

fn disk_bytes(walls: &Walls) -> u64 {
    let mut bytes = 0;
    for entry in walls.writable.iter().flat_map(WalkDir::new) {
        match entry.and_then(|entry| entry.metadata()) {
            // An empty file counts too, or there could be any number of them.
            Ok(file) => bytes += file.blocks().max(1) * 512,
            // A folder that we cannot list could hold anything.
            Err(cause) if cause.io_error().is_some_and(|it| it.kind() == ErrorKind::PermissionDenied) => {
                return u64::MAX;
            }
            Err(_) => {}
        }
    }
    bytes
}
