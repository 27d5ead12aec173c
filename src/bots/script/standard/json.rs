//! `load_json` and `to_json`. Rhai's own `to_json` writes what it does not know, such as a tile, as text that is not JSON.

use std::rc::Rc;

use rhai::{Blob, Dynamic, Engine, ImmutableString, Map};
use serde::ser::Error;
use serde::{Serialize, Serializer};

use crate::bots::script::api::ScriptTurn;
use crate::bots::script::convert::{self, Fallible, pure};
use crate::bots::script::source::Source;
use crate::bots::script_file::LOAD_JSON;
use crate::game::{Move, Tile};
use crate::protocol::turn_text;
use crate::text::shortened;

pub fn register(engine: &mut Engine) {
    pure("to_json").register_into_engine(engine, |value: Dynamic| to_json(&value));
    // Rhai would take its own for a map, as the closer fit.
    pure("to_json").register_into_engine(engine, |map: Map| to_json(&map.into()));
}

pub fn register_loading(engine: &mut Engine, source: Rc<Source>) {
    engine.register_fn(LOAD_JSON, move |path: &str| -> Fallible<Dynamic> {
        let text = source.data(path).ok_or("call it as `load_json(\"weights.json\")`, at the top level")?;
        let not_json = |problem: serde_json::Error| {
            let line = text.lines().nth(problem.line().saturating_sub(1)).unwrap_or_default();
            let rest = line.get(problem.column().saturating_sub(1)..).unwrap_or_default();
            // Python writes these for weights whose training has diverged.
            let word = ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word));
            let cause = word.map(|word| format!(", where it has {word}")).unwrap_or_default();
            format!("{} is not JSON: {problem}{cause}", shortened(path, 200))
        };
        Ok(convert::data(serde_json::from_str(text).map_err(not_json)?))
    });
}

fn to_json(value: &Dynamic) -> Fallible<String> {
    Ok(serde_json::to_string(&Json(value)).map_err(|error| error.to_string())?)
}

/// Tiles, moves and turns are written as in the protocol.
struct Json<'a>(&'a Dynamic);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let value = self.0;
        if value.is_unit() {
            json.serialize_unit()
        } else if let Ok(flag) = value.as_bool() {
            json.serialize_bool(flag)
        } else if let Ok(number) = value.as_int() {
            json.serialize_i64(number)
        } else if let Ok(number) = value.as_float() {
            if !number.is_finite() {
                return Err(Error::custom(format_args!("JSON has no way to write {number}")));
            }
            json.serialize_f64(number)
        } else if let Ok(letter) = value.as_char() {
            json.serialize_char(letter)
        } else if let Some(text) = value.read_lock::<ImmutableString>() {
            json.serialize_str(&text)
        } else if let Ok(items) = value.as_array_ref() {
            json.collect_seq(items.iter().map(Json))
        } else if let Ok(fields) = value.as_map_ref() {
            json.collect_map(fields.iter().map(|(name, field)| (name.as_str(), Json(field))))
        } else if let Some(bytes) = value.read_lock::<Blob>() {
            bytes.serialize(json)
        } else if let Some(tile) = value.read_lock::<Tile>() {
            tile.serialize(json)
        } else if let Some(it) = value.read_lock::<Move>() {
            it.serialize(json)
        } else if let Some(it) = value.read_lock::<ScriptTurn>() {
            let message: serde_json::Value =
                serde_json::from_str(&turn_text(&it.shared.turn)).map_err(Error::custom)?;
            message.serialize(json)
        } else {
            Err(Error::custom("JSON has no way to write a function, a deal or a range"))
        }
    }
}
