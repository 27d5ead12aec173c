//! Comparisons. Rhai's own give false for any two values of unlike types, which hides a mistake.

use std::any::TypeId;
use std::cmp::Ordering;

use rhai::{
    Array, Dynamic, Engine, EvalAltResult, EvalContext, Expr, FLOAT, ImmutableString, Map, NativeCallContext,
    OP_EQUALS, Position, Token,
};

use super::convert::{Fallible, attempt, pure, tile_from};
use super::syntax::{Rewrite, native};
use crate::ai::PossibleDeal;
use crate::game::{Move, Tile};

pub struct StrictComparisons;

impl Rewrite for StrictComparisons {
    fn expression(&mut self, expression: &mut Expr) {
        self.inside_expression(expression);
        if let Expr::FnCall(call, position) = expression
            && let Some(operator) = call.op_token.as_ref().and_then(Operator::of)
        {
            let position = *position;
            *expression = native(position, call.args.drain(..), move |context, inputs| {
                let mut a = context.eval_expression_tree(&inputs[0])?.flatten();
                let mut b = context.eval_expression_tree(&inputs[1])?.flatten();
                let answer = operator.apply(context, &mut a, &mut b);
                answer.map(Dynamic::from_bool).map_err(|error| placed_at(position, error))
            });
        }
    }
}

pub fn placed_at(position: Position, mut error: Box<EvalAltResult>) -> Box<EvalAltResult> {
    if error.position().is_none() {
        error.set_position(position);
    }
    error
}

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Operator {
    fn of(token: &Token) -> Option<Self> {
        Some(match token {
            Token::EqualsTo => Self::Equal,
            Token::NotEqualsTo => Self::Unequal,
            Token::LessThan => Self::Less,
            Token::LessThanEqualsTo => Self::AtMost,
            Token::GreaterThan => Self::Greater,
            Token::GreaterThanEqualsTo => Self::AtLeast,
            _ => return None,
        })
    }

    #[inline]
    fn apply(self, context: &mut EvalContext, a: &mut Dynamic, b: &mut Dynamic) -> Fallible<bool> {
        if let Some(lead) = lead(a, b) {
            return Ok(self.holds_for(lead));
        }
        if !matches!(self, Self::Equal | Self::Unequal) {
            return Err(unordered(context.engine(), a, b).into());
        }
        match equal(a, b, |pair| context.call_native_fn_raw(OP_EQUALS, true, pair))? {
            Ok(is_equal) => Ok(is_equal == (self == Self::Equal)),
            Err(unlike) => Err(unlike.message(context.engine()).into()),
        }
    }

    /// As in Rhai, floats that differ only by rounding are equal.
    #[inline]
    fn holds_for(self, lead: FLOAT) -> bool {
        match self {
            Self::Equal => lead.abs() <= FLOAT::EPSILON,
            Self::Unequal => !Self::Equal.holds_for(lead),
            Self::Less => lead < -FLOAT::EPSILON,
            Self::AtMost => lead < FLOAT::EPSILON,
            Self::Greater => lead > FLOAT::EPSILON,
            Self::AtLeast => lead > -FLOAT::EPSILON,
        }
    }
}

/// How far `a` is ahead of `b`, if they have an order: for floats as a share of the larger, and otherwise 1, 0 or -1.
#[inline]
fn lead(a: &Dynamic, b: &Dynamic) -> Option<FLOAT> {
    let sign = |order: Ordering| FLOAT::from(order as i8);
    if let (Ok(a), Ok(b)) = (a.as_int(), b.as_int()) {
        return Some(sign(a.cmp(&b)));
    }
    if a.is_variant() || b.is_variant() {
        return None;
    }
    if let Some((a, b)) = as_number(a).zip(as_number(b)) {
        // Rhai's formula gives NaN for an infinity, so that no score would be above minus infinity.
        if a.is_infinite() || b.is_infinite() {
            return Some(a.partial_cmp(&b).map_or(FLOAT::NAN, sign));
        }
        return Some(if a * b == 0.0 { a - b } else { (a - b) / a.abs().max(b.abs()) });
    }
    if let Some((a, b)) = a.read_lock::<ImmutableString>().zip(b.read_lock::<ImmutableString>()) {
        return Some(sign(a.as_str().cmp(b.as_str())));
    }
    if let (Ok(a), Ok(b)) = (a.as_bool(), b.as_bool()) {
        return Some(sign(a.cmp(&b)));
    }
    if let (Ok(a), Ok(b)) = (a.as_char(), b.as_char()) {
        return Some(sign(a.cmp(&b)));
    }
    let is_text = |value: &Dynamic| value.is_string() || value.is_char();
    (is_text(a) && is_text(b)).then(|| sign(a.to_string().cmp(&b.to_string())))
}

#[inline]
pub fn as_number(value: &Dynamic) -> Option<FLOAT> {
    value.as_int().map(|whole| whole as FLOAT).or_else(|_| value.as_float()).ok()
}

