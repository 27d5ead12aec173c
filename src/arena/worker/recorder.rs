//! What a worker keeps of a game while it is in progress.

use super::processes::Slot;
use crate::arena::games::PlayedGame;
use crate::arena::pool::Ticket;
use crate::arena::referee::{Observer, Referee};
use crate::arena::setup::Keeps;
use crate::game::{Event, PerSeat};
use crate::protocol::write_event;

/// It is boxed because it is large, and changes lists at every move.
pub type GameInProgress = Box<Referee<Recorder>>;

pub struct Recorder {
    pub ticket: Ticket,
    /// Counts the worker's games, in the order that they began.
    pub id: u64,
    pub slots: PerSeat<Slot>,
    pub keeps: Keeps,
    pub game: PlayedGame,
}

impl Observer for Recorder {
    #[inline(always)]
    fn observe(&mut self, event: &Event) {
        self.game.record.observe(event);
        if self.keeps.text {
            write_event(&mut self.game.text, event);
        }
        if let Event::RoundEnd(end) = event
            && self.keeps.rounds
        {
            self.game.rounds.push((end.winner, end.points));
        }
    }
}
