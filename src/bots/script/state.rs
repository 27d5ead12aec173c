//! Whether a script can remember anything from one turn to the next. When in doubt, it can.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, Token};

use super::source::SourceFile;
use crate::bots::script_imports::plain_parser;

/// A constant that is nested deeper than this is not searched.
const MAX_DEPTH: usize = 32;

pub fn mentions_this(file: &SourceFile) -> bool {
    let (mut parser, is_found) = (plain_parser(), Rc::new(Cell::new(false)));
    let found = Rc::clone(&is_found);
    // Unlike a search of the text, the parser skips comments and strings, and looks inside `${...}`.
    #[allow(deprecated, reason = "Rhai's mark for an API that may change; it is not going away")]
    parser.on_parse_token(move |token, _, _| {
        found.set(found.get() || matches!(&token, Token::Reserved(word) if **word == "this"));
        token
    });
    let text = file.text();
    text.contains("this") && (parser.compile(text).is_err() || is_found.get())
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
