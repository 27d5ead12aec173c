//! Starts a player for a bot, in a process of its own or in ours.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::borrowing::{NO_EXPERT_VARIABLE, borrow, is_expert_barred_here};
use super::build::{Build, BuildLimits};
use super::confinement::{Confinement, HandedIn, Launch};
use super::denials::with_notes;
use super::exit_time::ExitTime;
use super::handover::{HANDOVER_FLAG, Handover};
use super::program::{HandshakeFailure, Link, MemoryLimit, Program, SlownessTest, TIME_TO_STOP, handshake};
use super::script::{DEFAULT_MEMORY, Host, Script, ScriptHosting};
use super::script_file::Import;
use super::spec::Kind;
use super::stderr_log::{StderrLog, Trace};
use super::{
    BotFolder, BotSpec, BuiltinPlayer, FaultCause, OwnTimes, Player, ScriptFile, StartError, TimeControl,
};
use crate::protocol::write_line;
use crate::sys::{Error, LargeStack, is_usable_name, own_binary};

/// How bots are run.
#[derive(Clone, Debug, Default)]
pub struct Hosting {
    /// That of a bot with none of its own.
    pub time: TimeControl,
    pub own_times: OwnTimes,
    /// Whether a program that misses its first move is tested to learn why. That can take seconds.
    pub tests_slowness: bool,
    pub start_time: Option<Duration>,
    /// How long a process has to exit after its input ends. Without this, that depends on the bot.
    pub exit_time: Option<Duration>,
    pub build_time: Option<Duration>,
    pub trust_scripts: bool,
    pub memory_limit: Option<u64>,
    pub bot_logs: Option<PathBuf>,
    pub trace: bool,
    pub confinement: Confinement,
    /// The bots that may not borrow `expert`.
    pub without_expert: HandedIn,
}

pub struct Started {
    pub player: Box<dyn Player>,
    pub name: String,
}

impl Hosting {
    pub fn time_of(&self, spec: &BotSpec) -> TimeControl {
        TimeControl { per_move: spec.move_time.map_or(self.time.per_move, |own| own.limit()), ..self.time }
    }

    /// Starts a player, which `tag` names in the trace and among the bot logs.
    pub fn start(&self, spec: &BotSpec, tag: &str) -> Result<Started, StartError> {
        let spec = &*self.built(spec)?;
        let player: Box<dyn Player> = match &spec.kind {
            Kind::Builtin(builtin) => {
                let borrowed = borrow(*builtin, is_expert_barred_here());
                BuiltinPlayer::boxed(borrowed.map_err(|barred| StartError::bot(barred.to_string()))?)
            }
            Kind::Script(file) if self.trust_scripts && !Script::has_leaked_too_much() => {
                Box::new(self.load_trusted(file, spec, tag)?)
            }
            _ => {
                let program = self.greet(self.spawn(spec, tag)?, spec)?;
                let name = spec.name(program.ready().name.as_deref());
                return Ok(Started { player: Box::new(program), name });
            }
        };
        Ok(Started { player, name: spec.name(None) })
    }

