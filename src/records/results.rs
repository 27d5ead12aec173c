//! Standings and first forfeits, from games that are being played or read back.

use super::stats::{GameRecord, Standings};
use super::transcript::RecordedGame;
use super::{Evidence, Forfeit};
use crate::ai::position::position_line;
use crate::game::{Event, Fault, PerSeat, Seat, Turn};

#[derive(Default)]
pub struct RunResults {
    pub standings: Standings,
    pub first_forfeits: Vec<Forfeit>,
}

impl RunResults {
    /// Counts a game from a log, given the entrant in each seat. Returns whether it completes a set.
    pub fn add_recorded(&mut self, game: &RecordedGame, entrants: PerSeat<usize>) -> bool {
        let mut record = GameRecord::new(&game.start, entrants);
        for event in &game.events {
            record.observe(event);
            if let Event::Forfeit { seat, reason, detail } = event {
                let position = || {
                    let (before, _) =
                        game.steps().find(|&(_, it)| it == event).expect("the game was checked");
                    position_line(&Turn::of(&before, 0))
                };
                self.note_forfeit(&record, *seat, &Fault::new(*reason, detail), position, || None);
            }
        }
        self.standings.add(&record)
    }

    pub fn note_forfeit(
        &mut self,
        record: &GameRecord,
        seat: Seat,
        fault: &Fault,
        position: impl FnOnce() -> String,
        evidence: impl FnOnce() -> Option<Evidence>,
    ) {
        let name = &self.standings.entrants[record.entrants[seat.index()]].name;
        if !self.first_forfeits.iter().any(|first| first.name == *name && first.reason == fault.reason) {
            let Fault { reason, detail } = fault.clone();
            self.first_forfeits.push(Forfeit {
                name: name.clone(),
                reason,
                game: record.game,
                seat: seat.index(),
                detail,
                position: position(),
                evidence: evidence(),
            });
        }
    }
}
