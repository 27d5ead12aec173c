//! What a typed line means. Every command is understood in all our languages.

use std::path::{Path, PathBuf};

use crate::ai::Builtin;
use crate::game::{Attempt, End, Ends, Illegal, Mode, Pip, Seat, Tile};
use crate::language::{is_word_for, listed, tr};
use crate::table::lobby::Request;
use crate::table::narration::explain;
use crate::table::stored::builtin_at_level;
use crate::text::{closest, named_enum, shortened};

const NUMBERS: [&str; 7] = ["word-0", "word-1", "word-2", "word-3", "word-4", "word-5", "word-6"];

named_enum! {
    /// A command's first word. The catalogues have it as `command-NAME`, and its line of help as `help-NAME`.
    pub enum Keyword as "command" {
        Help = "help",
        Learn = "learn",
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
        Sit = "sit",
        Fill = "fill",
        Free = "free",
        Swap = "swap",
        Start = "start",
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

    pub fn is_for_private_tables(self) -> bool {
        matches!(self, Self::Sit | Self::Free | Self::Swap | Self::Start)
    }

    pub fn is_offline_only(self) -> bool {
        matches!(self, Self::Hint | Self::Undo | Self::Retry)
    }

    fn takes_more_words(self) -> bool {
        matches!(self, Self::Help | Self::Retry | Self::Save | Self::Quit)
            || (self.is_for_the_lobby() && !matches!(self, Self::Who | Self::Start | Self::Transfer))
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
pub fn parse_path(text: &str) -> PathBuf {
    let file = Path::new(text.trim_matches(['"', '\'']));
    match (file.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => file.to_owned(),
    }
}

pub fn parse_mode(typed: &str) -> Result<Mode, String> {
    typed
        .parse()
        .map_err(|_| tr!("not-a-mode", typed = shortened(typed, 30), modes = listed(Mode::NAMES, "or")))
}

/// `[SEAT] [BOT]`, in either order.
pub fn parse_fill(typed: &str) -> Result<Request, String> {
    let mut seat = None;
    let mut bot = "smart";
    for word in typed.split([' ', '=']).filter(|word| !word.is_empty()) {
        match (word.parse().ok().and_then(Seat::new), builtin_at_level(word)) {
            (Some(number), _) => seat = Some(number),
            (None, Some(builtin)) => bot = builtin,
            (None, None) if Builtin::NAMES.contains(&word) => bot = word,
            (None, None) => return Err(tr!("how-to-fill")),
        }
    }
    Ok(Request::Fill { bot: bot.to_owned(), seat })
}

/// As many seats' numbers as are wanted. `how` is the id of the advice for anything else.
pub fn parse_seats<const N: usize>(typed: &str, how: &str) -> Result<[Seat; N], String> {
    let words = typed.split([' ', ',']).filter(|word| !word.is_empty());
    let seats: Option<Vec<Seat>> = words.map(|word| word.parse().ok().and_then(Seat::new)).collect();
    seats.and_then(|seats| seats.try_into().ok()).ok_or_else(|| tr!(how))
}

fn not_understood(text: &str) -> String {
    let typed = shortened(text, 30);
    let words: Vec<String> = Keyword::ALL.iter().map(|keyword| keyword.word()).collect();
    match closest(split_first_word(&typed).0, words.iter().map(String::as_str)) {
        Some(meant) => tr!("did-you-mean", typed, meant),
        None => tr!("not-understood", typed),
    }
}

/// A move in figures, or in the words of any of our languages. `None` if the text does not start as a move does. An error is a sentence for the person. `waiting` is the tile
/// whose end they have just been asked for.
fn parse_move(text: &str, ends: Ends, waiting: Option<Tile>) -> Option<Result<Attempt, String>> {
    let figures = in_figures(&with_digit_keys(text, if waiting.is_some() { 1 } else { 2 }));
    let (tile, place) = figures.split_at(figures.find(char::is_alphabetic).unwrap_or(figures.len()));
    let (tile, place) = match (waiting, tile.trim()) {
        (Some(waiting), "") if place.split_whitespace().all(is_part_of_a_place) => (Ok(waiting), place),
        (Some(waiting), number) if number.len() == 1 && place.is_empty() => (Ok(waiting), number),
        (_, "") => return None,
        (_, tile) => (tile.parse().map_err(|_| tr!("not-a-tile", typed = shortened(tile, 40))), place),
    };
    Some(tile.and_then(|tile| Ok(Attempt { tile, end: parse_place(place, ends)? })))
}

/// On a French keyboard the digit keys need Shift. If `text` is `count` of them without it, this gives the digits.
fn with_digit_keys(text: &str, count: usize) -> String {
    let digit = |key: char| ["à", "&", "é", "\"", "'", "(", "-§"].iter().position(|keys| keys.contains(key));
    let digits: Option<String> = text.chars().map(|key| Some(digit(key)?.to_string())).collect();
    digits.filter(|digits| digits.len() == count).unwrap_or_else(|| text.to_owned())
}

/// `text` with each number that is spelt out as a figure, and "double six" as `6 6`.
fn in_figures(text: &str) -> String {
    let spaced = if text.starts_with(char::is_alphabetic) { text.replace('-', " ") } else { text.to_owned() };
    let mut words = Vec::new();
    let mut is_double = false;
    // "le six-quatre" starts with a word that says nothing.
    for word in spaced.split_whitespace().skip_while(|word| is_word_for("word-the", word)) {
        if is_word_for("word-double", word) {
            is_double = true;
            continue;
        }
        let figure = match NUMBERS.iter().position(|id| is_word_for(id, word)) {
            Some(number) => number.to_string(),
            None => word.to_owned(),
        };
        if std::mem::take(&mut is_double) {
            words.push(figure.clone());
        }
        words.push(figure);
    }
    words.join(" ")
}

fn is_filler(word: &str) -> bool {
    is_word_for("word-on", word) || is_word_for("word-the", word)
}

fn is_part_of_a_place(word: &str) -> bool {
    is_filler(word) || named_end(word).is_some() || word.parse::<u8>().is_ok()
}

fn named_end(word: &str) -> Option<End> {
    [End::Left, End::Right].into_iter().find(|end| is_word_for(end.name(), word))
}

fn parse_place(place: &str, ends: Ends) -> Result<Option<End>, String> {
    let not_an_end = || tr!("not-an-end", typed = shortened(place, 30));
    match place.split_whitespace().filter(|word| !is_filler(word)).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [word] if word.parse::<u8>().is_ok() => end_showing(word, ends).map(Some),
        [word] => named_end(word).map(Some).ok_or_else(not_an_end),
        _ => Err(not_an_end()),
    }
}

fn end_showing(number: &str, ends: Ends) -> Result<End, String> {
    let pip = number.parse().ok().and_then(Pip::new);
    match ends {
        None => Ok(End::Left),
        Some([left, _]) if Some(left) == pip => Ok(End::Left),
        Some([_, right]) if Some(right) == pip => Ok(End::Right),
        Some([left, right]) => Err(tr!("no-end-shows", number = shortened(number, 30), left, right)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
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
                    "-\"",
                    "\"§",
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
        for answer in ["r", "3", "on 3", "dwat", "twa", "à droite", "\""] {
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
