//! Why a call into a script failed, and where. It holds none of the script's values, so it is safe to keep.

use std::any::type_name;

use rhai::{EvalAltResult, Position};

use super::api::ScriptTurn;
use super::excerpt::start_of;
use super::limits::{Limits, MAX_BLOCKS, Stop};
use crate::ai::PossibleDeal;
use crate::game::{Move, Tile};
use crate::text::shortened;

const SHOWN_CHARS: usize = 300;
const NO_GETTER: &str = " - a getter is not registered";

pub struct ScriptError {
    pub stop: Option<Stop>,
    pub problem: String,
    pub position: Position,
}

impl ScriptError {
    pub fn of(error: &EvalAltResult) -> Self {
        Self { stop: None, problem: describe(error.unwrap_inner()), position: position_of(error) }
    }

    pub fn of_stop(stop: Stop, limits: &Limits) -> Self {
        let problem = match stop {
            Stop::Time => "still running when time ran out".to_owned(),
            Stop::Memory => {
                format!("more than {} MiB of memory is in use", limits.memory_limit.div_ceil(1 << 20))
            }
            Stop::TooManyBlocks => format!(
                "under --trust-scripts, a script may hold about {} arrays, maps and other such values",
                MAX_BLOCKS / 2
            ),
            Stop::TooDeep => "a value is nested too deeply".to_owned(),
            Stop::TooLargeToPrint => "a value is too large or too deeply nested to print".to_owned(),
        };
        Self { stop: Some(stop), problem, position: Position::NONE }
    }
}

/// The innermost position that the error knows.
pub fn position_of(error: &EvalAltResult) -> Position {
    match error {
        EvalAltResult::ErrorInFunctionCall(_, _, inner, outer) => position_of(inner).or_else(*outer),
        _ => error.position(),
    }
}

fn describe(error: &EvalAltResult) -> String {
    let text = match error {
        EvalAltResult::ErrorStackOverflow(_) => "calls are nested more than 64 deep".to_owned(),
        EvalAltResult::ErrorPropertyNotFound(name, _) => {
            format!(
                "there is no field `{name}`; if it may be missing, use .get(\"{name}\") or `\"{name}\" in`"
            )
        }
        // The rest of this message is advice for whoever embeds Rhai.
        EvalAltResult::ErrorDotExpr(problem, _) if problem.contains(NO_GETTER) => {
            problem.split(NO_GETTER).next().unwrap_or_default().to_owned()
        }
        EvalAltResult::ErrorRuntime(thrown, _)
            if thrown.is_array() || thrown.is_map() || thrown.is_variant() =>
        {
            format!("Runtime error: {}", start_of(thrown, SHOWN_CHARS))
        }
        _ if error.position() == Position::NONE => error.to_string(),
        _ => error.to_string().replace(&format!(" ({})", error.position()), ""),
    };
    shortened(&with_type_names(text), SHOWN_CHARS)
}

/// Some of Rhai's messages call our types by their paths in this crate.
fn with_type_names(text: String) -> String {
    text.replace(type_name::<Tile>(), "Tile")
        .replace(type_name::<Move>(), "Move")
        .replace(type_name::<ScriptTurn>(), "Turn")
        .replace(type_name::<PossibleDeal>(), "Deal")
}
