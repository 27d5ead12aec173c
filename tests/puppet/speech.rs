//! The protocol, as far as a bot that plays its first legal move needs it.

use std::cell::RefCell;
use std::io::{Write, stdin, stdout};

use rhai::{Array, Blob, Dynamic, Engine};

thread_local! {
    /// The last that was read.
    static LINE: RefCell<String> = RefCell::default();
}

pub fn register(engine: &mut Engine) {
    engine
        .register_fn("read", read)
        .register_fn("line", || LINE.with_borrow(String::clone))
        .register_fn("is_in_game", |game: i64| {
            LINE.with_borrow(|it| it.contains(&format!("\"game\":{game},")))
        })
        .register_fn("next_turn", next_turn)
        .register_fn("id", id)
        .register_fn("first", first)
        .register_fn("between", |text: &str, start: &str, end: &str| between(text, start, end).to_owned())
        .register_fn("each_between", |text: &str, start: &str, end: &str| -> Array {
            text.split(start).skip(1).map(|rest| Dynamic::from(between(rest, "", end).to_owned())).collect()
        })
        .register_fn("times", |text: &str, count: i64| text.repeat(count as usize))
        .register_fn("write", |text: &str| write(text.as_bytes()))
        .register_fn("write", |bytes: Blob| write(&bytes))
        .register_fn("say", say)
        .register_fn("warn", |text: &str| eprintln!("{text}"))
        .register_fn("greet", || greet(""))
        .register_fn("greet", greet)
        .register_fn("answer", || answer(&first()))
        .register_fn("answer", answer)
        .register_fn("play_on", || {
            while next_turn() {
                answer(&first());
            }
        });
}

/// Returns whether there was a line.
fn read() -> bool {
    let line = stdin().lines().next().and_then(Result::ok);
    line.map(|line| LINE.set(line)).is_some()
}

fn next_turn() -> bool {
    while read() {
        if LINE.with_borrow(|line| line.starts_with(r#"{"type":"turn""#)) {
            return true;
        }
    }
    false
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let rest = text.split_once(start).map_or("", |(_, rest)| rest);
    rest.split(end).next().unwrap_or_default()
}

fn id() -> String {
    LINE.with_borrow(|line| between(line, r#""id":"#, ",").to_owned())
}

/// The first legal move, without its braces.
fn first() -> String {
    LINE.with_borrow(|line| between(line, r#""legal":[{"#, "}").to_owned())
}

/// `more` has a comma before each field.
fn greet(more: &str) {
    read();
    say(&format!(r#"{{"type":"ready"{more}}}"#));
}

fn answer(fields: &str) {
    say(&format!(r#"{{"id":{},{fields}}}"#, id()));
}

fn say(text: &str) {
    write(format!("{text}\n").as_bytes());
}

fn write(bytes: &[u8]) {
    if stdout().write_all(bytes).and_then(|()| stdout().flush()).is_err() {
        std::process::exit(1);
    }
}
