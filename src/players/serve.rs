//! The bot's end of the protocol: a player behind stdin and stdout.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use super::chatter::Chatter;
use super::script::Script;
use super::spec::{Kind, not_found};
use super::{BotSpec, Clock, Failure, Player, TimeControl};
use crate::error::{Error, Result};
use crate::protocol::{self, Ready, TurnMessage};
use crate::rules::{Attempt, Move};
use crate::text::LineReader;
use crate::view::Turn;

/// The referee keeps the clock. Ours runs a little longer, so that its ruling always comes first.
const CLOCK_MARGIN: Duration = Duration::from_millis(250);

/// Speaks the protocol on stdin and stdout until the input ends, asking `choose` for each move.
///
/// # Errors
/// If a line is not a message of the protocol, or stdout cannot be written.
pub fn run_bot(name: &str, choose: impl FnMut(&Turn) -> Move) -> io::Result<()> {
    serve(name, &mut Function(choose)).map_err(|error| io::Error::other(error.to_string()))
}

struct Function<F>(F);

impl<F: FnMut(&Turn) -> Move> Player for Function<F> {
    fn choose(&mut self, turn: &Turn, _: &mut Clock) -> Result<Attempt, Failure> {
        Ok(self.0(turn).into())
    }
}

/// Serves a built-in or a script.
pub fn serve_spec(spec: &BotSpec) -> Result<()> {
    let name = spec.name(None);
    match &spec.kind {
        Kind::Builtin(builtin) => serve(&name, &mut { *builtin }),
        Kind::Script(path) => {
            serve(&name, &mut Script::load(path, Rc::new(RefCell::new(Chatter::to_stderr())), None, None)?)
        }
        Kind::Program { program, arguments } if arguments.is_empty() && !program.exists() => {
            Err(Error::Input(not_found(program, &spec.folder)))
        }
        Kind::Program { .. } => Err(Error::input(format_args!(
            "`{}` is not a built-in or a .rhai script; a program speaks the protocol by itself",
            spec.text
        ))),
    }
}

fn serve(name: &str, player: &mut dyn Player) -> Result<()> {
    let mut input = LineReader::open(Path::new("-"))?;
    let mut stdout = io::stdout().lock();
    let mut reply = Vec::new();
    loop {
        reply.clear();
        let answered = match input.next_line() {
            Ok(None) => return Ok(()),
            Ok(Some(line)) => answer(line, name, player, &mut reply),
            Err(cause) => Err(Error::input(cause)),
        };
        answered.map_err(|error| match error {
            Error::Input(problem) => Error::Input(format!("<stdin>:{}: {problem}", input.number())),
            other => other,
        })?;
        stdout
            .write_all(&reply)
            .and_then(|()| stdout.flush())
            .map_err(|cause| Error::host("reply", &cause))?;
    }
}

fn answer(line: &[u8], name: &str, player: &mut dyn Player, reply: &mut Vec<u8>) -> Result<()> {
    if !line.starts_with(br#"{"type":"turn","#) {
        let message: serde_json::Value = protocol::parse_object(line).map_err(Error::Input)?;
        match message["type"].as_str() {
            Some("turn") => {}
            Some("hello") => {
                let (name, events) = (Some(name.to_owned()), player.wishes().events);
                protocol::write_line(reply, &Ready { name, events, skip_forced: false });
                return Ok(());
            }
            _ => {
                // What is not an event is a message from a later protocol, to be ignored.
                if let Ok(event) = serde_json::from_value(message) {
                    player.observe(&event);
                }
                return Ok(());
            }
        }
    }
    let turn = TurnMessage::parse(line).map_err(Error::Input)?;
    let per_move = Some(Duration::from_millis(turn.time_ms().into()) + CLOCK_MARGIN);
    let answer = match player.choose(&turn, &mut Clock::new(TimeControl { per_move, bank: Duration::ZERO })) {
        Ok(attempt) => Ok(attempt),
        Err(Failure::Fault(fault)) => Err(fault),
        Err(Failure::Stop(error)) => return Err(error),
    };
    protocol::write_reply(reply, turn.own.id, &answer);
    Ok(())
}
