//! Asks one process its waiting turns in batches, and finds the game to blame when it fails.

use super::batch_size::BatchSize;
use super::processes::{Processes, Slot};
use super::recorder::GameInProgress;
use crate::ai::position::position_line;
use crate::arena::referee::{Asked, Referee};
use crate::arena::setup::Run;
use crate::bots::{BadOutput, Batching, FaultCause, ForfeitReport};
use crate::game::Fault;
use crate::protocol::turn_text;
use crate::sys::Result;

pub struct Batcher<'a> {
    run: &'a Run,
    slot: Slot,
    pub size: BatchSize,
    last_question: Question,
    /// Forfeits for output that followed an answer, each due at the next turn of the game with that id.
    late_forfeits: Vec<(u64, ForfeitReport)>,
}

#[derive(Clone, Copy)]
enum Question {
    None,
    Game(u64),
    Batch(usize),
}

impl<'a> Batcher<'a> {
    pub fn new(run: &'a Run, slot: Slot) -> Self {
        let size =
            BatchSize::new(run.entrants[slot.entrant].batching.largest(), run.time_of(slot.entrant).per_move);
        Self { run, slot, size, last_question: Question::None, late_forfeits: Vec::new() }
    }

    pub fn batching(&self) -> Batching {
        self.run.entrants[self.slot.entrant].batching
    }

    /// Has each of the games play or forfeit the turn that is due.
    pub fn answer(&mut self, processes: &mut Processes, mut games: &mut [GameInProgress]) -> Result<()> {
        while !games.is_empty() {
            // A restarted process may have asked for less than the first.
            let most = self.size.turns().min(processes.player(self.slot)?.batching().largest());
            let size = games.iter().take(most).take_while(|game| self.late_forfeit(game).is_none()).count();
            match games.split_off_mut(..size.max(1)).expect("there are that many") {
                [game] => self.ask_alone(processes, game).map(drop)?,
                batch => self.ask_together(processes, batch)?,
            }
        }
        Ok(())
    }

    /// Forgets what a game that has ended was owed.
    pub fn end_game(&mut self, id: u64) {
        self.late_forfeits.retain(|&(game, _)| game != id);
    }

    fn ask_together(&mut self, processes: &mut Processes, games: &mut [GameInProgress]) -> Result<()> {
        let faults = match self.ask(processes, games)? {
            Asked::Answered { faults, .. } => faults,
            Asked::Failed(report) => return self.recover(processes, games, *report),
        };
        self.last_question = Question::Batch(games.len());
        for (place, report) in faults {
            if self.batching() == Batching::Script {
                // A script fails again alone, and then its stderr ends with this error and not another game's.
                self.ask_alone(processes, &mut games[place])?;
            } else {
                games[place].forfeit(ForfeitReport { is_in_batch: true, ..report });
            }
        }
        Ok(())
    }

    /// After a batch has failed as a whole, asks a new process its turns singly.
    fn recover(
        &mut self,
        processes: &mut Processes,
        games: &mut [GameInProgress],
        report: ForfeitReport,
    ) -> Result<()> {
        let mut is_explained = self.blame_earlier_answer(&report, None);
        self.stop(processes);
        for game in &mut *games {
            is_explained |= !self.ask_alone(processes, game)?;
        }
        if !is_explained {
            self.note_failed_batch(games.len(), report.fault);
        }
        Ok(())
    }

    /// Returns whether the game played its turn, and did not forfeit it.
    fn ask_alone(&mut self, processes: &mut Processes, game: &mut GameInProgress) -> Result<bool> {
        if let Some(place) = self.late_forfeit(game) {
            let (_, report) = self.late_forfeits.swap_remove(place);
            let turn = game.turn();
            game.forfeit(ForfeitReport { turn: turn_text(&turn), position: position_line(&turn), ..report });
            return Ok(false);
        }
        let id = game.observer().id;
        let Some(report) = self.ask(processes, std::slice::from_mut(game))?.first_fault() else {
            self.last_question = Question::Game(id);
            return Ok(true);
        };
        let is_innocent = self.blame_earlier_answer(&report, Some(id));
        self.stop(processes);
        if is_innocent {
            return self.ask_alone(processes, game);
        }
        game.forfeit(report);
        Ok(false)
    }

    fn ask(&mut self, processes: &mut Processes, games: &mut [GameInProgress]) -> Result<Asked> {
        let asked = Referee::ask_each(processes.player(self.slot)?, games)?;
        if let Asked::Answered { time, .. } = asked {
            self.size.note_answer(games.len(), time);
        }
        Ok(asked)
    }

    /// Output that was already waiting is the fault of the question before. Returns whether that was another game's.
    fn blame_earlier_answer(&mut self, report: &ForfeitReport, game: Option<u64>) -> bool {
        if !matches!(report.cause, Some(FaultCause::BadOutput(BadOutput::Unrequested(_)))) {
            return false;
        }
        match self.last_question {
            Question::Game(earlier) if Some(earlier) != game => {
                self.late_forfeits.push((earlier, report.clone()))
            }
            Question::Batch(turns) => self.note_failed_batch(turns, report.fault.clone()),
            Question::Game(_) | Question::None => return false,
        }
        true
    }

    fn note_failed_batch(&mut self, turns: usize, fault: Fault) {
        self.size.note_too_large(turns);
        // A script did not ask for batches, so their failures are no news to its author.
        if self.batching() != Batching::Script {
            self.run.troubles.note_failed_batch(self.slot.entrant, fault);
        }
    }

    fn late_forfeit(&self, game: &GameInProgress) -> Option<usize> {
        self.late_forfeits.iter().position(|&(id, _)| id == game.observer().id)
    }

    fn stop(&mut self, processes: &mut Processes) {
        processes.stop(self.slot);
        self.last_question = Question::None;
    }
}
