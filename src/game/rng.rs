//! A run's seed, and the deals and turn seeds that follow from it.
//!
//! The mapping is frozen: people keep seeds to get their games back. So it uses nothing but raw
//! ChaCha8 words, whose values no release of any crate can change.
//!
//! The key is the seed in little-endian order, padded with zeros, with the [`Purpose`] as its last byte.
//!
//! - Deals: the stream's number is the set's, or the game's if it has no set. Each deal is a Fisher-Yates shuffle of
//!   the sorted tiles.
//! - Turn seeds: the stream's number is the game's. Each play takes one 32-bit word.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Deal, Mode, Tile};

/// What a stream is for. Each purpose has its own key, so one stream says nothing about another.
#[derive(Clone, Copy)]
pub enum Purpose {
    Deals = 1,
    Turns = 2,
    /// A strategy's own sampling.
    Strategy = 3,
    /// Who sits with whom.
    Tables = 4,
    /// Which way each trial of `tune` moves each option.
    Tuning = 5,
}

/// The ChaCha8 key behind all of a game's randomness.
#[derive(Clone, Copy)]
pub struct RngKey(pub [u8; 32]);

impl From<Seed> for RngKey {
    fn from(seed: Seed) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.0.to_le_bytes());
        Self(key)
    }
}

impl RngKey {
    pub fn stream(self, purpose: Purpose, number: u64) -> Random {
        let mut key = self.0;
        key[31] = purpose as u8;
        let mut words = ChaCha8Rng::from_seed(key);
        words.set_stream(number);
        Random(words)
    }
}

/// A sequence of random numbers.
#[derive(Clone)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// A strategy's random numbers for the turn with this seed.
    pub fn for_strategy(turn_seed: u32) -> Self {
        RngKey::from(Seed(turn_seed.into())).stream(Purpose::Strategy, 0)
    }

    /// Uniform in `0.0..1.0`.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.word() >> 8) as f32 / (1 << 24) as f32
    }

    #[inline]
    pub fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Uniform in `0..bound`, by Lemire's multiply-and-reject.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            let product = u64::from(self.word()) * u64::from(bound);
            let fraction = product as u32;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    /// Fisher-Yates, from the back.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }

    #[inline(always)]
    pub fn deal(&mut self, mode: Mode) -> Deal {
        let mut order = std::array::from_fn::<_, 28, _>(Tile::from_index);
        // Each arm has a constant length, which saves the bounds checks.
        match mode {
            // The tile that it leaves out, 0-0, comes last.
            Mode::Three => self.shuffle(&mut order[..27]),
            _ => self.shuffle(&mut order),
        }
        Deal::from_order(mode, &order)
    }
}

/// One game's supply of deals and turn seeds.
#[derive(Clone)]
pub struct GameRng {
    given: Option<Arc<[Deal]>>,
    dealt: usize,
    deals: Random,
    turns: Random,
}

impl GameRng {
    /// Games with the same key and `sequence` get the same deals: the `given` ones, then shuffled ones.
    pub fn new(key: RngKey, sequence: u64, game: u64, given: Option<Arc<[Deal]>>) -> Self {
        let deals = key.stream(Purpose::Deals, sequence);
        let turns = key.stream(Purpose::Turns, game);
        Self { given, dealt: 0, deals, turns }
    }

    #[inline(always)]
    pub fn next_deal(&mut self, mode: Mode) -> Deal {
        let given = self.given.as_ref().and_then(|deals| deals.get(self.dealt)).copied();
        self.dealt += 1;
        match given {
            Some(deal) => deal,
            None => self.deals.deal(mode),
        }
    }

    #[inline]
    pub fn next_turn_seed(&mut self) -> u32 {
        self.turns.word()
    }
}

/// A run's seed. It is a string in JSON, because JavaScript and jq round big integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Seed(pub u64);

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().parse();
        number.map(Self).map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
    }
}

impl From<Seed> for String {
    fn from(seed: Seed) -> Self {
        seed.to_string()
    }
}

impl TryFrom<String> for Seed {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
