//! The functions that ask a callback for true or false. Rhai's own take any other answer for false, and its
//! `dedup` drops errors too.

use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, INT, ImmutableString, Map, NativeCallContext};

use super::readers::offset;
use super::sorting::call_with_pair;
use crate::bots::script::comparison::equal_in;
use crate::bots::script::convert::{Fallible, changing, number, pure};

type Context<'a> = NativeCallContext<'a>;
type WithTest = fn(&Context, &mut Array, &FnPtr) -> Fallible<Dynamic>;

pub fn register(engine: &mut Engine) {
    register_for_arrays(engine);
    register_searches(engine);
    register_for_maps(engine);
}

fn register_for_arrays(engine: &mut Engine) {
    let functions: [(&str, bool, WithTest); 6] = [
        ("filter", true, |context, array, test| {
            let mut kept = Array::new();
            for (index, item) in array.iter_mut().enumerate() {
                if passes(context, test, item, index)? {
                    kept.push(item.clone());
                }
            }
            Ok(kept.into())
        }),
        ("some", true, |context, array, test| Ok(first(context, array, test, 0, true)?.is_some().into())),
        ("all", true, |context, array, test| Ok(first(context, array, test, 0, false)?.is_none().into())),
        ("drain", false, |context, array, test| remove_items(context, array, test, true)),
        ("retain", false, |context, array, test| remove_items(context, array, test, false)),
        ("dedup", false, |context, array, test| {
            dedup(context, array, |a, b| call_with_pair(context, test, a, b)).map(Dynamic::from)
        }),
    ];
    for (name, is_pure, function) in functions {
        let registration = || pure(name).with_purity(is_pure);
        registration()
            .register_into_engine(engine, move |context: Context, array: &mut Array, test: FnPtr| {
                function(&context, array, &test)
            });
        registration().register_into_engine(
            engine,
            move |context: Context, array: &mut Array, test: &str| {
                function(&context, array, &FnPtr::new(test)?)
            },
        );
    }
    changing("dedup").register_into_engine(engine, |context: Context, array: &mut Array| {
        dedup(&context, array, |mut a, mut b| Ok(are_equal(&context, &mut a, &mut b)?.into()))
    });
}

/// Each comes with and without a place to start from.
fn register_searches(engine: &mut Engine) {
    fn register<T: Clone + 'static>(
        engine: &mut Engine,
        name: &str,
        search: fn(&Context, &mut Array, T, INT) -> Fallible<Dynamic>,
    ) {
        pure(name).register_into_engine(engine, move |context: Context, array: &mut Array, sought: T| {
            search(&context, array, sought, 0)
        });
        pure(name).register_into_engine(
            engine,
            move |context: Context, array: &mut Array, sought: T, start: INT| {
                search(&context, array, sought, start)
            },
        );
    }
    register(engine, "find", |context, array, test: FnPtr, start| {
        Ok(first(context, array, &test, start, true)?.map_or(Dynamic::UNIT, |index| array[index].clone()))
    });
    register(engine, "index_of", |context, array, test: FnPtr, start| {
        Ok(index_or_minus_one(first(context, array, &test, start, true)?))
    });
    register(engine, "index_of", |context, array, text: ImmutableString, start| {
        index_of_text(context, array, text, start).map(index_or_minus_one)
    });
    register(engine, "index_of", |context, array, sought: Dynamic, start| {
        index_of_value(context, array, sought, start).map(index_or_minus_one)
    });
    pure("contains").register_into_engine(engine, |context: Context, array: &mut Array, sought: Dynamic| {
        index_of_value(&context, array, sought, 0).map(|index| index.is_some())
    });
}

fn register_for_maps(engine: &mut Engine) {
    pure("filter").register_into_engine(
        engine,
        |context: Context, map: &mut Map, test: FnPtr| -> Fallible<Map> {
            let keys = keys_that_answer(&context, map, &test, true)?;
            Ok(keys.iter().filter_map(|key| Some((key.into(), map.get(key.as_str())?.clone()))).collect())
        },
    );
    for (name, removes) in [("drain", true), ("retain", false)] {
        changing(name).register_into_engine(
            engine,
            move |context: Context, map: &mut Map, test: FnPtr| -> Fallible<Map> {
                let keys = keys_that_answer(&context, map, &test, removes)?;
                Ok(keys.iter().filter_map(|key| map.remove_entry(key.as_str())).collect())
            },
        );
    }
}

/// `()` is false, since it is what `if wanted { return true; }` gives otherwise.
fn as_truth(context: &Context, answer: &Dynamic) -> Fallible<bool> {
    if answer.is_unit() {
        return Ok(false);
    }
    answer.as_bool().map_err(|kind| {
        let (function, kind) = (context.fn_name(), context.engine().map_type_name(kind));
        format!("the function given to `{function}` must return true or false, but it returned {kind}").into()
    })
}

