//! Short-lived codes with which a second device gets a name's token. They are only ever in memory.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::Instant;

use super::codes::{CodeKey, new_code};
use crate::table::lobby::{Notice, Refusal};

const VALID_FOR: Duration = Duration::from_secs(600);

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
        self.0.get(name_key).filter(|it| it.code == CodeKey::of(code) && Instant::now() < it.expires)?;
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
