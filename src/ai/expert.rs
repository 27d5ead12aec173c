//! `expert`: tries each move on many deals that fit what the seat has seen, and plays for the game.

use super::comparison::{Assessment, MoveComparison};
use super::opponents::{Habit, OpponentModel};
use super::payoffs::Payoffs;
use super::policy::Policy;
use super::sampler::Sampler;
use super::solver::Solver;
use super::world::World;
use super::{StopCheck, policy};
use crate::game::{Mode, Move, Random, Round, Turn};

pub const USUAL_EFFORT: u32 = 100;
/// Work is counted in imagined plays. This much, per point of effort, is the most that one choice may use.
const WORK_PER_EFFORT: u64 = 4000;
/// What guessing a deal costs, besides replaying it.
const WORK_PER_GUESS: u64 = 4;
const DEALS_BEFORE_DROPS: u32 = 256;
const DEALS_BETWEEN_DROPS: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    BestMove,
    EveryValue,
}

pub fn choose(turn: &Turn, effort: u32, should_stop: StopCheck) -> Move {
    let ranked = if turn.is_real_choice() { search(turn, effort, Goal::BestMove, should_stop) } else { None };
    ranked.map_or_else(|| policy::choose(turn), |ranked| ranked[0].candidate)
}

/// Every legal move, best first. `None` if no deal fits the turn.
pub fn assess(turn: &Turn, effort: u32, should_stop: StopCheck) -> Option<Vec<Assessment>> {
    search(turn, effort, Goal::EveryValue, should_stop)
}

fn search(turn: &Turn, effort: u32, goal: Goal, should_stop: StopCheck) -> Option<Vec<Assessment>> {
    let sampler = Sampler::new(turn)?;
    let mut search = Search {
        turn,
        should_stop,
        payoffs: Payoffs::for_the_game(&turn.public, turn.side()),
        random: Random::for_strategy(turn.seed()),
        comparison: MoveComparison::new(turn.legal().iter().collect()),
        work_left: u64::from(effort) * WORK_PER_EFFORT,
    };
    // With more seats, knowing every hand is no reason to expect the others to know them too.
    if sampler.is_certain() && turn.mode().seat_count() == 2 {
        let round = sampler.world(&mut search.random)?.round;
        if let Some(worths) = search.solve_each_move(&round) {
            if goal == Goal::EveryValue {
                search.comparison.record(&worths, 1.0);
                return Some(search.comparison.ranking());
            }
            // Among moves that are equal against perfect play, playouts find the one that invites a slip.
            let best = worths.iter().copied().fold(f64::MIN, f64::max);
            search.comparison.running.retain(|&index| worths[index] == best);
        }
    }
    search.try_moves_on_deals(&sampler, goal)?;
    Some(search.comparison.ranking())
}

/// A gap too small to work on, as a share of all that the round could be worth. It is larger where deals cost more,
/// to keep a choice under about 10ms on average.
fn negligible_share(mode: Mode) -> f64 {
    match mode {
        Mode::Draw | Mode::Block7 | Mode::Block14 => 0.002,
        Mode::Three | Mode::Cutthroat => 0.005,
        Mode::Teams => 0.012,
    }
}

struct Search<'a> {
    turn: &'a Turn<'a>,
    should_stop: StopCheck<'a>,
    payoffs: Payoffs,
    random: Random,
    comparison: MoveComparison,
    work_left: u64,
}

impl Search<'_> {
    fn solve_each_move(&mut self, round: &Round) -> Option<Vec<f64>> {
        // A node costs about two plays, so this takes at most two thirds of the work.
        let mut nodes = self.work_left / 3;
        self.work_left /= 3;
        let mut solver = Solver::new(round, self.payoffs, self.should_stop);
        let solve = |&candidate: &Move| {
            let mut next = *round;
            next.play(candidate);
            solver.solve(&next, &mut nodes)
        };
        self.comparison.moves.iter().map(solve).collect()
    }

    fn try_moves_on_deals(&mut self, sampler: &Sampler, goal: Goal) -> Option<()> {
        let mut reader = OpponentModel::new(self.turn, sampler);
        let (mut guesses, mut total_weight, mut deals) = (0.0, 0.0, 0);
        let levels = self.payoffs.levels(self.turn.mode());
        let negligible = negligible_share(self.turn.mode()) * (levels[levels.len() - 1] - levels[0]);
        let mut worths = vec![0.0; self.comparison.moves.len()];
        while self.work_left > 0 && !(self.should_stop)() {
            if goal == Goal::BestMove && self.comparison.running.len() == 1 {
                break;
            }
            // A deal that explains the plays badly is mostly given up, and counts for more when it is not.
            let usual_weight = (total_weight / f64::max(guesses, 1.0)) as f32;
            let (guess, least_weight) =
                (sampler.guess(&mut self.random)?, usual_weight * self.random.fraction());
            let mut work = WORK_PER_GUESS;
            let reading = reader.read(&guess, least_weight, &mut work);
            self.work_left = self.work_left.saturating_sub(work);
            guesses += 1.0;
            let Some(reading) = reading else { continue };
            let weight = f64::from(reading.weight.max(usual_weight));
            total_weight += weight;
            let habits = reader.habits(&reading, &mut self.random);
            for place in 0..self.comparison.running.len() {
                let index = self.comparison.running[place];
                worths[index] = self.play_out(reading.world, self.comparison.moves[index], habits);
            }
            self.comparison.record(&worths, weight);
            deals += 1;
            if goal == Goal::BestMove && deals >= DEALS_BEFORE_DROPS && deals % DEALS_BETWEEN_DROPS == 0 {
                self.comparison.drop_losers(negligible);
            }
        }
        Some(())
    }

    fn play_out(&mut self, mut world: World, first: Move, habits: [Habit; 4]) -> f64 {
        let (policy, rules) = (Policy::tuned(self.turn.mode()), self.turn.rules());
        world.play(first);
        let plays = world.play_out(|world| {
            habits[world.round.to_move().index()].choose(world, policy, rules, &mut self.random)
        });
        self.work_left = self.work_left.saturating_sub(u64::from(plays) + 1);
        self.payoffs.of_round(&world.round)
    }
}
