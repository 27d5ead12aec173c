//! Starts a copy of a bot: one running instance, which plays one seat at a time.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;

use super::program::{Link, MemoryLimit, Program, handshake};
use super::script::Script;
use super::spec::Kind;
use super::stderr_log::StderrLog;
use super::trace::Trace;
use super::{BotSpec, BuiltinPlayer, Player, Sandbox, StartError, TimeControl, advice};
use crate::sys::Error;

/// A script's memory limit unless another is given. Rhai limits the size of each value, but not their total.
const SCRIPT_MEMORY: u64 = 512 << 20;

/// Looked up once: after a rebuild the system would name the old, deleted file.
static OWN_BINARY: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_exe().unwrap_or_else(|_| "dekabes".into()));

/// How bots are run.
#[derive(Clone, Debug, Default)]
pub struct Hosting {
    pub time: TimeControl,
    pub start_time: Option<Duration>,
    /// How long a copy has to exit after its input ends.
    pub exit_time: Duration,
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

impl Hosting {
    /// Starts a copy, which `tag` names in the trace and among the bot logs.
    pub fn start(&self, spec: &BotSpec, tag: &str) -> Result<Started, StartError> {
        let player: Box<dyn Player> = match &spec.kind {
            Kind::Builtin(builtin) => BuiltinPlayer::boxed(*builtin),
            Kind::Script(file) if self.trust_scripts => {
                let stderr_log = Rc::new(RefCell::new(self.stderr_log(tag)?));
                let script = Script::load(file, stderr_log, self.start_time, self.time.per_move);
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

    /// Runs the bot as a process, whatever its kind, and sends it nothing yet.
    pub fn spawn(&self, spec: &BotSpec, tag: &str) -> Result<Link, StartError> {
        let (program, arguments) = spec.command(&OWN_BINARY);
        let explain = |cause| StartError::of_spawn(&cause, program, &spec.folder);
        let command = match &self.sandbox {
            Some(sandbox) => sandbox.command_for(spec, program, &arguments).map_err(explain)?,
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
        let may_fork = self.sandbox.is_some() || !spec.is_builtin_or_script();
        let memory_limit = bytes.map(|bytes| MemoryLimit { bytes, may_fork });
        Link::spawn(command, self.stderr_log(tag)?, self.trace(tag), memory_limit).map_err(explain)
    }

    /// Sends `hello` and waits for `ready`.
    pub fn greet(&self, mut link: Link, spec: &BotSpec) -> Result<Program, StartError> {
        match handshake(&mut link, self.start_time) {
            Ok(Ok(ready)) => Ok(Program::new(link, ready)),
            Ok(Err(failure)) => {
                let advice = advice::on_handshake(&failure, spec, self.sandbox.is_some());
                Err(StartError::Bot { cause: format!("{failure}{advice}"), stderr: link.stderr_tail() })
            }
            Err(error) => Err(StartError::Stop(error)),
        }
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
