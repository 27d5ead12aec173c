//! Starting a copy of a bot.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::io::Errno;

use super::program::{Link, MemoryLimit, Program};
use super::script::Script;
use super::spec::{Kind, not_found};
use super::stderr_log::{StderrLog, Trace};
use super::{BotSpec, BuiltinPlayer, Clock, Failure, Player, Sandbox, TimeControl};
use crate::game::{Attempt, Fault, Reason, Turn};
use crate::sys::{Error, shown_path};
use crate::text::{plain, shortened};

/// A script's memory limit unless another is given. Rhai's own limits bound no total.
const SCRIPT_MEMORY: u64 = 512 << 20;

/// Looked up once: after a rebuild the system would name the old, deleted file.
static OWN_BINARY: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_exe().unwrap_or_else(|_| "dekabes".into()));

/// How bots are run.
#[derive(Clone, Debug, Default)]
pub struct Hosting {
    pub time: TimeControl,
    pub start_time: Option<Duration>,
    pub trust_scripts: bool,
    pub memory_limit: Option<u64>,
    pub bot_logs: Option<PathBuf>,
    pub trace: bool,
    pub sandbox: Option<Sandbox>,
}

pub struct Started {
    pub player: Box<dyn Player>,
    pub name: String,
}

#[derive(Debug)]
pub enum StartError {
    /// The bot's own doing.
    Bot {
        cause: String,
        stderr: String,
    },
    Stop(Error),
}

impl StartError {
    fn bot(cause: String) -> Self {
        Self::Bot { cause, stderr: String::new() }
    }

    /// The error for a bot that cannot start before game 1.
    pub fn into_error(self, spec: &BotSpec) -> Error {
        let (cause, stderr) = match self {
            Self::Bot { cause, stderr } => (cause, stderr),
            Self::Stop(error) => return error,
        };
        let place =
            if spec.owns_folder { format!(" in {}", shown_path(&spec.folder)) } else { String::new() };
        let mut message = format!("cannot start `{}`{place}: {cause}", shortened(&spec.typed(), 200));
        for line in stderr.lines() {
            message += &format!("\n  | {line}");
        }
        Error::Input(message)
    }

    /// A player that forfeits its game, for a bot that cannot start in mid-run.
    pub fn into_forfeiter(self) -> Result<Box<dyn Player>, Error> {
        match self {
            Self::Bot { cause, stderr } => {
                let fault = Fault::new(Reason::Crash, format_args!("could not be restarted: {cause}"));
                Ok(Box::new(Absent { fault, stderr }))
            }
            Self::Stop(error) => Err(error),
        }
    }
}

struct Absent {
    fault: Fault,
    stderr: String,
}

impl Player for Absent {
    fn choose(&mut self, _: &Turn, _: &mut Clock) -> Result<Attempt, Failure> {
        Err(self.fault.clone().into())
    }

    fn dismiss(&mut self) -> String {
        std::mem::take(&mut self.stderr)
    }
}

impl Hosting {
    /// Starts a copy, which `tag` names in the trace and among the bot logs.
    pub fn start(&self, spec: &BotSpec, tag: &str) -> Result<Started, StartError> {
        let player: Box<dyn Player> = match &spec.kind {
            Kind::Builtin(builtin) => BuiltinPlayer::boxed(*builtin),
            Kind::Script(path) if self.trust_scripts => {
                let stderr_log = Rc::new(RefCell::new(self.stderr_log(tag)?));
                let script =
                    Script::load(&spec.folder.join(path), stderr_log, self.start_time, self.time.per_move);
                Box::new(script.map_err(|error| match error {
                    Error::Input(cause) => StartError::bot(cause),
                    other => StartError::Stop(other),
                })?)
            }
            _ => {
                let program = self.greet(self.spawn(spec, tag)?, spec)?;
                let name = spec.name(program.ready().name.as_deref());
                return Ok(Started { player: Box::new(program), name });
            }
        };
        Ok(Started { player, name: spec.name(None) })
    }

    /// Runs the bot as a process, whatever its kind, and says nothing to it yet.
    pub fn spawn(&self, spec: &BotSpec, tag: &str) -> Result<Link, StartError> {
        let (program, arguments) = spec.command(&OWN_BINARY);
        let explain = |cause| explain_spawn_failure(&cause, program, &spec.folder);
        let command = match &self.sandbox {
            Some(sandbox) => sandbox.enclose(spec, program, &arguments).map_err(explain)?,
            None => {
                let mut command = Command::new(program);
                command.args(arguments).envs(spec.environment.iter().cloned());
                if spec.folder != Path::new("") {
                    command.current_dir(&spec.folder);
                }
                command
            }
        };
        let bytes = self.memory_limit.or(matches!(spec.kind, Kind::Script(_)).then_some(SCRIPT_MEMORY));
        let may_fork = self.sandbox.is_some() || !spec.is_served();
        let memory_limit = bytes.map(|bytes| MemoryLimit { bytes, may_fork });
        Link::spawn(command, self.stderr_log(tag)?, self.trace(tag), memory_limit).map_err(explain)
    }

    pub fn greet(&self, link: Link, spec: &BotSpec) -> Result<Program, StartError> {
        Program::greet(link, spec, self.start_time).map_err(|refusal| match refusal {
            StartError::Bot { cause, stderr } if self.sandbox.is_some() && !spec.is_served() => {
                StartError::Bot {
                    cause: format!("{cause}. If --sandbox hides a file that it needs, add --allow-read PATH"),
                    stderr,
                }
            }
            other => other,
        })
    }

    fn stderr_log(&self, tag: &str) -> Result<StderrLog, StartError> {
        let is_plain = |c: char| c.is_alphanumeric() || "_-#.".contains(c);
        let stem: String = tag.chars().map(|c| if is_plain(c) { c } else { '_' }).collect();
        let log =
            self.bot_logs.as_ref().map(|folder| folder.join(format!("{}.log", stem.trim_start_matches('.'))));
        StderrLog::new(log.as_deref(), self.trace(tag)).map_err(StartError::Stop)
    }

    fn trace(&self, tag: &str) -> Option<Trace> {
        self.trace.then(|| Trace(tag.to_owned()))
    }
}

fn explain_spawn_failure(cause: &io::Error, program: &Path, folder: &Path) -> StartError {
    let shown = shortened(&program.to_string_lossy(), 200);
    match Errno::from_io_error(cause) {
        Some(Errno::MFILE | Errno::NFILE) => StartError::Stop(Error::Host(
            "too few file descriptors to start another bot; lower --concurrency, or raise `ulimit -n`"
                .to_owned(),
        )),
        Some(Errno::AGAIN | Errno::NOMEM) => StartError::Stop(Error::Host(format!(
            "cannot start another bot ({}); lower --concurrency",
            plain(cause)
        ))),
        Some(Errno::NOENT) => StartError::bot(not_found(program, folder)),
        Some(Errno::ACCESS) => StartError::bot(format!(
            "{shown} is not executable; `chmod +x` it, or give the command that runs it, in quotes"
        )),
        Some(Errno::NOEXEC) => {
            StartError::bot(format!("{shown} is not a program for this machine, or lacks a #! line"))
        }
        _ => StartError::bot(plain(cause)),
    }
}
