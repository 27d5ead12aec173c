//! A bot's side of the protocol: read each message, and answer those that need it.

use std::io::{self, Write};

use super::{BotOptions, OptionsMessage, Ready, TurnMessage, parse_object, write_line, write_reply};
use crate::game::{Attempt, Fault, Move, SeatEvent, Turn};
use crate::text::{LineReader, io_problem};

/// Speaks the protocol on stdin and stdout until the input ends, asking `choose` for each move.
///
/// # Errors
/// If a line is not a message of the protocol, or stdout cannot be written.
pub fn run_bot(name: &str, mut choose: impl FnMut(&Turn) -> Move) -> io::Result<()> {
    let input = LineReader::new("<stdin>".to_owned(), Box::new(io::stdin()));
    serve(name, &mut choose, input, io::stdout().lock()).map_err(io::Error::other)
}

/// What [`serve`] speaks for.
pub trait Bot {
    /// A move, or the fault to report in its place.
    fn choose(&mut self, turn: &Turn) -> Result<Attempt, Fault>;

    fn wants_events(&self) -> bool {
        false
    }

    fn observe(&mut self, _event: &SeatEvent) {}

    fn declared_options(&self) -> BotOptions {
        BotOptions::new()
    }

    fn set_options(&mut self, _options: &BotOptions) {}
}

impl<F: FnMut(&Turn) -> Move> Bot for F {
    fn choose(&mut self, turn: &Turn) -> Result<Attempt, Fault> {
        Ok(self(turn).into())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("<stdin>:{line}: {problem}")]
    BadLine { line: u64, problem: String },
    #[error("cannot reply: {}", io_problem(.0))]
    Write(io::Error),
}

/// Answers the messages in `input` until it ends.
pub fn serve(
    name: &str,
    bot: &mut impl Bot,
    mut input: LineReader,
    mut output: impl Write,
) -> Result<(), ServeError> {
    let mut reply = Vec::new();
    loop {
        reply.clear();
        let answered = match input.next_line() {
            Ok(None) => return Ok(()),
            Ok(Some(line)) => answer(line, name, bot, &mut reply),
            Err(cause) => Err(cause.to_string()),
        };
        answered.map_err(|problem| ServeError::BadLine { line: input.number(), problem })?;
        output.write_all(&reply).and_then(|()| output.flush()).map_err(ServeError::Write)?;
    }
}

fn answer(line: &[u8], name: &str, bot: &mut impl Bot, reply: &mut Vec<u8>) -> Result<(), String> {
    match ToBot::parse(line)? {
        ToBot::Hello => {
            write_line(
                reply,
                &Ready {
                    name: Some(name.to_owned()),
                    events: bot.wants_events(),
                    skip_forced: false,
                    options: bot.declared_options(),
                },
            );
        }
        ToBot::Turn(turn) => write_reply(reply, turn.own.id, &bot.choose(&turn)),
        ToBot::Event(event) => bot.observe(&event),
        ToBot::Options(message) => bot.set_options(&message.options),
        ToBot::Unknown => {}
    }
    Ok(())
}

#[allow(clippy::large_enum_variant, reason = "nearly every message is a turn, which a box would slow down")]
enum ToBot {
    Hello,
    Turn(Turn<'static>),
    Event(SeatEvent),
    Options(OptionsMessage),
    /// From a later protocol, and to be ignored.
    Unknown,
}

impl ToBot {
    fn parse(line: &[u8]) -> Result<Self, String> {
        if let Some(turn) = TurnMessage::parse_exact(line) {
            return turn.map(Self::Turn);
        }
        let message: serde_json::Value = parse_object(line)?;
        Ok(match message["type"].as_str() {
            Some("options") => Self::Options(parse_object(line)?),
            Some("turn") => Self::Turn(TurnMessage::parse(line)?),
            Some("hello") => Self::Hello,
            _ => serde_json::from_value(message).map_or(Self::Unknown, Self::Event),
        })
    }
}
