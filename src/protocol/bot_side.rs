//! A bot's side of the protocol: read each message, and answer those that need it.

use std::io::{self, Write};
use std::num::NonZeroU64;

use serde::Deserialize;

use super::batch::write_moves;
use super::{
    Answer, BotOptions, OptionsMessage, Ready, TurnMessage, TurnsMessage, parse_object, write_line,
    write_reply,
};
use crate::game::{Decision, Fault, Move, Note, Reason, SeatEvent, Turn};
use crate::text::{LineReader, count, io_problem};

/// Speaks the protocol on stdin and stdout until the input ends, asking `choose` for each move.
///
/// # Errors
/// If a line is not a message of the protocol, or stdout cannot be written.
pub fn run_bot(name: &str, mut choose: impl FnMut(&Turn) -> Move) -> io::Result<()> {
    serve_on_standard_streams(name, &mut choose)
}

/// As [`run_bot`], but `choose` also says why. The referee keeps that note in the transcript, for `replay` and
/// `review` to show, and sends it to no seat. An empty note is none.
///
/// ```no_run
/// fn main() -> std::io::Result<()> {
///     dekabes::run_bot_with_notes("heaviest", |turn| {
///         let best = turn.legal().iter().max_by_key(|it| it.tile.weight()).expect("a turn has a legal move");
///         (best, format!("it weighs {}", best.tile.weight()))
///     })
/// }
/// ```
///
/// # Errors
/// If a line is not a message of the protocol, or stdout cannot be written.
pub fn run_bot_with_notes(name: &str, choose: impl FnMut(&Turn) -> (Move, String)) -> io::Result<()> {
    serve_on_standard_streams(name, &mut BotWithNotes(choose))
}

/// As [`run_bot`], but `choose` gets up to `batch` turns at once, each from a different game, and returns a move
/// for each, in order. That is faster for a quick bot, and lets a neural network rate many positions in one call.
///
/// ```no_run
/// use dekabes::{Move, Turn};
///
/// fn heaviest(turn: &Turn) -> Move {
///     turn.legal().iter().max_by_key(|it| it.tile.weight()).expect("a turn has a legal move")
/// }
///
/// fn main() -> std::io::Result<()> {
///     dekabes::run_batched_bot("heaviest", 256, |turns| turns.iter().map(heaviest).collect())
/// }
/// ```
///
/// # Errors
/// If `batch` is 0, a line is not a message of the protocol, or stdout cannot be written.
pub fn run_batched_bot(name: &str, batch: usize, choose: impl FnMut(&[Turn]) -> Vec<Move>) -> io::Result<()> {
    let batch = NonZeroU64::new(batch as u64)
        .ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "a batch must hold at least one turn"))?;
    serve_on_standard_streams(name, &mut BatchedBot { batch, choose })
}

fn serve_on_standard_streams(name: &str, bot: &mut impl Bot) -> io::Result<()> {
    let input = LineReader::new("<stdin>".to_owned(), Box::new(io::stdin()));
    serve(name, bot, input, io::stdout().lock()).map_err(io::Error::other)
}

/// What [`serve`] speaks for.
pub trait Bot {
    fn choose(&mut self, turn: &Turn) -> Answer;

    /// An answer for each turn, in order.
    fn choose_each(&mut self, turns: &[Turn]) -> Vec<Answer> {
        turns.iter().map(|turn| self.choose(turn)).collect()
    }

    /// Reads a batch in a form of the bot's own into `turns`, or gives `None`.
    fn read_batch(&self, _line: &[u8], _turns: &mut Vec<Turn<'static>>) -> Option<()> {
        None
    }

    /// Its answer to `hello`, without the name.
    fn ready(&self) -> Ready {
        Ready::default()
    }

    fn observe(&mut self, _event: &SeatEvent) {}

    fn set_options(&mut self, _options: &BotOptions) {}
}

impl<F: FnMut(&Turn) -> Move> Bot for F {
    fn choose(&mut self, turn: &Turn) -> Answer {
        Ok(self(turn).into())
    }
}

struct BotWithNotes<F>(F);

