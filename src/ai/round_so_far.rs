//! The plays of a round up to a turn, to be made again on a sampled deal.

use tinyvec::ArrayVec;

use super::simulation::{CommonKnowledge, SampledDeal, Simulation};
use crate::game::{Move, Moves, Opening, Round, Seat, TileSet, Turn};

#[derive(Clone, Copy)]
pub struct RoundSoFar {
    plays: ArrayVec<[Move; 28]>,
    opener: Seat,
    openings: Moves,
    at_deal: CommonKnowledge,
}

impl RoundSoFar {
    pub fn new(turn: &Turn, plays: ArrayVec<[Move; 28]>) -> Self {
        let (opener, first_tile) = turn.first_play();
        let is_free = matches!(turn.public.opening(opener), Opening::Free(_));
        Self {
            plays,
            opener,
            openings: Moves::opening(if is_free { TileSet::ALL } else { first_tile.into() }),
            at_deal: CommonKnowledge::at_deal(turn.mode()),
        }
    }

    /// `before_play` is called for each play, and stops the replay by returning false.
    #[inline]
    pub fn replay(
        &self,
        deal: &SampledDeal,
        mut before_play: impl FnMut(&Simulation, Move) -> bool,
    ) -> Option<Simulation> {
        let round =
            Round::arranged(self.at_deal.mode, &deal.hands, &deal.boneyard, self.opener, self.openings);
        let mut simulation = Simulation::new(round, self.at_deal);
        for &played in &self.plays {
            let is_legal = simulation.advance() && simulation.round.legal().contains(played);
            if !(is_legal && before_play(&simulation, played)) {
                return None;
            }
            simulation.play(played);
        }
        simulation.advance().then_some(simulation)
    }
}
