//! Where this user's settings and games are kept, and how such files are written.

use std::collections::BinaryHeap;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use etcetera::{BaseStrategy, choose_base_strategy};
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

#[cfg(feature = "online")]
pub use super::os::append_to_private;
use super::os::exchange_at_once;
pub use super::os::{make_private, private_temporary};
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

/// Makes two folders change places, in one step if the system can, so that a reader always finds one of them whole.
pub fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    if exchange_at_once(a, b)? {
        return Ok(());
    }
    // Windows and NFS cannot, so there `b` is missing for a moment.
    let aside = tempfile::tempdir_in(folder_of(a))?;
    let between = aside.path().join("folder");
    fs::rename(b, &between)?;
    if let Err(cause) = fs::rename(a, b) {
        return fs::rename(&between, b).and(Err(cause));
    }
    fs::rename(&between, a)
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