    /// The bot as it can be run: a folder with a `build` is built first, unless this version has been.
    pub fn built<'a>(&self, spec: &'a BotSpec) -> Result<Cow<'a, BotSpec>, StartError> {
        let spec = match (Build::of(spec, &self.confinement), &spec.source) {
            (Some(build), Some(source)) if spec.needs_build => {
                let folder =
                    build.run(BuildLimits { time: self.build_time, memory_bytes: self.memory_limit })?;
                let built =
                    BotSpec { folder, needs_build: false, ..spec.clone() }.running(&source.folder.command);
                Cow::Owned(built.map_err(|error| StartError::bot(error.to_string()))?)
            }
            _ => Cow::Borrowed(spec),
        };
        // We read a script ourselves, so the sandbox cannot keep a folder from naming a rival's.
        if let (Kind::Script(file), Some(_)) = (&spec.kind, &spec.source)
            && self.confinement.is_sandboxed(&spec)
            && spec.folder.join(&file.path).exists()
            && !BotFolder::holds(&spec.folder, &spec.folder.join(&file.path))
        {
            return Err(StartError::bot(
                "its script lies outside its folder, which the sandbox forbids".to_owned(),
            ));
        }
        if let Kind::Script(file) = &spec.kind
            && file.imports.iter().any(Import::is_data)
        {
            let secrets = self.confinement.secrets();
            // A league's folder is secret as a whole, and an entrant's own files lie in it.
            let mut is_secret = file.paths().into_iter().map(|path| secrets.has(&spec.folder.join(path)));
            if is_secret.next() == Some(false) && is_secret.any(|it| it) {
                return Err(StartError::bot(
                    "it loads a file of this run's, which no bot may read".to_owned(),
                ));
            }
        }
        Ok(spec)
    }

    /// What the bot's `build` printed, if it has one.
    pub fn build_output(&self, spec: &BotSpec) -> Option<String> {
        Build::of(spec, &self.confinement).map(|build| build.output())
    }

    fn load_trusted(&self, file: &ScriptFile, spec: &BotSpec, tag: &str) -> Result<Script, StartError> {
        let stack = LargeStack::of_this_thread()
            .map_err(|cause| StartError::Stop(Error::host("reserve a stack for --trust-scripts", &cause)))?;
        let options = ScriptHosting {
            host: Host::Referee(stack),
            memory_limit: self.script_memory(),
            start_time: self.start_time,
            event_time: self.time_of(spec).per_move,
            is_expert_barred: self.bars_expert(spec) || is_expert_barred_here(),
        };
        Script::load(file, &spec.options, self.stderr_log(tag)?, options).map_err(|error| match error {
            Error::Input(cause) => StartError::bot(cause),
            other => StartError::Stop(other),
        })
    }

    fn bars_expert(&self, spec: &BotSpec) -> bool {
        !matches!(spec.kind, Kind::Builtin(_)) && self.without_expert.includes(spec)
    }

    fn script_memory(&self) -> u64 {
        self.memory_limit.unwrap_or(DEFAULT_MEMORY)
    }

    /// Runs the bot as a process, whatever its kind, and does not yet send `hello`.
    pub fn spawn(&self, spec: &BotSpec, tag: &str) -> Result<Link, StartError> {
        match &spec.kind {
            Kind::Program { program, arguments } => {
                let explain = |cause| StartError::of_spawn(&cause, program, &spec.folder);
                let launch = self
                    .confinement
                    .for_program(spec, program, arguments)
                    .map_err(|cause| StartError::Stop(Error::host("make a bot's temporary files", &cause)))?;
                let memory_limit = self.memory_limit.map(|bytes| MemoryLimit { bytes, may_fork: true });
                self.link(launch, spec, memory_limit, tag)?.map_err(explain)
            }
            Kind::Builtin(builtin) => {
                self.spawn_own(spec, &["bot", &builtin.to_string()], self.memory_limit, tag)
            }
            Kind::Script(file) => {
                let handover = Handover::new(spec, file, self.script_memory());
                // The name is there only for people who list processes.
                let arguments = ["bot", &format!("--{HANDOVER_FLAG}"), "--", &handover.name];
                let mut link = self.spawn_own(spec, &arguments, Some(handover.memory_limit), tag)?;
                let mut line = Vec::new();
                write_line(&mut line, &handover);
                link.hand_over(line);
                Ok(link)
            }
        }
    }

    fn link(
        &self,
        mut launch: Launch,
        spec: &BotSpec,
        memory_limit: Option<MemoryLimit>,
        tag: &str,
    ) -> Result<io::Result<Link>, StartError> {
        if self.bars_expert(spec) {
            launch.command.env(NO_EXPERT_VARIABLE, "1");
        }
        let bot = (spec.folder.clone(), spec.text.clone());
        let exit_time = ExitTime::of(bot, self.exit_time, self.confinement.can_save(spec));
        Ok(Link::spawn(launch, self.stderr_log(tag)?, self.trace(tag), memory_limit, exit_time))
    }

    /// Runs the binary that began this run, which confines itself. No bot is to blame if that fails.
    fn spawn_own(
        &self,
        spec: &BotSpec,
        arguments: &[&str],
        memory_limit: Option<u64>,
        tag: &str,
    ) -> Result<Link, StartError> {
        let explain = |cause| match StartError::of_spawn(&cause, Path::new("dekabes"), Path::new("")) {
            StartError::Bot { .. } => {
                StartError::Stop(Error::host("start another process of dekabes", &cause))
            }
            stop => stop,
        };
        let mut command = own_binary::command().map_err(explain)?;
        command.args(arguments);
        let memory_limit = memory_limit.map(|bytes| MemoryLimit { bytes, may_fork: false });
        let launch = Launch { is_self_bound: matches!(spec.kind, Kind::Script(_)), ..command.into() };
        self.link(launch, spec, memory_limit, tag)?.map_err(explain)
    }

    /// Sends `hello` and waits for `ready`.
    pub fn greet(&self, mut link: Link, spec: &BotSpec) -> Result<Program, StartError> {
        let is_script = matches!(spec.kind, Kind::Script(_));
        match handshake(&mut link, self.start_time) {
            Ok(Ok(ready)) => {
                // A script that is out of time is stopped, and says which line it was on.
                let slowness_test = (self.tests_slowness && !is_script).then(|| SlownessTest::of(spec));
                let mut program = Program::new(link, ready, is_script, slowness_test);
                // A script was handed its options with its text.
                if !is_script {
                    program.set_options(&spec.options);
                }
                Ok(program)
            }
            Ok(Err(failure)) => {
                if is_script
                    && matches!(failure, HandshakeFailure::NoLine { cause: FaultCause::Timeout(_), .. })
                {
                    // It then says on stderr which line of its top level was running, and exits.
                    link.say_time_is_up();
                    link.ending_by(Instant::now() + TIME_TO_STOP);
                }
                let stderr = with_notes(&link.stderr_tail(), &link.denial_notes());
                Err(StartError::of_handshake(&failure, spec, stderr))
            }
            Err(error) => Err(StartError::Stop(error)),
        }
    }

    fn stderr_log(&self, tag: &str) -> Result<StderrLog, StartError> {
        let is_plain = |c: char| c.is_alphanumeric() || "_-#.".contains(c);
        let stem: String = tag.chars().map(|c| if is_plain(c) { c } else { '_' }).collect();
        let name = format!("{}.log", stem.trim_start_matches('.'));
        let name = if is_usable_name(&name) { name } else { format!("_{name}") };
        let log = self.bot_logs.as_ref().map(|folder| folder.join(name));
        let stderr_log = StderrLog::new(log.as_deref(), self.trace(tag)).map_err(StartError::Stop)?;
        if let Some(file) = &log {
            self.confinement.hide_new_file(file);
        }
        Ok(stderr_log)
    }

    fn trace(&self, tag: &str) -> Option<Trace> {
        self.trace.then(|| Trace(tag.to_owned()))
    }
}
