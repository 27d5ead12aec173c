//! Arrays and maps as text. Rhai's own functions go to any depth and length, even after the script is stopped.

use std::fmt::Write;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, FUNC_TO_DEBUG, FUNC_TO_STRING, Map, NativeCallContext};

use crate::bots::script::convert::pure;
use crate::bots::script::limits::Stop;
use crate::bots::script::locator::Locator;

pub const MAX_DEPTH: usize = 1000;

pub fn register(engine: &mut Engine, locator: &Rc<Locator>) {
    for name in ["print", "debug", FUNC_TO_STRING, FUNC_TO_DEBUG] {
        let (for_arrays, for_maps) = (Rc::clone(locator), Rc::clone(locator));
        pure(name).register_into_engine(engine, move |context: NativeCallContext, array: &mut Array| {
            Printer::print(&context, &for_arrays, |printer| printer.array(array, 1))
        });
        pure(name).register_into_engine(engine, move |context: NativeCallContext, map: &mut Map| {
            Printer::print(&context, &for_maps, |printer| printer.map(map, 1))
        });
    }
}

struct Printer<'a> {
    context: &'a NativeCallContext<'a>,
    max_length: u64,
    text: String,
}

impl<'a> Printer<'a> {
    /// It fails by stopping the script, since after an error here Rhai would print the value by itself.
    fn print(
        context: &'a NativeCallContext<'a>,
        locator: &Locator,
        write: impl FnOnce(&mut Self) -> Option<()>,
    ) -> String {
        let mut printer = Self { context, max_length: locator.limits.memory_limit / 4, text: String::new() };
        if write(&mut printer).is_none() {
            locator.stop_at(context.call_position(), Stop::TooLargeToPrint);
            printer.text.clear();
        }
        printer.text
    }

    fn array(&mut self, array: &mut Array, depth: usize) -> Option<()> {
        self.text += "[";
        for (index, item) in array.iter_mut().enumerate() {
            self.text += if index == 0 { "" } else { ", " };
            self.item(item, depth)?;
        }
        self.text += "]";
        Some(())
    }

    fn map(&mut self, map: &mut Map, depth: usize) -> Option<()> {
        self.text += "#{";
        for (index, (key, value)) in map.iter_mut().enumerate() {
            write!(self.text, "{}{key:?}: ", if index == 0 { "" } else { ", " }).ok()?;
            self.item(value, depth)?;
        }
        self.text += "}";
        Some(())
    }

    fn item(&mut self, item: &mut Dynamic, depth: usize) -> Option<()> {
        if depth > MAX_DEPTH || self.text.len() as u64 > self.max_length {
            return None;
        }
        if let Some(mut array) = item.write_lock::<Array>() {
            return self.array(&mut array, depth + 1);
        }
        if let Some(mut map) = item.write_lock::<Map>() {
            return self.map(&mut map, depth + 1);
        }
        write!(self.text, "{}", self.context.call_native_fn_raw(FUNC_TO_DEBUG, true, &mut [item]).ok()?).ok()
    }
}
