//! Files that a confined process must not reach, under any name.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use crate::sys::os::{FileId, files_fed_by, is_pipe, own_input_file, own_output_files};
use crate::sys::{entries_of, lock};

/// Where our stdout and stderr end up. Following a pipe takes a moment, so it waits until a program needs it.
static OWN_OUTPUT: LazyLock<Vec<(PathBuf, FileId)>> = LazyLock::new(|| {
    let identify = |path: &PathBuf| Some((path.canonicalize().ok()?, FileId::at(path)?));
    own_output_files().iter().filter_map(identify).collect()
});

/// Whether our stdout or stderr is redirected or piped to this file.
pub fn is_own_output(path: &Path) -> bool {
    FileId::at(path).is_some_and(|file| OWN_OUTPUT.iter().any(|&(_, own)| own == file))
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
    pub(super) paths: Vec<PathBuf>,
    ids: HashSet<FileId>,
    patterns: Vec<Pattern>,
    added: Arc<Mutex<HashSet<FileId>>>,
    /// The folders that lead to a secret, and so cannot be opened as a whole.
    pub(super) above: Vec<(PathBuf, FileId)>,
}

impl Secrets {
    /// These files and folders, and if any is a pipe, the files that its text ends up in.
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut secrets = Self::default();
        for path in paths.iter().chain(&files_fed_by(paths)) {
            secrets.hide(path);
        }
        secrets
    }

    /// Hides a file, or a folder and all that it holds. A device such as `/dev/null` keeps nothing, and is left alone.
    pub fn hide(&mut self, path: &Path) {
        let (Ok(real), Ok(file)) = (path.canonicalize(), path.metadata()) else { return };
        if file.is_file() || file.is_dir() || is_pipe(&file) {
            self.ids.extend(FileId::at(path));
            self.add_above(real.parent().unwrap_or(&real));
            self.paths.push(real);
        }
    }

    /// Hides what our streams are redirected or piped to. They may carry a log, a trace or a person's hand.
    pub fn hide_standard_streams(&mut self) {
        own_input_file().iter().for_each(|path| self.hide(path));
        for (path, _) in OWN_OUTPUT.iter() {
            self.hide(path);
        }
    }

    /// Hides the files in `folder` whose names have this extension and at least so many `dots`, those still to come
    /// included.
    pub fn hide_all(&mut self, folder: &Path, extension: &OsStr, dots: usize) {
        let Ok(real_folder) = Path::new(".").join(folder).canonicalize() else { return };
        self.add_above(&real_folder);
        let files = entries_of(&real_folder);
        let pattern = Pattern { real_folder, extension: extension.to_owned(), dots };
        files.filter(|file| pattern.fits(file)).for_each(|file| self.add_file(&file));
        self.patterns.push(pattern);
    }

    /// Hides a new file from the processes that are already running too.
    pub fn add_file(&self, file: &Path) {
        lock(&self.added).extend(FileId::at(file));
    }

    /// Whether `path` leads to a secret, or into one.
    pub fn has(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| {
            let lineage: Vec<FileId> = real.ancestors().filter_map(FileId::at).collect();
            self.has_real(&real, &lineage)
        })
    }

    /// Whether the file at `real` is secret. `lineage` has that file, and the folders that it lies in.
    pub(super) fn has_real(&self, real: &Path, lineage: &[FileId]) -> bool {
        let added = lock(&self.added);
        lineage.iter().any(|id| self.ids.contains(id) || added.contains(id))
            || self.paths.iter().any(|secret| real.starts_with(secret))
            || self.patterns.iter().any(|pattern| pattern.fits(real))
    }

    fn add_above(&mut self, folder: &Path) {
        self.above.extend(folder.ancestors().filter_map(|path| Some((path.to_owned(), FileId::at(path)?))));
    }
}
