//! Files that a confined process must not reach, under any name.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::Metadata;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::sys::lock;

/// A file, whatever it is called. Its birth time tells it from a later file that is given its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FileId(u64, u64, Option<SystemTime>);

impl FileId {
    pub fn of(file: &Metadata) -> Self {
        Self(file.dev(), file.ino(), file.created().ok())
    }

    fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self::of(&file))
    }
}

/// A secret is known by its path, so that it stays one when we replace the file, and by its [`FileId`], so that it
/// stays one when it is renamed or linked to.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// Real paths.
    paths: Vec<PathBuf>,
    ids: HashSet<FileId>,
    /// Real folders in which every file with this extension is secret. Their other files are not, since a bot may
    /// live there.
    kinds: Vec<(PathBuf, OsString)>,
    logs: Arc<Mutex<HashSet<FileId>>>,
    /// The folders that lead to a secret, and so cannot be opened as a whole.
    pub(super) above: Vec<(PathBuf, FileId)>,
}

impl Secrets {
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut secrets = Self::default();
        paths.iter().for_each(|path| secrets.hide(path));
        secrets
    }

    /// Hides a file, or a folder and all that it holds. A device such as `/dev/null` keeps nothing, and is left alone.
    pub fn hide(&mut self, path: &Path) {
        let Ok((real, file)) = path.canonicalize().and_then(|real| Ok((real, path.metadata()?))) else {
            return;
        };
        if file.is_file() || file.is_dir() || file.file_type().is_fifo() {
            self.ids.insert(FileId::of(&file));
            self.add_above(real.parent().unwrap_or(&real));
            self.paths.push(real);
        }
    }

    /// Our own streams may be files, as in `--log - >games.jsonl`.
    pub fn hide_standard_streams(&mut self) {
        for stream in ["/dev/stdin", "/dev/stdout", "/dev/stderr"] {
            self.hide(stream.as_ref());
        }
    }

    /// Hides the files in `folder` that have this extension, those still to come included.
    pub fn hide_all(&mut self, folder: &Path, extension: &OsStr) {
        let Ok(real) = Path::new(".").join(folder).canonicalize() else { return };
        for file in real.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            if file.extension() == Some(extension) {
                self.add_log(&file);
            }
        }
        self.add_above(&real);
        self.kinds.push((real, extension.to_owned()));
    }

    /// Makes a new file of such a kind known to the processes that are already running.
    pub fn add_log(&self, file: &Path) {
        lock(&self.logs).extend(FileId::at(file));
    }

    /// Whether `path` leads to a secret, or into one.
    pub fn cover(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| {
            let lineage: Vec<FileId> = real.ancestors().filter_map(FileId::at).collect();
            self.include(&real, &lineage)
        })
    }

    /// Whether the file at `real` is secret. `lineage` has that file, and the folders that it lies in.
    pub(super) fn include(&self, real: &Path, lineage: &[FileId]) -> bool {
        let logs = lock(&self.logs);
        lineage.iter().any(|id| self.ids.contains(id) || logs.contains(id))
            || self.paths.iter().any(|secret| real.starts_with(secret))
            || self
                .kinds
                .iter()
                .any(|(folder, kind)| real.parent() == Some(folder) && real.extension() == Some(kind))
    }

    fn add_above(&mut self, folder: &Path) {
        self.above.extend(folder.ancestors().filter_map(|path| Some((path.to_owned(), FileId::at(path)?))));
    }
}
