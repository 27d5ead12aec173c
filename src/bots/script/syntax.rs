//! Tools for changing a parsed script, which is how we change what Rhai gives no hook for.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{
    AST, ASTNode, CustomExpr, Dynamic, Engine, EvalContext, Expr, Expression, Module, ParseError,
    ParseErrorType, Position, ScriptFuncDef, Stmt, StmtBlock, Token,
};

use super::convert::Fallible;
use crate::bots::script_file::plain_parser;

/// The name of the custom syntax behind every [`native`] expression. No script can write it.
const KEYWORD: &str = "native";

type Evaluate = dyn Fn(&mut EvalContext, &[Expression]) -> Fallible<Dynamic>;

#[derive(Clone)]
struct Native(Rc<Evaluate>);

/// Lets the engine run [`native`] expressions.
pub fn register(engine: &mut Engine) {
    engine.register_custom_syntax_with_state_raw(
        KEYWORD,
        |_, _, _| Err(ParseError(ParseErrorType::Reserved(KEYWORD.to_owned()).into(), Position::NONE)),
        false,
        |context, inputs, state| (state.read_lock::<Native>().expect("we made it").0)(context, inputs),
    );
}

/// An expression whose value is what `evaluate` makes of the `inputs`, which it is given unevaluated.
pub fn native(
    position: Position,
    inputs: impl IntoIterator<Item = Expr>,
    evaluate: impl Fn(&mut EvalContext, &[Expression]) -> Fallible<Dynamic> + 'static,
) -> Expr {
    let custom = CustomExpr {
        inputs: inputs.into_iter().collect(),
        tokens: [KEYWORD.into()].into_iter().collect(),
        state: Dynamic::from(Native(Rc::new(evaluate))),
        scope_may_be_changed: false,
        self_terminated: false,
    };
    Expr::Custom(custom.into(), position)
}

/// Unlike a search of the text, this skips comments and strings, and looks inside `${...}`. `None` if the text does
/// not parse.
pub fn tokens_of(text: &str) -> Option<Vec<Token>> {
    let tokens = Rc::new(RefCell::new(Vec::new()));
    let seen = Rc::clone(&tokens);
    let mut parser = plain_parser();
    #[allow(deprecated, reason = "Rhai's mark for an API that may change; it is not going away")]
    parser.on_parse_token(move |token, _, _| {
        seen.borrow_mut().push(token.clone());
        token
    });
    parser.compile(text).ok()?;
    Some(tokens.take())
}

pub fn block_of(statements: impl IntoIterator<Item = Stmt>) -> Expr {
    Expr::Stmt(StmtBlock::new(statements, Position::NONE, Position::NONE).into())
}

/// Rhai shows a function's statements only to a walk of the whole program.
pub fn statements_of(function: &Rc<ScriptFuncDef>) -> Vec<Stmt> {
    let mut alone = Module::new();
    alone.set_script_fn(Rc::clone(function));
    let mut statements = Vec::new();
    AST::new_from_module(alone).walk(&mut |path: &[ASTNode]| {
        if let [ASTNode::Stmt(statement)] = path {
            statements.push((*statement).clone());
        }
        true
    });
    statements
}

/// The same function, with `evaluate` for its body. Only Rhai's parser can make a body.
pub fn with_body(
    function: &ScriptFuncDef,
    evaluate: impl Fn(&mut EvalContext, &[Expression]) -> Fallible<Dynamic> + 'static,
) -> ScriptFuncDef {
    let body = Native(Rc::new(evaluate));
    let mut parser = Engine::new_raw();
    parser.register_custom_syntax_with_state_raw(
        KEYWORD,
        move |_, _, state| {
            *state = Dynamic::from(body.clone());
            Ok(None)
        },
        false,
        |_, _, _| Ok(Dynamic::UNIT),
    );
    let program = parser.compile(format!("fn stand_in() {{ {KEYWORD} }}")).expect("it is valid");
    let stand_in = program.iter_fn_def().next().expect("it has a function");
    ScriptFuncDef { body: stand_in.body.clone(), ..function.clone() }
}

/// A walk that may change what it meets. A method that is overridden goes deeper by calling `inside_...`.
pub trait Rewrite {
    fn block(&mut self, statements: &mut [Stmt]) {
        self.inside_block(statements);
    }

    fn statement(&mut self, statement: &mut Stmt) {
        self.inside_statement(statement);
    }

    fn expression(&mut self, expression: &mut Expr) {
        self.inside_expression(expression);
    }

    fn inside_block(&mut self, statements: &mut [Stmt]) {
        statements.iter_mut().for_each(|statement| self.statement(statement));
    }

    fn inside_statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                self.expression(&mut flow.expr);
                self.block(flow.body.statements_mut());
                self.block(flow.branch.statements_mut());
            }
            // Its `expr` only names the error.
            Stmt::TryCatch(flow, _) => {
                self.block(flow.body.statements_mut());
                self.block(flow.branch.statements_mut());
            }
            Stmt::For(parts, _) => {
                self.expression(&mut parts.2.expr);
                self.block(parts.2.body.statements_mut());
            }
            Stmt::Switch(parts, _) => {
                self.expression(&mut parts.0);
                for arm in &mut parts.1.expressions {
                    self.expression(&mut arm.lhs);
                    self.expression(&mut arm.rhs);
                }
            }
            Stmt::Assignment(parts) => {
                self.expression(&mut parts.1.lhs);
                self.expression(&mut parts.1.rhs);
            }
            Stmt::Var(parts, ..) => self.expression(&mut parts.1),
            Stmt::FnCall(call, _) => call.args.iter_mut().for_each(|argument| self.expression(argument)),
            Stmt::Block(block) => self.block(block.statements_mut()),
            Stmt::Expr(value) | Stmt::Return(Some(value), ..) | Stmt::BreakLoop(Some(value), ..) => {
                self.expression(value);
            }
            _ => {}
        }
    }

    fn inside_expression(&mut self, expression: &mut Expr) {
        let parts: &mut [Expr] = match expression {
            Expr::InterpolatedString(parts, _) | Expr::Array(parts, _) => parts,
            Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => parts,
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => &mut call.args,
            Expr::Custom(custom, _) => &mut custom.inputs,
            Expr::Map(map, _) => return map.0.iter_mut().for_each(|(_, value)| self.expression(value)),
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => {
                self.expression(&mut chain.lhs);
                return self.expression(&mut chain.rhs);
            }
            Expr::Stmt(block) => return self.block(block.statements_mut()),
            _ => return,
        };
        parts.iter_mut().for_each(|part| self.expression(part));
    }
}
