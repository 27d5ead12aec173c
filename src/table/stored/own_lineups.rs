//! The lineups of programs that this user has chosen to run. A save names commands, so one from someone else must
//! not be run unasked.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::save::Save;
use crate::sys::{folders, versioned};
use crate::text::hex;

/// Whether the `save` at `path` is in this user's data folder, or names a lineup that they have played with.
pub fn is_own_save(path: &Path, save: &Save) -> bool {
    let is_in_data = match (path.canonicalize(), folders::data().canonicalize()) {
        (Ok(path), Ok(data)) => path.starts_with(data),
        _ => false,
    };
    is_in_data || lineup_file(save).exists()
}

/// Makes any copy of this save one of the user's own.
pub fn remember_lineup(save: &Save) {
    // If it cannot be written, they are only asked about the copy.
    let _ = versioned::write(&lineup_file(save), &save.setup);
}

/// Named for all that a save can say about what is run.
fn lineup_file(save: &Save) -> PathBuf {
    let folder = std::env::current_dir().unwrap_or_default().join(&save.setup.folder);
    let lineup = serde_json::json!([save.setup.bots, folder.to_string_lossy(), save.options]);
    let name = hex(&Sha256::digest(lineup.to_string()));
    folders::data().join("lineups").join(format!("{name}.json"))
}
