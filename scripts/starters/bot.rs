//! A Dekabès bot. Make `choose` smarter, then see if it helped:
//!
//!     cargo build --release
//!     dekabes check target/release/bot
//!     dekabes match target/release/bot greedy --games 1000

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message {
    Hello,
    Options {
        options: Options,
    },
    Turn(Turn),
    Turns {
        turns: Vec<Turn>,
    },
    /// Any other type of message needs no answer.
    #[serde(other)]
    Other,
}

/// Try another value with `--set DOUBLE=8`, or let `dekabes tune` find one.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Options {
    double: i64,
}

/// Add the fields that you need: `hand`, `ends`, `history`, `hand_sizes`, `lacks` and more.
#[derive(Deserialize)]
struct Turn {
    id: u32,
    legal: Vec<Move>,
}

#[derive(Deserialize)]
struct Move {
    tile: [i64; 2],
    end: String,
}

/// To debug, use `eprintln!` and run with `--trace`: stdout is for the referee.
fn choose<'a>(turn: &'a Turn, options: &Options) -> &'a Move {
    let score =
        |&&Move { tile: [high, low], .. }: &&Move| high + low + if high == low { options.double } else { 0 };
    turn.legal.iter().rev().max_by_key(score).expect("there is always a legal move")
}

fn reply(turn: &Turn, options: &Options) -> Value {
    let Move { tile, end } = choose(turn, options);
    json!({"id": turn.id, "tile": tile, "end": end})
}

fn ready(options: &Options) -> Value {
    // With `--batch` it gets many games' turns at once, with no `history`: much faster.
    // Use that only while the bot remembers nothing from one turn to the next.
    if std::env::args().any(|argument| argument == "--batch") {
        json!({"type": "ready", "options": options, "batch": 256, "history": false})
    } else {
        json!({"type": "ready", "options": options})
    }
}

fn main() -> std::io::Result<()> {
    let mut options = Options { double: 0 };
    for line in std::io::stdin().lines() {
        match serde_json::from_str(&line?)? {
            Message::Hello => println!("{}", ready(&options)),
            Message::Options { options: given } => options = given,
            Message::Turn(turn) => println!("{}", reply(&turn, &options)),
            Message::Turns { turns } => {
                let moves: Vec<Value> = turns.iter().map(|turn| reply(turn, &options)).collect();
                println!("{}", json!({"moves": moves}));
            }
            Message::Other => {}
        }
    }
    Ok(())
}
