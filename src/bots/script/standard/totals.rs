//! `sum`, `min` and `max` of an array.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, Engine, FLOAT, INT, NativeCallContext};

use crate::bots::script::comparison::as_number;
use crate::bots::script::convert::{Fallible, pure};

pub fn register(engine: &mut Engine) {
    pure("sum")
        .register_into_engine(engine, |context: NativeCallContext, array: &mut Array| sum(&context, array));
    for (name, wanted) in [("min", Ordering::Less), ("max", Ordering::Greater)] {
        pure(name).register_into_engine(engine, move |context: NativeCallContext, array: &mut Array| {
            extreme(&context, array, wanted)
        });
    }
}

/// An integer, unless one of the items is a float.
fn sum(context: &NativeCallContext, array: &Array) -> Fallible<Dynamic> {
    if array.iter().all(Dynamic::is_int) {
        let total = array.iter().try_fold(0, |total: INT, item| total.checked_add(item.as_int().ok()?));
        return Ok(total.ok_or("the sum is too large for an integer")?.into());
    }
    Ok(array.iter().map(|item| number(context, item)).sum::<Fallible<FLOAT>>()?.into())
}

/// The item itself, so that `index_of` finds it.
fn extreme(context: &NativeCallContext, array: &Array, wanted: Ordering) -> Fallible<Dynamic> {
    let mut best = array.first().ok_or_else(|| format!("an empty array has no `{}`", context.fn_name()))?;
    for item in array {
        let order = match (item.as_int(), best.as_int()) {
            (Ok(item), Ok(best)) => item.cmp(&best),
            _ => number(context, item)?.total_cmp(&number(context, best)?),
        };
        if order == wanted {
            best = item;
        }
    }
    Ok(best.flatten_clone())
}

fn number(context: &NativeCallContext, item: &Dynamic) -> Fallible<FLOAT> {
    let kind = match as_number(item) {
        Some(number) if number.is_nan() => "NaN",
        Some(number) => return Ok(number),
        None => context.engine().map_type_name(item.type_name()),
    };
    Err(format!("`{}` needs an array of numbers, but this one holds {kind}", context.fn_name()).into())
}
