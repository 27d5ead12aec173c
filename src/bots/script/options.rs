//! A script's options: its top-level constants with literal values.

use std::rc::Rc;

use rhai::{AST, ASTFlags, Expr, Stmt};

use crate::protocol::{BotOptions, OptionValue};

/// Gives the constants with literal values the values in `options`, and returns what each of them now has.
pub fn apply_options(program: &AST, options: &BotOptions) -> (AST, BotOptions) {
    let (mut statements, mut values) = (program.statements().to_vec(), BotOptions::new());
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
