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

/// Some of a folder's files. Its others are no secret, since a bot may live there.
#[derive(Clone, Debug)]
struct Pattern {
    real_folder: PathBuf,
    extension: OsString,
    /// The name has at least so many dots.
    dots: usize,
}

impl Pattern {
    fn fits(&self, real: &Path) -> bool {
        real.parent() == Some(&self.real_folder)
            && real.extension() == Some(&self.extension)
            && real.file_name().is_some_and(|name| name.to_string_lossy().matches('.').count() >= self.dots)
    }
}

/// A secret is known by its path, so that it stays one when we replace the file, and by its [`FileId`], so that it
/// stays one when it is renamed or linked to.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// Real paths.
    paths: Vec<PathBuf>,
    ids: HashSet<FileId>,
    patterns: Vec<Pattern>,
    added: Arc<Mutex<HashSet<FileId>>>,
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

    /// Hides the files in `folder` whose names have this extension and at least so many `dots`, those still to come
    /// included.
    pub fn hide_all(&mut self, folder: &Path, extension: &OsStr, dots: usize) {
        let Ok(real_folder) = Path::new(".").join(folder).canonicalize() else { return };
        self.add_above(&real_folder);
        let files = real_folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let pattern = Pattern { real_folder, extension: extension.to_owned(), dots };
        files.filter(|file| pattern.fits(file)).for_each(|file| self.add_file(&file));
        self.patterns.push(pattern);
    }

    /// Hides a new file from the processes that are already running too.
    pub fn add_file(&self, file: &Path) {
        lock(&self.added).extend(FileId::at(file));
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
        let added = lock(&self.added);
        lineage.iter().any(|id| self.ids.contains(id) || added.contains(id))
            || self.paths.iter().any(|secret| real.starts_with(secret))
            || self.patterns.iter().any(|pattern| pattern.fits(real))
    }

    fn add_above(&mut self, folder: &Path) {
        self.above.extend(folder.ancestors().filter_map(|path| Some((path.to_owned(), FileId::at(path)?))));
    }
}
