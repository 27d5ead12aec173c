//! `dekabes bot`: a built-in or a script as a program that speaks the protocol.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use super::spec::Kind;
use super::stderr_log::StderrLog;
use super::{BotSpec, BuiltinPlayer, Clock, Failure, Player, Script, TimeControl, advice};
use crate::game::{Attempt, Fault, Reason, SeatEvent, Turn};
use crate::protocol::{Bot, ServeError, serve};
use crate::sys::{Error, Result, read_lines};

/// Our clock runs this much longer than the referee's, so that it is always the referee that calls a timeout.
const CLOCK_MARGIN: Duration = Duration::from_millis(250);

/// Serves a built-in or a script on stdin and stdout.
pub fn serve_spec(spec: &BotSpec) -> Result<()> {
    let player = match &spec.kind {
        Kind::Builtin(builtin) => BuiltinPlayer::boxed(*builtin),
        Kind::Script(file) => {
            Box::new(Script::load(file, Rc::new(RefCell::new(StderrLog::to_stderr())), None, None)?)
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
    let served = serve(
        &spec.name(None),
        &mut PlayerAsBot(player),
        read_lines(Path::new("-"))?,
        std::io::stdout().lock(),
    );
    served.map_err(|error| match error {
        ServeError::Write(cause) => Error::host("reply", &cause),
        ServeError::BadLine { .. } => Error::input(error),
    })
}

struct PlayerAsBot(Box<dyn Player>);

impl Bot for PlayerAsBot {
    fn choose(&mut self, turn: &Turn) -> Result<Attempt, Fault> {
        let per_move = Some(Duration::from_millis(turn.time_ms().into()) + CLOCK_MARGIN);
        let mut clock = Clock::new(TimeControl { per_move, bank: Duration::ZERO });
        self.0.choose(turn, &mut clock).map_err(|failure| match failure {
            Failure::Fault(fault) => fault,
            Failure::Stop(error) => Fault::new(Reason::ScriptError, error),
        })
    }

    fn wants_events(&self) -> bool {
        self.0.options().events
    }

    fn observe(&mut self, event: &SeatEvent) {
        self.0.observe(event);
    }
}