impl<F: FnMut(&Turn) -> (Move, String)> Bot for BotWithNotes<F> {
    fn choose(&mut self, turn: &Turn) -> Answer {
        let (chosen, note) = (self.0)(turn);
        Ok(Decision { attempt: chosen.into(), note: Note::new(&note) })
    }
}

struct BatchedBot<F> {
    batch: NonZeroU64,
    choose: F,
}

impl<F: FnMut(&[Turn]) -> Vec<Move>> Bot for BatchedBot<F> {
    fn choose(&mut self, turn: &Turn) -> Answer {
        self.choose_each(std::slice::from_ref(turn)).remove(0)
    }

    fn choose_each(&mut self, turns: &[Turn]) -> Vec<Answer> {
        let moves = (self.choose)(turns);
        if moves.len() == turns.len() {
            return moves.into_iter().map(|chosen| Ok(chosen.into())).collect();
        }
        let detail =
            format!("`choose` returned {} for {}", count(moves.len(), "move"), count(turns.len(), "turn"));
        vec![Err(Fault::new(Reason::ScriptError, detail)); turns.len()]
    }

    fn ready(&self) -> Ready {
        Ready { batch: Some(self.batch), ..Ready::default() }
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
    let mut turns = Vec::new();
    loop {
        reply.clear();
        let answered = match input.next_line() {
            Ok(None) => return Ok(()),
            Ok(Some(line)) => answer(line, Some(name), bot, &mut turns, &mut reply),
            Err(cause) => Err(cause.to_string()),
        };
        answered.map_err(|problem| ServeError::BadLine { line: input.number(), problem })?;
        output.write_all(&reply).and_then(|()| output.flush()).map_err(ServeError::Write)?;
    }
}

/// Adds the answer to one message to `reply`, if it needs one. `batch` is only memory to use again.
pub fn answer(
    line: &[u8],
    name: Option<&str>,
    bot: &mut impl Bot,
    batch: &mut Vec<Turn<'static>>,
    reply: &mut Vec<u8>,
) -> Result<(), String> {
    if bot.read_batch(line, batch).is_some() {
        write_moves(reply, batch, &bot.choose_each(batch));
        return Ok(());
    }
    let kind = serde_json::from_slice(line).map(|Head { kind }| kind).unwrap_or_default();
    match kind.as_str() {
        "hello" => write_line(reply, &Ready { name: name.map(str::to_owned), ..bot.ready() }),
        "options" => bot.set_options(&parse_object::<OptionsMessage>(line)?.options),
        "turn" => {
            let turn = TurnMessage::parse(line)?;
            write_reply(reply, turn.own.id, &bot.choose(&turn));
        }
        "turns" => {
            let turns = TurnsMessage::parse(line)?;
            write_moves(reply, &turns, &bot.choose_each(&turns));
        }
        // An object that is no event is from a later protocol, and is ignored.
        _ => serde_json::from_value(parse_object(line)?).iter().for_each(|event| bot.observe(event)),
    }
    Ok(())
}

/// A line's `type`. Reading only that is much quicker than reading all of it as a `Value`.
#[derive(Deserialize)]
struct Head {
    #[serde(rename = "type")]
    kind: String,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, GameRng, Mode, Rules, Seed};
    use crate::protocol::{Reply, turn_text};

    #[test]
    fn the_referee_reads_back_a_library_bots_note() {
        let mut game = Game::new(Mode::Teams, Rules::default(), 1);
        game.advance(&mut GameRng::new(Seed(1).into(), 1, 1, None), |_| {});
        let turn = Turn::of(&game, 1000);
        let opening = turn.legal().first().unwrap();
        for (given, kept) in [("a \"double\"\nopens", Some("a \"double\"\nopens")), ("", None)] {
            let mut bot = BotWithNotes(|_: &Turn| (opening, given.to_owned()));
            let mut line = Vec::new();
            answer(turn_text(&turn).as_bytes(), None, &mut bot, &mut Vec::new(), &mut line).unwrap();
            let Decision { attempt, note } = Reply::parse(line.trim_ascii(), &turn).unwrap();
            assert_eq!((attempt, note.as_ref().map(Note::text)), (opening.into(), kept));
        }
    }
}
