//! A player that runs a Rhai script.

mod api;
mod comparison;
mod constants;
mod convert;
mod error;
mod excerpt;
mod inspect;
mod interpreter;
mod limits;
mod linker;
mod locator;
mod maths;
mod source;
mod standard;
mod switch;
mod syntax;
mod toolkit;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use self::error::ScriptError;
use self::interpreter::Interpreter;
pub use self::limits::Host;
use self::limits::{Limits, Stop};
use self::source::Source;
use super::borrowing::is_expert_barred_here;
use super::cause::{Crash, CrashKind};
use super::player::is_little_memory;
use super::stderr_log::StderrLog;
use super::{Batching, Clock, Failure, FaultCause, Player, PlayerOptions, ScriptFile};
use crate::game::{Decision, Fault, Reason, SeatEvent, Turn};
use crate::protocol::{BotOptions, overlaid};
use crate::sys::{Error, Result, interrupt};

/// A script's memory limit unless another is given.
pub const DEFAULT_MEMORY: u64 = 512 << 20;

/// What dropped scripts have left in this process. Rhai never frees a value that holds itself.
static LEAKED_BYTES: AtomicU64 = AtomicU64::new(0);
/// Less than this is what a script made for us, such as its messages.
const SMALLEST_LEAK: u64 = 64 << 10;

#[derive(Clone, Copy)]
pub struct ScriptHosting {
    pub host: Host,
    pub memory_limit: u64,
    /// For the top level.
    pub start_time: Option<Duration>,
    /// For each call of `on_event`.
    pub event_time: Option<Duration>,
    pub is_expert_barred: bool,
}

impl Default for ScriptHosting {
    fn default() -> Self {
        Self {
            host: Host::OwnProcess,
            memory_limit: DEFAULT_MEMORY,
            start_time: None,
            event_time: None,
            is_expert_barred: is_expert_barred_here(),
        }
    }
}

pub struct Script {
    /// `None` only while it is dropped.
    interpreter: Option<Interpreter>,
    source: Rc<Source>,
    /// The options that it started with.
    declared: BotOptions,
    limits: Rc<Limits>,
    stderr_log: Rc<RefCell<StderrLog>>,
    wants_events: bool,
    hosting: ScriptHosting,
    /// Why it could not be loaded with the last options that it was given.
    options_error: Option<Error>,
    /// An error in `on_event`, which is reported at the script's next turn.
    event_error: Option<ScriptError>,
    timeout_line: Option<String>,
}

impl Script {
    /// Compiles the script and runs its top level, once.
    pub fn load(
        file: &ScriptFile,
        options: &BotOptions,
        stderr_log: StderrLog,
        hosting: ScriptHosting,
    ) -> Result<Self> {
        let source = Rc::new(Source::of(file));
        let stderr_log = Rc::new(RefCell::new(stderr_log));
        let limits = Rc::new(Limits::new(hosting.host, hosting.memory_limit));
        let loaded = limits.enforce(hosting.start_time, || {
            Interpreter::load(&source, options, &limits, &stderr_log, hosting.is_expert_barred)
        });
        let interpreter = loaded.inspect_err(|_| note_leak(&limits))?;
        Ok(Self {
            wants_events: interpreter.has_on_event,
            declared: interpreter.options.clone(),
            interpreter: Some(interpreter),
            source,
            limits,
            stderr_log,
            hosting,
            options_error: None,
            event_error: None,
            timeout_line: None,
        })
    }

    /// Its options with their defaults, found without running it.
    pub fn options_of(file: &ScriptFile) -> Result<BotOptions> {
        let source = Source::of(file);
        let program =
            interpreter::parse(source.script()).map_err(|error| Error::Input(source.report(&error)))?;
        Ok(inspect::apply_options(&program, &BotOptions::new()).1)
    }

    /// The benchmark's baseline: a function that calls `choose` on each of the turns, and does nothing else.
    pub fn bare_caller(file: &ScriptFile, turns: &[Turn]) -> Result<impl FnMut() -> Result<()> + use<>> {
        let source = Rc::new(Source::of(file));
        let limits = Rc::new(Limits::new(Host::OwnProcess, DEFAULT_MEMORY));
        let turns: Vec<_> = turns.iter().map(api::turn).collect();
        let mut interpreter = limits.enforce(None, || {
            Interpreter::load(&source, &BotOptions::new(), &limits, &Rc::default(), false)
        })?;
        Ok(move || {
            let mut call = |turn: &_| interpreter.call("choose", Clone::clone(turn)).map(drop);
            let called = limits.enforce(None, || turns.iter().try_for_each(&mut call));
            called.map_err(|error| Error::Input(source.summary(&error)))
        })
    }

    /// Whether scripts have leaked so much memory here that no more should run in this process.
    pub fn has_leaked_too_much() -> bool {
        LEAKED_BYTES.load(Ordering::Relaxed) > DEFAULT_MEMORY / 2
    }

    /// The line that was running, as `bot.rhai:3`, if it has run out of time.
    pub fn timeout_line(&self) -> Option<&str> {
        self.timeout_line.as_deref()
    }

