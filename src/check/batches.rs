//! The check of a bot that asked for batches.

use super::outcome::{Check, Failing, text};
use crate::arena::BatchSize;
use crate::bots::program::Program;
use crate::bots::{Clock, Failure, Player, TimeControl};
use crate::game::{Fault, Game, GameRng, Mode, Rules, Seed, Turn};
use crate::protocol::{Answer, MovesMessage, write_turns};
use crate::sys::Result;
use crate::text::shortened;

const NAME: &str = "a batch of turns";
const TURNS: usize = 120;
const ADVICE: &str =
    r#"Answer `turns` with one line, {"moves":[...]}, that has a reply for each turn, in their order."#;

/// Asks turns of many games, in batches that grow as they do in a run.
pub fn check_batches(program: &mut Program, time: TimeControl) -> Result<Check> {
    let clock = Clock::for_batch(time);
    let turns = sample_turns(clock.time_ms());
    let mut size = BatchSize::new(program.batching().largest(), time.per_move);
    let mut left = &turns[..];
    while !left.is_empty() {
        let batch;
        (batch, left) = left.split_at(size.turns().min(left.len()));
        let mut clock = clock;
        if let Some(failing) = ask_batch(program, batch, &mut clock)? {
            return Ok(Check::new(NAME, Some(failing)));
        }
        size.note_answer(batch.len(), clock.thinking.total);
    }
    Ok(Check::new(NAME, None))
}

fn ask_batch(program: &mut Program, batch: &[Turn], clock: &mut Clock) -> Result<Option<Failing>> {
    let mut sent = Vec::new();
    write_turns(&mut sent, batch, program.ready().history());
    let mut reply = None;
    let answered = program.ask(|out| out.extend_from_slice(&sent), clock).and_then(|line| {
        reply = Some(shortened(&String::from_utf8_lossy(line), 300));
        Ok(judge_each(batch, MovesMessage::parse(line, batch)?)?)
    });
    match answered {
        Ok(()) => Ok(None),
        Err(Failure::Stop(error)) => Err(error),
        Err(Failure::Fault(fault)) => Ok(Some(Failing {
            problem: format!("{}: {}", fault.reason, fault.detail),
            position: None,
            sent: text(&sent),
            reply,
            stderr: program.stderr_tail(),
            advice: ADVICE.to_owned(),
        })),
    }
}

fn judge_each(turns: &[Turn], answers: Vec<Answer>) -> Result<(), Fault> {
    for (index, (turn, answer)) in turns.iter().zip(answers).enumerate() {
        turn.judge_answer(answer).map_err(|Fault { reason, detail }| {
            Fault::new(reason, format_args!("moves[{index}]: {detail}"))
        })?;
    }
    Ok(())
}

/// A turn from each of many games, at different points of the first round.
fn sample_turns(time_ms: u32) -> Vec<Turn<'static>> {
    let turn_of = |number: u64| {
        let mut game = Game::new(Mode::Teams, Rules::default(), number);
        let mut rng = GameRng::new(Seed(1).into(), number, number, None);
        for _ in 0..number % 20 {
            game.advance(&mut rng, |_| {})?;
            game.play(game.legal().pick(game.turn_seed()).into(), |_| {}).ok()?;
        }
        game.advance(&mut rng, |_| {}).map(|_| Turn::of(&game, time_ms).to_owned())
    };
    (1..).filter_map(turn_of).take(TURNS).collect()
}
