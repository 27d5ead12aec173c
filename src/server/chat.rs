//! What a player may say, and how often.

use std::time::Duration;

use tokio::time::Instant;

use crate::table::lobby::{MAX_CHAT_CHARS, Phrase, Refusal, RefusalCode, Speech};
use crate::text::printable;

const BURST: u32 = 5;
const INTERVAL: Duration = Duration::from_secs(2);

/// One account's allowance: [`BURST`] messages at once, and then one each [`INTERVAL`].
#[derive(Clone, Copy, Default)]
pub struct ChatLimit {
    /// When the whole allowance will be back.
    rested_at: Option<Instant>,
}

impl ChatLimit {
    pub fn count(&mut self) -> Result<(), Refusal> {
        let now = Instant::now();
        let rested_at = self.rested_at.map_or(now, |it| it.max(now)) + INTERVAL;
        if rested_at > now + INTERVAL * BURST {
            return Err(RefusalCode::TooFast.because("that was not sent; wait a moment between messages"));
        }
        self.rested_at = Some(rested_at);
        Ok(())
    }
}

/// The speech as others may be sent it.
pub fn checked(speech: Speech, is_private: bool) -> Result<Speech, Refusal> {
    match (speech.text.as_deref().map(str::trim), speech.phrase) {
        (None, Some(name)) => {
            let phrase: Phrase = name.parse().map_err(Refusal::bad_request)?;
            Ok(Speech { phrase: Some(phrase.to_string()), text: None })
        }
        (Some(_), None) if !is_private => Err(Refusal::bad_request("a public table has set phrases only")),
        (Some(text), None) if (1..=MAX_CHAT_CHARS).contains(&text.chars().count()) => {
            Ok(Speech { text: Some(printable(text)), phrase: None })
        }
        _ => Err(Refusal::bad_request(format_args!(
            "chat is a `phrase`, or a `text` of 1 to {MAX_CHAT_CHARS} characters"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn five_messages_may_come_at_once_and_then_one_in_two_seconds() {
        let mut limit = ChatLimit::default();
        for (seconds_later, allowed) in [(0, 5), (1, 0), (1, 1), (3600, 5)] {
            tokio::time::advance(Duration::from_secs(seconds_later)).await;
            assert_eq!((0..20).filter(|_| limit.count().is_ok()).count(), allowed);
        }
    }
}
