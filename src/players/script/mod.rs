//! A player that runs a Rhai script.

mod api;
mod convert;
mod engine;
mod rng;
mod source;
mod toolkit;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Map, Module, Scope};

use self::engine::Deadline;
use self::rng::ScriptRng;
use self::source::Source;
use super::stderr_log::StderrLog;
use super::{Clock, Failure, Player, PlayerOptions, ScriptFile};
use crate::game::{Attempt, Fault, Reason, SeatEvent, Turn};
use crate::sys::{Error, Result, interrupt};

pub struct Script {
    engine: Engine,
    program: AST,
    source: Source,
    /// The script's `this`.
    memory: Dynamic,
    deadline: Deadline,
    rng: ScriptRng,
    stderr_log: Rc<RefCell<StderrLog>>,
    wants_events: bool,
    event_time: Option<Duration>,
    /// An error in `on_event`, which is reported at the script's next turn.
    event_error: Option<Box<EvalAltResult>>,
}

impl Script {
    /// Compiles the script and runs its top level, once.
    pub fn load(
        file: &ScriptFile,
        stderr_log: Rc<RefCell<StderrLog>>,
        start_time: Option<Duration>,
        event_time: Option<Duration>,
    ) -> Result<Self> {
        let source = Source::of(file);
        let deadline = Deadline::default();
        let mut engine = engine::restricted(&deadline, &stderr_log);
        let rng = ScriptRng::default();
        api::register(&mut engine);
        toolkit::register(&mut engine, &rng, &deadline);
        let load_error = |error: &EvalAltResult| Error::Input(source.report(error));
        let program = engine.compile(source.text()).map_err(|error| load_error(&error.into()))?;
        if !defines(&program, "choose", &source)? {
            let file = source.name();
            return Err(Error::Input(format!(
                "{file} has no `fn choose(turn)`, which must return a legal move"
            )));
        }
        let wants_events = defines(&program, "on_event", &source)?;

        let mut scope = Scope::new();
        deadline.set(Instant::now(), start_time);
        let ran = engine.run_ast_with_scope(&mut scope, &program);
        interrupt::check()?;
        ran.map_err(|error| load_error(&error))?;
        share_constants(&mut engine, &program, &scope);
        let memory = Map::new().into();
        Ok(Self {
            engine,
            program,
            source,
            memory,
            deadline,
            rng,
            stderr_log,
            wants_events,
            event_time,
            event_error: None,
        })
    }

    /// The benchmark's baseline: a function that calls `choose` on each of the turns, and does nothing else.
    pub fn bare_caller(file: &ScriptFile, turns: &[Turn]) -> Result<impl FnMut() -> Result<()> + use<>> {
        let (mut script, turns) =
            (Self::load(file, Rc::default(), None, None)?, turns.iter().map(api::turn).collect::<Vec<_>>());
        Ok(move || {
            turns
                .iter()
                .try_for_each(|turn| script.call("choose", turn.clone()).map(drop).map_err(Error::input))
        })
    }

    fn call(&mut self, function: &str, argument: Dynamic) -> Result<Dynamic, Box<EvalAltResult>> {
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut self.memory);
        let called = self.engine.call_fn_with_options(
            options,
            &mut Scope::new(),
            &self.program,
            function,
            (argument,),
        );
        called.map_err(|error| self.source.with_position(function, error))
    }

    fn failure_for(&self, error: &EvalAltResult, clock: &mut Clock) -> Failure {
        if let Err(interrupted) = interrupt::check() {
            return interrupted.into();
        }
        self.stderr_log.borrow_mut().append(format!("{}\n", self.source.report(error)).as_bytes());
        match error.unwrap_inner() {
            EvalAltResult::ErrorTerminated(..) => clock.time_out("").into(),
            _ => Fault::new(Reason::ScriptError, self.source.summary(error)).into(),
        }
    }
}

impl Player for Script {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        if let Some(error) = self.event_error.take() {
            return Err(self.failure_for(&error, clock));
        }
        self.rng.seed(turn.seed());
        let start = Instant::now();
        self.deadline.set(start, clock.allowance());
        let answer = self.call("choose", api::turn(turn)).map_err(|error| self.failure_for(&error, clock))?;
        let spent = start.elapsed();
        if clock.allowance().is_some_and(|allowance| spent > allowance) {
            return Err(clock.time_out("").into());
        }
        clock.charge(spent);
        self.stderr_log.borrow_mut().check()?;
        convert::attempt(&answer).ok_or_else(|| {
            let (file, kind) = (self.source.name(), self.engine.map_type_name(answer.type_name()));
            let detail =
                format!("{file}: `choose` must return an entry of turn.legal, but it returned {kind}");
            Fault::new(Reason::ScriptError, detail).into()
        })
    }

    fn options(&self) -> PlayerOptions {
        PlayerOptions { events: self.wants_events, skip_forced: false }
    }

    fn observe(&mut self, event: &SeatEvent) {
        if self.wants_events && self.event_error.is_none() {
            self.deadline.set(Instant::now(), self.event_time);
            self.event_error = self.call("on_event", convert::message(event)).err();
        }
    }

    fn dismiss(&mut self) -> String {
        self.wants_events = false;
        self.stderr_log.borrow().tail()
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
