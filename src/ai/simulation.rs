//! A round with every hand filled in, kept in step with what all seats would know of it.

use super::knowledge::CommonKnowledge;
use super::pip_counts::PipCounts;
use crate::game::{Action, Move, Round};

#[derive(Clone, Copy, Debug)]
pub struct Simulation {
    pub round: Round,
    pub common: CommonKnowledge,
    /// Per seat.
    pub hand_counts: [PipCounts; 4],
}

impl Simulation {
    /// `round` must not have been opened yet, and `at_deal` is [`CommonKnowledge::at_deal`] for its mode.
    pub fn new(round: Round, at_deal: CommonKnowledge) -> Self {
        Self { round, common: at_deal, hand_counts: round.hands().into_inner().map(PipCounts::of_all) }
    }

    #[inline]
    pub fn play(&mut self, chosen: Move) {
        let seat = self.round.to_move();
        self.round.play(chosen);
        self.hand_counts[seat.index()] = self.hand_counts[seat.index()] - PipCounts::of(chosen.tile);
        self.common.record_play(seat, chosen, self.round.ends());
    }

    /// Draws and passes until a seat has a move. Returns false if the round is over instead.
    #[inline]
    pub fn advance(&mut self) -> bool {
        while !self.round.is_over() {
            if !self.round.legal().is_empty() {
                return true;
            }
            let action = self.round.draw_or_pass();
            if let Action::Draw { seat, tile: Some(tile) } = action {
                self.hand_counts[seat.index()] = self.hand_counts[seat.index()] + PipCounts::of(tile);
            }
            self.common.state.record(action);
        }
        false
    }

    /// Plays to the end of the round, asking `choose` when there is a choice. Returns how many plays that took.
    #[inline]
    pub fn play_out(&mut self, mut choose: impl FnMut(&Self) -> Move) -> u32 {
        let mut plays = 0;
        while self.advance() {
            self.play(self.round.legal().only().unwrap_or_else(|| choose(self)));
            plays += 1;
        }
        plays
    }
}
