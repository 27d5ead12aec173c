//! What each bot's process may reach: everything, all but the run's secrets, or only its sandbox.

mod private_files;
mod programs;
mod sandbox;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Once};

pub use self::private_files::PrivateFiles;
use self::private_files::Scratch;
use self::sandbox::Sandbox;
use super::BotSpec;
use crate::sys::confine::{self, Restrictions, Rewritten, Secrets};
use crate::sys::{HAS_SYMBOLIC_LINKS, Result, shell};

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

impl HandedIn {
    pub fn includes(self, spec: &BotSpec) -> bool {
        self == Self::Everyone || (self == Self::Folders && spec.source.is_some())
    }
}

/// The default confines nobody.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    handed_in: HandedIn,
    /// `None` if nothing is confined.
    secrets: Option<Secrets>,
    /// Why this system cannot confine, if it was asked to. It then hides the secrets as well as it can.
    obstacle: Option<&'static str>,
    rewritten: Rewritten,
    /// The real path of each entrant's folder, as given and as run, or else of its first file.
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
    /// Whether it is a script's process, which sees to it that it dies with us.
    pub is_self_bound: bool,
}

impl From<Command> for Launch {
    fn from(command: Command) -> Self {
        Self { command, restrictions: None, private_files: None, is_self_bound: false }
    }
}

impl Confinement {
    /// Confines as far as the system can. Our own streams are added to the `secrets`.
    /// The sandbox will also open what is `allowed`.
    pub fn new(handed_in: HandedIn, secrets: Secrets, allowed: &[PathBuf]) -> Result<Self> {
        Ok(Self {
            secrets: Some(secrets),
            obstacle: confine::obstacle(),
            sandbox: Sandbox::new(allowed)?,
            ..Self::off(handed_in)
        })
    }

    /// A folder that was handed in still plays in a private copy, so that it cannot change its own version.
    pub fn off(handed_in: HandedIn) -> Self {
        Self { handed_in, ..Self::default() }
    }

