//! The solver against plain alpha-beta, on whole deals.

use std::time::Instant;

use crate::ai::NEVER_STOP;
use crate::ai::payoffs::Payoffs;
use crate::ai::solver::Solver;
use crate::game::{GameRng, Mode, Opening, Round, Rules, Seed, Side};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value_t = 2000)]
    deals: usize,
    #[arg(long, default_value = "teams")]
    mode: Mode,
}

pub fn run(&Args { deals, mode }: &Args) {
    let payoffs = Payoffs::in_points(mode, Rules::default(), Side::default(), 1);
    let mut rng = GameRng::new(Seed(2026).into(), 1, 1, None);
    let rounds: Vec<Round> =
        (0..deals).map(|_| Round::new(mode, &rng.next_deal(mode), Opening::Heaviest(None))).collect();

    let start = Instant::now();
    let mut nodes = u64::MAX;
    let solve =
        |round| Solver::new(round, payoffs, NEVER_STOP).solve(round, &mut nodes).expect("it has no limit");
    let solved: Vec<f64> = rounds.iter().map(solve).collect();
    let by_solver = start.elapsed() / deals as u32;

    let start = Instant::now();
    let by_alpha_beta: Vec<f64> =
        rounds.iter().map(|&round| alpha_beta(mode, &payoffs, round, -2.0, 2.0)).collect();
    let plain = start.elapsed() / deals as u32;
    assert!(solved == by_alpha_beta, "the two disagree");
    let ratio = plain.as_secs_f64() / by_solver.as_secs_f64();
    let nodes = (u64::MAX - nodes) / deals as u64;
    println!(
        "{mode}, a deal: solver {by_solver:.0?} ({nodes} choices), plain alpha-beta {plain:.0?}: {ratio:.1} times faster"
    );
}

fn alpha_beta(mode: Mode, payoffs: &Payoffs, mut round: Round, mut alpha: f64, mut beta: f64) -> f64 {
    while !round.is_over() && round.legal().is_empty() {
        round.draw_or_pass();
    }
    if round.is_over() {
        return payoffs.of_round(&round);
    }
    let is_ours = mode.side_of(round.to_move()) == payoffs.side;
    for candidate in round.legal().iter() {
        let mut next = round;
        next.play(candidate);
        let value = alpha_beta(mode, payoffs, next, alpha, beta);
        if is_ours {
            alpha = alpha.max(value)
        } else {
            beta = beta.min(value)
        }
        if alpha >= beta {
            break;
        }
    }
    if is_ours { alpha } else { beta }
}
