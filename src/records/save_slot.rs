//! Where `play` keeps its autosaves and finished games.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::kept_games::{game_file, keep_game};
use super::{Save, versioned};
use crate::language::tr;
use crate::sys::{Error, Result, folders};

/// One game's file name in the data folder: `saves/N.json` while it lasts, and then `games/N.jsonl`,
/// or `from-positions/N.json` if it started from a position.
pub struct SaveSlot(String);

impl SaveSlot {
    /// The slot that `path` is the autosave of, if any.
    pub fn of(path: &Path) -> Option<Self> {
        let slot = Self(path.file_stem()?.to_str()?.to_owned());
        (slot.save_file().canonicalize().ok()? == path.canonicalize().ok()?).then_some(slot)
    }

    /// Takes a number that no other game has, and saves there.
    pub fn claim(save: &Save) -> Result<Self> {
        let failed = |cause| Error::writing_in(saves_folder().display(), &cause);
        folders::make_private(&saves_folder()).map_err(failed)?;
        let slots = (1..).map(|number: u64| Self(number.to_string()));
        for slot in slots.filter(|slot| !slot.is_finished() && !slot.save_file().exists()) {
            let path = slot.save_file();
            match folders::create(&path, &versioned::text(&path, save)?) {
                Ok(()) => return Ok(slot),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(failed(cause)),
            }
        }
        unreachable!("there is always another number")
    }

    pub fn save_file(&self) -> PathBuf {
        saves_folder().join(format!("{}.json", self.0))
    }

    /// Moves the game out of the unfinished ones, as a transcript if it has one. Returns where it is.
    pub fn finish(self, save: &Save) -> Result<PathBuf> {
        let path = match save.position() {
            Some(_) => save.write(&self.position_game_file()).map(|()| self.position_game_file())?,
            None => keep_game(&self.0, &save.transcript(), save.setup.people())?,
        };
        // A save that is left behind does no harm: resuming it only shows how the game ended.
        let _ = fs::remove_file(self.save_file());
        Ok(path)
    }

    fn is_finished(&self) -> bool {
        game_file(&self.0).exists() || self.position_game_file().exists()
    }

    fn position_game_file(&self) -> PathBuf {
        folders::data().join("from-positions").join(format!("{}.json", self.0))
    }
}

/// The newest autosave, and the newest of the others that is not damaged.
pub fn newest_saves() -> Result<(PathBuf, Option<PathBuf>)> {
    let mut saves = folders::newest_first(&saves_folder());
    let newest = saves.next().ok_or_else(|| Error::Input(tr!("no-game-to-resume")))?;
    Ok((newest, saves.find(|path| Save::read(path).is_ok())))
}

fn saves_folder() -> PathBuf {
    folders::data().join("saves")
}