    /// Keeps these bots from reading each other, even if their files lie side by side.
    pub fn keep_apart<'a>(&mut self, entrants: impl Iterator<Item = &'a BotSpec>) {
        let hidden_of =
            |spec: &BotSpec| places_of(spec).into_iter().take(if spec.source.is_some() { 2 } else { 1 });
        self.entrants = entrants.flat_map(hidden_of).collect();
    }

    pub fn is_handed_in(&self, spec: &BotSpec) -> bool {
        self.handed_in.includes(spec)
    }

    pub fn is_sandboxed(&self, spec: &BotSpec) -> bool {
        self.is_enforced() && self.is_handed_in(spec)
    }

    fn is_enforced(&self) -> bool {
        self.secrets.is_some() && self.obstacle.is_none()
    }

    /// Whether what the bot writes outlasts its process.
    pub fn can_save(&self, spec: &BotSpec) -> bool {
        !spec.is_builtin_or_script() && !self.is_sandboxed(spec)
    }

    /// The paths given with `--allow-read`, made absolute.
    pub fn allowed(&self) -> &[PathBuf] {
        self.sandbox.allowed()
    }

    /// All that no process may reach. An unconfined run has nothing.
    pub fn secrets(&self) -> Secrets {
        let Some(mut secrets) = self.secrets.clone() else { return Secrets::default() };
        secrets.hide_standard_streams();
        secrets
    }

    /// Whether a change to this file may be a bot's own doing. Of unconfined bots we cannot tell.
    pub fn may_have_written(&self, file: &Path) -> bool {
        !self.is_enforced() || self.rewritten.may_have(file)
    }

    pub fn hide_new_file(&self, file: &Path) {
        if let Some(secrets) = &self.secrets {
            secrets.add_file(file);
        }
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
                let copy = files.copy_folder(&spec.folder, &listing, is_sandboxed, &self.secrets())?;
                launch.command.current_dir(copy);
            }
            if !HAS_SYMBOLIC_LINKS {
                files.copy_surroundings(spec.files_outside_its_folder(), &self.secrets())?;
            }
            if is_sandboxed {
                let readable = self.sandbox.readable_by(spec, program, arguments);
                self.put_in_sandbox(&mut launch, spec, &files, readable, PLAY_BYTES);
            }
            launch.private_files = Some(files);
        }
        launch.command.envs(spec.environment.iter().cloned());
        Ok(launch)
    }

    /// How to run a folder's build, a shell `script`, in `copy`. That holds `bytes` already.
    pub fn for_build(&self, spec: &BotSpec, script: &str, copy: &Path, bytes: u64) -> io::Result<Launch> {
        let mut launch = self.guarded(shell::command(script));
        launch.command.current_dir(copy);
        if self.is_sandboxed(spec) {
            let mut files = PrivateFiles::new(&self.scratch)?;
            files.add_folder(copy.canonicalize()?, bytes);
            self.put_in_sandbox(
                &mut launch,
                spec,
                &files,
                self.sandbox.readable_by_build(script),
                BUILD_BYTES,
            );
            sandbox::lend_crates(&mut launch.command, &files)?;
            launch.private_files = Some(files);
        }
        Ok(launch)
    }

    /// The process can then add `spare_bytes` to its `files`, and read what is `readable` but for its rivals.
    fn put_in_sandbox(
        &self,
        launch: &mut Launch,
        spec: &BotSpec,
        files: &PrivateFiles,
        readable: Vec<PathBuf>,
        spare_bytes: u64,
    ) {
        sandbox::set_environment(&mut launch.command, files);
        let restrictions = launch.restrictions.as_mut().expect("a sandboxed process is guarded");
        let own = places_of(spec);
        let open: Vec<PathBuf> = readable.iter().filter_map(|path| path.canonicalize().ok()).collect();
        for rival in self.entrants.iter() {
            let is_in_reach = open.iter().any(|folder| rival.starts_with(folder));
            if is_in_reach && !own.iter().any(|place| place.starts_with(rival)) {
                restrictions.secrets.hide(rival);
            }
        }
        files.wall_in(restrictions, readable, spare_bytes);
    }

    /// The command with the user's rights, less the secrets and other processes.
    fn guarded(&self, mut command: Command) -> Launch {
        static WARNING: Once = Once::new();
        if let Some(obstacle) = self.obstacle {
            let warning = format!("warning: bots run unconfined, and could read the deals: {obstacle}\n");
            WARNING.call_once(|| drop(io::stderr().write_all(warning.as_bytes())));
        }
        if self.secrets.is_none() {
            return command.into();
        }
        for name in variables_with_the_seed() {
            command.env_remove(name);
        }
        let restrictions =
            Restrictions { secrets: self.secrets(), walls: None, rewritten: self.rewritten.clone() };
        Launch { restrictions: Some(restrictions), ..command.into() }
    }
}

/// The real paths of a bot's folder, if that is its own, and of the files that it names.
fn places_of(spec: &BotSpec) -> Vec<PathBuf> {
    let given = spec.own_folder().map(Path::to_owned);
    let inner = spec.source.as_ref().map(|source| source.folder.path.clone());
    given.into_iter().chain(inner).chain(spec.files()).filter_map(|path| path.canonicalize().ok()).collect()
}

/// Those that hold our command line, as sudo keeps it, or a seed that was given there. A short number could be any
/// setting, and is easy to guess anyway.
fn variables_with_the_seed() -> impl Iterator<Item = OsString> {
    let typed: String = std::env::args_os().map(|word| format!("{} ", word.display())).collect();
    let typed = typed.replace("--seed=", "--seed ");
    std::env::vars_os().filter_map(move |(name, value)| {
        let value = value.to_string_lossy();
        let is_the_seed = value.len() > 4 && typed.contains(&format!("--seed {value} "));
        (is_the_seed || value.contains("--seed")).then_some(name)
    })
}
