//! Codes that people read out and type, for a table or a transfer.

use crate::sys::random_bytes;
use crate::table::lobby::Refusal;

/// No I, L, O or U, which are easily misread.
const LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// A code in the one spelling that is looked up.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CodeKey(String);

impl CodeKey {
    pub fn of(typed_code: &str) -> Self {
        Self(typed_code.to_uppercase().replace(['-', ' '], "").replace('O', "0").replace(['I', 'L'], "1"))
    }
}

/// `N` random letters, in groups of four.
pub fn new_code<const N: usize>() -> Result<String, Refusal> {
    let random = random_bytes::<N>().map_err(Refusal::server_failed)?;
    let group = |bytes: &[u8]| bytes.iter().map(|byte| char::from(LETTERS[usize::from(byte % 32)])).collect();
    Ok(random.chunks(4).map(group).collect::<Vec<String>>().join("-"))
}
