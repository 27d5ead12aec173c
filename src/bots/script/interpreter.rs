//! A compiled script and all of its values, in an engine that can compute and nothing else.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, Map, Module, OptimizationLevel, Position, Scope, Stmt};

use super::comparison::StrictComparisons;
use super::constants::Lender;
use super::convert::{self, Fallible};
use super::error::ScriptError;
use super::inspect::{apply_options, holds_captured_variable, mentions_this};
use super::limits::Limits;
use super::linker::{Files, TopLevel, link};
use super::locator::{Locator, WatchLoops, watch_function};
use super::maths::{self, SamePowers};
use super::source::{Source, SourceFile};
use super::switch::StrictSwitches;
use super::syntax::Rewrite;
use super::toolkit::ScriptRng;
use super::{api, comparison, standard, syntax, toolkit};
use crate::bots::script_file::plain_parser;
use crate::bots::stderr_log::StderrLog;
use crate::game::{Decision, SeatEvent, Turn};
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
        is_expert_barred: bool,
    ) -> Result<Self> {
        let rng = ScriptRng::default();
        let locator = Rc::new(Locator::new(Rc::clone(limits)));
        let mut engine = restricted_engine(source, &locator, stderr_log);
        api::register(&mut engine);
        toolkit::register(&mut engine, &rng, &locator, is_expert_barred);
        let load_error = |error| Error::Input(source.report(&error));
        let (program, options) = apply_options(&parse(source.script()).map_err(load_error)?, options);
        if !defines(&program, "choose", source)? {
            let file = source.name();
            return Err(Error::Input(format!(
                "{file} has no `fn choose(turn)`, which must return a legal move"
            )));
        }
        let has_on_event = defines(&program, "on_event", source)?;
        let memory = Map::new().into();
        let may_keep_state =
            has_on_event || source.imports().iter().chain([source.script()]).any(mentions_this);
        let mut loaded =
            Self { engine, program, memory, rng, locator, has_on_event, may_keep_state, options };
        let ran = loaded.run_top_levels(source);
        interrupt::check()?;
        ran.map(|()| loaded).map_err(load_error)
    }

    /// Runs each imported file and then the script, whose `program` is as yet only parsed.
    fn run_top_levels(&mut self, source: &Source) -> Result<(), ScriptError> {
        let mut files = Files::new();
        let lender = Lender::default();
        for file in source.imports() {
            let parsed = parse(file)?;
            let mut top_level = TopLevel::of(&file.name, &parsed, &files);
            let mut program = self.compile(file, &parsed, &top_level, &files, &lender);
            program.set_source(&file.name);
            lender.serve(&mut self.engine);
            let module = self.outcome(Module::eval_ast_as_new(Scope::new(), &program, &self.engine))?;
            top_level.add_exports(&module);
            self.engine.register_static_module(&top_level.module, module.into());
            files.insert(file.name.clone(), top_level.into());
        }
        let own = TopLevel::of("", &self.program, &files);
        self.program = self.compile(source.script(), &self.program, &own, &files, &lender);
        lender.serve(&mut self.engine);
        self.outcome(self.engine.run_ast(&self.program))?;

        let top_levels = files.values().map(Rc::as_ref).chain([&own]);
        let mut constants = top_levels.flat_map(|file| file.constants.values());
        self.may_keep_state |= constants.any(|constant| constant.is_such_that(holds_captured_variable));
        Ok(())
    }

    fn compile(
        &self,
        file: &SourceFile,
        parsed: &AST,
        own: &TopLevel,
        files: &Files,
        lender: &Lender,
    ) -> AST {
        let mut switches = StrictSwitches::of(file);
        let mut finish = |mut statements: Vec<Stmt>| {
            // These come before the optimizer, which would turn `1 < "9"` into `false`.
            StrictComparisons.block(&mut statements);
            SamePowers.block(&mut statements);
            switches.block(&mut statements);
            let program = AST::new(statements, Module::new());
            let optimized = self.engine.optimize_ast(&Scope::new(), program, OptimizationLevel::Simple);
            let mut statements = optimized.statements().to_vec();
            WatchLoops(&self.locator).block(&mut statements);
            statements
        };
        let linked = link(parsed, own, files, lender);
        let mut functions = Module::new();
        for (function, statements) in linked.functions {
            functions.set_script_fn(watch_function(&function, finish(statements), &self.locator));
        }
        AST::new(finish(linked.top_level), functions)
    }

    /// The inner error is the name of the type that `choose` returned in place of a move.
    pub fn choose(&mut self, turn: &Turn) -> Result<Result<Decision, String>, ScriptError> {
        self.rng.seed(turn.seed());
        let answer = self.call("choose", api::turn(turn))?;
        let decision =
            convert::attempt(&answer).map(|attempt| Decision { attempt, note: convert::note(&answer) });
        Ok(decision.ok_or_else(|| self.engine.map_type_name(answer.type_name()).to_owned()))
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
        let stopped_at = self.locator.take();
        let limits = &self.locator.limits;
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

fn restricted_engine(
    source: &Rc<Source>,
    locator: &Rc<Locator>,
    stderr_log: &Rc<RefCell<StderrLog>>,
) -> Engine {
    // A raw engine cannot import from the disk.
    let mut engine = Engine::new_raw();
    standard::register(&mut engine, source, locator);
    comparison::register(&mut engine);
    maths::register(&mut engine);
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
