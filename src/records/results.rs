//! Standings and first forfeits, from games that are being played or read back.

use super::stats::{GameRecord, Standings};
use super::transcript::RecordedGame;
use super::{Evidence, Forfeit};
use crate::game::{Event, Fault, PerSeat, Seat};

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
                self.note_forfeit(&record, *seat, &Fault::new(*reason, detail), || None);
            }
        }
        self.standings.add(&record)
    }

    pub fn note_forfeit(
        &mut self,
        record: &GameRecord,
        seat: Seat,
        fault: &Fault,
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
                evidence: evidence(),
            });
        }
    }
}
