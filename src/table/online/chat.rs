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

    /// The line to show, unless its speaker is muted. The brackets keep it from passing for the referee's.
    pub fn line(&mut self, from: &str, speech: &Speech) -> Option<String> {
        let key = name_key(from).unwrap_or_default();
        let is_muted = self.is_everyone || self.players.contains(&key);
        self.heard.insert(key);
        said(speech).filter(|_| !is_muted).map(|said| format!("<{}> {said}", shortened(from, 24)))
    }
}

/// `None` for a phrase from a later release.
pub fn said(speech: &Speech) -> Option<String> {
    let phrase = speech.phrase.as_deref().and_then(|name| Some(tr!(&phrase_id(name.parse().ok()?))));
    // The server has already spelt out any control character, in up to ten characters.
    phrase.or(speech.text.as_deref().map(|text| shortened(text, 10 * MAX_CHAT_CHARS)))
}

/// What `say TYPED` sends, or else what to tell the person. A set phrase is typed as its number or its words.
pub fn speech(typed: &str, is_private: bool) -> Result<Speech, String> {
    let letters = |text: &str| plain_letters(text).replace(|c: char| !c.is_alphanumeric(), "");
    let is_typed = |&(number, &phrase): &(usize, &Phrase)| {
        let mut wordings =
            Language::ALL.iter().filter_map(|language| language.message(&phrase_id(phrase), &[]));
        typed == number.to_string()
            || (!is_private && wordings.any(|words| letters(&words) == letters(typed)))
    };
    match (1..).zip(Phrase::ALL).find(is_typed) {
        Some((_, phrase)) => Ok(Speech { phrase: Some(phrase.to_string()), text: None }),
        None if typed.is_empty() || !is_private => {
            let row =
                |(number, &phrase): (usize, &Phrase)| format!("\n  {number}. {}", tr!(&phrase_id(phrase)));
            let lead = tr!(if is_private { "phrases-or-text" } else { "phrases-only" });
            Err(format!("{lead}{}", (1..).zip(Phrase::ALL).map(row).collect::<String>()))
        }
        None if typed.chars().count() > MAX_CHAT_CHARS => Err(tr!("chat-too-long", most = MAX_CHAT_CHARS)),
        None => Ok(Speech { text: Some(typed.to_owned()), phrase: None }),
    }
}

fn phrase_id(phrase: Phrase) -> String {
    format!("phrase-{}", phrase.name().replace('_', "-"))
}
