//! A script's text. It is read once, so that saving the file cannot change a run in progress.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::script_imports::{Import, read_imports};
use crate::sys::{Result, read_text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptFile {
    /// Relative to the bot's folder.
    pub path: PathBuf,
    pub text: Arc<str>,
    pub imports: Arc<[Import]>,
}

impl ScriptFile {
    pub fn read(folder: &Path, path: PathBuf) -> Result<Self> {
        let text = read_text(&folder.join(&path))?;
        Ok(Self { imports: read_imports(&folder.join(&path), &text)?.into(), text: text.into(), path })
    }

    /// Its own file, and then those that it imports.
    pub fn paths(&self) -> Vec<PathBuf> {
        let imported = self.imports.iter().map(|import| self.path.with_file_name(&import.name));
        [self.path.clone()].into_iter().chain(imported).collect()
    }
}
