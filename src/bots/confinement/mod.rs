//! What each bot's process may reach: everything, all but the run's secrets, or only its sandbox.

mod private_files;
mod programs;
mod sandbox;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Once};

pub use self::private_files::PrivateFiles;
use self::private_files::Scratch;
use self::sandbox::Sandbox;
use super::BotSpec;
use crate::sys::Result;
use crate::sys::confine::{Restrictions, Rewritten, Secrets, check_support};

/// What a bot may write in the sandbox, and what a build may.
const PLAY_BYTES: u64 = 256 << 20;
const BUILD_BYTES: u64 = 2 << 30;

/// Which of a command's bots are other people's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HandedIn {
    #[default]
    Nobody,
    Folders,
    Everyone,
}

/// The default confines nobody.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    handed_in: HandedIn,
    /// `None` if nothing is confined.
    secrets: Option<Secrets>,
    /// Why this system cannot confine, if it was asked to.
    obstacle: Option<String>,
    rewritten: Rewritten,
    /// The real path of each entrant's folder, or else of its first file.
    entrants: Arc<[PathBuf]>,
    sandbox: Sandbox,
    scratch: Arc<Scratch>,
}

/// A process that is ready to be started.
pub struct Launch {
    pub command: Command,
    pub restrictions: Option<Restrictions>,
    /// They must be kept until it has ended.
    pub private_files: Option<PrivateFiles>,
}

impl From<Command> for Launch {
    fn from(command: Command) -> Self {
        Self { command, restrictions: None, private_files: None }
    }
}

impl Confinement {
    /// Confines as far as the system can. The sandbox will also open what is `allowed`.
    pub fn new(handed_in: HandedIn, mut secrets: Secrets, allowed: &[PathBuf]) -> Result<Self> {
        secrets.hide_standard_streams();
        let obstacle = check_support().err();
        let secrets = obstacle.is_none().then_some(secrets);
        Ok(Self { secrets, obstacle, sandbox: Sandbox::new(allowed)?, ..Self::off(handed_in) })
    }

    /// A folder that was handed in still plays in a private copy, so that it cannot change its own version.
    pub fn off(handed_in: HandedIn) -> Self {
        Self { handed_in, ..Self::default() }
    }

