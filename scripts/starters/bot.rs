//! A Dekabès bot. Make `choose` smarter, then see if it helped:
//!
//!     cargo build --release
//!     dekabes check target/release/bot
//!     dekabes match target/release/bot greedy --games 1000

use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message {
    Hello,
    Turn(Turn),
    /// Any other type of message needs no answer.
    #[serde(other)]
    Other,
}

/// Add the fields that you need: `hand`, `ends`, `history`, `hand_sizes`, `lacks` and more.
#[derive(Deserialize)]
struct Turn {
    id: u32,
    legal: Vec<Move>,
}

#[derive(Deserialize)]
struct Move {
    tile: [u8; 2],
    end: String,
}

/// To debug, use `eprintln!` and run with `--trace`: stdout is for the referee.
fn choose(turn: &Turn) -> &Move {
    let weight = |it: &&Move| it.tile[0] + it.tile[1];
    turn.legal.iter().rev().max_by_key(weight).expect("there is always a legal move")
}

fn main() -> std::io::Result<()> {
    for line in std::io::stdin().lines() {
        match serde_json::from_str(&line?)? {
            Message::Hello => println!("{}", json!({"type": "ready"})),
            Message::Turn(turn) => {
                let Move { tile, end } = choose(&turn);
                println!("{}", json!({"id": turn.id, "tile": tile, "end": end}));
            }
            Message::Other => {}
        }
    }
    Ok(())
}
