//! A turn's random numbers. Each copy of a turn has its own, and a seeded run still repeats.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use crate::arena::fresh_seed;
use crate::game::{Purpose, Random, RngKey, Seed};
use crate::sys::{Result, lock};

/// How often this process has loaded each pickle, by its label.
static LOADS: LazyLock<Mutex<HashMap<u64, u64>>> = LazyLock::new(Mutex::default);
/// Past this many pickles it starts afresh, so that it cannot fill the memory.
const REMEMBERED_PICKLES: usize = 1 << 20;

/// A copy's seed, and a label that tells its pickle from one that another run made with the same seed.
pub type Pickled = (u64, u64);

pub struct TurnRandom {
    /// Shared with the turn's deals.
    pub numbers: Arc<Mutex<Random>>,
    /// Apart from `numbers`, so that to copy a turn changes nothing in it.
    seeds_of_copies: Random,
}

impl TurnRandom {
    /// The numbers that a script would get.
    pub fn of_turn(seed: u32) -> Self {
        let seeds_of_copies = RngKey::from(Seed(seed.into())).stream(Purpose::Strategy, 1);
        Self { numbers: Arc::new(Mutex::new(Random::for_strategy(seed))), seeds_of_copies }
    }

    pub fn next_copy(&mut self) -> Self {
        Self::of_copy(self.next_seed(), 1)
    }

    pub fn pickle(&mut self) -> Result<Pickled> {
        Ok((self.next_seed(), fresh_seed()?.0))
    }

    pub fn unpickle((seed, label): Pickled) -> Self {
        let mut loads = lock(&LOADS);
        if loads.len() == REMEMBERED_PICKLES && !loads.contains_key(&label) {
            loads.clear();
        }
        let count = loads.entry(label).or_default();
        *count += 1;
        Self::of_copy(seed, *count)
    }

    /// Copies with the same seed are numbered from 1.
    fn of_copy(seed: u64, number: u64) -> Self {
        let key = RngKey::from(Seed(seed));
        let numbers = Arc::new(Mutex::new(key.stream(Purpose::Strategy, 2 * number)));
        Self { numbers, seeds_of_copies: key.stream(Purpose::Strategy, 2 * number + 1) }
    }

    fn next_seed(&mut self) -> u64 {
        let high = u64::from(self.seeds_of_copies.word());
        (high << 32) | u64::from(self.seeds_of_copies.word())
    }
}
