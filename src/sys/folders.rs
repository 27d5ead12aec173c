//! Where this user's settings and games are kept, and how such files are written.

use std::collections::BinaryHeap;
use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use etcetera::{BaseStrategy, choose_base_strategy};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use serde::de::DeserializeOwned;
use tempfile::{NamedTempFile, TempDir};

use super::{Error, Result, entries_of, read_text, shown_path};
use crate::language::tr;
use crate::text::field_problem;

pub fn config() -> PathBuf {
    choose_base_strategy().map_or(".config".into(), |user| user.config_dir()).join("dekabes")
}

pub fn data() -> PathBuf {
    choose_base_strategy().map_or(".local/share".into(), |user| user.data_dir()).join("dekabes")
}

pub fn cache() -> PathBuf {
    choose_base_strategy().map_or(".cache".into(), |user| user.cache_dir()).join("dekabes")
}

/// Makes two folders change places in one step, so that a reader always finds one of them whole.
pub fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    match renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE) {
        // NFS cannot, so there `b` is missing for a moment.
        Err(Errno::INVAL | Errno::NOTSUP | Errno::NOSYS) => {
            let aside = tempfile::tempdir_in(folder_of(a))?;
            let between = aside.path().join("folder");
            fs::rename(b, &between)?;
            fs::rename(a, b)?;
            fs::rename(&between, a)
        }
        exchanged => Ok(exchanged?),
    }
}

/// Makes a folder that only its owner can open.
pub fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Opens or makes a file, and leaves it so that only its owner can read it.
#[cfg(feature = "online")]
pub fn append_to_private(path: &Path) -> io::Result<fs::File> {
    let file = fs::File::options().append(true).create(true).open(path)?;
    file.set_permissions(Permissions::from_mode(0o600))?;
    Ok(file)
}

/// A new folder in `parent` that only its owner can open. It is removed on drop.
pub fn private_temporary(prefix: &str, parent: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(prefix).permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
}

/// Fails unless a small file can be written in `folder`. It writes one, since an empty file fits on a full disk.
pub fn check_writable(folder: &Path) -> Result<()> {
    let trial = make_private(folder).and_then(|()| draft_in(folder, &[b' '; 4096]));
    trial.map(drop).map_err(|cause| Error::writing_in(folder.display(), &cause))
}

/// Writes an owner-only file. Even if we are killed, it holds either all the old text or all the new.
pub fn replace(path: &Path, text: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        make_private(folder_of(path))?;
        draft_in(folder_of(path), text)?.persist(path)?;
        Ok(())
    };
    write().map_err(|cause| Error::writing(path.display(), &cause))
}

/// As [`replace`], for a file that others may read.
pub fn replace_with_permissions(path: &Path, text: &[u8], permissions: Permissions) -> io::Result<()> {
    let draft = draft_in(folder_of(path), text)?;
    draft.as_file().set_permissions(permissions)?;
    draft.persist(path)?;
    Ok(())
}

/// Writes an owner-only file that must not exist yet. Even if we are killed, it has all the text or is not there.
pub fn create(path: &Path, text: &[u8]) -> io::Result<()> {
    draft_in(folder_of(path), text)?.persist_noclobber(path)?;
    Ok(())
}

/// Whether there is anything to read at `path`. An empty file is what a full disk or a crash leaves.
pub fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

/// A hidden file whose text is on the disk. It is removed on drop.
fn draft_in(folder: &Path, text: &[u8]) -> io::Result<NamedTempFile> {
    let draft = NamedTempFile::new_in(folder)?;
    draft.as_file().write_all(text)?;
    draft.as_file().sync_data()?;
    Ok(draft)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Reads a JSON file of ours, whose `format` may be at most `newest`.
pub fn read_json<T: DeserializeOwned>(path: &Path, kind: &str, newest: u64) -> Result<T> {
    let damaged = |problem: String| Error::Input(tr!("file-damaged", file = shown_path(path), kind, problem));
    let text = read_text(path)?;
    if text.is_empty() {
        return Err(damaged("it is empty".to_owned()));
    }
    let value: serde_json::Value = serde_json::from_str(&text).map_err(|error| damaged(error.to_string()))?;
    match value["format"].as_u64() {
        Some(format) if format > newest => {
            Err(Error::Input(tr!("file-too-new", file = shown_path(path), format, newest)))
        }
        Some(_) => serde_path_to_error::deserialize(value).map_err(|error| damaged(field_problem(&error))),
        None => Err(damaged("it has no \"format\" number".to_owned())),
    }
}

/// The files in `folder` by when they were last written, without empty ones, or hidden ones such as drafts.
pub fn newest_first(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
    let with_date = |path: PathBuf| Some((path.symlink_metadata().ok()?.modified().ok()?, path));
    let files = entries_of(folder).filter(|path| !is_hidden(path) && has_contents(path));
    let mut dated: BinaryHeap<_> = files.filter_map(with_date).collect();
    std::iter::from_fn(move || dated.pop().map(|(_, path)| path))
}
