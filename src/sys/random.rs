//! The system's randomness.

use super::{Error, Result};

/// Bytes that nobody can guess.
pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|cause| Error::Host(format!("cannot get randomness: {cause}")))?;
    Ok(bytes)
}
