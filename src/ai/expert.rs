//! `expert`: tries each move on many deals that fit what the seat has seen, and picks the one most likely to
//! win the game.

use super::comparison::{Assessment, MoveComparison};
use super::payoffs::Payoffs;
use super::play_style::PlayStyles;
use super::sampler::Sampler;
use super::simulation::Simulation;
use super::solver::Solver;
use super::{StopCheck, policy};
use crate::game::{Mode, Move, Moves, Random, Round, Turn};

pub const USUAL_EFFORT: u32 = 100;
/// Work is counted in simulated plays. One choice may use at most this much for each point of effort.
const WORK_PER_EFFORT: u64 = 4000;
/// The work of sampling a deal, besides replaying it.
const WORK_PER_SAMPLE: u64 = 4;
const DEALS_BEFORE_DROPS: u32 = 256;
const DEALS_BETWEEN_DROPS: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    BestMove,
    EveryValue,
}

pub fn choose(turn: &Turn, effort: u32, should_stop: StopCheck) -> Move {
    let ranked = if turn.is_real_choice() {
        search(turn, turn.legal(), effort, Goal::BestMove, should_stop)
    } else {
        None
    };
    ranked.map_or_else(|| policy::choose(turn), |ranked| ranked[0].candidate)
}

/// These legal moves, best first. `None` if no deal fits the turn.
pub fn assess(turn: &Turn, moves: Moves, effort: u32, should_stop: StopCheck) -> Option<Vec<Assessment>> {
    search(turn, moves, effort, Goal::EveryValue, should_stop)
}

fn search(
    turn: &Turn,
    moves: Moves,
    effort: u32,
    goal: Goal,
    should_stop: StopCheck,
) -> Option<Vec<Assessment>> {
    let sampler = Sampler::new(turn).ok()?;
    let mut search = Search {
        turn,
        effort,
        should_stop,
        payoffs: Payoffs::in_win_chance(&turn.public, turn.side()),
        random: Random::for_strategy(turn.seed()),
        comparison: MoveComparison::new(moves.iter().collect()),
        work_left: u64::from(effort) * WORK_PER_EFFORT,
    };
    // The solver assumes open hands. With two seats, if we know their hand then they can work out ours.
    if sampler.is_certain() && turn.mode().seat_count() == 2 {
        let round = sampler.simulation(&mut search.random)?.round;
        if let Some(values) = search.solve_each_move(&round) {
            if goal == Goal::EveryValue {
                search.record(&values, 1.0, goal);
                return Some(search.comparison.ranking());
            }
            // Among moves that are equal against perfect play, playouts find the best against imperfect play.
            let best = values.iter().copied().fold(f64::MIN, f64::max);
            search.comparison.remaining.retain(|&index| values[index] == best);
        }
    }
    search.try_moves_on_deals(&sampler, goal)?;
    Some(search.comparison.ranking())
}

/// A difference between moves that is too small to search further, as a share of the range of the round's payoffs.
/// It is larger in modes where a deal takes more work, to keep a choice under about 10ms on average.
fn negligible_share(mode: Mode) -> f64 {
    match mode {
        Mode::Draw | Mode::Block7 | Mode::Block14 => 0.002,
        Mode::Three | Mode::Cutthroat => 0.005,
        Mode::Teams => 0.012,
    }
}

struct Search<'a> {
    turn: &'a Turn<'a>,
    effort: u32,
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
        let mut model = sampler.opponent_model();
        // Deals that were sampled, and those of them that were played out.
        let (mut samples, mut deals) = (0.0, 0);
        let mut total_weight = 0.0;
        let payoffs = self.payoffs.distinct_values(self.turn.mode());
        // Error falls with the square root of the work, so this much more effort can tell a gap this much smaller.
        let extra_effort = (f64::from(self.effort) / f64::from(USUAL_EFFORT)).max(1.0);
        let payoff_range = payoffs[payoffs.len() - 1] - payoffs[0];
        let negligible = negligible_share(self.turn.mode()) * payoff_range / extra_effort.sqrt();
        let deals_before_drops = (f64::from(DEALS_BEFORE_DROPS) * extra_effort) as u32;
        let mut values = vec![0.0; self.comparison.moves.len()];
        while self.work_left > 0 && !(self.should_stop)() {
            if goal == Goal::BestMove && self.comparison.remaining.len() == 1 {
                break;
            }
            // A deal with less than the mean weight is kept with probability weight / mean, and then given the
            // mean weight. Its expected weight is unchanged, and few playouts are spent on unlikely deals.
            let mean_weight = (total_weight / f64::max(samples, 1.0)) as f32;
            let sampled = sampler.deal(&mut self.random)?;
            let min_weight = mean_weight * self.random.fraction();
            let mut work = WORK_PER_SAMPLE;
            let weighted = model.weigh(&sampled, min_weight, &mut work);
            self.work_left = self.work_left.saturating_sub(work);
            samples += 1.0;
            let Some(deal) = weighted else { continue };
            let weight = f64::from(deal.weight.max(mean_weight));
            total_weight += weight;
            let styles = model.sample_styles(&deal, &mut self.random);
            for place in 0..self.comparison.remaining.len() {
                let index = self.comparison.remaining[place];
                values[index] = self.play_out(deal.simulation, self.comparison.moves[index], styles);
            }
            self.record(&values, weight, goal);
            deals += 1;
            if goal == Goal::BestMove && deals >= deals_before_drops && deals % DEALS_BETWEEN_DROPS == 0 {
                self.comparison.drop_worse_moves(negligible);
            }
        }
        Some(())
    }

    fn record(&mut self, values: &[f64], weight: f64, goal: Goal) {
        self.comparison.record(values, weight);
        if goal == Goal::EveryValue {
            let wins = values.iter().map(|&value| self.payoffs.is_a_win(self.turn.mode(), value));
            self.comparison.record_round_wins(wins, weight);
        }
    }

    fn play_out(&mut self, mut simulation: Simulation, first: Move, styles: PlayStyles) -> f64 {
        simulation.play(first);
        let plays = styles.play_out(&mut simulation, self.turn.rules(), &mut self.random);
        self.work_left = self.work_left.saturating_sub(u64::from(plays) + 1);
        self.payoffs.of_round(&simulation.round)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn more_effort_means_more_work() {
        let turn =
            Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass").unwrap();
        // The search asks whether to stop once for each deal.
        let deals = [100, 400, 1600].map(|effort| {
            let asked = Cell::new(0);
            choose(&turn, effort, &|| asked.replace(asked.get() + 1) == u32::MAX);
            asked.get()
        });
        assert!(2 * deals[1] > 3 * deals[0] && 2 * deals[2] > 3 * deals[1], "{deals:?}");
    }
}
