//! What a confined process may do.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::Secrets;
use crate::sys::{in_real_folder, lock};

/// A confined process never reaches the `secrets`, or a process that it did not start.
pub struct Restrictions {
    pub secrets: Secrets,
    /// Without them, it keeps all of the user's other rights.
    pub walls: Option<Walls>,
    pub rewritten: Rewritten,
}

/// The real paths of the files that confined processes have set out to write, outside any sandbox.
#[derive(Clone, Debug, Default)]
pub struct Rewritten(Arc<Mutex<HashSet<PathBuf>>>);

impl Rewritten {
    /// Past this, we no longer know which.
    const MOST: usize = 100_000;

    pub(super) fn add(&self, real: &Path) {
        let mut paths = lock(&self.0);
        if paths.len() < Self::MOST {
            paths.insert(real.to_owned());
        }
    }

    pub fn may_have(&self, path: &Path) -> bool {
        // The file may have been removed.
        let real = path.canonicalize().ok().or_else(|| in_real_folder(path));
        let paths = lock(&self.0);
        paths.len() == Self::MOST || real.is_some_and(|real| paths.contains(&real))
    }
}

/// The full sandbox: no network, and no files but these.
pub struct Walls {
    pub readable: Vec<PathBuf>,
    /// Real paths of folders.
    pub writable: Vec<PathBuf>,
    /// A writable folder that stands in for `/dev/shm`.
    pub shared_memory: PathBuf,
    /// Large files by their real paths, each with a link to it in a writable folder. Opening one to write replaces
    /// that link with a copy.
    pub borrowed: BTreeMap<PathBuf, PathBuf>,
    /// What the writable folders may hold already.
    pub given_bytes: u64,
    /// How much it may add to them.
    pub spare_bytes: u64,
}

impl Walls {
    pub fn can_write(&self, real: &Path) -> bool {
        self.writable.iter().any(|folder| real.starts_with(folder))
    }

    pub fn most_bytes(&self) -> u64 {
        self.given_bytes + self.spare_bytes
    }
}
