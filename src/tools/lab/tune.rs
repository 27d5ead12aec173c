//! Self-play by policy gradient. At each choice every move is played out on the real deal, and the
//! weights move toward those that did better.
//!
//! This rewrites `smart`'s weights in `src/ai/weights.json`, in some minutes:
//!
//! ```sh
//! cargo run --release --features lab --example lab -- tune --rounds 1500000
//! ```

use std::collections::BTreeMap;

use crate::ai::features::{CELLS, Features};
use crate::ai::payoffs::Payoffs;
use crate::ai::policy::{FACTOR_BASE, Policy, pick_weighted};
use crate::ai::simulation::{CommonKnowledge, Simulation};
use crate::game::{Mode, Opening, Purpose, Random, RngKey, Round, Rules, Seed};

const WEIGHTS_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/ai/weights.json");
const ROUNDS_PER_STEP: u32 = 500;
/// In points: how much worse a move must be to be chosen `e` times less often. Without it the
/// policy would become deterministic, and say little about how likely a good player's second choice is.
const TEMPERATURE: f32 = 0.03;

#[derive(clap::Args)]
pub struct Args {
    /// Rounds of self-play in each mode
    #[arg(long, default_value_t = 2_000_000)]
    rounds: u32,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) {
    let tuned: BTreeMap<Mode, Vec<i16>> = std::thread::scope(|scope| {
        let runs: Vec<_> =
            Mode::ALL.iter().map(|&mode| (mode, scope.spawn(move || tune(mode, args)))).collect();
        runs.into_iter().map(|(mode, run)| (mode, run.join().expect("tuning does not panic"))).collect()
    });
    let lines: Vec<String> =
        tuned.iter().map(|(mode, powers)| format!("\"{mode}\":{}", serde_json::json!(powers))).collect();
    std::fs::write(WEIGHTS_FILE, format!("{{\n{}\n}}\n", lines.join(",\n")))
        .expect("the checkout is writable");
    println!("wrote {WEIGHTS_FILE}");
}

fn tune(mode: Mode, args: &Args) -> Vec<i16> {
    let mut random = RngKey::from(Seed(args.seed)).stream(Purpose::Strategy, mode as u64);
    let (mut logits, mut mean_square) = ([0.0_f32; CELLS], [0.0_f32; CELLS]);
    let steps = args.rounds / ROUNDS_PER_STEP;
    for step in 0..steps {
        let policy = Policy(logits.map(f32::exp));
        let mut gradient = [0.0; CELLS];
        for _ in 0..ROUNDS_PER_STEP {
            learn_from_a_round(mode, &policy, &mut random, &mut gradient);
        }
        // RMSProp, with a rate that falls to 0. The 0.3 keeps the steps small for a cell that is rarely seen.
        let rate = 0.04 * (1.0 - step as f32 / steps as f32);
        for cell in 0..CELLS {
            mean_square[cell] += (gradient[cell].powi(2) - mean_square[cell]) / (step + 1).min(100) as f32;
            logits[cell] += rate * gradient[cell] / (mean_square[cell].sqrt() + 0.3);
        }
    }
    let mut powers: Vec<i16> = logits.iter().map(|logit| (logit / FACTOR_BASE.ln()).round() as i16).collect();
    powers.truncate(powers.iter().rposition(|&power| power != 0).map_or(0, |last| last + 1));
    powers
}

fn learn_from_a_round(mode: Mode, policy: &Policy, random: &mut Random, gradient: &mut [f32; CELLS]) {
    let rules = Rules::default();
    // Some rounds open freely, as under `opener=winner`.
    let opening =
        if random.below(8) == 0 { Opening::Free(Default::default()) } else { Opening::Heaviest(None) };
    let mut simulation =
        Simulation::new(Round::new(mode, &random.deal(mode), opening), CommonKnowledge::at_deal(mode));
    simulation.play_out(|simulation| {
        let payoffs = Payoffs::in_points(mode, rules, mode.side_of(simulation.round.to_move()), 1);
        let preferences = policy.preferences_in(simulation, &rules);
        let total: f32 = preferences.iter().map(|(_, preference)| preference).sum();
        let tried = preferences.iter().map(|&(candidate, preference)| {
            let mut playout = *simulation;
            playout.play(candidate);
            playout.play_out(|simulation| policy.sample_move(simulation, &rules, random));
            // Among three or more sides, a rival's points are shared out over those who lost.
            let points = payoffs.of_round(&playout.round) as f32;
            let reward = if points < 0.0 { points / (mode.side_count() - 1) as f32 } else { points };
            let share = (preference / total).max(1e-9);
            (candidate, share, reward - TEMPERATURE * share.ln())
        });
        let tried: Vec<_> = tried.collect();
        let expected: f32 = tried.iter().map(|(_, share, reward)| share * reward).sum();
        let features = Features::in_simulation(simulation, &rules);
        for (candidate, share, reward) in tried {
            features.describe(candidate, |cell| gradient[cell] += share * (reward - expected));
        }
        pick_weighted(&preferences, random)
    });
}