    /// Keeps these bots from reading each other, even if their files lie side by side.
    pub fn keep_apart<'a>(&mut self, entrants: impl Iterator<Item = &'a BotSpec>) {
        self.entrants = entrants.filter_map(|spec| places_of(spec).into_iter().next()).collect();
    }

    pub fn is_handed_in(&self, spec: &BotSpec) -> bool {
        self.handed_in == HandedIn::Everyone || (self.handed_in == HandedIn::Folders && spec.source.is_some())
    }

    pub fn is_sandboxed(&self, spec: &BotSpec) -> bool {
        self.secrets.is_some() && self.is_handed_in(spec)
    }

    /// Whether what the bot writes outlasts its process.
    pub fn can_save(&self, spec: &BotSpec) -> bool {
        !spec.is_builtin_or_script() && !self.is_sandboxed(spec)
    }

    /// The paths given with `--allow-read`, made absolute.
    pub fn allowed(&self) -> &[PathBuf] {
        self.sandbox.allowed()
    }

    pub fn is_secret(&self, path: &Path) -> bool {
        self.secrets.as_ref().is_some_and(|secrets| secrets.cover(path))
    }

    /// Whether a change to this file may be a bot's own doing. Of unconfined bots we cannot tell.
    pub fn may_have_written(&self, file: &Path) -> bool {
        self.secrets.is_none() || self.rewritten.may_have(file)
    }

    pub fn hide_new_file(&self, file: &Path) {
        self.secrets.iter().for_each(|secrets| secrets.add_file(file));
    }

    /// How to start a bot's program. A failure is the host's.
    pub fn for_program(&self, spec: &BotSpec, program: &Path, arguments: &[String]) -> io::Result<Launch> {
        let mut launch = self.guarded(Command::new(program));
        launch.command.args(arguments);
        if spec.folder != Path::new("") {
            launch.command.current_dir(&spec.folder);
        }
        let is_sandboxed = self.is_sandboxed(spec);
        if is_sandboxed || (self.is_handed_in(spec) && spec.source.is_some()) {
            let mut files = PrivateFiles::new(&self.scratch)?;
            if let Some(listing) = spec.listing() {
                let copy =
                    files.copy_folder(&spec.folder, &listing, is_sandboxed, |path| self.is_secret(path))?;
                launch.command.current_dir(copy);
            }
            if is_sandboxed {
                let readable = self.sandbox.readable_by(spec, program, arguments);
                sandbox::enclose(&mut launch.command, &files);
                if let Some(restrictions) = &mut launch.restrictions {
                    self.hide_rivals(spec, &readable, &mut restrictions.secrets);
                    files.wall_in(restrictions, readable, PLAY_BYTES);
                }
            }
            launch.private_files = Some(files);
        }
        launch.command.envs(spec.environment.iter().cloned());
        Ok(launch)
    }

    /// How to run a folder's build, a shell `script`, in `copy`. That holds `bytes` already.
    pub fn for_build(&self, spec: &BotSpec, script: &str, copy: &Path, bytes: u64) -> io::Result<Launch> {
        let mut launch = self.guarded(Command::new("/bin/sh"));
        launch.command.args(["-c", script]).current_dir(copy);
        if self.is_sandboxed(spec) {
            let mut files = PrivateFiles::new(&self.scratch)?;
            files.add_folder(copy.canonicalize()?, bytes);
            let readable = self.sandbox.readable_by_build(script);
            sandbox::enclose(&mut launch.command, &files);
            sandbox::lend_crates(&mut launch.command, &files)?;
            if let Some(restrictions) = &mut launch.restrictions {
                self.hide_rivals(spec, &readable, &mut restrictions.secrets);
                files.wall_in(restrictions, readable, BUILD_BYTES);
            }
            launch.private_files = Some(files);
        }
        Ok(launch)
    }

    fn hide_rivals(&self, spec: &BotSpec, readable: &[PathBuf], secrets: &mut Secrets) {
        let own = places_of(spec);
        let open: Vec<PathBuf> = readable.iter().filter_map(|path| path.canonicalize().ok()).collect();
        for rival in self.entrants.iter() {
            let is_in_reach = open.iter().any(|folder| rival.starts_with(folder));
            if is_in_reach && !own.iter().any(|place| place.starts_with(rival)) {
                secrets.hide(rival);
            }
        }
    }

    /// The command with the user's rights, less the secrets and other processes.
    fn guarded(&self, mut command: Command) -> Launch {
        static WARNING: Once = Once::new();
        if let Some(obstacle) = &self.obstacle {
            let warning = format!("warning: bots run unconfined, and could read the deals: {obstacle}\n");
            WARNING.call_once(|| drop(io::stderr().write_all(warning.as_bytes())));
        }
        let Some(secrets) = self.secrets.clone() else { return command.into() };
        for (name, _) in std::env::vars_os().filter(|(_, value)| tells_the_seed(&value.to_string_lossy())) {
            command.env_remove(name);
        }
        Launch {
            restrictions: Some(Restrictions { secrets, walls: None, rewritten: self.rewritten.clone() }),
            ..command.into()
        }
    }
}

/// The real paths of a bot's folder, if that is its own, and of the files that it names.
fn places_of(spec: &BotSpec) -> Vec<PathBuf> {
    let folder = spec.source.as_ref().map(|source| source.folder.path.clone());
    let folder = folder.or_else(|| spec.owns_folder.then(|| spec.folder.clone()));
    folder.into_iter().chain(spec.files()).filter_map(|path| path.canonicalize().ok()).collect()
}

/// Whether a variable's `value` is our command line, as sudo keeps it, or a seed that was given there. A short number
/// could be any setting, and is easy to guess anyway.
fn tells_the_seed(value: &str) -> bool {
    let words = || std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let is_given = || {
        let mut pairs = words().zip(words().skip(1));
        pairs.any(|(flag, word)| {
            (flag == "--seed" && word == value) || word.strip_prefix("--seed=") == Some(value)
        })
    };
    value.contains("--seed") || (value.len() > 4 && value.parse::<u64>().is_ok() && is_given())
}
