//! Where this user's settings and games are kept, and how such files are written.

use std::collections::BinaryHeap;
use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use xdg::BaseDirectories;

use super::{Error, Result, read_text, shown_path};

pub fn config() -> PathBuf {
    BaseDirectories::new().config_home.unwrap_or(".config".into()).join("dekabes")
}

pub fn data() -> PathBuf {
    BaseDirectories::new().data_home.unwrap_or(".local/share".into()).join("dekabes")
}

/// Makes a folder that only its owner can open.
pub fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

pub fn check_writable(folder: &Path) -> Result<()> {
    let trial = make_private(folder).and_then(|()| tempfile::tempfile_in(folder));
    trial.map(drop).map_err(|cause| Error::path(format_args!("write in {}", folder.display()), &cause))
}

/// Writes an owner-only file. Even if we are killed, it holds either all the old text or all the new.
pub fn replace(path: &Path, text: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        make_private(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text)?;
        draft.as_file().sync_data()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|cause| Error::path(format_args!("write {}", path.display()), &cause))
}

/// Reads a JSON file of ours, whose `format` may be at most `newest`.
pub fn read_json<T: DeserializeOwned>(path: &Path, kind: &str, newest: u64) -> Result<T> {
    let damaged =
        |problem| Error::Input(format!("{} is damaged, or is not {kind}: {problem}", shown_path(path)));
    let value: serde_json::Value =
        serde_json::from_str(&read_text(path)?).map_err(|error| damaged(error.to_string()))?;
    match value["format"].as_u64() {
        Some(format) if format > newest => Err(Error::Input(format!(
            "{} is in format {format}, and this dekabes reads format {newest}; upgrade it",
            shown_path(path)
        ))),
        _ => T::deserialize(value).map_err(|error| damaged(crate::text::json_problem(&error))),
    }
}

/// The files in `folder` by when they were last written, without hidden ones such as a half-written save.
pub fn newest_first(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut dated: BinaryHeap<_> = files
        .filter(|file| !file.file_name().to_string_lossy().starts_with('.'))
        .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())))
        .collect();
    std::iter::from_fn(move || dated.pop().map(|(_, path)| path))
}
