//! The functions whose result can be far larger than their arguments. Memory is checked only between operations,
//! so these are refused beforehand if one call could pass the limit.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Array, Blob, Dynamic, Engine, INT, ImmutableString, Map};

use super::printing::MAX_DEPTH;
use super::readers::call_in;
use crate::bots::script::convert::Fallible;
use crate::sys::HeapUse;

const ITEM_BYTES: u64 = size_of::<Dynamic>() as u64;
/// An array's item that is a short string.
const STRING_ITEM_BYTES: u64 = 64;
/// What Rhai's parser may need for one byte of text.
const PARSED_BYTES: u64 = 128;

/// The most bytes that a call with these arguments needs. It may stop counting once it is past the given limit.
type Estimate = fn(&[&mut Dynamic], u64) -> Fallible<u64>;

/// `unguarded` has the functions that do the work.
pub fn register(engine: &mut Engine, unguarded: &Rc<Engine>, limit: u64) {
    let mut guard = |name: &'static str, types: &[TypeId], estimate: Estimate| {
        let unguarded = Rc::clone(unguarded);
        engine.register_raw_fn(name, types, move |context, arguments| {
            if estimate(arguments, limit)? > limit {
                let limit = limit.div_ceil(1 << 20);
                return Err(format!("`{name}` could need more than the memory limit of {limit} MiB").into());
            }
            call_in(&unguarded, name, arguments, context.call_position())
        });
    };
    let (array, blob, map) = (TypeId::of::<Array>(), TypeId::of::<Blob>(), TypeId::of::<Map>());
    let (text, letter, int) = (TypeId::of::<ImmutableString>(), TypeId::of::<char>(), TypeId::of::<INT>());

    guard("pad", &[array, int, TypeId::of::<Dynamic>()], |it, _| {
        Ok(count(it[1]).saturating_mul(ITEM_BYTES + bytes_to_copy(it[2])))
    });
    guard("pad", &[blob, int, int], |it, _| Ok(count(it[1])));
    guard("blob", &[int], |it, _| Ok(count(it[0])));
    guard("blob", &[int, int], |it, _| Ok(count(it[0])));
    guard("to_array", &[blob], |it, _| Ok(length(it[0]) * ITEM_BYTES));
    guard("to_chars", &[text], |it, _| Ok(length(it[0]) * ITEM_BYTES));
    let pieces: Estimate = |it, _| Ok(length(it[0]) * STRING_ITEM_BYTES);
    guard("split", &[text], pieces);
    for pattern in [text, letter] {
        guard("pad", &[text, int, pattern], padded_text);
        guard("replace", &[text, pattern, text], replaced_text);
        for name in ["split", "split_rev"] {
            guard(name, &[text, pattern], pieces);
            guard(name, &[text, pattern, int], pieces);
        }
    }
    guard("parse_json", &[text], |it, _| Ok(length(it[0]) * PARSED_BYTES));
    for value in [map, TypeId::of::<Dynamic>()] {
        guard("to_json", &[value], |it, limit| json_bytes(it[0], 0, limit));
    }
}

fn count(number: &Dynamic) -> u64 {
    number.as_int().map_or(0, |number| number.try_into().unwrap_or(0))
}

/// The bytes in a string or a blob.
fn length(value: &Dynamic) -> u64 {
    let of_text = value.read_lock::<ImmutableString>().map(|text| text.len());
    of_text.or_else(|| value.read_lock::<Blob>().map(|blob| blob.len())).unwrap_or(0) as u64
}

fn bytes_to_copy(value: &Dynamic) -> u64 {
    let before = HeapUse::of_this_thread();
    let _copy = std::hint::black_box(value.clone());
    (HeapUse::of_this_thread() - before).bytes.try_into().unwrap_or(0)
}

fn padded_text(arguments: &[&mut Dynamic], _: u64) -> Fallible<u64> {
    let wanted = count(arguments[1]);
    match arguments[2].to_string().chars().map(char::len_utf8).max() {
        Some(widest) => Ok(wanted.saturating_mul(widest as u64)),
        None if wanted <= arguments[0].to_string().chars().count() as u64 => Ok(0),
        // Rhai would try for ever, and no clock could stop it.
        None => Err("a string cannot be padded with an empty string".into()),
    }
}

fn replaced_text(arguments: &[&mut Dynamic], _: u64) -> Fallible<u64> {
    let pattern = arguments[1].to_string();
    let matches =
        arguments[0].read_lock::<ImmutableString>().map_or(0, |text| text.matches(&pattern).count());
    Ok((matches as u64).saturating_mul(length(arguments[2])))
}

fn json_bytes(value: &Dynamic, depth: usize, limit: u64) -> Fallible<u64> {
    let value = value.read_lock::<Dynamic>().filter(|_| depth <= MAX_DEPTH);
    let value = value.ok_or("`to_json` was given a value that is nested too deeply")?;
    let mut bytes = ITEM_BYTES + length(&value);
    let mut add = |key: &str, part: &Dynamic| -> Fallible<()> {
        if bytes <= limit {
            bytes += key.len() as u64 + json_bytes(part, depth + 1, limit - bytes)?;
        }
        Ok(())
    };
    if let Some(array) = value.read_lock::<Array>() {
        array.iter().try_for_each(|item| add("", item))?;
    } else if let Some(map) = value.read_lock::<Map>() {
        map.iter().try_for_each(|(key, item)| add(key, item))?;
    }
    Ok(bytes)
}
