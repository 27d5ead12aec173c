//! JSON files with a `format` number: the saves and the defaults of `play`.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::sys::{Error, Result, folders};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    contents: T,
}

pub fn write(path: &Path, contents: &impl Serialize) -> Result<()> {
    let text = serde_json::to_vec(&Versioned { format: FORMAT, contents })
        .map_err(|cause| Error::Input(format!("cannot write {}: {cause}", path.display())))?;
    folders::replace(path, &text)
}

/// `kind` is what an error calls the file, like "a save".
pub fn read<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<T> {
    folders::read_json::<Versioned<T>>(path, kind, FORMAT).map(|file| file.contents)
}
