//! What a typed line means.

use std::path::{Path, PathBuf};

use crate::game::{Attempt, End, Ends, Illegal, Pip, Tile};
use crate::text::{closest, named_enum, shortened};

named_enum! {
    /// A command that is one word.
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
        Save = "save",
        Resign = "resign",
        Quit = "quit",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Keyword(Keyword),
    SaveTo(PathBuf),
    Play(Attempt),
}

/// Why a line was not understood. It prints as a sentence for the person.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    #[error("`{0}` takes nothing after it.")]
    ExtraWords(Keyword),
    /// `pass` or `draw`.
    #[error("{}; when you are stuck, it is done for you.", capitalised(.0))]
    Automatic(Illegal),
    #[error("{0}.")]
    NotATile(String),
    #[error("`{}` is not an end: say left or right, or the number to play on.", shortened(.0, 30))]
    NotAnEnd(String),
    #[error("No end shows {number}: they show {} and {}.", .ends[0], .ends[1])]
    NoEndShows { number: String, ends: [Pip; 2] },
    #[error("`{}` is not a move or a command: did you mean `{meant}`?", shortened(.typed, 30))]
    Misspelt { typed: String, meant: &'static str },
    #[error("`{}` is not a move or a command: type a tile like 6-3, or `help`.", shortened(.0, 30))]
    Unknown(String),
}

/// `rule` as the start of a sentence.
pub fn capitalised(rule: &Illegal) -> String {
    let text = rule.to_string();
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

impl Command {
    /// `waiting` is the tile whose end the person has just been asked for.
    pub fn parse(line: &str, ends: Ends, waiting: Option<Tile>) -> Result<Self, CommandError> {
        let (first, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        match (first.to_lowercase().as_str(), first.parse(), rest.trim()) {
            (_, Ok(Keyword::Save), file) if !file.is_empty() => {
                // No shell has handled the quotes and `~` in this line.
                let file = Path::new(file.trim_matches(['"', '\'']));
                let at_home = file.strip_prefix("~").ok().zip(std::env::home_dir());
                Ok(Self::SaveTo(at_home.map_or(file.to_owned(), |(rest, home)| home.join(rest))))
            }
            (_, Ok(word), "") | (_, Ok(word @ Keyword::Help), _) => Ok(Self::Keyword(word)),
            (_, Ok(word), _) => Err(CommandError::ExtraWords(word)),
            ("?", ..) => Ok(Self::Keyword(Keyword::Help)),
            ("exit" | "q", ..) => Ok(Self::Keyword(Keyword::Quit)),
            ("pass", ..) => Err(CommandError::Automatic(Illegal::Pass)),
            ("draw", ..) => Err(CommandError::Automatic(Illegal::Draw)),
            ("play", _, rest) => parse_move(rest, ends, waiting).map(Self::Play),
            _ => parse_move(line, ends, waiting).map(Self::Play),
        }
    }
}

fn parse_move(text: &str, ends: Ends, waiting: Option<Tile>) -> Result<Attempt, CommandError> {
    let text = text.trim().to_lowercase();
    let (tile, place) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (tile, place) = match (waiting, tile.trim()) {
        (Some(waiting), "") => (waiting, place),
        (Some(waiting), number) if number.len() == 1 && place.is_empty() => (waiting, number),
        (None, "") => return Err(not_understood(&text)),
        (_, tile) => (tile.parse().map_err(CommandError::NotATile)?, place),
    };
    let words: Vec<&str> = place
        .split_whitespace()
        .filter(|word| !["on", "the", "to", "a", "à", "end"].contains(word))
        .collect();
    let end = match words[..] {
        [] => None,
        ["left" | "l" | "goch" | "agoch" | "gauche"] => Some(End::Left),
        ["right" | "r" | "dwat" | "adwat" | "droite"] => Some(End::Right),
        [word] if word.parse::<u8>().is_ok() => Some(end_showing(word, ends)?),
        _ => return Err(CommandError::NotAnEnd(place.to_owned())),
    };
    Ok(Attempt { tile, end })
}

fn end_showing(number: &str, ends: Ends) -> Result<End, CommandError> {
    let pip = number.parse().ok().and_then(Pip::new);
    match ends {
        None => Ok(End::Left),
        Some([left, _]) if Some(left) == pip => Ok(End::Left),
        Some([_, right]) if Some(right) == pip => Ok(End::Right),
        Some(ends) => Err(CommandError::NoEndShows { number: number.to_owned(), ends }),
    }
}

fn not_understood(text: &str) -> CommandError {
    match closest(text.split_whitespace().next().unwrap_or_default(), Keyword::NAMES.iter().copied()) {
        Some(meant) => CommandError::Misspelt { typed: text.to_owned(), meant },
        None => CommandError::Unknown(text.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_can_be_typed_in_many_ways() {
        let (tile, ends) = ("6-3".parse().unwrap(), Pip::new(6).zip(Pip::new(3)).map(Into::into));
        let ways: [(Option<End>, &[&str]); 3] = [
            (None, &["6-3", "63", "3 6", "6|3", " PLAY 6-3 ", "[6|3]"]),
            (
                Some(End::Left),
                &["6-3 left", "63L", "6-3 on 6", "3 6 Goch", "6-3 à gauche", "play 6-3 on the left"],
            ),
            (Some(End::Right), &["6-3 r", "6-3 on 3", "6|3 dwat", "6-3 DROITE"]),
        ];
        for (end, line) in ways.iter().flat_map(|(end, lines)| lines.iter().map(move |line| (*end, line))) {
            assert_eq!(Command::parse(line, ends, None), Ok(Command::Play(Attempt { tile, end })), "{line}");
        }
        for answer in ["r", "3", "on 3", "dwat"] {
            assert_eq!(
                Command::parse(answer, ends, Some(tile)),
                Ok(Command::Play(Attempt { tile, end: Some(End::Right) }))
            );
        }
    }
}
