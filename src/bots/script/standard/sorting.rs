//! `sort` and its relatives. Rhai's own ignore a comparer that fails or returns a float, and can panic.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, Engine, EvalAltResult, FLOAT, FnPtr, ImmutableString, NativeCallContext};

use crate::bots::script::comparison::as_number;
use crate::bots::script::convert::{Fallible, changing, pure};

/// Up to this length Rust's own sort is an insertion sort. Ours must be too, so that a comparer with side effects,
/// such as drawing random numbers, is called as Rhai would call it.
const SHORT: usize = 20;

pub fn register(engine: &mut Engine) {
    for name in ["sort", "sort_by"] {
        changing(name).register_into_engine(
            engine,
            |context: NativeCallContext, array: &mut Array, comparer: FnPtr| {
                sort_by(&context, array, &comparer)
            },
        );
    }
    changing("sort").register_into_engine(
        engine,
        |context: NativeCallContext, array: &mut Array, comparer: &str| {
            sort_by(&context, array, &FnPtr::new(comparer)?)
        },
    );
    for name in ["order", "order_by"] {
        pure(name).register_into_engine(
            engine,
            |context: NativeCallContext, array: &mut Array, comparer: FnPtr| {
                let mut copy = array.clone();
                sort_by(&context, &mut copy, &comparer).map(|()| copy)
            },
        );
    }
    for (in_place, copying, is_descending) in [("sort", "order", false), ("sort_desc", "order_desc", true)] {
        changing(in_place).register_into_engine(engine, move |array: &mut Array| sort(array, is_descending));
        pure(copying).register_into_engine(engine, move |array: &mut Array| {
            let mut copy = array.clone();
            sort(&mut copy, is_descending).map(|()| copy)
        });
    }
}

/// After an error, the array is as it was.
fn sort_by(context: &NativeCallContext, array: &mut Array, comparer: &FnPtr) -> Fallible<()> {
    let order = sorted_indexes(array.len(), |a, b| {
        means_before(context, &call_with_pair(context, comparer, array[a].clone(), array[b].clone())?)
    })?;
    *array = order.into_iter().map(|index| std::mem::take(&mut array[index])).collect();
    Ok(())
}

pub fn call_with_pair(
    context: &NativeCallContext,
    comparer: &FnPtr,
    a: Dynamic,
    b: Dynamic,
) -> Fallible<Dynamic> {
    comparer.call_raw(context, None, [a, b]).map_err(|error| match *error {
        // Rhai would give the name that it made up for the closure.
        EvalAltResult::ErrorFunctionNotFound(..) if comparer.is_anonymous() => {
            format!("`{}` needs a function that takes two parameters, like |a, b|", context.fn_name()).into()
        }
        _ => error,
    })
}

/// Whether a comparer's `answer` puts its first argument before its second.
fn means_before(context: &NativeCallContext, answer: &Dynamic) -> Fallible<bool> {
    let kind = match (answer.as_bool(), as_number(answer)) {
        (Ok(is_before), _) => return Ok(is_before),
        (_, Some(number)) if number.is_nan() => "NaN",
        (_, Some(number)) => return Ok(number < 0.0),
        _ => context.engine().map_type_name(answer.type_name()),
    };
    let function = context.fn_name();
    Err(format!("the function given to `{function}` must return a number or a bool, but it returned {kind}")
        .into())
}

