//! A bot written against the library, which reads and writes the protocol for it.
//!
//!     cargo build --release --no-default-features --example library-bot
//!     dekabes match target/release/examples/library-bot greedy

use dekabes::{Move, TileSet, Turn};

fn main() -> std::io::Result<()> {
    if std::env::args().any(|argument| argument == "--batch") {
        dekabes::run_batched_bot("library-bot", 256, |turns| turns.iter().map(choose).collect())
    } else {
        dekabes::run_bot("library-bot", choose)
    }
}

fn choose(turn: &Turn) -> Move {
    turn.legal().iter().max_by_key(|&candidate| score(turn, candidate)).expect("there is a legal move")
}

/// Prefers heavy tiles and doubles, and ends that many of our tiles fit but few of the next seat's can.
fn score(turn: &Turn, candidate: Move) -> i32 {
    let [left, right] = turn.ends_after(candidate).expect("it is legal");
    let fitting = TileSet::carrying(left) | TileSet::carrying(right);
    let ours = ((turn.hand() - candidate.tile.into()) & fitting).len() as i32;
    let theirs = ((turn.unseen() - turn.lacks(turn.next()).tiles()) & fitting).len() as i32;
    candidate.tile.weight() as i32 + 12 * i32::from(candidate.tile.is_double()) + 5 * ours - 3 * theirs
}