/// The test may take the item as `this` or as a parameter, and may take its index after that.
fn ask(context: &Context, test: &FnPtr, item: &mut Dynamic, index: usize) -> Fallible<Dynamic> {
    test.call_raw_with_extra_args(context.fn_name(), context, Some(item), [], [number(index)], Some(0))
}

fn passes(context: &Context, test: &FnPtr, item: &mut Dynamic, index: usize) -> Fallible<bool> {
    as_truth(context, &ask(context, test, item, index)?)
}

/// The first index from `start` on at which `is_sought` holds.
fn search(
    array: &mut Array,
    start: INT,
    mut is_sought: impl FnMut(&mut Dynamic, usize) -> Fallible<bool>,
) -> Fallible<Option<usize>> {
    let start = offset(array, start);
    for (index, item) in array.iter_mut().enumerate().skip(start) {
        if is_sought(item, index)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn first(
    context: &Context,
    array: &mut Array,
    test: &FnPtr,
    start: INT,
    answer: bool,
) -> Fallible<Option<usize>> {
    search(array, start, |item, index| Ok(passes(context, test, item, index)? == answer))
}

fn index_or_minus_one(index: Option<usize>) -> Dynamic {
    index.map_or(number(-1), number)
}

/// For the items of one array, which may be of any mix of types.
fn are_equal(context: &Context, a: &mut Dynamic, b: &mut Dynamic) -> Fallible<bool> {
    Ok(equal_in(context, a, b)?.unwrap_or(false))
}

/// An array may mix types, but `6 in turn.hand`, where no item could be equal, is a mistake.
fn index_of_value(
    context: &Context,
    array: &mut Array,
    mut sought: Dynamic,
    start: INT,
) -> Fallible<Option<usize>> {
    let mut is_comparable = false;
    let mut first_unlike = None;
    let found = search(array, start, |item, _| {
        let equality = equal_in(context, &mut sought, item)?;
        is_comparable |= equality.is_ok();
        first_unlike = first_unlike.or(equality.err());
        Ok(equality.unwrap_or(false))
    })?;
    match first_unlike {
        Some(unlike) if !is_comparable => Err(unlike.message(context.engine()).into()),
        _ => Ok(found),
    }
}

/// Rhai takes a string for the name of a test if it can. Its own then misses a string that names any other function.
fn index_of_text(
    context: &Context,
    array: &mut Array,
    text: ImmutableString,
    start: INT,
) -> Fallible<Option<usize>> {
    let Ok(test) = FnPtr::new(text.clone()) else {
        return index_of_value(context, array, text.into(), start);
    };
    let found = search(array, start, |item, _| are_equal(context, item, &mut text.clone().into()))?;
    if found.is_some() {
        return Ok(found);
    }
    search(array, start, |item, index| match ask(context, &test, item, index) {
        Ok(answer) => Ok(answer.as_bool() == Ok(true)),
        Err(error) => match &*error {
            EvalAltResult::ErrorInFunctionCall(_, _, cause, _)
                if matches!(**cause, EvalAltResult::ErrorFunctionNotFound(..)) =>
            {
                Ok(false)
            }
            _ => Err(error),
        },
    })
}

/// Removes and returns the items for which the test gives `answer`.
fn remove_items(context: &Context, array: &mut Array, test: &FnPtr, answer: bool) -> Fallible<Dynamic> {
    let answers = array.iter_mut().enumerate().map(|(index, item)| passes(context, test, item, index));
    let mut answers = answers.collect::<Fallible<Vec<bool>>>()?.into_iter();
    Ok(Dynamic::from_array(array.extract_if(.., |_| answers.next() == Some(answer)).collect()))
}

/// Removes each item that `compare` finds equal to the last one kept.
fn dedup(
    context: &Context,
    array: &mut Array,
    compare: impl Fn(Dynamic, Dynamic) -> Fallible<Dynamic>,
) -> Fallible<()> {
    let mut kept = Array::new();
    for item in &*array {
        match kept.last() {
            Some(last) if as_truth(context, &compare(last.clone(), item.clone())?)? => {}
            _ => kept.push(item.clone()),
        }
    }
    *array = kept;
    Ok(())
}

/// The test takes the key, and the value as `this` or as a second parameter.
fn keys_that_answer(
    context: &Context,
    map: &mut Map,
    test: &FnPtr,
    answer: bool,
) -> Fallible<Vec<ImmutableString>> {
    let mut keys = Vec::new();
    for (key, value) in map {
        let key = ImmutableString::from(key.as_str());
        let arguments = [key.clone().into()];
        let given =
            test.call_raw_with_extra_args(context.fn_name(), context, Some(value), arguments, [], Some(1))?;
        if as_truth(context, &given)? == answer {
            keys.push(key);
        }
    }
    Ok(keys)
}
