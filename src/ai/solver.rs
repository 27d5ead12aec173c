//! The exact value of a round with every hand open, when all other sides play against one.
//!
//! A round has only a few possible payoffs, so the solver does a binary search over them. Each step is a
//! null-window alpha-beta search, and all share a transposition table.

use tinyvec::ArrayVec;

use super::payoffs::Payoffs;
use super::policy::MAX_MOVES;
use crate::game::{Mode, Move, Moves, Round, TileSet};

/// Its table is valid for one deal, so use it only on the round that it was made for and on that round's
/// continuations.
pub struct Solver<'a> {
    mode: Mode,
    payoffs: Payoffs,
    /// The possible payoffs, ascending.
    levels: Vec<f64>,
    table: Vec<Entry>,
    nodes_left: u64,
    should_stop: StopCheck<'a>,
}

const NODES_BETWEEN_STOP_CHECKS: u64 = 4096;

/// An entry of the transposition table: the position's value is in `levels[at_least..=at_most]`.
#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    boneyard: u8,
    at_least: Level,
    at_most: Level,
}

/// An index into `Solver::levels`.
type Level = u8;

/// The search ran out of nodes, or was cancelled.
struct Unfinished;

impl<'a> Solver<'a> {
    pub fn new(round: &Round, payoffs: Payoffs, should_stop: StopCheck<'a>) -> Self {
        // Clearing a table that is too large would cost more than a small search does.
        let tiles: usize = round.hands().iter().map(|hand| hand.len()).sum::<usize>() + round.boneyard_len();
        let mode = round.mode();
        let bits = if mode.seat_count() == 2 { 2 * tiles / 3 } else { (tiles / 2).saturating_sub(1) };
        let table = vec![Entry::default(); 1 << bits.min(16)];
        Self { mode, payoffs, levels: payoffs.distinct_values(mode), table, nodes_left: 0, should_stop }
    }

    /// The round's value, or `None` if that takes more than `nodes`. The nodes used are subtracted from `nodes`.
    pub fn solve(&mut self, round: &Round, nodes: &mut u64) -> Option<f64> {
        self.nodes_left = *nodes;
        let level = self.find_level(round);
        *nodes = self.nodes_left;
        level.ok().map(|level| self.levels[usize::from(level)])
    }

    fn find_level(&mut self, round: &Round) -> Result<Level, Unfinished> {
        let (mut at_least, mut at_most) = (0, self.levels.len() as Level - 1);
        while at_least < at_most {
            let threshold = (at_least + at_most).div_ceil(2);
            let bound = self.search(*round, threshold)?;
            if bound >= threshold { at_least = bound } else { at_most = bound }
        }
        Ok(at_least)
    }

    /// A lower bound on the round's level if that is at least `threshold`, and otherwise an upper bound.
    fn search(&mut self, mut round: Round, threshold: Level) -> Result<Level, Unfinished> {
        let legal = loop {
            let legal = round.legal();
            match legal.only() {
                _ if round.is_over() => {
                    let value = self.payoffs.of_round(&round);
                    return Ok(self.levels.iter().filter(|&&level| level < value).count() as Level);
                }
                Some(forced) => round.play(forced),
                None if legal.is_empty() => drop(round.draw_or_pass()),
                None => break legal,
            }
        };
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(Unfinished)?;
        if self.nodes_left.is_multiple_of(NODES_BETWEEN_STOP_CHECKS) && (self.should_stop)() {
            return Err(Unfinished);
        }
        let (key, boneyard) = (position_key(&round), round.boneyard_len() as u8);
        let index = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize & (self.table.len() - 1);
        let mut entry = self.table[index];
        if (entry.key, entry.boneyard) != (key, boneyard) {
            entry = Entry { key, boneyard, at_least: 0, at_most: Level::MAX };
        } else if entry.at_least >= threshold {
            return Ok(entry.at_least);
        } else if entry.at_most < threshold {
            return Ok(entry.at_most);
        }
        let is_ours = self.mode.side_of(round.to_move()) == self.payoffs.side;
        let mut bound = if is_ours { 0 } else { Level::MAX };
        let mut moves = ArrayVec::<[(Move, i32); MAX_MOVES]>::new();
        moves.extend(legal.iter().map(|candidate| (candidate, self.priority(&round, candidate))));
        while let Some(index) = (0..moves.len()).max_by_key(|&index| moves[index].1) {
            let mut next = round;
            next.play(moves.swap_remove(index).0);
            let found = self.search(next, threshold)?;
            bound = if is_ours { bound.max(found) } else { bound.min(found) };
            let is_cutoff = if is_ours { bound >= threshold } else { bound < threshold };
            if is_cutoff {
                break;
            }
        }
        if bound >= threshold {
            entry.at_least = bound
        } else {
            entry.at_most = bound
        }
        self.table[index] = entry;
        Ok(bound)
    }

    /// Move ordering: higher is searched first. A move that leaves the rivals few replies is often good, and has a
    /// small subtree. The factors were tuned for the fewest nodes.
    #[inline(always)]
    fn priority(&self, round: &Round, candidate: Move) -> i32 {
        let next = self.mode.after(round.to_move());
        let last_hand = if self.mode == Mode::Teams {
            round.hand(self.mode.after(self.mode.after(next)))
        } else {
            TileSet::EMPTY
        };
        let ends = candidate.leaves(round.ends());
        let open = Moves::fitting(ends);
        let replies = open.within(round.hand(next)).len().max(1) as i32;
        let later_replies = open.within(last_hand).len() as i32;
        let heaviness = candidate.tile.weight() as i32 + 8 * i32::from(candidate.tile.is_double());
        heaviness - 16 * replies - 5 * later_replies + 7 * i32::from(ends[0] == ends[1])
    }
}

/// Within one deal, this and the boneyard's size identify a position. Swapping the two ends gives the same key.
fn position_key(round: &Round) -> u64 {
    let [a, b, c, d] = round.hands().into_inner();
    let ends = round.ends().map_or(63, |[left, right]| 8 * left.min(right).index() + left.max(right).index());
    u64::from((a | c).packed())
        | u64::from((b | d).packed()) << 28
        | (ends as u64) << 56
        | (round.to_move().index() as u64) << 62
}

/// A long search calls this now and then, and gives up once it returns true.
pub type StopCheck<'a> = &'a dyn Fn() -> bool;

pub const NEVER_STOP: StopCheck = &|| false;
