//! The kinds of move that a bot's losses are split by.

use crate::game::{Move, Turn};
use crate::text::named_enum;

named_enum! {
    /// What a played move did. A move is of the first kind that fits it.
    pub enum MoveKind as "kind of move" {
        /// The round's first tile.
        Opening = "opening",
        /// Only one tile could be played, so the choice was its end.
        WhichEnd = "which_end",
        /// It left only numbers that the next seat was known to lack.
        Block = "block",
        Double = "double",
        /// It left the same number on both ends.
        EqualEnds = "equal_ends",
        Other = "other",
    }
}

impl MoveKind {
    pub fn of(turn: &Turn, played: Move) -> Self {
        let ([left, right], lacked) = (played.leaves(turn.ends()), turn.lacks(turn.next()));
        match turn.ends() {
            None => Self::Opening,
            _ if turn.legal().tiles().len() == 1 => Self::WhichEnd,
            _ if lacked.contains(left) && lacked.contains(right) => Self::Block,
            _ if played.tile.is_double() => Self::Double,
            _ if left == right => Self::EqualEnds,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_move_is_of_the_first_kind_that_fits() {
        for (line, expected) in [
            ("block7; hand 66 63 55 41 32 20 10", &["opening"][..]),
            ("teams; hand 62 55 41 43 40 11 10; moves 66 63 32", &["which_end", "which_end"]),
            ("teams; hand 64 55 41 32 22 11 10; moves 66 63 pass", &["other", "other"]),
            ("teams; hand 53 44 41 33 22 11 10; moves 66 65 63", &["equal_ends", "equal_ends", "double"]),
            ("block7; hand 55 52 41 11 10; moves 66 pass 65 pass", &["block", "other"]),
        ] {
            let turn = Turn::from_position(line).unwrap();
            let kinds: Vec<String> =
                turn.legal().iter().map(|it| MoveKind::of(&turn, it).to_string()).collect();
            assert_eq!(kinds, *expected, "{line}");
        }
    }
}
