//! The ways that a seat may choose its moves, and a round played out in them.

use super::policy::{self, Policy};
use super::simulation::Simulation;
use crate::game::{Random, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayStyle {
    /// Much as the tuned policy does.
    Skilled,
    /// The heaviest tile, as beginners and first bots do.
    Heaviest,
    Random,
    /// The first legal move, which the referee plays for a seat that has forfeited.
    Forfeited,
}

/// One for each seat.
#[derive(Clone, Copy)]
pub struct PlayStyles(pub [PlayStyle; 4]);

impl PlayStyles {
    pub const SKILLED: Self = Self([PlayStyle::Skilled; 4]);

    /// Plays to the end of the round, and returns how many plays that took.
    #[inline]
    pub fn play_out(self, simulation: &mut Simulation, rules: &Rules, random: &mut Random) -> u32 {
        let policy = Policy::tuned(simulation.round.mode());
        simulation.play_out(|simulation| match self.0[simulation.round.to_move().index()] {
            PlayStyle::Skilled => policy.sample_move(simulation, rules, random),
            PlayStyle::Heaviest => policy::heaviest(simulation.round.legal()),
            PlayStyle::Random => simulation.round.legal().pick(random.word()),
            PlayStyle::Forfeited => simulation.round.legal().first().expect("the seat to move has a move"),
        })
    }
}
