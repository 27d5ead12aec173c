//! The baseline: flat Monte Carlo over 1,000 deals a move, played out by a simple untuned rule.

use crate::ai::Sampler;
use crate::ai::simulation::Simulation;
use crate::bots::{Clock, Failure, Player};
use crate::game::{Decision, Move, Moves, Random, Turn};

const DEALS: usize = 1000;

pub struct Flat;

impl Player for Flat {
    fn choose(&mut self, turn: &Turn, _: &mut Clock) -> Result<Decision, Failure> {
        if let Some(forced) = turn.legal().only() {
            return Ok(forced.into());
        }
        let sampler = Sampler::new(turn).expect("the turn is real");
        let mut random = Random::for_strategy(turn.seed());
        let mut wins: Vec<(Move, u32)> = turn.legal().iter().map(|candidate| (candidate, 0)).collect();
        for _ in 0..DEALS {
            let simulation = sampler.simulation(&mut random).expect("the turn is real");
            for (candidate, wins) in &mut wins {
                let mut playout = simulation;
                playout.play(*candidate);
                playout.play_out(|simulation| playout_move(simulation, &mut random));
                let winner = playout.round.outcome(turn.rules()).and_then(|outcome| outcome.winner);
                *wins += u32::from(winner.is_some_and(|seat| turn.mode().side_of(seat) == turn.side()));
            }
        }
        Ok(wins.into_iter().max_by_key(|&(_, wins)| wins).expect("there is a move").0.into())
    }
}

/// Prefers doubles, heavy tiles, ends that this hand can play on and ends that the next seat lacks, with a
/// little noise.
fn playout_move(simulation: &Simulation, random: &mut Random) -> Move {
    let seat = simulation.round.to_move();
    let next = simulation.round.mode().after(seat);
    let next_lacks = simulation.common.state.lacks[next.index()].tiles();
    let score = |candidate: &Move| {
        let open = Moves::fitting(candidate.leaves(simulation.round.ends())).tiles();
        let own_replies = (simulation.round.hand(seat).without(candidate.tile) & open).len() as u32;
        let blocks = (next_lacks & open).len() as u32;
        candidate.tile.weight()
            + 12 * u32::from(candidate.tile.is_double())
            + 6 * own_replies
            + blocks
            + random.below(8)
    };
    simulation.round.legal().iter().max_by_key(score).expect("there is a move")
}
