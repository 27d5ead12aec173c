//! What one confined process and its descendants have been seen to do.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::Denial;
use crate::sys::lock;

const MOST_DENIALS: usize = 32;
const MOST_FILES: usize = 50_000;

#[derive(Clone, Default)]
pub struct Trail {
    denials: Arc<Mutex<Vec<Denial>>>,
    files_read: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Trail {
    /// The latest, oldest first.
    pub fn denials(&self) -> Vec<Denial> {
        lock(&self.denials).clone()
    }

    /// Their real paths.
    pub fn files_read(&self) -> Vec<PathBuf> {
        lock(&self.files_read).iter().cloned().collect()
    }

    pub(super) fn add_denial(&self, denial: Denial) {
        let mut kept = lock(&self.denials);
        kept.retain(|earlier| *earlier != denial);
        if kept.len() == MOST_DENIALS {
            kept.remove(0);
        }
        kept.push(denial);
    }

    pub(super) fn add_file_read(&self, real: &Path) {
        let mut files = lock(&self.files_read);
        if files.len() < MOST_FILES {
            files.insert(real.to_owned());
        }
    }
}
