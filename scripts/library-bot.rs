//! A bot written against the library, which reads and writes the protocol for it.
//!
//!     cargo build --release --example library-bot
//!     dekabes match target/release/examples/library-bot greedy

use dekabes::{Move, TileSet, Turn};

fn main() -> std::io::Result<()> {
    dekabes::run_bot("library-bot", |turn| {
        turn.legal().iter().max_by_key(|&candidate| score(turn, candidate)).expect("there is a legal move")
    })
}

/// Sheds weight and doubles, keeps a way in, and leaves the next seat few tiles to answer with.
fn score(turn: &Turn, candidate: Move) -> i32 {
    let [left, right] = turn.ends_after(candidate).expect("it is legal");
    let fitting = TileSet::carrying(left) | TileSet::carrying(right);
    let ways_in = ((turn.hand() - candidate.tile.into()) & fitting).len() as i32;
    let next = turn.mode().after(turn.seat());
    let answers = ((turn.unseen() - turn.lacks(next).tiles()) & fitting).len() as i32;
    candidate.tile.weight() as i32 + 12 * i32::from(candidate.tile.is_double()) + 5 * ways_in - 3 * answers
}