/// The order that Rust's sort would give, which is what Rhai uses. That sort cannot be given `is_before` itself,
/// since it cannot stop at an error and may panic at a contradiction.
fn sorted_indexes(
    length: usize,
    mut is_before: impl FnMut(usize, usize) -> Fallible<bool>,
) -> Fallible<Vec<usize>> {
    let mut order = Vec::from_iter(0..length);
    merge_sort(&mut order, &mut is_before)?;
    if length <= SHORT {
        return Ok(order);
    }
    // With a comparer like `a <= b`, each of two equals is before the other, and their order depends on the
    // algorithm. So Rust's sort is run on their ranks.
    let mut ranks = vec![0; length];
    for pair in order.windows(2) {
        ranks[pair[1]] = ranks[pair[0]] + usize::from(!is_before(pair[1], pair[0])?);
    }
    let by_rank = || {
        let mut indexes = Vec::from_iter(0..length);
        indexes.sort_by(|&a, &b| if ranks[a] <= ranks[b] { Ordering::Less } else { Ordering::Greater });
        indexes
    };
    // No Rust panics at `<=` so far, but its documentation would allow that.
    Ok(std::panic::catch_unwind(by_rank).unwrap_or(order))
}

/// A stable sort that stops at the first error. If `is_before` contradicts itself, the result is merely some order.
fn merge_sort(
    items: &mut [usize],
    is_before: &mut impl FnMut(usize, usize) -> Fallible<bool>,
) -> Fallible<()> {
    if items.len() <= SHORT {
        for mut place in 1..items.len() {
            while place > 0 && is_before(items[place], items[place - 1])? {
                items.swap(place, place - 1);
                place -= 1;
            }
        }
        return Ok(());
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], is_before)?;
    merge_sort(&mut items[middle..], is_before)?;
    let first_half = items[..middle].to_vec();
    let mut next = middle;
    let mut filled = 0;
    for earlier in first_half {
        while next < items.len() && is_before(items[next], earlier)? {
            items[filled] = items[next];
            next += 1;
            filled += 1;
        }
        items[filled] = earlier;
        filled += 1;
    }
    Ok(())
}

fn sort(array: &mut Array, is_descending: bool) -> Fallible<()> {
    if array.len() > 1 {
        let compare = natural_order(array)?;
        array.sort_by(|a, b| if is_descending { compare(b, a) } else { compare(a, b) });
    }
    Ok(())
}

fn natural_order(array: &Array) -> Fallible<fn(&Dynamic, &Dynamic) -> Ordering> {
    let all = |is_of_type: fn(&Dynamic) -> bool| array.iter().all(is_of_type);
    Ok(if all(Dynamic::is_int) {
        |a, b| a.as_int().cmp(&b.as_int())
    } else if array.iter().filter_map(as_number).any(FLOAT::is_nan) {
        return Err("NaN cannot be sorted".into());
    } else if all(|item| as_number(item).is_some()) {
        |a, b| as_number(a).partial_cmp(&as_number(b)).unwrap_or(Ordering::Equal)
    } else if all(Dynamic::is_string) {
        |a, b| a.read_lock::<ImmutableString>().as_deref().cmp(&b.read_lock::<ImmutableString>().as_deref())
    } else if all(Dynamic::is_char) {
        |a, b| a.as_char().cmp(&b.as_char())
    } else if all(Dynamic::is_bool) || all(Dynamic::is_unit) {
        |a, b| a.as_bool().cmp(&b.as_bool())
    } else {
        return Err(
            "these have no order of their own; give `sort` one, like |a, b| a.weight - b.weight".into()
        );
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_agrees_with_rusts_sort_even_on_equals(keys in prop::collection::vec(0..9, 0..200)) {
            for is_before in [i32::lt, i32::le] {
                let ours = sorted_indexes(keys.len(), |a, b| Ok(is_before(&keys[a], &keys[b]))).unwrap();
                let mut rusts = Vec::from_iter(0..keys.len());
                rusts.sort_by(|&a, &b| if is_before(&keys[a], &keys[b]) { Ordering::Less } else { Ordering::Greater });
                prop_assert_eq!(ours, rusts);
            }
        }

        #[test]
        fn contradictions_lose_no_item(length in 0..200_usize, answers in prop::collection::vec(any::<bool>(), 1..50)) {
            let mut answers = answers.into_iter().cycle();
            let mut order = sorted_indexes(length, |_, _| Ok(answers.next().unwrap())).unwrap();
            order.sort();
            prop_assert_eq!(order, Vec::from_iter(0..length));
        }
    }
}
