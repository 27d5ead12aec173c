//! Each entrant's file of stderr and build output, which stays out of the site.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::sync::Mutex;
use std::time::SystemTime;

use super::folder::LeagueFolder;
use crate::sys::{Error, Result, lock, shown_path};
use crate::text::printable;

/// The most of each [`Kind`] that one run adds to one entrant's file.
const MAX_BYTES: usize = 1 << 20;

/// Each has its own limit, so that prints cannot crowd out errors.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Start,
    Forfeit,
    Prints,
}

pub struct PrivateFiles<'a> {
    folder: &'a LeagueFolder,
    written: Mutex<BTreeMap<String, BTreeMap<Kind, usize>>>,
}

impl<'a> PrivateFiles<'a> {
    pub fn new(folder: &'a LeagueFolder) -> Self {
        Self { folder, written: Mutex::default() }
    }

    /// Moves each file from an old name to a new one, so that whoever takes the old name is not given its text.
    /// No file is replaced, which also makes it safe to do this twice.
    pub fn rename<'n>(&self, names: impl Iterator<Item = (&'n str, &'n str)>) -> Result<()> {
        let files = names.map(|(old, new)| (self.folder.private_file(old), self.folder.private_file(new)));
        let mut moves: Vec<_> = files.filter(|(old, _)| old.exists()).collect();
        while let Some(free) = moves.iter().position(|(_, new)| !new.exists()) {
            let (old, new) = moves.swap_remove(free);
            let moved = std::fs::rename(&old, new);
            moved.map_err(|cause| Error::host(format_args!("rename {}", shown_path(&old)), &cause))?;
        }
        Ok(())
    }

    /// Adds a heading, and the bot's own `text` under it.
    pub fn add(&self, name: &str, kind: Kind, heading: &str, text: &str) -> Result<()> {
        let mut written = lock(&self.written);
        let mut entry = String::new();
        if !written.contains_key(name) {
            let now = humantime::format_rfc3339_seconds(SystemTime::now());
            entry += &format!("\n== {} at {now} ==\n", printable(name));
        }
        let bytes = written.entry(name.to_owned()).or_default().entry(kind).or_default();
        if *bytes > MAX_BYTES {
            return Ok(());
        }
        entry.extend([printable(heading), "\n".to_owned()]);
        entry.extend(text.lines().map(|line| format!("  | {}\n", printable(&line.replace('\t', "    ")))));
        *bytes += entry.len();
        if *bytes > MAX_BYTES {
            entry += "(1 MiB reached; more of this kind is dropped until the next run)\n";
        }
        let path = self.folder.private_file(name);
        let file = File::options().create(true).append(true).open(&path);
        let added = file.and_then(|mut file| file.write_all(entry.as_bytes()));
        added.map_err(|cause| Error::host(format_args!("write {}", shown_path(&path)), &cause))
    }
}
