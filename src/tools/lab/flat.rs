//! The baseline: flat Monte Carlo over 1,000 deals a move, played out by a hand-set rule.

use crate::ai::sampler::Sampler;
use crate::ai::world::World;
use crate::game::{Attempt, Move, Moves, Random, Turn};
use crate::players::{Clock, Failure, Player};

const DEALS: usize = 1000;

pub struct Flat;

impl Player for Flat {
    fn choose(&mut self, turn: &Turn, _: &mut Clock) -> Result<Attempt, Failure> {
        if let Some(forced) = turn.legal().only() {
            return Ok(forced.into());
        }
        let sampler = Sampler::new(turn).expect("the turn is real");
        let mut random = Random::for_strategy(turn.seed());
        let mut wins: Vec<(Move, u32)> = turn.legal().iter().map(|candidate| (candidate, 0)).collect();
        for _ in 0..DEALS {
            let world = sampler.world(&mut random).expect("the turn is real");
            for (candidate, wins) in &mut wins {
                let mut ending = world;
                ending.play(*candidate);
                ending.play_out(|world| rule_of_thumb(world, &mut random));
                let winner = ending.round.outcome(turn.rules()).and_then(|outcome| outcome.winner);
                *wins += u32::from(winner.is_some_and(|seat| turn.mode().side_of(seat) == turn.side()));
            }
        }
        Ok(wins.into_iter().max_by_key(|&(_, wins)| wins).expect("there is a move").0.into())
    }
}

/// Doubles and weight first, keep a way in, and open what the next seat lacks; with a little noise.
fn rule_of_thumb(world: &World, random: &mut Random) -> Move {
    let seat = world.round.to_move();
    let denied = world.known.denied[world.known.mode.after(seat).index()];
    let score = |candidate: &Move| {
        let open = Moves::fitting(candidate.leaves(world.round.ends())).tiles();
        let ways_in = (world.round.hand(seat).without(candidate.tile) & open).len() as u32;
        let blocks = (denied & open).len() as u32;
        candidate.tile.weight()
            + 12 * u32::from(candidate.tile.is_double())
            + 6 * ways_in
            + blocks
            + random.below(8)
    };
    world.round.legal().iter().max_by_key(score).expect("there is a move")
}
