//! A move as a person types it, in figures or in words of any of our languages.

use crate::game::{Attempt, End, Ends, Illegal, Pip, Tile};
use crate::language::{is_word_for, tr};
use crate::table::narration::end_name;
use crate::text::shortened;

const NUMBERS: [&str; 7] = ["word-0", "word-1", "word-2", "word-3", "word-4", "word-5", "word-6"];

/// `None` if the text does not start as a move does. An error is a sentence for the person. `waiting` is the tile
/// whose end they have just been asked for.
pub fn parse_move(text: &str, ends: Ends, waiting: Option<Tile>) -> Option<Result<Attempt, String>> {
    let figures = in_figures(text);
    let (tile, place) = figures.split_at(figures.find(char::is_alphabetic).unwrap_or(figures.len()));
    let (tile, place) = match (waiting, tile.trim()) {
        (Some(waiting), "") if place.split_whitespace().all(is_part_of_a_place) => (Ok(waiting), place),
        (Some(waiting), number) if number.len() == 1 && place.is_empty() => (Ok(waiting), number),
        (_, "") => return None,
        (_, tile) => (tile.parse().map_err(|_| tr!("not-a-tile", typed = shortened(tile, 40))), place),
    };
    Some(tile.and_then(|tile| Ok(Attempt { tile, end: parse_place(place, ends)? })))
}

/// `text` with each number that is spelt out as a figure, and "double six" as `6 6`.
fn in_figures(text: &str) -> String {
    let spaced = if text.starts_with(char::is_alphabetic) { text.replace('-', " ") } else { text.to_owned() };
    let (mut words, mut copies) = (Vec::new(), 1);
    // "le six-quatre" starts with a word that says nothing.
    for word in spaced.split_whitespace().skip_while(|word| is_word_for("word-the", word)) {
        if is_word_for("word-double", word) {
            copies = 2;
            continue;
        }
        let figure = NUMBERS.iter().position(|id| is_word_for(id, word)).map(|number| number.to_string());
        words.extend(std::iter::repeat_n(
            figure.unwrap_or(word.to_owned()),
            std::mem::replace(&mut copies, 1),
        ));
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
    [("left", End::Left), ("right", End::Right)]
        .into_iter()
        .find(|(id, _)| is_word_for(id, word))
        .map(|it| it.1)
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

/// The broken rule, as a sentence for the person.
pub fn explain(rule: Illegal) -> String {
    match rule {
        Illegal::NotInHand(tile) => tr!("illegal-not-in-hand", tile),
        Illegal::WrongOpening { tile, required } => tr!("illegal-opening", tile, required),
        Illegal::FitsNeither { tile, ends: [left, right] } => tr!("illegal-fits-neither", tile, left, right),
        Illegal::WrongEnd { tile, end, open } => tr!("illegal-wrong-end", tile, end = end_name(end), open),
        Illegal::WhichEnd(tile) => tr!("illegal-which-end", tile),
        Illegal::Pass => tr!("illegal-pass"),
        Illegal::Draw => tr!("illegal-draw"),
    }
}
