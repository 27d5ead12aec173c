//! The check of a bot that asked for batches.

use super::outcome::{Check, Failing, text};
use crate::arena::batch::BatchSize;
use crate::bots::program::Program;
use crate::bots::{Clock, Failure, Player, TimeControl};
use crate::game::{Fault, Game, GameRng, Mode, Rules, Seed, Turn};
use crate::protocol::{Answer, MovesMessage, write_turns};
use crate::sys::Result;
use crate::text::shortened;

const TURNS: usize = 120;
const ADVICE: &str =
    r#"Answer `turns` with one line, {"moves":[...]}, that has a reply for each turn, in their order."#;

/// Asks turns of many games, in batches that grow as they do in a run.
pub fn check_batches(program: &mut Program, time: TimeControl) -> Result<Check> {
    let clock = Clock::for_batch(time);
    let (turns, history) = (sample_turns(clock.time_ms()), program.ready().history());
    let mut check = Check { name: "a batch of turns".to_owned(), passed: true, warning: None, failing: None };
    let (mut size, mut left) = (BatchSize::new(program.batching().largest(), time.per_move), &turns[..]);
    while let Some(batch) = left.split_off(..size.turns().min(left.len())).filter(|batch| !batch.is_empty()) {
        let (mut sent, mut reply, mut clock) = (Vec::new(), None, clock);
        write_turns(&mut sent, batch, history);
        let answered = program.ask(|out| out.extend_from_slice(&sent), &mut clock).and_then(|line| {
            reply = Some(shortened(&String::from_utf8_lossy(line), 300));
            Ok(judge_each(batch, MovesMessage::parse(line, batch)?)?)
        });
        let fault = match answered {
            Ok(()) => {
                size.note_answer(batch.len(), clock.thinking.total);
                continue;
            }
            Err(Failure::Fault(fault)) => fault,
            Err(Failure::Stop(error)) => return Err(error),
        };
        check.passed = false;
        check.failing = Some(Failing {
            problem: format!("{}: {}", fault.reason, fault.detail),
            position: None,
            sent: text(&sent),
            reply,
            stderr: program.stderr_tail(),
            advice: ADVICE.to_owned(),
        });
        break;
    }
    Ok(check)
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
