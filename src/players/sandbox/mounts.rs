//! What a sandbox can read. A file is mounted only at its real path, where hiding it hides it for good, and the
//! symbolic links that lead to it are made again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::process::Command;

#[derive(Clone, Debug, Default)]
pub struct Mounts {
    /// Real paths.
    readable: BTreeSet<PathBuf>,
    /// Where each link is, and what it says.
    links: BTreeMap<PathBuf, PathBuf>,
    /// Folders that a path enters only to leave by `..`. They are empty, unless they are readable.
    passed: BTreeSet<PathBuf>,
}

impl Mounts {
    /// Makes an absolute `path` readable, if it exists.
    pub fn add(&mut self, path: &Path) {
        // This also rules out a loop of links.
        if let Ok(real) = path.canonicalize() {
            self.follow(PathBuf::new(), path);
            self.readable.insert(real);
        }
    }

    /// Where `path` leads from the real folder `here`. Each link on the way is noted.
    fn follow(&mut self, mut here: PathBuf, path: &Path) -> PathBuf {
        for part in path.components() {
            let next = here.join(part);
            if part == Component::ParentDir {
                self.passed.insert(here.clone());
                here.pop();
            } else if let Ok(target) = next.read_link() {
                here = self.follow(here, &target);
                self.links.insert(next, target);
            } else if part != Component::CurDir {
                here = next;
            }
        }
        here
    }

    pub fn can_read(&self, real: &Path) -> bool {
        real.ancestors().any(|outer| self.readable.contains(outer))
    }

    /// Whether anything in the `real` folder can be reached.
    pub fn shows_part_of(&self, real: &Path) -> bool {
        self.can_read(real)
            || self.readable.iter().chain(self.links.keys()).any(|path| path.starts_with(real))
    }

    /// Adds bubblewrap's arguments, given the `temporary` folder that it has made already.
    pub fn mount(&self, command: &mut Command, temporary: &Path) {
        for path in self.readable.iter().filter(|path| !path.parent().is_some_and(|it| self.can_read(it))) {
            command.arg("--ro-bind").args([path, path]);
        }
        for folder in self.passed.iter().filter(|folder| !self.can_read(folder)) {
            command.arg("--dir").arg(folder);
        }
        for (link, target) in &self.links {
            if !self.can_read(link) && !temporary.starts_with(link) {
                command.arg("--symlink").args([target, link]);
            }
        }
    }
}
