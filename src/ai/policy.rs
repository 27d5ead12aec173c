//! `smart`: a move's appeal is the product of a tuned factor for each of its features.
//!
//! Factors, not sums of logits, so that play needs no `exp`, whose last bit differs between systems.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::features::{CELLS, Features};
use super::world::{Known, Tally, World};
use crate::game::{Mode, Move, Moves, Random, Rules, Turn};

/// The weights file holds each factor as a whole power of this.
pub const STEP: f32 = 1.02;
/// No seat can have more moves: 13 tiles fit two ends, one of them both; or a free opening of 14.
pub const MAX_MOVES: usize = 14;

pub type Appeals = tinyvec::ArrayVec<[(Move, f32); MAX_MOVES]>;

static TUNED: LazyLock<Vec<Policy>> = LazyLock::new(|| {
    let powers: BTreeMap<Mode, Vec<i16>> =
        serde_json::from_str(include_str!("weights.json")).expect("it is valid");
    let factor =
        |power: i16| (0..power.abs()).fold(1.0, |it, _| if power > 0 { it * STEP } else { it / STEP });
    let policy =
        |powers: &Vec<i16>| Policy(std::array::from_fn(|cell| powers.get(cell).copied().map_or(1.0, factor)));
    powers.values().map(policy).collect()
});

pub struct Policy(pub [f32; CELLS]);

impl Policy {
    pub fn tuned(mode: Mode) -> &'static Self {
        &TUNED[mode as usize]
    }

    /// Each legal move with its appeal. A good player picks them about in proportion to it.
    #[inline(always)]
    pub fn appeals(&self, features: &Features, legal: Moves) -> Appeals {
        let mut appeals = Appeals::new();
        for candidate in legal.iter() {
            let mut appeal = 1.0;
            features.describe(candidate, |cell| appeal *= self.0[cell]);
            appeals.try_push((candidate, appeal));
        }
        appeals
    }

    pub fn appeals_in(&self, world: &World, rules: &Rules) -> Appeals {
        self.appeals(&Features::in_world(world, rules), world.round.legal())
    }
}

pub fn choose(turn: &Turn) -> Move {
    turn.legal().only().unwrap_or_else(|| {
        let known = Known::of(turn);
        let features =
            Features::new(&known, turn.rules(), turn.seat(), turn.hand(), Tally::of_all(turn.hand()));
        best(&Policy::tuned(turn.mode()).appeals(&features, turn.legal()))
    })
}

#[inline]
pub fn best(appeals: &[(Move, f32)]) -> Move {
    appeals.iter().fold(appeals[0], |best, &next| if next.1 > best.1 { next } else { best }).0
}

/// One of the choices, each in proportion to its weight.
#[inline]
pub fn pick<T: Copy>(weighted: &[(T, f32)], random: &mut Random) -> T {
    let mut left = random.fraction() * weighted.iter().map(|(_, weight)| weight).sum::<f32>();
    let found = weighted.iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    found.unwrap_or(&weighted[0]).0
}

/// `greedy`'s move: the heaviest tile, and among equals the first.
pub fn heaviest(legal: Moves) -> Move {
    legal.iter().min_by_key(|it| std::cmp::Reverse(it.tile.weight())).unwrap_or_default()
}
