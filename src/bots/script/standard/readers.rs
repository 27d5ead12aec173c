//! The functions that only read, but that Rhai would refuse to call on a constant.

use std::any::TypeId;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use rhai::{Array, Blob, Dynamic, Engine, INT, NativeCallContext, Position};

use crate::bots::script::convert::{Fallible, pure};

pub fn register(engine: &mut Engine, unguarded: &Rc<Engine>) {
    let int = TypeId::of::<INT>();
    for part in
        [&[int][..], &[int, int], &[TypeId::of::<Range<INT>>()], &[TypeId::of::<RangeInclusive<INT>>()]]
    {
        allow_extract::<Array>(engine, unguarded, part);
        allow_extract::<Blob>(engine, unguarded, part);
    }
    pure("get").register_into_engine(engine, |array: &mut Array, index: INT| {
        array.get(offset(array, index)).cloned().unwrap_or_default()
    });
    pure("contains").register_into_engine(engine, |range: &mut Range<INT>, n: INT| range.contains(&n));
    pure("contains")
        .register_into_engine(engine, |range: &mut RangeInclusive<INT>, n: INT| range.contains(&n));
}

fn allow_extract<T: Clone + Default + 'static>(engine: &mut Engine, unguarded: &Rc<Engine>, rest: &[TypeId]) {
    let unguarded = Rc::clone(unguarded);
    engine.register_raw_fn("extract", [&[TypeId::of::<T>()], rest].concat(), move |context, arguments| {
        let (first, rest) = arguments.split_first_mut().expect("it has that parameter");
        let mut items = first.write_lock::<T>().expect("it has that type");
        // For the call, the items move into a value that is not constant.
        let mut holder = Dynamic::from(std::mem::take(&mut *items));
        let mut arguments = vec![&mut holder];
        arguments.extend(rest.iter_mut().map(|argument| &mut **argument));
        let result = call_in(&unguarded, "extract", &mut arguments, context.call_position());
        *items = holder.cast();
        result
    });
}

/// Calls a function of another engine, for a call that the script made at `position`.
pub fn call_in(
    engine: &Engine,
    name: &str,
    arguments: &mut [&mut Dynamic],
    position: Position,
) -> Fallible<Dynamic> {
    let state = engine.new_global_runtime_state();
    let context = NativeCallContext::from((engine, name, None, &state, position));
    context.call_native_fn_raw(name, true, arguments).map_err(|mut error| {
        error.set_position(position);
        error
    })
}

/// A negative `index` counts from the end.
pub fn offset(array: &Array, index: INT) -> usize {
    let distance = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    if index < 0 { array.len().saturating_sub(distance) } else { distance }
}
