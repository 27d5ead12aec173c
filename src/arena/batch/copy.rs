//! Asks one copy of a bot its waiting turns, and finds the game to blame when it fails.

use std::time::Duration;

use super::game::{GameObserver, RunningGame};
use super::size::BatchSize;
use crate::ai::position::position_line;
use crate::arena::pool::{Pool, Slot};
use crate::bots::{BadOutput, Batching, Clock, Failure, FaultCause, ForfeitReport, Player, TimeControl};
use crate::game::{Fault, Turn};
use crate::protocol::turn_text;
use crate::sys::Result;

pub struct BatchedCopy {
    pub slot: Slot,
    pub batching: Batching,
    pub size: BatchSize,
    /// A batch has one move's time, and no bank.
    batch_time: TimeControl,
    last_asked: Asked,
    /// Forfeits for output that followed an answer, each due at the next turn of the game with that number.
    late_forfeits: Vec<(u64, ForfeitReport)>,
    /// The first of them, and how many batches have failed though none of their turns failed alone.
    pub failed_batches: Option<(Fault, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Asked {
    Nothing,
    Game(u64),
    Batch(usize),
}

impl BatchedCopy {
    pub fn new(slot: Slot, batching: Batching, per_move: Option<Duration>) -> Self {
        Self {
            slot,
            batching,
            size: BatchSize::new(batching.largest(), per_move),
            batch_time: TimeControl { per_move, bank: Duration::ZERO },
            last_asked: Asked::Nothing,
            late_forfeits: Vec::new(),
            failed_batches: None,
        }
    }

    /// Has each of the games play or forfeit the turn that is due.
    pub fn answer<O: GameObserver>(
        &mut self,
        pool: &mut Pool,
        mut games: &mut [Box<RunningGame<O>>],
    ) -> Result<()> {
        while !games.is_empty() {
            // A restarted copy may have asked for less than the first.
            let size = self.size.turns().min(pool.copy(self.slot)?.batching().largest());
            let size = games
                .iter()
                .take(size)
                .take_while(|game| self.late_forfeit(game.number).is_none())
                .count()
                .max(1);
            let batch = games.split_off_mut(..size).expect("there are that many");
            match batch {
                [game] => self.ask_alone(pool, game).map(drop)?,
                _ => self.ask_together(pool, batch)?,
            }
        }
        Ok(())
    }

    /// Forgets what a game that has ended was owed.
    pub fn end_game(&mut self, number: u64) {
        self.late_forfeits.retain(|&(game, _)| game != number);
    }

    fn ask_together<O: GameObserver>(
        &mut self,
        pool: &mut Pool,
        games: &mut [Box<RunningGame<O>>],
    ) -> Result<()> {
        let (player, mut clock) = (pool.copy(self.slot)?, Clock::new(self.batch_time));
        let turns: Vec<_> = games.iter().map(|game| game.turn()).collect();
        let answers = match player.choose_each(&turns, &mut clock) {
            Ok(answers) => answers,
            Err(Failure::Stop(error)) => return Err(error),
            Err(Failure::Fault(fault)) => {
                let report = ForfeitReport::new(player, &turns[0], fault);
                return self.recover(pool, games, report);
            }
        };
        self.last_asked = Asked::Batch(games.len());
        self.size.note_answer(games.len(), clock.thinking.total);
        let share = clock.thinking.total / games.len() as u32;
        for (game, answer) in games.iter_mut().zip(answers) {
            game.charge(share);
            match game.play(answer) {
                Ok(()) => {}
                // A script fails again alone, and then its stderr ends with this error and not another game's.
                Err(_) if self.batching == Batching::Script => self.ask_alone(pool, game).map(drop)?,
                Err(fault) => {
                    let report = ForfeitReport::new(pool.copy(self.slot)?, &game.turn(), fault);
                    game.forfeit(ForfeitReport { is_in_batch: true, ..report });
                }
            }
        }
        Ok(())
    }

    /// After a batch has failed as a whole, asks a new copy its turns singly.
    fn recover<O: GameObserver>(
        &mut self,
        pool: &mut Pool,
        games: &mut [Box<RunningGame<O>>],
        report: ForfeitReport,
    ) -> Result<()> {
        let mut is_explained = self.blame_earlier_answer(&report, None);
        self.stop(pool);
        for game in &mut *games {
            is_explained |= !self.ask_alone(pool, game)?;
        }
        if !is_explained {
            self.note_failed_batch(games.len(), report.fault);
        }
        Ok(())
    }

    /// Returns whether the game played its turn, and did not forfeit it.
    fn ask_alone<O: GameObserver>(&mut self, pool: &mut Pool, game: &mut RunningGame<O>) -> Result<bool> {
        if let Some(place) = self.late_forfeit(game.number) {
            let (turn, position) = (turn_text(&game.turn()), position_line(&game.turn()));
            game.forfeit(ForfeitReport { turn, position, ..self.late_forfeits.swap_remove(place).1 });
            return Ok(false);
        }
        let player = pool.copy(self.slot)?;
        let Some(report) = self.try_turn(player, game)? else {
            self.last_asked = Asked::Game(game.number);
            return Ok(true);
        };
        let is_innocent = self.blame_earlier_answer(&report, Some(game.number));
        self.stop(pool);
        if is_innocent {
            return self.ask_alone(pool, game);
        }
        game.forfeit(report);
        Ok(false)
    }

    /// Plays the player's move, or returns the forfeit that it has earned.
    fn try_turn<O: GameObserver>(
        &mut self,
        player: &mut dyn Player,
        game: &mut RunningGame<O>,
    ) -> Result<Option<ForfeitReport>> {
        let (turn, clock) = game.turn_and_clock();
        let (time_ms, before) = (turn.time_ms(), clock.thinking.total);
        let answer = match player.choose(&turn, clock) {
            Ok(attempt) => Ok(attempt),
            Err(Failure::Fault(fault)) => Err(fault),
            Err(Failure::Stop(error)) => return Err(error),
        };
        self.size.note_answer(1, clock.thinking.total - before);
        let fault = game.play(answer).err();
        Ok(fault.map(|fault| ForfeitReport::new(player, &Turn::of(&game.game, time_ms), fault)))
    }

    /// Output that was already waiting is the fault of the question before. Returns whether that was another game's.
    fn blame_earlier_answer(&mut self, report: &ForfeitReport, game: Option<u64>) -> bool {
        if !matches!(report.cause, Some(FaultCause::BadOutput(BadOutput::Unrequested(_)))) {
            return false;
        }
        match self.last_asked {
            Asked::Game(earlier) if Some(earlier) != game => {
                self.late_forfeits.push((earlier, report.clone()))
            }
            Asked::Batch(turns) => self.note_failed_batch(turns, report.fault.clone()),
            Asked::Game(_) | Asked::Nothing => return false,
        }
        true
    }

    fn note_failed_batch(&mut self, turns: usize, fault: Fault) {
        self.size.note_too_large(turns);
        self.failed_batches.get_or_insert((fault, 0)).1 += 1;
    }

    fn late_forfeit(&self, number: u64) -> Option<usize> {
        self.late_forfeits.iter().position(|&(game, _)| game == number)
    }

    fn stop(&mut self, pool: &mut Pool) {
        pool.stop(self.slot);
        self.last_asked = Asked::Nothing;
    }
}
