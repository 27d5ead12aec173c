//! A Rhai engine that can compute and nothing else.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Dynamic, Engine};

use super::locator::Locator;
use super::source::Source;
use super::{standard, syntax};
use crate::bots::stderr_log::StderrLog;

pub fn restricted(source: &Rc<Source>, locator: &Rc<Locator>, stderr_log: &Rc<RefCell<StderrLog>>) -> Engine {
    // A raw engine cannot import from the disk.
    let mut engine = Engine::new_raw();
    standard::register(&mut engine, locator);
    syntax::register(&mut engine);

    // Rhai's defaults differ between debug and release builds, so none is relied on. Its limits on the size of
    // a value are off: any one of them makes it measure the whole value at every change.
    engine
        .set_max_operations(1_000_000_000)
        .set_max_call_levels(64)
        .set_max_string_size(0)
        .set_max_array_size(0)
        .set_max_map_size(0)
        .set_max_variables(1000)
        .set_max_strings_interned(256)
        .set_fail_on_invalid_map_property(true)
        .disable_symbol("eval");

    let limits = Rc::clone(&locator.limits);
    engine.on_progress(move |_| limits.must_stop().then_some(Dynamic::UNIT));
    let (printed, debugged) = (Rc::clone(stderr_log), Rc::clone(stderr_log));
    engine.on_print(move |text| printed.borrow_mut().append(format!("{text}\n").as_bytes()));
    let source = Rc::clone(source);
    engine.on_debug(move |text, _, place| {
        debugged.borrow_mut().append(format!("{}: {text}\n", source.place(place)).as_bytes())
    });
    engine
}
