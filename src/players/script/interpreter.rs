//! A compiled script, and all of its values.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, Map, Module, Position, Scope};

use super::convert::{self, Fallible};
use super::error::ScriptError;
use super::limits::Limits;
use super::locator::{Locator, with_locator};
use super::rng::ScriptRng;
use super::source::Source;
use super::{api, engine, toolkit};
use crate::game::{Attempt, SeatEvent, Turn};
use crate::players::stderr_log::StderrLog;
use crate::sys::{Error, Result, interrupt};

pub struct Interpreter {
    engine: Engine,
    program: AST,
    /// The script's `this`.
    memory: Dynamic,
    rng: ScriptRng,
    locator: Rc<Locator>,
    pub has_on_event: bool,
}

impl Interpreter {
    /// Compiles the script and runs its top level, once.
    pub fn load(source: &Source, limits: &Rc<Limits>, stderr_log: &Rc<RefCell<StderrLog>>) -> Result<Self> {
        let (rng, locator) = (ScriptRng::default(), Rc::new(Locator::new(Rc::clone(limits))));
        let mut engine = engine::restricted(&locator, stderr_log);
        api::register(&mut engine);
        toolkit::register(&mut engine, &rng, &locator);
        let load_error = |error| Error::Input(source.report(&error));
        let program =
            engine.compile(source.text()).map_err(|error| load_error(ScriptError::of(&error.into())))?;
        if !defines(&program, "choose", source)? {
            let file = source.name();
            return Err(Error::Input(format!(
                "{file} has no `fn choose(turn)`, which must return a legal move"
            )));
        }
        let has_on_event = defines(&program, "on_event", source)?;
        let program = with_locator(&program, &mut engine, &locator);
        let mut loaded = Self { engine, program, memory: Map::new().into(), rng, locator, has_on_event };

        let mut scope = Scope::new();
        let ran = loaded.engine.run_ast_with_scope(&mut scope, &loaded.program);
        interrupt::check()?;
        loaded.outcome(ran).map_err(load_error)?;
        share_constants(&mut loaded.engine, &loaded.program, &scope);
        Ok(loaded)
    }

    /// The inner error is the name of the type that `choose` returned in place of a move.
    pub fn choose(&mut self, turn: &Turn) -> Result<Result<Attempt, String>, ScriptError> {
        self.rng.seed(turn.seed());
        let answer = self.call("choose", api::turn(turn))?;
        Ok(convert::attempt(&answer).ok_or_else(|| self.engine.map_type_name(answer.type_name()).to_owned()))
    }

    pub fn on_event(&mut self, event: &SeatEvent) -> Result<(), ScriptError> {
        self.call("on_event", convert::message(event)).map(drop)
    }

    pub fn call(&mut self, function: &str, argument: Dynamic) -> Result<Dynamic, ScriptError> {
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut self.memory);
        let called = self.engine.call_fn_with_options(
            options,
            &mut Scope::new(),
            &self.program,
            function,
            (argument,),
        );
        self.outcome(called)
    }

    /// A script that was told to stop has failed, even if the error was caught or dropped on its way out.
    fn outcome<T>(&self, result: Fallible<T>) -> Result<T, ScriptError> {
        let (stopped_at, limits) = (self.locator.take(), &self.locator.limits);
        let (mut failure, error) = match (limits.stop(), result) {
            (None, Ok(value)) => return Ok(value),
            (None, Err(error)) if !error.unwrap_inner().is_system_exception() => {
                return Err(ScriptError::of(&error));
            }
            (None, Err(error)) => (ScriptError::of(&error), Some(error)),
            (Some(stop), result) => (ScriptError::of_stop(stop, limits), result.err()),
        };
        failure.position = stopped_at.or(error.map(|error| error.position())).unwrap_or(Position::NONE);
        Err(failure)
    }
}

/// Whether the script has `function`. It is an error if that does not take one parameter.
fn defines(program: &AST, function: &str, source: &Source) -> Result<bool> {
    let arities: Vec<usize> =
        program.iter_functions().filter(|it| it.name == function).map(|it| it.params.len()).collect();
    if arities.is_empty() || arities.contains(&1) {
        return Ok(!arities.is_empty());
    }
    Err(Error::Input(format!("{}: `{function}` must take one parameter, not {}", source.name(), arities[0])))
}

/// Rhai functions cannot see the top level, so its constants become a module that they can.
fn share_constants(engine: &mut Engine, program: &AST, top_level: &Scope) {
    let mut constants = Module::new();
    for (name, _, value) in top_level.iter().filter(|&(_, is_constant, _)| is_constant) {
        constants.set_var(name, value);
    }
    constants.build_index();
    let constants = Rc::new(constants);
    engine
        .register_global_module(Rc::clone(&constants))
        .register_static_module("global", Rc::clone(&constants));
    // A closure captures from the scope or a resolver, never from a module. And what it captures from
    // the scope is locked in a chain like `turn.legal.map(|m| score(turn, m))`, so the turn is resolved
    // too. A resolver slows every variable, so only scripts with closures get one.
    if program.iter_functions().any(|function| function.name.starts_with("anon$")) {
        #[allow(deprecated, reason = "Rhai's mark for an API that may change; it is not going away")]
        engine.on_var(move |name, _, context| {
            Ok(match context.scope().get(name) {
                Some(value) => (!value.is_shared() && value.is::<api::ScriptTurn>()).then(|| value.clone()),
                None => constants.get_var(name),
            })
        });
    }
}
