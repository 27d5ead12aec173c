//! Saying things at an online table, and hearing or muting the others.

use std::collections::BTreeSet;

use crate::language::{Language, plain_letters, tr};
use crate::table::lobby::{MAX_CHAT_CHARS, Phrase, Speech, name_key};
use crate::text::shortened;

#[derive(Default)]
pub struct Muted {
    is_everyone: bool,
    /// By the keys of their names.
    players: BTreeSet<String>,
    /// The keys of those who have spoken, to tell a mistyped name by.
    heard: BTreeSet<String>,
}

impl Muted {
    /// `mute` or `unmute`, for one player or for all. Returns what to tell the person.
    pub fn set(&mut self, name: &str, is_muted: bool) -> String {
        if name.is_empty() {
            self.is_everyone = is_muted;
            self.players.clear();
            return tr!(if is_muted { "chat-muted" } else { "chat-unmuted" });
        }
        let Ok(key) = name_key(name) else { return tr!("bad-name") };
        if is_muted {
            let has_spoken = self.heard.contains(&key);
            self.players.insert(key);
            tr!(if has_spoken { "player-muted" } else { "silent-player-muted" }, name)
        } else {
            self.is_everyone = false;
            self.players.remove(&key);
            tr!("player-unmuted", name)
        }
    }

    /// What was said, unless the speaker is muted.
    pub fn hear(&mut self, from: &str, speech: &Speech) -> Option<String> {
        let key = name_key(from).unwrap_or_default();
        let is_muted = self.is_everyone || self.players.contains(&key);
        self.heard.insert(key);
        if is_muted { None } else { said(speech) }
    }
}

/// A table sends its chat again after each reconnection. This picks out the lines that were missed.
#[derive(Default)]
pub struct LinesHeard {
    table: String,
    count: u64,
}

impl LinesHeard {
    /// `past` is the line's number, unless it has just been said.
    pub fn is_new(&mut self, table: &str, past: Option<u64>) -> bool {
        if self.table != table {
            *self = Self { table: table.to_owned(), count: 0 };
        }
        let before = self.count;
        self.count = past.unwrap_or(before.saturating_add(1)).max(before);
        self.count > before
    }
}

/// `None` for a phrase from a later release.
fn said(speech: &Speech) -> Option<String> {
    match speech.phrase.as_deref().map(str::parse) {
        Some(Ok(phrase)) => Some(tr!(&phrase_id(phrase))),
        // The server has already spelt out any control character, in up to ten characters.
        _ => Some(shortened(speech.text.as_deref()?, 10 * MAX_CHAT_CHARS)),
    }
}

/// What typing this sends, or else what to tell the person. A set phrase is typed as its number or, where there
/// is no free text, as its words.
pub fn speech(typed: &str, is_private: bool) -> Result<Speech, String> {
    for (number, &phrase) in (1..).zip(Phrase::ALL) {
        if typed == number.to_string() || (!is_private && has_words_of(phrase, typed)) {
            return Ok(Speech { phrase: Some(phrase.to_string()), text: None });
        }
    }
    if typed.is_empty() || !is_private {
        let mut list = tr!(if is_private { "phrases-or-text" } else { "phrases-only" });
        for (number, &phrase) in (1..).zip(Phrase::ALL) {
            list += &format!("\n  {number}. {}", tr!(&phrase_id(phrase)));
        }
        return Err(list);
    }
    if typed.chars().count() > MAX_CHAT_CHARS {
        return Err(tr!("chat-too-long", most = MAX_CHAT_CHARS));
    }
    Ok(Speech { text: Some(typed.to_owned()), phrase: None })
}

/// In any language, whatever the accents and punctuation.
fn has_words_of(phrase: Phrase, typed: &str) -> bool {
    let letters = |text: &str| plain_letters(text).replace(|c: char| !c.is_alphanumeric(), "");
    let mut wordings = Language::ALL.iter().filter_map(|language| language.message(&phrase_id(phrase), &[]));
    wordings.any(|words| letters(&words) == letters(typed))
}

fn phrase_id(phrase: Phrase) -> String {
    format!("phrase-{}", phrase.name().replace('_', "-"))
}
