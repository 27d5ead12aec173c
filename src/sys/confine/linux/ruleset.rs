//! The files that Landlock lets a process use.
//!
//! A rule can only allow, and it covers all that lies beneath. So a folder that leads to a secret gets no rule, and
//! each of its other entries gets one. The supervisor opens what is added to such a folder later.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
};
use rustix::fs::{Mode, OFlags};

use crate::sys::confine::{Restrictions, Secrets, Walls};
use crate::sys::entries_of;
use crate::sys::os::FileId;

const LEVEL: ABI = ABI::V2;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

type Rights = BitFlags<AccessFs>;

pub struct Ruleset {
    pub file: OwnedFd,
    pub granted: Granted,
}

/// The files and folders that have a rule.
#[derive(Default)]
pub struct Granted {
    pub listable: HashSet<FileId>,
    pub readable: HashSet<FileId>,
    pub writable: HashSet<FileId>,
}

impl Ruleset {
    pub fn of(Restrictions { secrets, walls, .. }: &Restrictions) -> io::Result<Self> {
        // Moving a file to another folder counts as a use of it, so nothing can be moved out of a secret folder.
        let uses = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Refer;
        let handled = if walls.is_some() { AccessFs::from_all(LEVEL) } else { uses };
        let rules = landlock::Ruleset::default().handle_access(handled).and_then(landlock::Ruleset::create);
        let mut builder =
            Builder { rules: rules.map_err(io::Error::other)?, granted: Granted::default(), secrets };
        match walls {
            Some(walls) => builder.allow_within(walls)?,
            None => builder.allow_around_secrets(Path::new("/"), uses)?,
        }
        let file = Option::from(builder.rules).ok_or(io::ErrorKind::Unsupported)?;
        Ok(Self { file, granted: builder.granted })
    }
}

struct Builder<'a> {
    rules: RulesetCreated,
    granted: Granted,
    secrets: &'a Secrets,
}

impl Builder<'_> {
    fn allow_within(&mut self, walls: &Walls) -> io::Result<()> {
        for real in walls.readable.iter().filter_map(|path| path.canonicalize().ok()) {
            if !self.secrets.has(&real) {
                self.allow_around_secrets(&real, AccessFs::from_read(LEVEL))?;
            }
        }
        for path in DEVICES.map(Path::new).into_iter().chain(walls.writable.iter().map(PathBuf::as_path)) {
            if let Some(file) = locate(path)? {
                self.allow(&file, AccessFs::from_all(LEVEL))?;
            }
        }
        Ok(())
    }

    fn allow_around_secrets(&mut self, root: &Path, rights: Rights) -> io::Result<()> {
        let above = &self.secrets.above;
        // These are named as well as found, since a folder on the way may be one that we cannot list.
        let on_the_way = above.iter().map(|(path, _)| path).filter(|path| path.starts_with(root));
        let mut waiting: Vec<PathBuf> = on_the_way.cloned().chain([root.to_owned()]).collect();
        let mut listed = HashSet::new();
        while let Some(path) = waiting.pop() {
            // It shows every process. The supervisor opens the parts of it that show no other.
            if path.starts_with("/proc") {
                continue;
            }
            let Some(file) = locate(&path)? else { continue };
            let Ok(found) = file.metadata() else { continue };
            let id = FileId::of(&found);
            if found.is_symlink() || self.secrets.has_real(&path, &[id]) {
                continue;
            }
            if path != Path::new("/") && above.iter().all(|&(_, folder)| folder != id) {
                self.allow(&file, rights)?;
            } else if listed.insert(id) {
                self.allow(&file, rights & AccessFs::ReadDir)?;
                waiting.extend(entries_of(&path));
            }
        }
        Ok(())
    }

    fn allow(&mut self, file: &File, rights: Rights) -> io::Result<()> {
        let found = file.metadata()?;
        let rights = if found.is_dir() { rights } else { rights & AccessFs::from_file(LEVEL) };
        if rights.is_empty() {
            return Ok(());
        }
        // The kernel refuses a rule for a few kinds of file. Those stay closed, which is safe.
        if (&mut self.rules).add_rule(PathBeneath::new(file, rights)).is_ok() {
            let id = FileId::of(&found);
            self.granted.listable.extend(rights.contains(AccessFs::ReadDir).then_some(id));
            self.granted.readable.extend(rights.contains(AccessFs::ReadFile).then_some(id));
            self.granted.writable.extend(rights.contains(AccessFs::WriteFile).then_some(id));
        }
        Ok(())
    }
}

/// `None` if the file is gone or closed to us. Running out of descriptors is an error.
fn locate(path: &Path) -> io::Result<Option<File>> {
    match rustix::fs::open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()) {
        Ok(file) => Ok(Some(file.into())),
        Err(cause @ (rustix::io::Errno::MFILE | rustix::io::Errno::NFILE)) => Err(cause.into()),
        Err(_) => Ok(None),
    }
}
