//! `smart`: its preference for a move is the product of a tuned factor for each of the move's features.
//!
//! It multiplies factors instead of adding logits so that play needs no `exp`, whose last bit differs between
//! systems.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::features::{CELLS, Features};
use super::simulation::{CommonKnowledge, PipCounts, Simulation};
use crate::game::{Mode, Move, Moves, Random, Rules, Turn};

/// The weights file holds each factor as a whole power of this.
pub const FACTOR_BASE: f32 = 1.02;
/// No seat can have more moves: 13 tiles fit two ends, one of them both; or a free opening of 14.
pub const MAX_MOVES: usize = 14;

/// Each legal move, with a number in proportion to how often a good player would choose it.
pub type Preferences = tinyvec::ArrayVec<[(Move, f32); MAX_MOVES]>;

static TUNED: LazyLock<Vec<Policy>> = LazyLock::new(|| {
    let powers: BTreeMap<Mode, Vec<i16>> =
        serde_json::from_str(include_str!("weights.json")).expect("the weights file is valid");
    powers.values().map(|powers| Policy::from_powers(powers)).collect()
});

/// A factor for each cell of the feature tables.
pub struct Policy(pub [f32; CELLS]);

impl Policy {
    fn from_powers(powers: &[i16]) -> Self {
        let mut factors = [1.0; CELLS];
        for (factor, &power) in factors.iter_mut().zip(powers) {
            // Not `powi`, whose rounding may differ between systems.
            for _ in 0..power.abs() {
                *factor = if power > 0 { *factor * FACTOR_BASE } else { *factor / FACTOR_BASE };
            }
        }
        Self(factors)
    }

    pub fn tuned(mode: Mode) -> &'static Self {
        &TUNED[mode as usize]
    }

    #[inline(always)]
    fn preferences(&self, features: &Features, legal: Moves) -> Preferences {
        let mut preferences = Preferences::new();
        for candidate in legal.iter() {
            let mut preference = 1.0;
            features.describe(candidate, |cell| preference *= self.0[cell]);
            preferences.try_push((candidate, preference));
        }
        preferences
    }

    /// The preferences of the seat to move, which sees no other hand.
    pub fn preferences_in(&self, simulation: &Simulation, rules: &Rules) -> Preferences {
        self.preferences(&Features::in_simulation(simulation, rules), simulation.round.legal())
    }

    /// A random move for the seat to move, in proportion to its preferences.
    #[inline]
    pub fn sample_move(&self, simulation: &Simulation, rules: &Rules, random: &mut Random) -> Move {
        pick_weighted(&self.preferences_in(simulation, rules), random)
    }
}

/// `smart`'s move: the most preferred, and among equals the first.
pub fn choose(turn: &Turn) -> Move {
    if let Some(forced) = turn.legal().only() {
        return forced;
    }
    let common = CommonKnowledge::of(turn);
    let hand = turn.hand();
    let features = Features::new(&common, turn.rules(), turn.seat(), hand, PipCounts::of_all(hand));
    let preferences = Policy::tuned(turn.mode()).preferences(&features, turn.legal());
    let (mut best, mut highest) = preferences[0];
    for &(candidate, preference) in &preferences[1..] {
        if preference > highest {
            (best, highest) = (candidate, preference);
        }
    }
    best
}

/// One of the choices at random, each in proportion to its weight.
#[inline]
pub fn pick_weighted<T: Copy>(weighted: &[(T, f32)], random: &mut Random) -> T {
    let mut remaining = random.fraction() * weighted.iter().map(|(_, weight)| weight).sum::<f32>();
    for &(choice, weight) in weighted {
        remaining -= weight;
        if remaining < 0.0 {
            return choice;
        }
    }
    // Only rounding leads here.
    weighted[0].0
}

/// `greedy`'s move: the heaviest tile, and among equals the first.
pub fn heaviest(legal: Moves) -> Move {
    legal.iter().min_by_key(|it| std::cmp::Reverse(it.tile.weight())).unwrap_or_default()
}
