//! What a typed line means. Every command is understood in all our languages.

use std::path::{Path, PathBuf};

use super::typed_move::{explain, parse_move};
use crate::game::{Attempt, Ends, Illegal, Tile};
use crate::language::{is_word_for, tr};
use crate::text::{closest, named_enum, shortened};

named_enum! {
    /// A command's first word. The catalogues have it as `command-NAME`, and its line of help as `help-NAME`.
    pub enum Keyword as "command" {
        Help = "help",
        Rules = "rules",
        Hand = "hand",
        Board = "board",
        History = "history",
        Score = "score",
        Unseen = "unseen",
        Position = "position",
        Hint = "hint",
        Undo = "undo",
        Review = "review",
        Retry = "retry",
        Say = "say",
        Mute = "mute",
        Unmute = "unmute",
        Who = "who",
        Ladder = "ladder",
        Queue = "queue",
        Fill = "fill",
        Transfer = "transfer",
        Save = "save",
        Resign = "resign",
        Quit = "quit",
    }
}

impl Keyword {
    fn of(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| is_word_for(&format!("command-{it}"), word))
    }

    /// As it is typed in the current language.
    pub fn word(self) -> String {
        tr!(&format!("command-{self}"))
    }

    pub fn is_for_the_lobby(self) -> bool {
        (Self::Say..=Self::Transfer).contains(&self)
    }

    pub fn is_offline_only(self) -> bool {
        matches!(self, Self::Hint | Self::Undo | Self::Retry)
    }

    fn takes_more_words(self) -> bool {
        matches!(self, Self::Help | Self::Retry | Self::Save | Self::Quit)
            || (self.is_for_the_lobby() && !matches!(self, Self::Who | Self::Transfer))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Nothing,
    /// With the rest of its line.
    Keyword(Keyword, &'a str),
    Play(Attempt),
    Yes,
    No,
}

impl<'a> Command<'a> {
    /// `waiting` is the tile whose end the person has just been asked for. An error is a sentence for them.
    pub fn parse(line: &'a str, ends: Ends, waiting: Option<Tile>) -> Result<Self, String> {
        let (first, rest) = split_first_word(line);
        let automatic = |rule| Err(format!("{} {}", explain(rule), tr!("it-is-done-for-you")));
        let typed = match Keyword::of(first) {
            _ if first.is_empty() => return Ok(Self::Nothing),
            Some(word) if rest.is_empty() || word.takes_more_words() => return Ok(Self::Keyword(word, rest)),
            Some(word) => return Err(tr!("takes-nothing-after-it", command = word.word())),
            None if rest.is_empty() && is_word_for("word-yes", first) => return Ok(Self::Yes),
            None if rest.is_empty() && is_word_for("word-no", first) => return Ok(Self::No),
            None if is_word_for("word-pass", first) => return automatic(Illegal::Pass),
            None if is_word_for("word-draw", first) => return automatic(Illegal::Draw),
            None if is_word_for("word-play", first) && !rest.is_empty() => rest,
            None => line.trim(),
        };
        parse_move(typed, ends, waiting).unwrap_or_else(|| Err(not_understood(typed))).map(Self::Play)
    }
}

fn split_first_word(line: &str) -> (&str, &str) {
    line.trim()
        .split_once(char::is_whitespace)
        .map_or((line.trim(), ""), |(first, rest)| (first, rest.trim()))
}

pub fn is_for_the_lobby(line: &str) -> bool {
    Keyword::of(split_first_word(line).0).is_some_and(Keyword::is_for_the_lobby)
}

/// No shell has handled the quotes and `~` in a typed line.
pub fn typed_path(text: &str) -> PathBuf {
    let file = Path::new(text.trim_matches(['"', '\'']));
    let at_home = file.strip_prefix("~").ok().zip(std::env::home_dir());
    at_home.map_or(file.to_owned(), |(rest, home)| home.join(rest))
}

fn not_understood(text: &str) -> String {
    let (typed, words) = (shortened(text, 30), Keyword::ALL.iter().map(|it| it.word()).collect::<Vec<_>>());
    match closest(split_first_word(&typed).0, words.iter().map(String::as_str)) {
        Some(meant) => tr!("did-you-mean", typed, meant),
        None => tr!("not-understood", typed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{End, Pip};
    use crate::language::Language;

    #[test]
    fn a_move_can_be_typed_in_many_ways() {
        let (tile, ends) = ("6-3".parse().unwrap(), Pip::new(6).zip(Pip::new(3)).map(Into::into));
        let ways: [(Option<End>, &[&str]); 3] = [
            (
                None,
                &[
                    "6-3",
                    "63",
                    "3 6",
                    "6|3",
                    " PLAY 6-3 ",
                    "[6|3]",
                    "sis twa",
                    "jwe twa-sis",
                    "six trois",
                    "Six three",
                ],
            ),
            (
                Some(End::Left),
                &[
                    "6-3 left",
                    "63L",
                    "6-3 on 6",
                    "3 6 Goch",
                    "6-3 à gauche",
                    "play 6-3 on the left",
                    "sis twa agoch",
                ],
            ),
            (
                Some(End::Right),
                &[
                    "6-3 r",
                    "6-3 on 3",
                    "6|3 dwat",
                    "6-3 DROITE",
                    "joue le six-trois sur le trois",
                    "63 sou twa",
                ],
            ),
        ];
        for (end, line) in ways.iter().flat_map(|(end, lines)| lines.iter().map(move |line| (*end, line))) {
            assert_eq!(Command::parse(line, ends, None), Ok(Command::Play(Attempt { tile, end })), "{line}");
        }
        for answer in ["r", "3", "on 3", "dwat", "twa", "à droite"] {
            let expected = Command::Play(Attempt { tile, end: Some(End::Right) });
            assert_eq!(Command::parse(answer, ends, Some(tile)), Ok(expected), "{answer}");
        }
        for (line, tile) in [
            ("doub-sis", "66"),
            ("double blanc", "00"),
            ("doub 5", "55"),
            ("kat de", "42"),
            ("sis-blan", "60"),
        ] {
            let expected = Command::Play(Attempt { tile: tile.parse().unwrap(), end: None });
            assert_eq!(Command::parse(line, ends, None), Ok(expected), "{line}");
        }
    }

    #[test]
    fn each_languages_word_for_a_command_means_that_command_with_or_without_accents() {
        for (&language, &keyword) in
            Language::ALL.iter().flat_map(|it| Keyword::ALL.iter().map(move |word| (it, word)))
        {
            let id = format!("command-{keyword}");
            let words = [language.message(&id, &[]), language.message(&format!("{id}.also"), &[])];
            for word in words.iter().flatten().flat_map(|words| words.split(", ")) {
                for typed in [word.to_uppercase(), deunicode::deunicode(word)] {
                    assert_eq!(
                        Command::parse(&typed, None, None),
                        Ok(Command::Keyword(keyword, "")),
                        "{typed}"
                    );
                }
            }
            assert!(words[0].is_some() && language.message(&format!("help-{keyword}"), &[]).is_some());
        }
    }
}