    fn run<T>(&mut self, allowance: Option<Duration>, call: impl FnOnce(&mut Interpreter) -> T) -> T {
        let interpreter = self.interpreter.as_mut().expect("it is not being dropped");
        self.limits.enforce(allowance, || call(interpreter))
    }

    fn failure_for(&mut self, error: &ScriptError, clock: &mut Clock) -> Failure {
        if let Err(interrupted) = interrupt::check() {
            return interrupted.into();
        }
        self.stderr_log.borrow_mut().append(format!("{}\n", self.source.report(error)).as_bytes());
        Failure::Fault(match error.stop {
            Some(Stop::Time) => {
                self.timeout_line = self.source.line_of(error);
                time_out_at(self.timeout_line(), clock)
            }
            // The same forfeit as when the referee kills a script's process for this.
            Some(Stop::Memory) => {
                let kind = CrashKind::OverMemoryLimit(self.limits.memory_limit);
                FaultCause::Crash(Crash { kind, unfinished: None }).to_fault(clock)
            }
            _ => Fault::new(Reason::ScriptError, self.source.summary(error)),
        })
    }
}

/// A script's timeout, given the `line` that was running.
pub fn time_out_at(line: Option<&str>, clock: &mut Clock) -> Fault {
    clock.time_out(&line.map(|line| format!("; {line} was still running")).unwrap_or_default())
}

impl Player for Script {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Decision, Failure> {
        if let Some(stop) = self.options_error.take_if(|error| !matches!(error, Error::Input(_))) {
            return Err(stop.into());
        }
        if let Some(Error::Input(report)) = &self.options_error {
            self.stderr_log.borrow_mut().append(format!("{report}\n").as_bytes());
            return Err(Fault::new(Reason::ScriptError, report.lines().next().unwrap_or_default()).into());
        }
        if let Some(error) = self.event_error.take() {
            return Err(self.failure_for(&error, clock));
        }
        let answer = self.run(clock.allowance(), |interpreter| interpreter.choose(turn));
        let mut answer = answer.map_err(|error| self.failure_for(&error, clock))?;
        let spent = self.limits.read_clock();
        if let Ok(Decision { note: Some(note), .. }) = &mut answer {
            // It was made on the script's account, where it would count for ever if it were freed elsewhere.
            let scripts_copy = std::mem::replace(note, note.clone());
            self.limits.enforce(None, || drop(scripts_copy));
        }
        if clock.allowance().is_some_and(|allowance| spent > allowance) {
            return Err(time_out_at(None, clock).into());
        }
        clock.charge(spent);
        self.stderr_log.borrow_mut().check()?;
        answer.map_err(|kind| {
            let file = self.source.name();
            let problem = match kind.as_str() {
                "map" => {
                    "a map that `choose` returns must be like #{ tile: m.tile, end: m.end, note: \"why\" }"
                        .to_owned()
                }
                _ => format!("`choose` must return an entry of turn.legal, but it returned {kind}"),
            };
            let detail = format!("{file}: {problem}");
            Fault::new(Reason::ScriptError, detail).into()
        })
    }

    fn batching(&self) -> Batching {
        let is_stateless = self.interpreter.as_ref().is_some_and(|it| !it.may_keep_state);
        if is_stateless { Batching::SingleTurns } else { Batching::OneGameAtATime }
    }

    fn holds_little_memory(&self) -> bool {
        is_little_memory(self.limits.held_bytes(), self.limits.memory_limit)
    }

    fn options(&self) -> PlayerOptions {
        PlayerOptions { events: self.wants_events, skip_forced: false }
    }

    fn declared_options(&self) -> BotOptions {
        self.declared.clone()
    }

    /// Runs the top level again, so that the constants that are computed from the options follow them.
    fn set_options(&mut self, options: &BotOptions) {
        let options = overlaid(&self.declared, options);
        let Self { interpreter: Some(interpreter), source, limits, stderr_log, hosting, .. } = self else {
            return;
        };
        if options != interpreter.options {
            let reload = || {
                Interpreter::load(source, &options, limits, stderr_log, hosting.is_expert_barred)
                    .map(|new| *interpreter = new)
            };
            self.options_error = limits.enforce(hosting.start_time, reload).err();
        }
    }

    fn observe(&mut self, event: &SeatEvent) {
        if self.wants_events && self.event_error.is_none() {
            self.event_error =
                self.run(self.hosting.event_time, |interpreter| interpreter.on_event(event)).err();
        }
    }

    fn stderr_tail(&self) -> String {
        self.stderr_log.borrow().tail()
    }

    fn take_stderr(&mut self) -> String {
        self.stderr_log.borrow_mut().take_new()
    }

    fn dismiss(&mut self) {
        self.wants_events = false;
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        let interpreter = self.interpreter.take();
        self.limits.enforce(None, || drop(interpreter));
        note_leak(&self.limits);
    }
}

/// For a script whose values have all been dropped.
fn note_leak(limits: &Limits) {
    if limits.held_bytes() >= SMALLEST_LEAK {
        LEAKED_BYTES.fetch_add(limits.held_bytes(), Ordering::Relaxed);
    }
}
