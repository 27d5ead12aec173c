//! Rhai's standard functions, with ours in place of those that hide a mistake or allocate without bound.

mod filters;
mod json;
mod printing;
mod readers;
mod sizes;
mod sorting;
mod totals;

use std::rc::Rc;

use rhai::packages::{
    BasicArrayPackage, BasicBlobPackage, BasicMapPackage, BasicMathPackage, BitFieldPackage, CorePackage,
    LogicPackage, MoreStringPackage, Package,
};
use rhai::{Engine, FLOAT, INT};

use super::convert::Fallible;
use super::locator::Locator;
use super::source::Source;

pub fn register(engine: &mut Engine, source: &Rc<Source>, locator: &Rc<Locator>) {
    let mut unguarded = Engine::new_raw();
    // These are all of the standard packages except the clock.
    for package in [
        CorePackage::new().as_shared_module(),
        BitFieldPackage::new().as_shared_module(),
        LogicPackage::new().as_shared_module(),
        BasicMathPackage::new().as_shared_module(),
        BasicArrayPackage::new().as_shared_module(),
        BasicBlobPackage::new().as_shared_module(),
        BasicMapPackage::new().as_shared_module(),
        MoreStringPackage::new().as_shared_module(),
    ] {
        unguarded.register_global_module(Rc::clone(&package));
        engine.register_global_module(package);
    }
    sorting::register(engine);
    totals::register(engine);
    filters::register(engine);
    printing::register(engine, locator);
    json::register_loading(engine, Rc::clone(source));
    json::register(&mut unguarded);
    let unguarded = Rc::new(unguarded);
    readers::register(engine, &unguarded);
    sizes::register(engine, &unguarded, locator.limits.memory_limit);

    // `sleep` is a function, not a symbol, so it can only be overridden.
    let no_sleep = || -> Fallible<()> { Err("a script may not sleep".into()) };
    engine.register_fn("sleep", move |_: INT| no_sleep()).register_fn("sleep", move |_: FLOAT| no_sleep());
}
