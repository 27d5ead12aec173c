//! A folder that holds a bot: how it is run, and which of its files make up its version.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::archive::{MAC_FOLDER, Unpacked, is_zip};
use super::entry_file::entry_file;
use super::listing::Listing;
use super::manifest::Manifest;
use super::references::{References, UsedAs};
use super::words::Words;
use crate::sys::{Error, FileFormat, FileStamp, Result, file_hash, shown_path, spells_a_file, with_slashes};
use crate::text::hex;

#[derive(Debug, PartialEq, Eq)]
pub struct BotFolder {
    /// The folder or the zip that was named.
    pub given: PathBuf,
    /// The folder of its entry file, which may lie within that or be unpacked from it.
    pub path: PathBuf,
    pub name: String,
    /// A spec, relative to the folder.
    pub command: String,
    /// A shell command.
    pub build: Option<String>,
    unpacked: Option<Unpacked>,
}

/// A folder's files as they were at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FolderContents {
    pub listing: Listing,
    pub files: Vec<HashedFile>,
    /// How many of the files are in the listing. Those that it uses from elsewhere come after them.
    pub own_count: usize,
    pub hash: String,
}

/// A file as it was at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HashedFile {
    pub path: PathBuf,
    pub stamp: Option<FileStamp>,
    pub hash: String,
}

impl HashedFile {
    pub fn read(path: PathBuf) -> Self {
        // The stamp comes first, so that a write during the hashing is noticed later.
        let stamp = FileStamp::of(&path);
        Self { stamp, hash: file_hash(&path), path }
    }
}

impl BotFolder {
    /// Whether `path` is a folder or a zip.
    pub fn is_at(path: &Path) -> bool {
        path.is_dir() || is_zip(path)
    }

    pub fn read(given: &Path) -> Result<Self> {
        let mut entry = if given.is_dir() { entry_in(given, given)? } else { given.to_owned() };
        let mut shown = entry.parent().unwrap_or(given).to_owned();
        let mut unpacked = None;
        if is_zip(&entry) {
            shown = entry;
            entry = entry_in(unpacked.insert(Unpacked::of(&shown)?).path(), &shown)?;
            // Each level of zips would multiply the limits.
            if is_zip(&entry) {
                let zip = shown_path(&shown);
                return Err(Error::Input(format!("the zip {zip} holds another zip; hand in the inner one")));
            }
        }
        let Manifest { command, name, build } = Manifest::of(&entry, &shown)?;
        Ok(Self {
            given: given.to_owned(),
            path: entry.parent().unwrap_or(given).to_owned(),
            name: unless_blank(name).unwrap_or_else(|| own_name(given)),
            command,
            build: unless_blank(build),
            unpacked,
        })
    }

    /// The name of a bot that may be broken. It unpacks nothing.
    pub fn name_of(given: &Path) -> String {
        let manifest = entry_file(given).ok().and_then(|entry| Manifest::of(&entry, given).ok());
        unless_blank(manifest.and_then(|it| it.name)).unwrap_or_else(|| own_name(given))
    }

    /// Whether its files last only as long as this run.
    pub fn is_unpacked(&self) -> bool {
        self.unpacked.is_some()
    }

    /// Whether `file`, with its links followed, lies in this folder.
    pub fn holds(folder: &Path, file: &Path) -> bool {
        file.canonicalize()
            .is_ok_and(|file| folder.canonicalize().is_ok_and(|folder| file.starts_with(folder)))
    }

    /// Hashes the folder's files, and any others that its manifest leads to.
    pub fn contents(&self) -> Result<FolderContents> {
        let listing = Listing::of(&self.path)?;
        let mut hasher = Sha256::new();
        let mut files = Vec::new();
        for path in &listing.paths {
            let found = self.path.join(path);
            // An empty folder is no change: git would not keep it.
            if found.is_file() {
                let is_program = FileFormat::looks_like_a_program(&found);
                let hashed = HashedFile::read(found);
                hasher.update(format!("{:?} {} {is_program}\n", with_slashes(path), hashed.hash));
                files.push(hashed);
            }
        }
        let own_count = files.len();
        let listed: HashSet<PathBuf> =
            files.iter().filter_map(|file| file.path.canonicalize().ok()).collect();
        for path in self.files_in_use(&listing) {
            // A build makes its own products, whatever its author's has left here.
            let is_unused = self.build.is_some() && Self::holds(&self.path, &path);
            if !is_unused && path.canonicalize().is_ok_and(|real| !listed.contains(&real)) {
                let hashed = HashedFile::read(path);
                hasher.update(format!("uses {}\n", hashed.hash));
                files.push(hashed);
            }
        }
        Ok(FolderContents { listing, files, own_count, hash: hex(&hasher.finalize()[..16]) })
    }

    fn files_in_use(&self, listing: &Listing) -> Vec<PathBuf> {
        let mut references = References::new(&self.path);
        let words =
            Words::split(&self.command, &self.path).filter(|_| !spells_a_file(&self.command, &self.path));
        match words {
            Some(words) => references.add_command(&words.command, &words.assignments),
            None => references.add_command(std::slice::from_ref(&self.command), &[]),
        }
        let tool_folders = listing.tool_folders.iter().map(|folder| (folder, self.path.join(folder)));
        for (name, virtualenv) in tool_folders.filter(|(_, folder)| folder.join("pyvenv.cfg").exists()) {
            // Unless its command starts from there, it is only what its author worked in.
            if self.command.replace('\\', "/").contains(&format!("{}/", with_slashes(name))) {
                references.add_packages(&virtualenv);
            }
        }
        if let Some(script) = &self.build {
            references.add_build(script);
        }
        let used = references.finish().into_iter().filter(|&(_, used_as)| used_as != UsedAs::State);
        used.map(|(path, _)| path).collect()
    }
}

/// These bots without the folder that macOS adds to a zip of many, and that `subs/*` then lists.
pub fn without_leftovers(bots: &[String]) -> impl Iterator<Item = &String> {
    bots.iter().filter(|bot| bots.len() == 1 || !Path::new(bot).ends_with(MAC_FOLDER))
}

/// The entry file of the folder or the zip that is `shown`, whose files are in `folder`.
fn entry_in(folder: &Path, shown: &Path) -> Result<PathBuf> {
    let kind = if shown.is_dir() { "folder" } else { "zip" };
    entry_file(folder).map_err(|problem| Error::Input(format!("the {kind} {} {problem}", shown_path(shown))))
}

fn unless_blank(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty())
}

fn own_name(path: &Path) -> String {
    // It may have been typed as `.`.
    let named = if path.file_name().is_some() { Some(path.to_owned()) } else { path.canonicalize().ok() };
    let name = named.as_deref().and_then(if path.is_dir() { Path::file_name } else { Path::file_stem });
    name.map_or("bot".into(), |name| name.to_string_lossy().into_owned())
}
