//! Finds where a script was when it was stopped.
//!
//! Rhai erases the position of an error that scripts cannot catch, as it leaves each function. So every loop and
//! function body is wrapped in code of ours, which sees the error first.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, Position, ScriptFuncDef, Stmt};

use super::convert::Fallible;
use super::error::position_of;
use super::limits::{Limits, Stop};
use super::syntax::{Rewrite, block_of, native, with_body};

pub struct Locator {
    pub limits: Rc<Limits>,
    found: Cell<Option<Found>>,
}

#[derive(Clone, Copy)]
struct Found {
    position: Position,
    /// Whether the blocks around this one have nothing better to offer.
    is_final: bool,
}

/// What a stop inside it is blamed on.
#[derive(Clone, Copy)]
pub enum Block {
    /// The loop or call that starts here, whichever part of it was running.
    Whole(Position),
    /// The part that was running, of the function that starts here.
    Function(Position),
}

impl Locator {
    pub fn new(limits: Rc<Limits>) -> Self {
        Self { limits, found: Cell::default() }
    }

    /// Where the script was stopped, if it has been since the last call of this.
    pub fn take(&self) -> Option<Position> {
        self.found.take().map(|found| found.position)
    }

    /// Stops the script before its next operation, for what it did at `position`.
    pub fn stop_at(&self, position: Position, stop: Stop) {
        if self.limits.stop().is_none() {
            self.limits.stop_for(stop);
            self.found.set(Some(Found { position, is_final: true }));
        }
    }

    #[inline]
    pub fn watch(&self, block: Block, run: impl FnOnce() -> Fallible<Dynamic>) -> Fallible<Dynamic> {
        let began = self.limits.spent();
        let mut result = run();
        match &mut result {
            Err(error) if error.unwrap_inner().is_system_exception() => {
                let has_run_long = began <= self.limits.spent() / 2;
                self.note(block, has_run_long, error);
            }
            // A few of Rhai's errors never get a position, and the start of the block is better than none.
            Err(error) if error.is_catchable() && position_of(error).is_none() => {
                let (Block::Whole(start) | Block::Function(start)) = block;
                error.set_position(start);
            }
            _ => {}
        }
        result
    }

    /// A timeout is blamed on the innermost block that has run for most of the time. Unlike the operation that
    /// happened to be next, that is the same on every run of an endless loop, and it is what needs fixing.
    #[cold]
    fn note(&self, block: Block, has_run_long: bool, error: &EvalAltResult) {
        let is_timeout = self.limits.stop() == Some(Stop::Time);
        let position = match block {
            Block::Whole(start) if is_timeout => start,
            Block::Whole(start) | Block::Function(start) => position_of(error).or_else(start),
        };
        if self.found.get().is_none_or(|inner| !inner.is_final) {
            self.found.set(Some(Found { position, is_final: has_run_long || !is_timeout }));
        }
    }
}

/// The function with these `statements` for its body, reporting to `locator`.
pub fn watch_function(
    function: &ScriptFuncDef,
    statements: Vec<Stmt>,
    locator: &Rc<Locator>,
) -> ScriptFuncDef {
    let block = Block::Function(function.body.start_position());
    let body = block_of(statements);
    let locator = Rc::clone(locator);
    with_body(function, move |context, _| {
        locator.watch(block, || context.eval_expression_tree(&(&body).into()))
    })
}

/// Makes each loop report to the locator.
pub struct WatchLoops<'a>(pub &'a Rc<Locator>);

impl Rewrite for WatchLoops<'_> {
    fn statement(&mut self, statement: &mut Stmt) {
        self.inside_statement(statement);
        if let Stmt::While(_, start) | Stmt::Do(_, _, start) | Stmt::For(_, start) = *statement {
            let locator = Rc::clone(self.0);
            let watched = native(start, [block_of([statement.take()])], move |context, inputs| {
                locator.watch(Block::Whole(start), || context.eval_expression_tree(&inputs[0]))
            });
            *statement = Stmt::Expr(watched.into());
        }
    }
}
