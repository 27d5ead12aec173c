//! Standings and first forfeits, from games that are being played or read back.

use super::stats::{GameRecord, Standings};
use super::summary::{Evidence, Forfeit};
use crate::ai::position::position_line;
use crate::game::{Event, Fault, PerSeat, Seat, Turn};
use crate::transcript::RecordedGame;

#[derive(Default)]
pub struct RunResults {
    pub standings: Standings,
    pub first_forfeits: Vec<Forfeit>,
}

impl RecordedGame {
    /// What the statistics need of it, given the entrant in each seat.
    pub fn record(&self, entrants: PerSeat<usize>) -> GameRecord {
        let mut record = GameRecord::new(&self.start, entrants);
        self.events.iter().for_each(|event| record.observe(event));
        record
    }

    pub fn forfeits(&self) -> impl Iterator<Item = (Seat, Fault)> {
        self.events.iter().filter_map(|event| match event {
            Event::Forfeit { seat, reason, detail } => Some((*seat, Fault::new(*reason, detail))),
            _ => None,
        })
    }

    /// The line of the position in which `seat` forfeited, which it must have.
    pub fn position_of_forfeit(&self, seat: Seat) -> String {
        let is_its = |event: &Event| matches!(event, Event::Forfeit { seat: its, .. } if *its == seat);
        let (before, _) = self.steps().find(|(_, event)| is_its(event)).expect("the game was checked");
        position_line(&Turn::of(&before, 0))
    }
}

impl RunResults {
    /// Counts a game from a log, given the entrant in each seat. Returns whether it completes a set.
    pub fn add_recorded(&mut self, game: &RecordedGame, entrants: PerSeat<usize>) -> bool {
        let record = self.note_forfeits(game, entrants);
        self.standings.add(&record)
    }

    /// Notes the forfeits of a game from a log, and returns what is left to count of it.
    pub fn note_forfeits(&mut self, game: &RecordedGame, entrants: PerSeat<usize>) -> GameRecord {
        let record = game.record(entrants);
        for (seat, fault) in game.forfeits() {
            self.note_forfeit(&record, seat, &fault, || game.position_of_forfeit(seat), || None);
        }
        record
    }

    pub fn note_forfeit(
        &mut self,
        record: &GameRecord,
        seat: Seat,
        fault: &Fault,
        position: impl FnOnce() -> String,
        evidence: impl FnOnce() -> Option<Evidence>,
    ) {
        let totals = &self.standings.entrants[record.entrants[seat.index()]];
        let name = &totals.name;
        let is_noted = |first: &Forfeit| first.name == *name && first.reason == fault.reason;
        // The totals answer at once for all but a bot's first game with such a forfeit.
        if !totals.forfeits.contains_key(&fault.reason) && !self.first_forfeits.iter().any(is_noted) {
            let Fault { reason, detail } = fault.clone();
            self.first_forfeits.push(Forfeit {
                name: name.clone(),
                reason,
                game: record.game,
                seat: seat.index(),
                detail,
                position: position(),
                log: None,
                evidence: evidence(),
            });
        }
    }
}
