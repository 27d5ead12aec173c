//! The start of a value's text. The whole could be larger than memory, or nested deeper than the stack.

use std::fmt::{self, Write};

use rhai::Dynamic;

use crate::game::{Move, Tile};

pub fn start_of(value: &Dynamic, most_chars: usize) -> String {
    struct Start(String, usize);
    impl Write for Start {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.extend(text.chars().take(self.1));
            if self.0.chars().count() > self.1 { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let mut start = Start(String::new(), most_chars);
    let _ = write_value(&mut start, value);
    start.0
}

/// As Rhai would write it, but with tiles and moves spelled out.
fn write_value(text: &mut impl Write, value: &Dynamic) -> fmt::Result {
    let separator = |index| if index == 0 { "" } else { ", " };
    if let Ok(items) = value.as_array_ref() {
        text.write_str("[")?;
        for (index, item) in items.iter().enumerate() {
            text.write_str(separator(index))?;
            write_value(text, item)?;
        }
        text.write_str("]")
    } else if let Ok(fields) = value.as_map_ref() {
        text.write_str("#{")?;
        for (index, (name, field)) in fields.iter().enumerate() {
            write!(text, "{}{name:?}: ", separator(index))?;
            write_value(text, field)?;
        }
        text.write_str("}")
    } else if let Some(tile) = value.read_lock::<Tile>() {
        write!(text, "{}", *tile)
    } else if let Some(it) = value.read_lock::<Move>() {
        write!(text, "{}", *it)
    } else {
        write!(text, "{value:?}")
    }
}
