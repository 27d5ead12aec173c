//! What a confined process may do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Secrets;

/// A confined process never reaches the `secrets`, or a process that it did not start.
pub struct Restrictions {
    pub secrets: Secrets,
    /// Without them, it keeps all of the user's other rights.
    pub walls: Option<Walls>,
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
