//! What a player may say, how often, and what a table remembers of it.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::server::codes::CodeKey;
use crate::server::storage::{Change, json};
use crate::table::lobby::{MAX_CHAT_CHARS, Notice, Phrase, Refusal, RefusalCode, Speech, to_line};
use crate::text::printable;

const BURST: u32 = 5;
const INTERVAL: Duration = Duration::from_secs(2);
const LINES_KEPT: usize = 200;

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

#[derive(Clone, Serialize, Deserialize)]
pub struct ChatLine {
    pub from: String,
    #[serde(flatten)]
    pub speech: Speech,
}

/// A private table's latest lines, oldest first, each with its number.
#[derive(Default)]
pub struct ChatLog(pub VecDeque<(i64, ChatLine)>);

impl ChatLog {
    /// Returns the change to store.
    pub fn add(&mut self, table: &CodeKey, line: ChatLine) -> Change {
        let number = self.0.back().map_or(1, |(last, _)| last + 1);
        let stored = json(&line);
        if self.0.len() >= LINES_KEPT {
            self.0.pop_front();
        }
        self.0.push_back((number, line));
        Change::Chat { code: table.0.clone(), number, oldest: self.0[0].0, line: stored }
    }

    /// For someone who comes to the table.
    pub fn past_lines(&self) -> Vec<u8> {
        let notice = |(number, ChatLine { from, speech }): (i64, ChatLine)| {
            to_line(&Notice::Chat { from, speech, past: Some(number as u64) })
        };
        self.0.iter().cloned().flat_map(notice).collect()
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

    #[test]
    fn a_table_keeps_its_last_two_hundred_lines() {
        let mut log = ChatLog::default();
        let line = ChatLine { from: "ana".to_owned(), speech: Speech::default() };
        let last = (0..205).map(|_| log.add(&CodeKey::of("A"), line.clone())).fold(None, |_, it| Some(it));
        assert!(matches!(last, Some(Change::Chat { number: 205, oldest: 6, .. })));
        assert!(log.0.iter().map(|&(number, _)| number).eq(6..=205));
    }

    #[tokio::test(start_paused = true)]
    async fn five_messages_may_come_at_once_and_then_one_in_two_seconds() {
        let mut limit = ChatLimit::default();
        for (seconds_later, allowed) in [(0, 5), (1, 0), (1, 1), (3600, 5)] {
            tokio::time::advance(Duration::from_secs(seconds_later)).await;
            assert_eq!((0..20).filter(|_| limit.count().is_ok()).count(), allowed);
        }
    }
}
