//! A seed for a run that was given none.

use crate::game::Seed;
use crate::sys::{Result, random_bytes};

pub fn fresh_seed() -> Result<Seed> {
    random_bytes().map(|bytes| Seed(u64::from_le_bytes(bytes)))
}
