//! A file of positions: one a line, with `#` comments.

use std::path::Path;

use crate::ai::position::Position;
use crate::sys::{Error, Result, read_text, shown_path};

pub struct ListedPosition {
    /// Its line in the file, from 1.
    pub line: usize,
    pub position: Position,
}

/// There must be at least one, so that a test cannot pass by testing nothing.
pub fn read_positions(path: &Path) -> Result<Vec<ListedPosition>> {
    let file = shown_path(path);
    let mut listed = Vec::new();
    for (line, text) in (1..).zip(read_text(path)?.lines()) {
        let text = text.split_once('#').map_or(text, |(before, _comment)| before);
        if !text.trim().is_empty() {
            let position =
                text.parse().map_err(|problem| Error::Input(format!("{file}:{line}: {problem}")))?;
            listed.push(ListedPosition { line, position });
        }
    }
    if listed.is_empty() {
        return Err(Error::Input(format!("{file} has no positions")));
    }
    Ok(listed)
}
