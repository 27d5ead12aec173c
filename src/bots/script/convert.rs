//! Converts between our values and Rhai's.

use rhai::{Array, Dynamic, EvalAltResult, FuncRegistration, INT, ImmutableString, Map};
use serde::Serialize;
use serde_json::Value;

use super::excerpt::start_of;
use crate::game::{Attempt, Ends, Move, Note, Pip, Tile, TileSet};

pub type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// For registering a function that takes its first argument by `&mut` only to avoid a copy, so a constant will do.
pub fn pure(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_purity(true)
}

/// For registering a function that changes its first argument. Rhai would otherwise let it change a constant.
pub fn changing(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_purity(false)
}

pub fn number(value: impl TryInto<INT>) -> Dynamic {
    value.try_into().unwrap_or(INT::MAX).into()
}

pub fn array(items: impl IntoIterator<Item = Dynamic>) -> Dynamic {
    Dynamic::from_array(items.into_iter().collect())
}

pub fn tiles(set: TileSet) -> Dynamic {
    array(set.iter().map(Dynamic::from))
}

pub fn ends(ends: Ends) -> Dynamic {
    ends.map_or(Dynamic::UNIT, pips)
}

pub fn pips(pips: impl IntoIterator<Item = Pip>) -> Dynamic {
    array(pips.into_iter().map(|pip| number(pip.number())))
}

pub fn pip(number: INT) -> Fallible<Pip> {
    let pip = u8::try_from(number).ok().and_then(Pip::new);
    pip.ok_or_else(|| format!("the numbers on a tile run from 0 to 6, not {number}").into())
}

/// A protocol message as a map with the same fields, its tiles as `Tile`s and null as `()`.
pub fn message(message: &impl Serialize) -> Dynamic {
    from_json(
        serde_json::to_value(message).expect("our messages are valid JSON"),
        &["tile", "hand", "hands"],
        false,
    )
}

/// An author's own JSON, in which no pair of numbers is a tile.
pub fn data(value: Value) -> Dynamic {
    from_json(value, &[], false)
}

fn from_json(value: Value, tile_fields: &[&str], holds_tiles: bool) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(flag) => flag.into(),
        Value::Number(value) => {
            value.as_i64().map_or_else(|| value.as_f64().unwrap_or_default().into(), number)
        }
        Value::String(text) => text.into(),
        Value::Array(items) => {
            let items = array(items.into_iter().map(|item| from_json(item, tile_fields, holds_tiles)));
            match tile_from(&items) {
                Some(tile) if holds_tiles => Dynamic::from(tile),
                _ => items,
            }
        }
        Value::Object(fields) => {
            Dynamic::from_map(Map::from_iter(fields.into_iter().map(|(name, value)| {
                let holds_tiles = tile_fields.contains(&name.as_str());
                (name.into(), from_json(value, tile_fields, holds_tiles))
            })))
        }
    }
}

/// What `choose` returned: a move, or any form of one that the protocol takes.
pub fn attempt(answer: &Dynamic) -> Option<Attempt> {
    if let Some(chosen) = answer.read_lock::<Move>() {
        return Some((*chosen).into());
    }
    let Some(fields) = answer.read_lock::<Map>() else {
        return Some(Attempt { tile: tile_from(answer)?, end: None });
    };
    let end = match fields.get("end") {
        Some(end) => Some(end.read_lock::<ImmutableString>()?.parse().ok()?),
        None => None,
    };
    Some(Attempt { tile: tile_from(fields.get("tile")?)?, end })
}

/// The `note` in what `choose` returned. Any value but `()` is taken as it would be printed.
pub fn note(answer: &Dynamic) -> Option<Note> {
    let fields = answer.read_lock::<Map>()?;
    let note = fields.get("note")?;
    match note.read_lock::<ImmutableString>() {
        Some(text) => Note::new(&text),
        None if note.is_unit() => None,
        None => Note::new(&start_of(note, Note::MAX_CHARS)),
    }
}

pub fn tile_from(value: &Dynamic) -> Option<Tile> {
    if let Some(tile) = value.read_lock::<Tile>() {
        return Some(*tile);
    }
    if let Some(text) = value.read_lock::<ImmutableString>() {
        return text.parse().ok();
    }
    let half = |number: &Dynamic| pip(number.as_int().ok()?).ok();
    match &value.read_lock::<Array>()?[..] {
        [a, b] => Some(Tile::new(half(a)?, half(b)?)),
        _ => None,
    }
}
