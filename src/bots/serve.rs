//! `dekabes bot`: a built-in or a script as a program that speaks the protocol.

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::Path;
use std::time::Duration;

use super::borrowing::{borrow, is_expert_barred_here};
use super::handover::{Handover, Stopped};
use super::packed::read_packed;
use super::script::{Host, ScriptHosting};
use super::spec::Kind;
use super::stderr_log::StderrLog;
use super::{
    Batching, BotSpec, BuiltinPlayer, Clock, Failure, Player, Script, Setting, TimeControl, advice,
    changed_options,
};
use crate::game::{Fault, Reason, SeatEvent, Turn};
use crate::protocol::{Answer, Bot, BotOptions, MAX_BATCH, Ready, ServeError, serve, write_line};
use crate::sys::{
    CAN_MEASURE_MEMORY, Error, Result, confine, die_with_parent, interrupt, own_binary, read_lines,
};

/// A script that no referee of ours started stops by itself, this long after the time that its turn allows.
const CLOCK_MARGIN: Duration = Duration::from_millis(250);

/// Serves a built-in or a script on stdin and stdout.
pub fn serve_spec(spec: &BotSpec, settings: &[Setting]) -> Result<()> {
    let name = spec.name(None);
    let options_for = |declared: &BotOptions| {
        let mut own = Vec::new();
        for setting in settings {
            let (_, without_name) = setting.assign(std::slice::from_ref(&name), declared)?;
            own.push(without_name);
        }
        changed_options(&name, declared, &own)
    };
    let player = match &spec.kind {
        Kind::Builtin(builtin) => {
            // It has no options, so this refuses any setting.
            options_for(&BotOptions::new())?;
            BuiltinPlayer::boxed(borrow(*builtin, is_expert_barred_here()).map_err(Error::input)?)
        }
        Kind::Script(file) => {
            let values = options_for(&Script::options_of(file)?)?;
            Box::new(Script::load(file, &values, StderrLog::to_stderr(), ScriptHosting::default())?)
        }
        Kind::Program { program, arguments } if arguments.is_empty() && !program.exists() => {
            return Err(Error::Input(advice::on_missing_program(program, &spec.folder)));
        }
        Kind::Program { .. } => {
            return Err(Error::input(format_args!(
                "`{}` is not a built-in or a .rhai script; a program speaks the protocol by itself",
                spec.text
            )));
        }
    };
    serve_on_standard_streams(
        &name,
        &mut PlayerAsBot { player, is_script: matches!(spec.kind, Kind::Script(_)) },
    )
}

/// Serves the script that the referee hands over on stdin.
pub fn serve_handover() -> Result<()> {
    own_binary::restore_process_name();
    interrupt::watch_for_time_up()?;
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(|cause| Error::host("read the script", &cause))?;
    let handover: Handover = serde_json::from_str(&line)
        .map_err(|problem| Error::input(format_args!("the referee handed over no script: {problem}")))?;
    die_with_parent(handover.referee).map_err(|cause| Error::host("follow the referee", &cause))?;
    let host = if CAN_MEASURE_MEMORY { Host::MeasuredProcess } else { Host::OwnProcess };
    let options = ScriptHosting { host, memory_limit: handover.memory_limit, ..ScriptHosting::default() };
    // Rhai gives a script no way out. This is for a mistake in it, or in us.
    confine::seal_own_process();
    let script = Script::load(&handover.file(), &handover.options, StderrLog::to_stderr(), options)?;
    serve_on_standard_streams(&handover.name, &mut RefereesScript(script))
}

fn serve_on_standard_streams(name: &str, bot: &mut impl Bot) -> Result<()> {
    let served = serve(name, bot, read_lines(Path::new("-"))?, io::stdout().lock());
    served.map_err(|error| match error {
        ServeError::Write(cause) => Error::host("reply", &cause),
        ServeError::BadLine { .. } => Error::input(error),
    })
}

struct PlayerAsBot {
    player: Box<dyn Player>,
    is_script: bool,
}

impl Bot for PlayerAsBot {
    fn choose(&mut self, turn: &Turn) -> Answer {
        let per_move = Some(Duration::from_millis(turn.time_ms().into()) + CLOCK_MARGIN);
        choose_within(per_move, &mut *self.player, turn)
    }

    fn ready(&self) -> Ready {
        if self.is_script { ready_of(&*self.player) } else { Ready::default() }
    }

    fn observe(&mut self, event: &SeatEvent) {
        self.player.observe(event);
    }

    fn set_options(&mut self, options: &BotOptions) {
        self.player.set_options(options);
    }
}

/// A script that runs on the referee's clock alone.
struct RefereesScript(Script);

impl Bot for RefereesScript {
    fn choose(&mut self, turn: &Turn) -> Answer {
        let answer = choose_within(None, &mut self.0, turn);
        if let Some(stopped_at) = self.0.timeout_line().map(str::to_owned) {
            let mut line = Vec::new();
            write_line(&mut line, &Stopped { stopped_at });
            // If the referee has gone, writing the reply will find that out.
            let _ = io::stdout().write_all(&line);
        }
        answer
    }

    fn ready(&self) -> Ready {
        ready_of(&self.0)
    }

    fn read_batch(&self, line: &[u8], turns: &mut Vec<Turn<'static>>) -> Option<()> {
        read_packed(line, turns)
    }

    fn observe(&mut self, event: &SeatEvent) {
        self.0.observe(event);
    }

    fn set_options(&mut self, options: &BotOptions) {
        self.0.set_options(options);
    }
}

fn ready_of(script: &dyn Player) -> Ready {
    Ready {
        events: script.options().events,
        batch: NonZeroU64::new(MAX_BATCH as u64).filter(|_| script.batching() != Batching::OneGameAtATime),
        options: script.declared_options(),
        ..Ready::default()
    }
}

fn choose_within(per_move: Option<Duration>, player: &mut dyn Player, turn: &Turn) -> Answer {
    let mut clock = Clock::new(TimeControl { per_move, bank: Duration::ZERO });
    player.choose(turn, &mut clock).map_err(|failure| match failure {
        Failure::Fault(fault) => fault,
        Failure::Stop(error) => Fault::new(Reason::ScriptError, error),
    })
}
