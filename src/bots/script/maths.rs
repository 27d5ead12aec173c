//! Floating-point functions that give the same bits on every system. Rhai's own are those of the system's C library,
//! which round in different ways, so a seeded game could go differently on another machine.

use rhai::{Engine, Expr, FLOAT, Token};

use super::comparison::{as_number, placed_at};
use super::syntax::{Rewrite, native};

pub fn register(engine: &mut Engine) {
    type Function = (&'static str, fn(FLOAT) -> FLOAT);
    let functions: [Function; 15] = [
        ("exp", libm::exp),
        ("ln", libm::log),
        ("log", libm::log10),
        ("sin", libm::sin),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("sinh", libm::sinh),
        ("cosh", libm::cosh),
        ("tanh", libm::tanh),
        ("asin", libm::asin),
        ("acos", libm::acos),
        ("atan", libm::atan),
        ("asinh", libm::asinh),
        ("acosh", libm::acosh),
        ("atanh", libm::atanh),
    ];
    for (name, function) in functions {
        engine.register_fn(name, function);
    }
    engine.register_fn("atan", libm::atan2).register_fn("hypot", libm::hypot);
    engine.register_fn("log", |x: FLOAT, base: FLOAT| libm::log(x) / libm::log(base));
}

/// Rhai works out `**` itself, whatever function is registered for it.
pub struct SamePowers;

impl Rewrite for SamePowers {
    fn expression(&mut self, expression: &mut Expr) {
        self.inside_expression(expression);
        if let Expr::FnCall(call, position) = expression
            && call.op_token == Some(Token::PowerOf)
        {
            let position = *position;
            *expression = native(position, call.args.drain(..), move |context, inputs| {
                let mut base = context.eval_expression_tree(&inputs[0])?.flatten();
                let mut power = context.eval_expression_tree(&inputs[1])?.flatten();
                match as_number(&base).zip(as_number(&power)) {
                    Some((x, y)) if base.is_float() || power.is_float() => Ok(libm::pow(x, y).into()),
                    _ => (context.call_native_fn_raw("**", false, &mut [&mut base, &mut power]))
                        .map_err(|error| placed_at(position, error)),
                }
            });
        }
    }
}
