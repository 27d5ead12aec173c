//! Where `play` keeps its autosaves, and which saves are the user's own.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::kept_games::{game_file, keep_game, modified_ms, name_to_keep};
use super::save::Save;
use crate::language::tr;
use crate::sys::{Error, Result, folders, shown_path, versioned};
use crate::text::hex;

/// One game's file name in the data folder: `saves/N.json` while it lasts, and then `games/N.jsonl`,
/// or `from-positions/N.json` if it started from a position. Only one process has a slot at a time.
pub struct SaveSlot {
    name: String,
    /// A file of its own, since each autosave replaces the save with a new file.
    _lock: File,
}

impl SaveSlot {
    /// Takes the slot that `path` is the autosave of, if any. Call it before reading the save, which may change
    /// until then.
    pub fn resume(path: &Path) -> Result<Option<Self>> {
        let Some(name) = slot_name(path) else { return Ok(None) };
        match Self::lock(name) {
            Ok(None) => Err(Error::Input(tr!("save-is-in-use", file = shown_path(path)))),
            // In a folder that cannot be written the game goes on without a slot, and its first autosave says why.
            locked => Ok(locked.unwrap_or(None)),
        }
    }

    /// Takes a number that no other game has, and saves there.
    pub fn claim(save: &Save) -> Result<Self> {
        let failed = |cause| Error::writing_in(saves_folder().display(), &cause);
        folders::make_private(&saves_folder()).map_err(failed)?;
        for name in (1..).map(|number: u64| number.to_string()).filter(|name| is_unused(name)) {
            // Another game may have come and gone just before the lock.
            let Some(slot) = Self::lock(&name).map_err(failed)?.filter(|_| is_unused(&name)) else {
                continue;
            };
            let path = slot.save_file();
            folders::create(&path, &versioned::text(&path, save)?).map_err(failed)?;
            return Ok(slot);
        }
        unreachable!("there is always another number")
    }

    /// `None` if another process has the slot.
    fn lock(name: &str) -> io::Result<Option<Self>> {
        folders::make_private(&locks_folder())?;
        let file = File::create(locks_folder().join(name))?;
        // A file system without locks is no reason to refuse a game.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then(|| Self { name: name.to_owned(), _lock: file }))
    }

    pub fn save_file(&self) -> PathBuf {
        save_file(&self.name)
    }

    /// Moves the game out of the unfinished ones, as a transcript if it has one. Returns where it is.
    pub fn finish(self, save: &Save) -> Result<PathBuf> {
        let path = match save.position() {
            Some(_) => keep_position_game(&self.name, save)?,
            None => keep_game(&self.name, &save.transcript(), save.setup.people())?,
        };
        // A save that is left behind does no harm: resuming it only shows how the game ended.
        let _ = fs::remove_file(self.save_file());
        let _ = fs::remove_file(locks_folder().join(&self.name));
        Ok(path)
    }
}

fn slot_name(path: &Path) -> Option<&str> {
    let name = path.file_stem()?.to_str()?;
    (save_file(name).canonicalize().ok()? == path.canonicalize().ok()?).then_some(name)
}

fn is_unused(name: &str) -> bool {
    ![save_file(name), game_file(name), position_game_file(name)].iter().any(|file| file.exists())
}

fn keep_position_game(name: &str, save: &Save) -> Result<PathBuf> {
    // Without its date, a game that is kept twice has one file.
    let mut undated = save.clone();
    undated.saved_ms = None;
    let text = versioned::text(&position_game_file(name), &undated)?;
    let path = position_game_file(&name_to_keep(name, &text, position_game_file));
    folders::replace(&path, &text).map(|()| path)
}

/// The newest autosave, and the newest of the others that is not damaged. They go by the time that each records, as
/// a copy of the folder has other dates on its files.
pub fn newest_saves() -> Result<(PathBuf, Option<PathBuf>)> {
    let files: Vec<PathBuf> = folders::newest_first(&saves_folder()).collect();
    let mut sound = Vec::new();
    for file in &files {
        if let Ok(save) = Save::read(file) {
            sound.push((save.saved_ms.unwrap_or_else(|| modified_ms(file)), file.clone()));
        }
    }
    sound.sort_by_key(|&(saved_ms, _)| Reverse(saved_ms));
    let mut newest_first: Vec<PathBuf> = sound.into_iter().map(|(_, file)| file).collect();
    // A damaged save records no time. If it was the last to be written, it may be the game that is wanted.
    let last_written = files.first().ok_or_else(|| Error::Input(tr!("no-game-to-resume")))?;
    if !newest_first.contains(last_written) {
        newest_first.insert(0, last_written.clone());
    }
    Ok((newest_first[0].clone(), newest_first.get(1).cloned()))
}

pub fn saves_folder() -> PathBuf {
    folders::data().join("saves")
}

fn save_file(name: &str) -> PathBuf {
    saves_folder().join(format!("{name}.json"))
}

fn position_game_file(name: &str) -> PathBuf {
    folders::data().join("from-positions").join(format!("{name}.json"))
}

fn locks_folder() -> PathBuf {
    folders::data().join("locks")
}

/// Whether the `save` at `path` is in this user's data folder, or names a lineup that they have played with. A save
/// names commands, so one from someone else must not be run unasked.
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
