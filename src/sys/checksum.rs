//! Short hashes, which tell damaged or different data from the right data.

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::text::hex;

/// 16 hex digits, from the value's JSON. Stored files hold these, so the way that they are made must not change.
pub fn checksum(value: &impl Serialize) -> String {
    hex(&Sha256::digest(serde_json::to_vec(value).expect("it is valid JSON"))[..8])
}
