//! A compiled script, and all of its values.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, Map, Module, OptimizationLevel, Position, Scope};

use super::constants::{OWN_GLOBAL, TopLevels, apply_options, export_constants, rename_global};
use super::convert::{self, Fallible};
use super::error::ScriptError;
use super::imports::share_imports;
use super::limits::Limits;
use super::locator::{Locator, with_locator};
use super::rng::ScriptRng;
use super::source::{Source, SourceFile};
use super::state::{holds_captured_variable, mentions_this};
use super::{api, engine, toolkit};
use crate::game::{Attempt, SeatEvent, Turn};
use crate::players::script_imports::plain_parser;
use crate::players::stderr_log::StderrLog;
use crate::protocol::BotOptions;
use crate::sys::{Error, Result, interrupt};

pub struct Interpreter {
    engine: Engine,
    program: AST,
    /// The script's `this`.
    memory: Dynamic,
    rng: ScriptRng,
    locator: Rc<Locator>,
    pub has_on_event: bool,
    pub may_keep_state: bool,
    pub options: BotOptions,
}

impl Interpreter {
    /// Compiles the script and runs its top level, once.
    pub fn load(
        source: &Rc<Source>,
        options: &BotOptions,
        limits: &Rc<Limits>,
        stderr_log: &Rc<RefCell<StderrLog>>,
    ) -> Result<Self> {
        let (rng, locator) = (ScriptRng::default(), Rc::new(Locator::new(Rc::clone(limits))));
        let mut engine = engine::restricted(source, &locator, stderr_log);
        api::register(&mut engine);
        toolkit::register(&mut engine, &rng, &locator);
        let load_error = |error| Error::Input(source.report(&error));
        let (program, options) = apply_options(&parse(source.script()).map_err(load_error)?, options);
        if !defines(&program, "choose", source)? {
            let file = source.name();
            return Err(Error::Input(format!(
                "{file} has no `fn choose(turn)`, which must return a legal move"
            )));
        }
        let has_on_event = defines(&program, "on_event", source)?;
        let program = prepare(program, &mut engine, &locator);
        let memory = Map::new().into();
        let may_keep_state =
            has_on_event || source.imports().iter().chain([source.script()]).any(mentions_this);
        let mut loaded =
            Self { engine, program, memory, rng, locator, has_on_event, may_keep_state, options };
        let ran = loaded.run_top_levels(source);
        interrupt::check()?;
        ran.map(|()| loaded).map_err(load_error)
    }

    fn run_top_levels(&mut self, source: &Source) -> Result<(), ScriptError> {
        let files = TopLevels::default();
        self.engine.set_module_resolver(files.clone());
        let has_closures = self.program.iter_functions().any(|function| function.name.starts_with("anon$"));
        if has_closures || !source.imports().is_empty() {
            files.resolve_variables(&mut self.engine);
        }
        for file in source.imports() {
            let mut program = prepare(export_constants(&parse(file)?), &mut self.engine, &self.locator);
            program.set_source(&file.name);
            let module = self.outcome(Module::eval_ast_as_new(Scope::new(), &program, &self.engine))?;
            files.add(&file.name, module.into());
        }
        let mut scope = Scope::new();
        self.outcome(self.engine.run_ast_with_scope(&mut scope, &self.program))?;
        share_imports(&mut self.engine, &self.program, &files);
        files.share_own(
            &mut self.engine,
            &scope,
            if source.imports().is_empty() { "global" } else { OWN_GLOBAL },
        );
        self.may_keep_state |= files.any_constant(holds_captured_variable);
        if !source.imports().is_empty() && source.script().text().contains("global::") {
            let mut parser = plain_parser();
            rename_global(&mut parser);
            let renamed =
                parser.compile(source.script().text()).map_err(|error| ScriptError::of(&error.into()))?;
            self.program = prepare(renamed, &mut self.engine, &self.locator);
        }
        Ok(())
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

pub fn parse(file: &SourceFile) -> Result<AST, ScriptError> {
    plain_parser().compile(file.text()).map_err(|error| ScriptError::of(&error.into()))
}

fn prepare(parsed: AST, engine: &mut Engine, locator: &Rc<Locator>) -> AST {
    with_locator(&engine.optimize_ast(&Scope::new(), parsed, OptimizationLevel::Simple), engine, locator)
}
