//! Finds where a script was when it was stopped.
//!
//! Rhai erases the position of an error that scripts cannot catch, as it leaves each function. So every loop and
//! function body is wrapped in custom syntax, which sees the error first.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{
    AST, ASTNode, Dynamic, Engine, EvalAltResult, Expr, Module, ParseError, ParseErrorType, Position,
    ScriptFuncDef, Stmt, StmtBlock,
};

use super::convert::Fallible;
use super::error::position_of;
use super::limits::{Limits, Stop};

const KEYWORD: &str = "watched_block";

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
                self.note(block, began * 2 <= self.limits.spent(), error);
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

/// The state of our custom syntax: the code that it stands for.
#[derive(Clone)]
struct Watched(Rc<(Block, Expr)>);

/// The same program, reporting to `locator`.
pub fn with_locator(program: &AST, engine: &mut Engine, locator: &Rc<Locator>) -> AST {
    let locator = Rc::clone(locator);
    engine.register_custom_syntax_with_state_raw(
        KEYWORD,
        |_, _, _| Err(ParseError(ParseErrorType::Reserved(KEYWORD.to_owned()).into(), Position::NONE)),
        false,
        move |context, _, state| {
            let (block, code) = &*state.read_lock::<Watched>().expect("only `stand_in` parses it").0;
            locator.watch(*block, || context.eval_expression_tree(&code.into()))
        },
    );
    let mut functions = Module::new();
    for function in program.iter_fn_def() {
        let mut statements = statements_of(function);
        statements.iter_mut().for_each(watch_loops);
        let body = stand_in(Block::Function(function.body.start_position()), statements).body.clone();
        functions.set_script_fn(ScriptFuncDef { body, ..(**function).clone() });
    }
    let mut top_level = program.statements().to_vec();
    top_level.iter_mut().for_each(watch_loops);
    AST::new(top_level, functions)
}

fn watch_loops(statement: &mut Stmt) {
    let in_block = |block: &mut StmtBlock| block.statements_mut().iter_mut().for_each(watch_loops);
    let in_expression = |expression: &mut Expr| {
        if let Expr::Stmt(block) = expression {
            in_block(block);
        }
    };
    match statement {
        Stmt::If(flow, _) | Stmt::TryCatch(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
            in_block(&mut flow.body);
            in_block(&mut flow.branch);
        }
        Stmt::For(parts, _) => in_block(&mut parts.2.body),
        Stmt::Block(block) => in_block(block),
        Stmt::Switch(parts, _) => parts.1.expressions.iter_mut().for_each(|arm| in_expression(&mut arm.rhs)),
        Stmt::Var(parts, ..) => in_expression(&mut parts.1),
        Stmt::Assignment(parts) => in_expression(&mut parts.1.rhs),
        Stmt::Expr(value) | Stmt::Return(Some(value), ..) => in_expression(value),
        _ => {}
    }
    if let Stmt::While(_, start) | Stmt::Do(_, _, start) | Stmt::For(_, start) = *statement {
        *statement = statements_of(&stand_in(Block::Whole(start), vec![statement.take()])).remove(0);
        statement.set_position(start);
    }
}

/// A function whose whole body is our custom syntax, standing for `statements`. Only Rhai's parser can make a body.
fn stand_in(block: Block, statements: Vec<Stmt>) -> Rc<ScriptFuncDef> {
    let code = Expr::Stmt(StmtBlock::new(statements, Position::NONE, Position::NONE).into());
    let watched = Watched(Rc::new((block, code)));
    let mut parser = Engine::new_raw();
    parser.register_custom_syntax_with_state_raw(
        KEYWORD,
        move |_, _, state| {
            *state = Dynamic::from(watched.clone());
            Ok(None)
        },
        false,
        |_, _, _| Ok(Dynamic::UNIT),
    );
    let program = parser.compile(format!("fn stand_in() {{ {KEYWORD} }}")).expect("it is valid");
    Rc::clone(program.iter_fn_def().next().expect("it has a function"))
}

/// Rhai shows a function's statements only to a walk of the whole program.
fn statements_of(function: &Rc<ScriptFuncDef>) -> Vec<Stmt> {
    let (mut alone, mut statements) = (Module::new(), Vec::new());
    alone.set_script_fn(Rc::clone(function));
    AST::new_from_module(alone).walk(&mut |path: &[ASTNode]| {
        if let [ASTNode::Stmt(statement)] = path {
            statements.push((*statement).clone());
        }
        true
    });
    statements
}
