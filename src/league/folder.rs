//! A league's folder: its settings, its lock, and where everything in it goes.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::settings::{FILE as SETTINGS, LeagueSettings, spare_in};
use crate::sys::{Error, Result, folders, is_reserved_name, shown_path, with_slashes};
use crate::text::hex;

/// Only their owner can open these. Transcripts hold their tables' seeds.
const PRIVATE_FOLDERS: [&str; 4] = ["games", "aside", "cache", "private"];
const SITE: &str = "site";
const SITE_DRAFT: &str = ".site-draft";
/// What we put at the top of the site. Anything else there is the user's, such as a `.git`.
const SITE_ENTRIES: [&str; 3] = ["index.html", "bots", "replays"];
const STEM_CHARS: usize = 40;

/// It is locked until this is dropped.
pub struct LeagueFolder {
    pub path: PathBuf,
    /// As they were found; `None` for a new league.
    pub settings: Option<LeagueSettings>,
    _lock: File,
}

impl LeagueFolder {
    /// A new league needs an empty folder, unless that `holds_its_bots`.
    pub fn open(path: &Path, holds_its_bots: bool) -> Result<Self> {
        let shown = shown_path(path);
        let failed = |cause| Error::path(format_args!("keep a league in {shown}"), &cause);
        let is_taken = |name: &&str| path.join(name).symlink_metadata().is_ok();
        if !path.join(SETTINGS).exists() && !spare_in(path).exists() {
            // A folder with other files is most likely the first bot, after a forgotten DIR.
            let entries = path.read_dir().into_iter().flatten().flatten();
            let mut names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
            let has_files = names.any(|name| !name.starts_with('.') && !name.ends_with(".log"));
            if path.is_file() || (has_files && !holds_its_bots) {
                return Err(Error::Input(format!(
                    "{shown} is not empty, and is no league; name a new folder for the league first, and then its bots"
                )));
            }
            if let Some(name) = PRIVATE_FOLDERS.into_iter().chain([SITE, super::history::FILE]).find(is_taken)
            {
                return Err(Error::Input(format!(
                    "{shown} is no league, and has a `{name}` already; name another folder"
                )));
            }
        }
        if path.join(SITE).is_symlink() {
            return Err(Error::Input(format!(
                "{shown}/{SITE} is a link, but each run replaces it whole; remove it, and link to it from your web folder instead"
            )));
        }
        let lock =
            fs::create_dir_all(path).and_then(|()| File::create(path.join(".lock"))).map_err(failed)?;
        // A file system without locks is no reason to refuse a league.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::Input(format!(
                "another process is running the league in {shown}; wait for it to end"
            )));
        }
        Ok(Self { path: path.to_owned(), settings: LeagueSettings::read(path)?, _lock: lock })
    }

    /// Keeps the settings for later runs, and makes the folders.
    pub fn save(&self, settings: &LeagueSettings) -> Result<()> {
        settings.write(&self.path)?;
        let made = PRIVATE_FOLDERS.iter().try_for_each(|name| folders::make_private(&self.path.join(name)));
        made.map_err(|cause| Error::path(format_args!("write in {}", shown_path(&self.path)), &cause))
    }

    /// What a sandbox must hide.
    pub fn secrets(&self) -> Vec<PathBuf> {
        PRIVATE_FOLDERS.into_iter().chain([SETTINGS]).map(|name| self.path.join(name)).collect()
    }

    /// The file with an entrant's stderr and build output.
    pub fn private_file(&self, name: &str) -> PathBuf {
        self.path.join("private").join(format!("{}.txt", file_stem(name)))
    }

    /// Where an entrant's `folder` is, from the nearest folder that holds the league too. So it is the same from any
    /// working folder, and after both have been moved together.
    pub fn place_of(&self, folder: &Path) -> Option<String> {
        let (league, folder) = (self.path.canonicalize().ok()?, folder.canonicalize().ok()?);
        let place = league.ancestors().find_map(|common| folder.strip_prefix(common).ok())?;
        Some(with_slashes(place))
    }

    pub fn front_page(&self) -> PathBuf {
        self.path.join(SITE).join(SITE_ENTRIES[0])
    }

    /// Replaces the site in one step. `write` is given a function that adds a page at a path.
    pub fn replace_site(
        &self,
        write: impl FnOnce(&dyn Fn(&str, &str) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let (site, draft) = (self.path.join(SITE), self.path.join(SITE_DRAFT));
        let failed = |cause| Error::host(format_args!("write {}", shown_path(&site)), &cause);
        discard_draft(&draft, &site).and_then(|()| fs::create_dir(&draft)).map_err(failed)?;
        write(&|path, page| {
            let file = draft.join(path);
            let folder = file.parent().expect("it is in the draft");
            fs::create_dir_all(folder).and_then(|()| fs::write(&file, page)).map_err(failed)
        })?;
        let placed = if site.exists() { folders::exchange(&draft, &site) } else { fs::rename(&draft, &site) };
        placed.and_then(|()| discard_draft(&draft, &site)).map_err(failed)
    }
}

/// After an exchange the draft is the old site, so the user's own files are moved out of it first.
fn discard_draft(draft: &Path, site: &Path) -> io::Result<()> {
    let Ok(entries) = draft.read_dir() else { return Ok(()) };
    for entry in entries {
        let name = entry?.file_name();
        if !SITE_ENTRIES.iter().any(|ours| name == *ours) {
            fs::create_dir_all(site).and_then(|()| fs::rename(draft.join(&name), site.join(&name)))?;
        }
    }
    fs::remove_dir_all(draft)
}

/// The stem of a file that is named for one bot, on any system.
pub fn file_stem(name: &str) -> String {
    let part = name_part(name);
    if is_reserved_name(&part) { part + "~" } else { part }
}

/// A name as it can stand in a path or a link. Different names stay different, even where letter case is ignored.
pub fn name_part(name: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c.to_ascii_lowercase() } else { '_' };
    let stem: String = name.chars().take(STEM_CHARS).map(plain).collect();
    if stem == name && !name.starts_with('-') {
        return stem;
    }
    format!("{}~{}", stem.trim_start_matches('-'), hex(&Sha256::digest(name)[..4]))
}