/// Two values whose types are so different that comparing them is a mistake.
#[derive(Clone, Copy)]
pub struct Unlike {
    types: [&'static str; 2],
    advice: &'static str,
}

impl Unlike {
    pub fn of(a: &Dynamic, b: &Dynamic) -> Self {
        let advice = if a.is_unit() || b.is_unit() {
            "; check for `()` first, or give a default with `??`"
        } else if [a, b].iter().any(|value| value.is::<Tile>() || value.is::<Move>()) {
            "; a tile is written like \"6-3\" or [6, 3]"
        } else {
            ""
        };
        Self { types: [a.type_name(), b.type_name()], advice }
    }

    pub fn message(self, engine: &Engine) -> String {
        let [a, b] = self.types.map(|name| engine.map_type_name(name));
        format!("cannot compare {a} with {b}{}", self.advice)
    }
}

/// Whether two values are equal, if they can be compared.
pub type Equality = Result<bool, Unlike>;

/// `call_equals` calls the engine's `==`, which is asked about two arrays, two maps and the like.
pub fn equal(
    a: &mut Dynamic,
    b: &mut Dynamic,
    call_equals: impl FnOnce(&mut [&mut Dynamic]) -> Fallible<Dynamic>,
) -> Fallible<Equality> {
    if a.is_unit() || b.is_unit() {
        return Ok(Ok(a.is_unit() && b.is_unit()));
    }
    if let Some(lead) = lead(a, b) {
        return Ok(Ok(Operator::Equal.holds_for(lead)));
    }
    if let Some(is_equal) = pieces_are_equal(a, b) {
        return Ok(Ok(is_equal));
    }
    if Dynamic::type_id(a) != Dynamic::type_id(b) {
        return Ok(Err(Unlike::of(a, b)));
    }
    // The call may use up its second argument.
    let answer = call_equals(&mut [a, &mut b.clone()])?;
    Ok(answer.as_bool().map_err(|_| answer.try_cast().unwrap_or_else(|| Unlike::of(a, b))))
}

/// [`equal`], for a function that a script has called.
pub fn equal_in(context: &NativeCallContext, a: &mut Dynamic, b: &mut Dynamic) -> Fallible<Equality> {
    equal(a, b, |pair| context.call_native_fn_raw(OP_EQUALS, true, pair))
}

/// Gives the engine an `==` for arrays and for maps that answers with a bool or an [`Unlike`]. Each level of
/// nesting is a call through the engine, so the limits on time and stack apply to it.
pub fn register(engine: &mut Engine) {
    pure(OP_EQUALS).register_into_engine(engine, arrays_are_equal);
    pure(OP_EQUALS).register_into_engine(engine, maps_are_equal);
}

/// The items come before the lengths, so that a mistake shows however many there are.
fn arrays_are_equal(context: NativeCallContext, a: &mut Array, mut b: Array) -> Fallible<Dynamic> {
    let difference = first_difference(&context, a.iter_mut().zip(&mut b))?;
    Ok(difference.unwrap_or(Dynamic::from_bool(a.len() == b.len())))
}

fn maps_are_equal(context: NativeCallContext, a: &mut Map, mut b: Map) -> Fallible<Dynamic> {
    if !a.keys().eq(b.keys()) {
        return Ok(Dynamic::FALSE);
    }
    let difference = first_difference(&context, a.values_mut().zip(b.values_mut()))?;
    Ok(difference.unwrap_or(Dynamic::TRUE))
}

/// `false` or an [`Unlike`], for the first pair that is not equal.
fn first_difference<'a>(
    context: &NativeCallContext,
    pairs: impl Iterator<Item = (&'a mut Dynamic, &'a mut Dynamic)>,
) -> Fallible<Option<Dynamic>> {
    for (a, b) in pairs {
        match equal_in(context, a, b)? {
            Ok(true) => {}
            Ok(false) => return Ok(Some(Dynamic::FALSE)),
            Err(unlike) => return Ok(Some(Dynamic::from(unlike))),
        }
    }
    Ok(None)
}

/// `None` unless one is a tile or a move, and the other is a way of writing one.
fn pieces_are_equal(a: &Dynamic, b: &Dynamic) -> Option<bool> {
    let either_way = [(a, b), (b, a)];
    for (piece, other) in either_way {
        if let Some(it) = piece.read_lock::<Move>() {
            let named = attempt(other)?;
            return Some(named.tile == it.tile && named.end.is_none_or(|end| end == it.end));
        }
    }
    for (piece, other) in either_way {
        if let Some(tile) = piece.read_lock::<Tile>() {
            return Some(tile_from(other)? == *tile);
        }
    }
    None
}

fn unordered(engine: &Engine, a: &Dynamic, b: &Dynamic) -> String {
    let has = |kind: TypeId| Dynamic::type_id(a) == kind || Dynamic::type_id(b) == kind;
    if has(TypeId::of::<Tile>()) {
        "a tile has no order; compare its `weight`, `high` or `low`".to_owned()
    } else if has(TypeId::of::<Move>()) {
        "a move has no order; compare its `tile.weight`, or a score".to_owned()
    } else if has(TypeId::of::<PossibleDeal>()) {
        "a deal has no order; compare its `playout()` or `solve()`".to_owned()
    } else {
        Unlike::of(a, b).message(engine)
    }
}
