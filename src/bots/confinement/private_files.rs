//! The files that one process of handed-in code may write, which nobody else sees and which go when it does.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use tempfile::TempDir;

use crate::bots::listing::Listing;
use crate::bots::run_folder::RunFolder;
use crate::sys::confine::{Restrictions, Secrets, Walls};
use crate::sys::{HAS_SYMBOLIC_LINKS, copy_entry, entries_of, folders, lock, make_link};

/// In the sandbox, a larger file is copied only if the process opens it to write.
const LARGEST_COPIED: u64 = 16 << 20;

/// A run's temporary folder, which is made when it is first needed.
#[derive(Debug, Default)]
pub struct Scratch(Mutex<Option<Root>>);

#[derive(Debug)]
struct Root {
    folder: RunFolder,
    /// The real folders that [`Root::mirror`] has stand-ins for.
    mirrored: HashSet<PathBuf>,
}

impl Scratch {
    fn with_root<T>(&self, act: impl FnOnce(&mut Root) -> io::Result<T>) -> io::Result<T> {
        let mut root = lock(&self.0);
        match &mut *root {
            Some(root) => act(root),
            None => act(root.insert(Root::new()?)),
        }
    }
}

impl Root {
    fn new() -> io::Result<Self> {
        Ok(Self { folder: RunFolder::new()?, mirrored: HashSet::new() })
    }

    /// A stand-in for the `real` folder, with a link to each of its entries, and likewise for those above it. So
    /// `../shared` means the same from a copy as from the original. A link gives no right to what it leads to.
    fn mirror(&mut self, real: &Path) -> io::Result<PathBuf> {
        let place = match real.parent().zip(real.file_name()) {
            Some((parent, name)) => self.mirror(parent)?.join(name),
            None => self.folder.path().join("root"),
        };
        if !HAS_SYMBOLIC_LINKS {
            return fs::create_dir_all(&place).map(|()| place);
        }
        if self.mirrored.contains(real) {
            return Ok(place);
        }
        let draft = tempfile::tempdir_in(self.folder.path())?;
        for entry in entries_of(real) {
            make_link(&entry, &draft.path().join(entry.file_name().unwrap_or_default()))?;
        }
        // A running bot may be following the link that it replaces.
        if place.is_symlink() {
            folders::exchange(draft.path(), &place)
        } else {
            fs::rename(&draft, &place)
        }?;
        self.mirrored.insert(real.to_owned());
        Ok(place)
    }
}

pub struct PrivateFiles {
    /// It holds the process's `$TMPDIR` and its shared memory.
    own: TempDir,
    copy: Option<TempDir>,
    writable: Vec<PathBuf>,
    borrowed: BTreeMap<PathBuf, PathBuf>,
    bytes: u64,
    scratch: Arc<Scratch>,
}

impl PrivateFiles {
    pub fn new(scratch: &Arc<Scratch>) -> io::Result<Self> {
        let own = scratch.with_root(|root| tempfile::tempdir_in(root.folder.path()))?;
        let writable = vec![own.path().to_owned()];
        let files = Self {
            own,
            copy: None,
            writable,
            borrowed: BTreeMap::new(),
            bytes: 0,
            scratch: Arc::clone(scratch),
        };
        fs::create_dir(files.temporary())?;
        fs::create_dir(files.shared_memory())?;
        Ok(files)
    }

    pub fn temporary(&self) -> PathBuf {
        self.own.path().join("tmp")
    }

    fn shared_memory(&self) -> PathBuf {
        self.own.path().join("shm")
    }

    /// Lets the process write in a `real` folder that outlasts it, and that holds `bytes` already.
    pub fn add_folder(&mut self, real: PathBuf, bytes: u64) {
        self.writable.push(real);
        self.bytes += bytes;
    }

    /// Makes the process its own copy of `folder`, and returns where. Only in the sandbox does a link keep the
    /// original from being written, so only there are large files linked.
    pub fn copy_folder(
        &mut self,
        folder: &Path,
        listing: &Listing,
        is_sandboxed: bool,
        secrets: &Secrets,
    ) -> io::Result<PathBuf> {
        let real = folder.canonicalize()?;
        let beside = self.scratch.with_root(|root| root.mirror(real.parent().unwrap_or(&real)))?;
        let copy = self.copy.insert(tempfile::tempdir_in(beside)?).path().to_owned();
        let is_large = |path: &Path| path.symlink_metadata().is_ok_and(|file| file.len() > LARGEST_COPIED);
        // Installed packages are many small files, which no bot writes.
        let is_linked = |path: &Path| path.ends_with("node_modules") || (is_sandboxed && is_large(path));
        let copied = listing.copy(&real, &copy, secrets, is_linked)?;
        for path in copied.linked.iter().chain(&listing.tool_folders) {
            make_link(&real.join(path), &copy.join(path))?;
        }
        let large = copied.linked.iter().filter(|path| is_large(&real.join(path)));
        self.borrowed = large.map(|path| (real.join(path), copy.join(path))).collect();
        self.add_folder(copy.clone(), copied.bytes);
        Ok(copy)
    }

    /// Where the mirror can have no links, it gets a copy of each of these `real` files instead.
    pub fn copy_surroundings(
        &self,
        real: impl Iterator<Item = PathBuf>,
        secrets: &Secrets,
    ) -> io::Result<()> {
        for file in real.filter(|file| !secrets.has(file)) {
            let Some((folder, name)) = file.parent().zip(file.file_name()) else { continue };
            self.scratch.with_root(|root| {
                let place = root.mirror(folder)?.join(name);
                if place.exists() { Ok(()) } else { copy_entry(&file, &place) }
            })?;
        }
        Ok(())
    }

    /// Puts a process in the sandbox, where it can add `spare_bytes` to these files and read what is `readable`.
    pub fn wall_in(&self, restrictions: &mut Restrictions, readable: Vec<PathBuf>, spare_bytes: u64) {
        // A bot that lives directly in /tmp could otherwise read the other processes' files.
        restrictions.secrets.hide(self.own.path().parent().expect("it is in the run's folder"));
        restrictions.walls = Some(Walls {
            readable,
            writable: self.writable.clone(),
            shared_memory: self.shared_memory(),
            borrowed: self.borrowed.clone(),
            given_bytes: self.bytes,
            spare_bytes,
        });
    }
}
