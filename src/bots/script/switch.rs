//! A `switch` that matches as `==` does. Rhai's own finds a case by its hash, so only for a value of the same type.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::HashMap;

use rhai::{
    Dynamic, EvalContext, Expr, FLOAT, INT, ImmutableString, OP_EQUALS, Stmt, SwitchCasesCollection, Token,
};

use super::comparison::{Unlike, as_number, equal, placed_at};
use super::convert::Fallible;
use super::source::SourceFile;
use super::syntax::{Rewrite, native, tokens_of};
use crate::bots::script_file::plain_parser;

/// Rhai keeps only the hash of each case, so the values are read again from the file.
pub struct StrictSwitches(HashMap<u64, Dynamic>);

impl StrictSwitches {
    pub fn of(file: &SourceFile) -> Self {
        let text = file.text();
        let tokens = if text.contains("switch") { tokens_of(&text).unwrap_or_default() } else { Vec::new() };
        let mut by_hash = HashMap::new();
        let mut open_brackets = Vec::new();
        for (index, pair) in tokens.windows(2).enumerate() {
            let mut start = index;
            match pair[0] {
                Token::LeftParen | Token::LeftBracket | Token::LeftBrace | Token::MapStart => {
                    open_brackets.push(index)
                }
                Token::RightParen | Token::RightBracket | Token::RightBrace => {
                    start = open_brackets.pop().unwrap_or(index);
                }
                _ => {}
            }
            if matches!(pair[1], Token::DoubleArrow | Token::If | Token::Pipe) {
                let sign = tokens[..start].last().filter(|it| matches!(it, Token::Minus | Token::UnaryMinus));
                by_hash.extend(as_case(&tokens[start - usize::from(sign.is_some())..=index]));
            }
        }
        Self(by_hash)
    }
}

/// The hash and the value that the tokens would have as a case, found by parsing `switch CASE { CASE => () }`.
fn as_case(case: &[Token]) -> Option<(u64, Dynamic)> {
    // The parser must see the text itself of these.
    if case.iter().any(|token| matches!(token, Token::InterpolatedString(_) | Token::LeftBrace)) {
        return None;
    }
    let ending = [Token::DoubleArrow, Token::Unit, Token::RightBrace];
    let tokens = [&[Token::Switch], case, &[Token::LeftBrace], case, &ending].concat();
    let placeholders = "x ".repeat(tokens.len());
    let tokens = RefCell::new(tokens.into_iter());
    let mut parser = plain_parser();
    #[allow(deprecated, reason = "Rhai's mark for an API that may change; it is not going away")]
    parser.on_parse_token(move |placeholder, _, _| tokens.borrow_mut().next().unwrap_or(placeholder));
    let program = parser.compile(placeholders).ok()?;
    let [Stmt::Switch(parts, _)] = program.statements() else { return None };
    Some((*parts.1.cases.keys().next()?, parts.0.get_literal_value(None)?))
}

impl Rewrite for StrictSwitches {
    fn statement(&mut self, statement: &mut Stmt) {
        self.inside_statement(statement);
        if let Stmt::Switch(parts, _) = statement
            && let Some(cases) = Cases::of(&parts.1, &self.0)
        {
            let position = parts.0.start_position();
            parts.0 = native(position, [parts.0.take()], move |context, inputs| {
                let value = context.eval_expression_tree(&inputs[0])?.flatten();
                cases.as_written(context, value).map_err(|error| placed_at(position, error))
            });
        }
    }
}

struct Cases {
    /// In the order that they are written.
    literals: Vec<Literal>,
    has_ranges: bool,
    /// The types of value for which the hash is enough.
    hashed_types: Vec<TypeId>,
}

struct Literal {
    value: Dynamic,
    /// Whether every arm that names it has an `if`.
    is_guarded: bool,
}

impl Cases {
    fn of(switch: &SwitchCasesCollection, by_hash: &HashMap<u64, Dynamic>) -> Option<Self> {
        let mut cases =
            Vec::from_iter(switch.cases.iter().filter_map(|(hash, case)| Some((by_hash.get(hash)?, case))));
        // Rhai lists each range among the cases too. A switch with any other that we cannot read is left to it.
        if cases.len() + switch.ranges.len() < switch.cases.len() {
            return None;
        }
        cases.sort_by_key(|(_, case)| case.blocks[0]);
        let has_guard = |&arm: &usize| !matches!(switch.expressions[arm].lhs, Expr::BoolConstant(true, _));
        let mut literals = Vec::new();
        for (value, case) in cases {
            literals.push(Literal { value: value.clone(), is_guarded: case.blocks.iter().all(has_guard) });
        }
        let has = |kind: TypeId| literals.iter().any(|literal| Dynamic::type_id(&literal.value) == kind);
        let mut hashed_types =
            vec![TypeId::of::<ImmutableString>(), TypeId::of::<bool>(), TypeId::of::<()>()];
        if !has(TypeId::of::<FLOAT>()) {
            hashed_types.push(TypeId::of::<INT>());
        }
        hashed_types.retain(|&kind| has(kind));
        Some(Self { literals, has_ranges: !switch.ranges.is_empty(), hashed_types })
    }

    /// The value as the case that is `==` to it has it, or as it is if none is.
    fn as_written(&self, context: &mut EvalContext, mut value: Dynamic) -> Fallible<Dynamic> {
        if self.hashed_types.contains(&Dynamic::type_id(&value)) {
            return Ok(value);
        }
        if self.has_ranges && value.is_unit() {
            return Err(Unlike::of(&value, &Dynamic::ZERO).message(context.engine()).into());
        }
        let mut is_comparable = self.has_ranges && as_number(&value).is_some();
        let mut found: Option<&Literal> = None;
        let mut first_unlike = None;
        for literal in &self.literals {
            let call_equals = |pair: &mut [&mut Dynamic]| context.call_native_fn_raw(OP_EQUALS, true, pair);
            let equality = equal(&mut value, &mut literal.value.clone(), call_equals)?;
            is_comparable |= equality.is_ok();
            first_unlike = first_unlike.or(equality.err());
            if !equality.unwrap_or(false) {
                continue;
            }
            if !literal.is_guarded && found.is_none() {
                return Ok(literal.value.clone());
            }
            // If the first one's `if` were false, Rhai would not go on to this.
            if found.replace(literal).is_some() {
                return Err("two cases fit this value, and the first has an `if`; write them alike".into());
            }
        }
        let unlike_a_range = self.has_ranges.then(|| Unlike::of(&value, &Dynamic::ZERO));
        match (found, first_unlike.or(unlike_a_range)) {
            (Some(literal), _) => Ok(literal.value.clone()),
            (None, Some(unlike)) if !is_comparable => Err(unlike.message(context.engine()).into()),
            (None, _) => Ok(value),
        }
    }
}
