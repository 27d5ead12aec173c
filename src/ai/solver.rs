//! The exact worth of a round with every hand open, when all other sides play against one.
//!
//! A round has only a few possible worths, so the solver asks "is it worth at least this?" of each
//! in turn. That is alpha-beta with the narrowest window, and its answers are remembered.

use tinyvec::ArrayVec;

use super::StopCheck;
use super::payoffs::Payoffs;
use super::policy::MAX_MOVES;
use crate::game::{Mode, Move, Moves, Round, TileSet};

/// It serves one deal: the round that it was made for, and whatever follows from that.
pub struct Solver<'a> {
    mode: Mode,
    payoffs: Payoffs,
    levels: Vec<f64>,
    table: Vec<Entry>,
    nodes_left: u64,
    should_stop: StopCheck<'a>,
}

const NODES_BETWEEN_LOOKS: u64 = 4096;

/// What is known of one position: its worth is `levels[at_least..=at_most]`.
#[derive(Clone, Copy, Default)]
struct Entry {
    position: u64,
    boneyard: u8,
    at_least: Level,
    at_most: Level,
}

/// An index into the possible worths, which ascend.
type Level = u8;

struct OutOfNodes;

impl<'a> Solver<'a> {
    pub fn new(round: &Round, payoffs: Payoffs, should_stop: StopCheck<'a>) -> Self {
        // Clearing a table that is too large would cost more than a small search does.
        let tiles: usize = round.hands().iter().map(|hand| hand.len()).sum::<usize>() + round.boneyard_len();
        let bits = if round.mode().seat_count() == 2 { 2 * tiles / 3 } else { tiles / 2 - 1.min(tiles / 2) };
        let table = vec![Entry::default(); 1 << bits.min(16)];
        let mode = round.mode();
        Self { mode, payoffs, levels: payoffs.levels(mode), table, nodes_left: 0, should_stop }
    }

    /// The round's worth, or `None` if that takes more than the `nodes`, which are counted down.
    pub fn solve(&mut self, round: &Round, nodes: &mut u64) -> Option<f64> {
        self.nodes_left = *nodes;
        let level = self.narrow(round);
        *nodes = self.nodes_left;
        level.ok().map(|level| self.levels[usize::from(level)])
    }

    fn narrow(&mut self, round: &Round) -> Result<Level, OutOfNodes> {
        let (mut at_least, mut at_most) = (0, self.levels.len() as Level - 1);
        while at_least < at_most {
            let asked = (at_least + at_most).div_ceil(2);
            let bound = self.search(*round, asked)?;
            if bound >= asked { at_least = bound } else { at_most = bound }
        }
        Ok(at_least)
    }

    /// A lower bound on the round's level if that is at least `asked`, and otherwise an upper bound.
    fn search(&mut self, mut round: Round, asked: Level) -> Result<Level, OutOfNodes> {
        let legal = loop {
            let legal = round.legal();
            match legal.only() {
                _ if round.is_over() => {
                    let worth = self.payoffs.of_round(&round);
                    return Ok(self.levels.iter().filter(|&&level| level < worth).count() as Level);
                }
                Some(forced) => round.play(forced),
                None if legal.is_empty() => drop(round.draw_or_pass()),
                None => break legal,
            }
        };
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(OutOfNodes)?;
        if self.nodes_left.is_multiple_of(NODES_BETWEEN_LOOKS) && (self.should_stop)() {
            return Err(OutOfNodes);
        }
        let (position, boneyard) = (position(&round), round.boneyard_len() as u8);
        let index = (position.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize & (self.table.len() - 1);
        let mut entry = self.table[index];
        if (entry.position, entry.boneyard) != (position, boneyard) {
            entry = Entry { position, boneyard, at_least: 0, at_most: Level::MAX };
        } else if entry.at_least >= asked {
            return Ok(entry.at_least);
        } else if entry.at_most < asked {
            return Ok(entry.at_most);
        }
        let is_ours = self.mode.side_of(round.to_move()) == self.payoffs.side;
        let mut bound = if is_ours { 0 } else { Level::MAX };
        let mut moves = ArrayVec::<[(Move, i32); MAX_MOVES]>::new();
        moves.extend(legal.iter().map(|candidate| (candidate, self.promise(&round, candidate))));
        while let Some(index) = (0..moves.len()).max_by_key(|&index| moves[index].1) {
            let mut next = round;
            next.play(moves.swap_remove(index).0);
            let found = self.search(next, asked)?;
            bound = if is_ours { bound.max(found) } else { bound.min(found) };
            if (bound >= asked) == is_ours {
                break;
            }
        }
        if bound >= asked {
            entry.at_least = bound
        } else {
            entry.at_most = bound
        }
        self.table[index] = entry;
        Ok(bound)
    }

    /// Best to try first is a move that leaves rivals just one answer: it is often good, and quick to prove.
    /// The factors were searched for the fewest nodes.
    #[inline(always)]
    fn promise(&self, round: &Round, candidate: Move) -> i32 {
        let next = self.mode.after(round.to_move());
        let last_hand = if self.mode == Mode::Teams {
            round.hand(self.mode.after(self.mode.after(next)))
        } else {
            TileSet::EMPTY
        };
        let ends = candidate.leaves(round.ends());
        let open = Moves::fitting(ends);
        let answers = open.within(round.hand(next)).len().max(1) as i32;
        let later_answers = open.within(last_hand).len() as i32;
        let shed = candidate.tile.weight() as i32 + 8 * i32::from(candidate.tile.is_double());
        shed - 16 * answers - 5 * later_answers + 7 * i32::from(ends[0] == ends[1])
    }
}

/// Within one deal, this and the boneyard's size tell any two positions apart, mirror images aside.
fn position(round: &Round) -> u64 {
    let [a, b, c, d] = round.hands().into_inner();
    let ends = round
        .ends()
        .map_or(63, |[left, right]| left.index().min(right.index()) * 8 + left.index().max(right.index()));
    u64::from((a | c).packed())
        | u64::from((b | d).packed()) << 28
        | (ends as u64) << 56
        | (round.to_move().index() as u64) << 62
}
