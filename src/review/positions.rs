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
    let (text, file) = (read_text(path)?, shown_path(path));
    let uncommented = text.lines().map(|line| line.split_once('#').map_or(line, |(before, _)| before));
    let read = |(line, text): (usize, &str)| match text.parse() {
        Ok(position) => Ok(ListedPosition { line, position }),
        Err(problem) => Err(Error::Input(format!("{file}:{line}: {problem}"))),
    };
    let listed: Vec<ListedPosition> = (1..)
        .zip(uncommented)
        .filter(|(_, text)| !text.trim().is_empty())
        .map(read)
        .collect::<Result<_>>()?;
    if listed.is_empty() {
        return Err(Error::Input(format!("{file} has no positions")));
    }
    Ok(listed)
}
