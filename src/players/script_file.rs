//! A script's text. It is read once, so that saving the file cannot change a run in progress.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::sys::{Result, read_text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptFile {
    /// Relative to the bot's folder.
    pub path: PathBuf,
    pub text: Arc<str>,
}

impl ScriptFile {
    pub fn read(folder: &Path, path: PathBuf) -> Result<Self> {
        Ok(Self { text: read_text(&folder.join(&path))?.into(), path })
    }
}
