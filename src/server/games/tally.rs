//! The games that each side has won at a private table.

use std::sync::{Arc, Mutex};

use crate::game::{Mode, Side};
use crate::sys::lock;

/// The table and its game in progress share it.
#[derive(Clone)]
pub struct Tally(Arc<Mutex<Vec<u32>>>);

impl Tally {
    pub fn new(mode: Mode) -> Self {
        Self(Arc::new(Mutex::new(vec![0; mode.side_count()])))
    }

    /// Counts a game, and returns each side's wins.
    pub fn count(&self, winner: Option<Side>) -> Vec<u32> {
        let mut wins = lock(&self.0);
        winner.into_iter().for_each(|side| wins[side.index()] += 1);
        wins.clone()
    }
}
