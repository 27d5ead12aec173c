//! Codes that people read out and type, for a table or to move a name to a second device.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::sys::random_bytes;
use crate::table::lobby::{Notice, Refusal};

/// No I, L, O or U, which are easily misread.
const LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// A code in the one spelling that is looked up.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CodeKey(pub String);

impl CodeKey {
    /// A table's whole link will do too.
    pub fn of(typed: &str) -> Self {
        let code = typed.rsplit_once('=').map_or(typed, |(_, code)| code).to_uppercase();
        Self(code.replace(|c: char| !c.is_alphanumeric(), "").replace('O', "0").replace(['I', 'L'], "1"))
    }
}

/// `N` random letters, in groups of four.
pub fn new_code<const N: usize>() -> Result<String, Refusal> {
    let random = random_bytes::<N>().map_err(Refusal::server_failed)?;
    let group = |bytes: &[u8]| bytes.iter().map(|byte| char::from(LETTERS[usize::from(byte % 32)])).collect();
    Ok(random.chunks(4).map(group).collect::<Vec<String>>().join("-"))
}

const VALID_FOR: Duration = Duration::from_secs(600);

/// Short-lived codes with which a second device gets a name's token. They are only ever in memory.
///
/// By the name's key, so that a new code replaces the last.
#[derive(Default)]
pub struct Transfers(HashMap<String, Transfer>);

struct Transfer {
    code: CodeKey,
    token: String,
    expires: Instant,
}

impl Transfers {
    /// `token` must be the name's own.
    pub fn begin(&mut self, name_key: String, token: String) -> Result<Notice, Refusal> {
        let code = new_code::<8>()?;
        self.0.insert(
            name_key,
            Transfer { code: CodeKey::of(&code), token, expires: Instant::now() + VALID_FOR },
        );
        Ok(Notice::Transfer { code, valid_ms: VALID_FOR.as_millis() as u64 })
    }

    /// The token, once.
    pub fn claim(&mut self, name_key: &str, code: &str) -> Option<String> {
        let transfer = self.0.get(name_key)?;
        if transfer.code != CodeKey::of(code) || Instant::now() >= transfer.expires {
            return None;
        }
        self.0.remove(name_key).map(|transfer| transfer.token)
    }

    pub fn drop_expired(&mut self) {
        self.0.retain(|_, transfer| Instant::now() < transfer.expires);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_code_works_once_for_one_name_for_ten_minutes() {
        let mut transfers = Transfers::default();
        let [of_ana, of_jo] =
            ["ana", "jo"].map(|name| match transfers.begin(name.to_owned(), format!("{name}'s")) {
                Ok(Notice::Transfer { code, .. }) => code,
                _ => unreachable!(),
            });
        tokio::time::advance(Duration::from_secs(599)).await;
        assert_eq!(transfers.claim("jo", &of_ana), None);
        assert_eq!(transfers.claim("ana", &of_ana.to_lowercase()).as_deref(), Some("ana's"));
        assert_eq!(transfers.claim("ana", &of_ana), None);
        tokio::time::advance(Duration::from_secs(1)).await;
        assert_eq!(transfers.claim("jo", &of_jo), None);
    }
}
