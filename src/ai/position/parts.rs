//! Reads the parts of a position's line, without checking them against each other.

use crate::game::{Attempt, End, Mode, Rules, Seat, Tile, TileSet};
use crate::text::{shortened, unknown};

const PART_NAMES: [&str; 11] =
    ["hand", "moves", "opener", "streaks", "stake", "rule", "round", "forfeited", "seed", "best", "avoid"];

const TILE_PARTS: [&str; 4] = ["hand", "moves", "best", "avoid"];

#[derive(Default)]
pub struct Parts {
    pub mode: Mode,
    pub hand: TileSet,
    pub moves: Vec<Step>,
    pub opener: Seat,
    pub streaks: Option<Vec<u32>>,
    pub stake: Option<u32>,
    pub rules: Rules,
    pub round: Option<u32>,
    pub forfeited: Vec<Seat>,
    pub seed: u32,
    pub best: Vec<Attempt>,
    pub avoid: Vec<Attempt>,
}

/// An entry of `moves`.
#[derive(Clone, Copy)]
pub enum Step {
    Play(Attempt),
    Draw(Option<Tile>),
    Pass,
}

impl Parts {
    pub fn parse(line: &str) -> Result<Self, String> {
        let line = line.to_lowercase();
        let mut texts = line.split(';').map(str::trim).filter(|text| !text.is_empty());
        let mode = texts.next().ok_or("a position starts with its mode, as in `teams; hand 6-6 6-3 ...`")?;
        let mode = mode
            .parse()
            .map_err(|problem| format!("a position starts with its mode and a `;`: {problem}"))?;
        let mut parts = Self { mode, ..Self::default() };
        let mut seen = Vec::new();
        for text in texts {
            let (name, values) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            if !PART_NAMES.contains(&name) {
                return Err(unknown("part", name, &PART_NAMES));
            }
            if name != "rule" && seen.contains(&name) {
                return Err(format!("`{name}` is given twice"));
            }
            seen.push(name);
            let words = words(&without_commas(values, TILE_PARTS.contains(&name)));
            if let Some(next) = words.iter().find(|word| PART_NAMES.contains(&word.as_str())) {
                return Err(format!("a `;` is missing before `{next}`"));
            }
            parts.set(name, &words).map_err(|problem| format!("`{name}`: {problem}"))?;
        }
        if parts.hand.is_empty() {
            return Err("a position needs `hand`, with the tiles of the seat that must play".to_owned());
        }
        Ok(parts)
    }

    fn set(&mut self, name: &str, words: &[String]) -> Result<(), String> {
        let mode = self.mode;
        let seat = |number: u32| mode.seat(number as usize);
        match name {
            "hand" => self.hand = hand(words)?,
            "moves" => self.moves = each(words, step)?,
            "opener" => self.opener = seat(one_number(words)?)?,
            "streaks" => self.streaks = Some(each(words, number)?),
            "stake" => self.stake = Some(one_number(words)?),
            "rule" if words.is_empty() => return Err("it takes KEY=VALUE, like target=6".to_owned()),
            "rule" => self.rules = self.rules.with(words)?,
            "round" => self.round = Some(one_number(words)?),
            "forfeited" => self.forfeited = each(words, |word| seat(number(word)?))?,
            "seed" if one_number(words)? == 0 => return Err("it takes a number from 1".to_owned()),
            "seed" => self.seed = one_number(words)?,
            // With no move, a test would pass whatever the bot played.
            "best" | "avoid" if words.is_empty() => {
                return Err("it takes at least one move, like 6-3".to_owned());
            }
            "best" => self.best = each(words, play)?,
            _ => self.avoid = each(words, play)?,
        }
        Ok(())
    }
}

/// Turns commas into spaces, except one inside a tile such as `[6,3]`. That comes after an odd number of digits.
fn without_commas(text: &str, has_tiles: bool) -> String {
    let mut is_inside_tile = false;
    let replace = |c: char| {
        is_inside_tile ^= has_tiles && c.is_ascii_digit();
        match c {
            ',' if is_inside_tile => '-',
            ',' => ' ',
            _ => c,
        }
    };
    text.chars().map(replace).collect()
}

/// Splits at spaces, except those inside an entry such as `6 - 2 left`, `draw: 5-3` or `target = 6`.
fn words(text: &str) -> Vec<String> {
    const JOINERS: [char; 4] = ['-', '|', ':', '='];
    let mut words: Vec<String> = Vec::new();
    for piece in text.split_whitespace() {
        let continues = piece.starts_with(JOINERS) || ["l", "r", "left", "right"].contains(&piece);
        match words.last_mut() {
            Some(word) if continues || word.ends_with(JOINERS) => word.push_str(piece),
            _ => words.push(piece.to_owned()),
        }
    }
    words
}

fn each<T>(words: &[String], read: impl Fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
    words.iter().map(|word| read(word)).collect()
}

fn hand(words: &[String]) -> Result<TileSet, String> {
    let mut hand = TileSet::EMPTY;
    for tile in each(words, str::parse::<Tile>)? {
        if hand.contains(tile) {
            return Err(format!("{tile} is listed twice"));
        }
        hand = hand.with(tile);
    }
    Ok(hand)
}

fn step(word: &str) -> Result<Step, String> {
    match word {
        "pass" => Ok(Step::Pass),
        "draw" => Ok(Step::Draw(None)),
        _ => match word.strip_prefix("draw:") {
            Some(tile) => Ok(Step::Draw(Some(tile.parse()?))),
            None => {
                play(word).map(Step::Play).map_err(|problem| format!("{problem}, nor pass, draw or draw:5-3"))
            }
        },
    }
}

fn play(word: &str) -> Result<Attempt, String> {
    let suffixes = [("l", End::Left), ("left", End::Left), ("r", End::Right), ("right", End::Right)];
    let with_end = suffixes.iter().find_map(|&(suffix, end)| Some((word.strip_suffix(suffix)?, Some(end))));
    let (tile, end) = with_end.unwrap_or((word, None));
    let tile =
        tile.parse().map_err(|_| format!("`{}` is not a move like 6-3 or 6-3l", shortened(word, 40)))?;
    Ok(Attempt { tile, end })
}

fn number(word: &str) -> Result<u32, String> {
    word.parse()
        .map_err(|_| format!("`{}` is not a whole number from 0 to {}", shortened(word, 40), u32::MAX))
}

fn one_number(words: &[String]) -> Result<u32, String> {
    match words {
        [word] => number(word),
        _ => Err("it takes one number".to_owned()),
    }
}
