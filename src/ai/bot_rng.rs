//! Seeded random numbers for bots.

use std::fmt;

use crate::game::Random;

/// Random numbers for a bot. Seed it with [`Turn::seed`](crate::Turn::seed), and seeded games repeat exactly.
///
/// ```
/// use dekabes::{BotRng, Turn};
///
/// let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass")?;
/// let mut rng = BotRng::new(turn.seed());
/// let index = rng.rand_below(turn.legal().len() as u32);
/// assert!(turn.legal().iter().nth(index as usize).is_some());
/// assert!((0.0..1.0).contains(&rng.rand()));
/// # Ok::<(), dekabes::PositionError>(())
/// ```
#[derive(Clone)]
pub struct BotRng(pub(super) Random);

impl BotRng {
    /// The same seed always gives the same numbers.
    pub fn new(seed: u32) -> Self {
        Self(Random::for_strategy(seed))
    }

    /// A number from 0.0 up to, but not including, 1.0.
    pub fn rand(&mut self) -> f64 {
        self.0.fraction().into()
    }

    /// A whole number from 0 up to, but not including, `bound`. A `bound` of 0 gives 0.
    pub fn rand_below(&mut self, bound: u32) -> u32 {
        self.0.below(bound)
    }
}

impl fmt::Debug for BotRng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BotRng").finish_non_exhaustive()
    }
}
