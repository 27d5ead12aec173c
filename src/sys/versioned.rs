//! Files with a `format` number, like the saves and the defaults of `play`.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sys::{Error, Result, folders};

/// What such a file holds.
pub trait Contents: Serialize + DeserializeOwned {
    /// The format that is written, and the newest that is read.
    const FORMAT: u64 = 1;
}

#[derive(Serialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    contents: T,
}

pub fn write(path: &Path, contents: &impl Contents) -> Result<()> {
    folders::replace(path, &text(path, contents)?)
}

/// What [`write`] would put in `path`.
pub fn text<T: Contents>(path: &Path, contents: &T) -> Result<Vec<u8>> {
    serde_json::to_vec(&Versioned { format: T::FORMAT, contents })
        .map_err(|cause| Error::Input(format!("cannot write {}: {cause}", path.display())))
}

/// `kind` is what an error calls the file, like "a save".
pub fn read<T: Contents>(path: &Path, kind: &str) -> Result<T> {
    folders::read_json(path, kind, T::FORMAT)
}

/// `kind` is what the format is of, like "transcript".
pub fn too_new(kind: &str, format: u64, newest: impl std::fmt::Display) -> String {
    format!("this is {kind} format {format}, and this dekabes reads format {newest}; upgrade it")
}
