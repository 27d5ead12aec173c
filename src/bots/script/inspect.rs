//! What a script's text and constants say of it: its options, and whether it can remember anything from one turn
//! to the next. When in doubt, it can.

use std::rc::Rc;

use rhai::{AST, ASTFlags, Dynamic, Expr, FnPtr, Stmt, Token};

use super::source::SourceFile;
use super::syntax::tokens_of;
use crate::protocol::{BotOptions, OptionValue};

/// A script's options are its top-level constants with literal values. This gives them the values in `options`, and
/// returns what each of them now has.
pub fn apply_options(program: &AST, options: &BotOptions) -> (AST, BotOptions) {
    let mut statements = program.statements().to_vec();
    let mut values = BotOptions::new();
    for statement in &mut statements {
        if let Stmt::Var(parts, flags, _) = statement
            && flags.contains(ASTFlags::CONSTANT)
            && let Some(written) = literal(&parts.1)
        {
            let (name, place) = (parts.0.name.to_string(), parts.1.position());
            let value = options.get(&name).cloned().unwrap_or(written);
            parts.1 = match &value {
                OptionValue::Boolean(value) => Expr::BoolConstant(*value, place),
                OptionValue::Integer(value) => Expr::IntegerConstant(*value, place),
                OptionValue::Float(value) => Expr::FloatConstant((*value).into(), place),
                OptionValue::String(value) => Expr::StringConstant(value.into(), place),
            };
            values.insert(name, value);
        }
    }
    (AST::new(statements, Rc::clone(program.shared_lib())), values)
}

fn literal(expression: &Expr) -> Option<OptionValue> {
    Some(match expression {
        Expr::BoolConstant(value, _) => OptionValue::Boolean(*value),
        Expr::IntegerConstant(value, _) => OptionValue::Integer(*value),
        Expr::FloatConstant(value, _) if value.is_finite() => OptionValue::Float(**value),
        Expr::StringConstant(value, _) => OptionValue::String(value.to_string()),
        _ => return None,
    })
}

/// A constant that is nested deeper than this is not searched.
const MAX_DEPTH: usize = 32;

pub fn mentions_this(file: &SourceFile) -> bool {
    let text = file.text();
    let is_this = |token: &Token| matches!(token, Token::Reserved(word) if **word == "this");
    text.contains("this") && tokens_of(&text).is_none_or(|tokens| tokens.iter().any(is_this))
}

/// A constant cannot change, but a closure in one can change the variables that it has captured.
pub fn holds_captured_variable(constant: &Dynamic) -> bool {
    search(constant, MAX_DEPTH)
}

fn search(value: &Dynamic, depth: usize) -> bool {
    depth == 0
        || value.is_shared()
        || value.read_lock::<FnPtr>().is_some_and(|function| function.is_curried())
        || value.as_array_ref().is_ok_and(|items| items.iter().any(|item| search(item, depth - 1)))
        || value.as_map_ref().is_ok_and(|fields| fields.values().any(|field| search(field, depth - 1)))
}
