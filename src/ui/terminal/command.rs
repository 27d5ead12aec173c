//! What a typed line means.

use std::path::{Path, PathBuf};

use crate::game::{Attempt, End, Ends, Illegal, Pip, Tile};
use crate::text::{closest, named_enum, shortened};

named_enum! {
    /// A command that is one word.
    pub enum Word as "command" {
        Help = "help",
        Rules = "rules",
        Hand = "hand",
        Board = "board",
        History = "history",
        Score = "score",
        Unseen = "unseen",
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
    Word(Word),
    SaveTo(PathBuf),
    Play(Attempt),
}

impl Command {
    /// `waiting` is a tile that we have asked which end of. A refusal is a sentence for the person.
    pub fn parse(line: &str, ends: Ends, waiting: Option<Tile>) -> Result<Self, String> {
        let (first, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        match (first.to_lowercase().as_str(), first.parse(), rest.trim()) {
            (_, Ok(Word::Save), file) if !file.is_empty() => {
                // No shell has seen this line.
                let file = Path::new(file.trim_matches(['"', '\'']));
                let at_home = file.strip_prefix("~").ok().zip(std::env::home_dir());
                Ok(Self::SaveTo(at_home.map_or(file.to_owned(), |(rest, home)| home.join(rest))))
            }
            (_, Ok(word), "") | (_, Ok(word @ Word::Help), _) => Ok(Self::Word(word)),
            (_, Ok(word), _) => Err(format!("`{word}` takes nothing after it")),
            ("?", ..) => Ok(Self::Word(Word::Help)),
            ("exit" | "q", ..) => Ok(Self::Word(Word::Quit)),
            ("pass", ..) => Err(format!("{}; when you are stuck, it is done for you", Illegal::Pass)),
            ("draw", ..) => Err(format!("{}; when you are stuck, it is done for you", Illegal::Draw)),
            ("play", _, rest) => parse_move(rest, ends, waiting).map(Self::Play),
            _ => parse_move(line, ends, waiting).map(Self::Play),
        }
    }
}

fn parse_move(text: &str, ends: Ends, waiting: Option<Tile>) -> Result<Attempt, String> {
    let text = text.trim().to_lowercase();
    let (tile, place) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (tile, place) = match (waiting, tile.trim()) {
        (Some(waiting), "") => (waiting, place),
        (Some(waiting), number) if number.len() == 1 && place.is_empty() => (waiting, number),
        (None, "") => return Err(not_understood(&text)),
        (_, tile) => (tile.parse()?, place),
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
        _ => {
            return Err(format!(
                "`{}` is not an end: say left or right, or the number to play on",
                shortened(place, 30)
            ));
        }
    };
    Ok(Attempt { tile, end })
}

fn end_showing(number: &str, ends: Ends) -> Result<End, String> {
    let pip = number.parse().ok().and_then(Pip::new);
    match ends {
        None => Ok(End::Left),
        Some([left, _]) if Some(left) == pip => Ok(End::Left),
        Some([_, right]) if Some(right) == pip => Ok(End::Right),
        Some([left, right]) => Err(format!("no end shows {number}: they show {left} and {right}")),
    }
}

fn not_understood(text: &str) -> String {
    let advice =
        match closest(text.split_whitespace().next().unwrap_or_default(), Word::NAMES.iter().copied()) {
            Some(word) => format!("did you mean `{word}`?"),
            None => "type a tile like 6-3, or `help`".to_owned(),
        };
    format!("`{}` is not a move or a command: {advice}", shortened(text, 30))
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
