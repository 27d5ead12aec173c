//! A Rhai engine that can compute and nothing else.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Once;
use std::time::{Duration, Instant};

use rhai::packages::{
    BasicArrayPackage, BasicBlobPackage, BasicMapPackage, BasicMathPackage, BitFieldPackage, CorePackage,
    LogicPackage, MoreStringPackage, Package,
};
use rhai::{Dynamic, Engine, EvalAltResult, FLOAT, INT};

use crate::players::stderr_log::StderrLog;
use crate::sys::interrupt;

const OPERATIONS_PER_CLOCK_CHECK: u64 = 256;

/// When the running call must stop.
#[derive(Clone, Default)]
pub struct Deadline(Rc<Cell<Option<Instant>>>);

impl Deadline {
    pub fn set(&self, start: Instant, allowance: Option<Duration>) {
        self.0.set(allowance.and_then(|allowance| start.checked_add(allowance)));
    }

    pub fn has_passed(&self) -> bool {
        interrupt::is_requested() || self.0.get().is_some_and(|deadline| Instant::now() > deadline)
    }
}

pub fn restricted(deadline: &Deadline, stderr_log: &Rc<RefCell<StderrLog>>) -> Engine {
    suppress_sort_panic_messages();
    // A raw engine has no module resolver, and these are the standard packages except the clock.
    let mut engine = Engine::new_raw();
    CorePackage::new().register_into_engine(&mut engine);
    BitFieldPackage::new().register_into_engine(&mut engine);
    LogicPackage::new().register_into_engine(&mut engine);
    BasicMathPackage::new().register_into_engine(&mut engine);
    BasicArrayPackage::new().register_into_engine(&mut engine);
    BasicBlobPackage::new().register_into_engine(&mut engine);
    BasicMapPackage::new().register_into_engine(&mut engine);
    MoreStringPackage::new().register_into_engine(&mut engine);

    // Rhai's defaults differ between debug and release builds, so none is relied on.
    engine
        .set_max_operations(1_000_000_000)
        .set_max_call_levels(64)
        .set_max_expr_depths(128, 128)
        .set_max_string_size(1 << 20)
        .set_max_array_size(100_000)
        .set_max_map_size(100_000)
        .set_max_variables(1000)
        .set_max_functions(1000)
        .set_max_modules(0)
        .set_max_strings_interned(256)
        .set_fail_on_invalid_map_property(true)
        .disable_symbol("eval")
        .disable_symbol("import");

    // `sleep` is a function, not a symbol, so it can only be overridden.
    let no_sleep = || -> Result<(), Box<EvalAltResult>> { Err("a script may not sleep".into()) };
    engine.register_fn("sleep", move |_: INT| no_sleep()).register_fn("sleep", move |_: FLOAT| no_sleep());

    let deadline = deadline.clone();
    engine.on_progress(move |operations| {
        (operations % OPERATIONS_PER_CLOCK_CHECK == 0 && deadline.has_passed()).then_some(Dynamic::UNIT)
    });
    let (printed, debugged) = (Rc::clone(stderr_log), Rc::clone(stderr_log));
    engine.on_print(move |text| printed.borrow_mut().append(format!("{text}\n").as_bytes()));
    engine.on_debug(move |text, _, place| {
        debugged.borrow_mut().append(format!("{place}: {text}\n").as_bytes())
    });
    engine
}

/// Rust's sort panics on a comparer that contradicts itself. Rhai makes that the script's error, but too late
/// to keep the panic from being printed.
fn suppress_sort_panic_messages() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.location().is_some_and(|place| place.file().contains("/slice/sort/")) {
                report(panic);
            }
        }));
    });
}
