//! A turn as an array of small numbers, for a learning bot. `docs/python.md` has the layout.
//!
//! People train models on it, so a layout never changes: another would be a new version beside it.
#![cfg_attr(not(feature = "python"), allow(dead_code))]

use std::ops::Range;

use crate::game::{Action, MAX_ACTIONS, Move, Seat, Turn};

pub const VERSION: u32 = 1;
/// Each tile on each end.
pub const ACTIONS: usize = 2 * TILES;
pub const TILES: usize = 28;
pub const SEATS: usize = 4;
const NUMBERS: usize = 7;

const fn after(earlier: Range<usize>, length: usize) -> Range<usize> {
    earlier.end..earlier.end + length
}

const HAND: Range<usize> = 0..TILES;
const PLAYED: Range<usize> = after(HAND, SEATS * TILES);
const ENDS: Range<usize> = after(PLAYED, 2 * NUMBERS);
const LACKS: Range<usize> = after(ENDS, SEATS * NUMBERS);
const HAND_SIZES: Range<usize> = after(LACKS, SEATS);
const STREAKS: Range<usize> = after(HAND_SIZES, SEATS);
const FORFEITED: Range<usize> = after(STREAKS, SEATS);
const MODE: Range<usize> = after(FORFEITED, 6);
const RULES: Range<usize> = after(MODE, 5);
const PROGRESS: Range<usize> = after(RULES, 5);
const HISTORY: Range<usize> = after(PROGRESS, 2 * MAX_ACTIONS);
pub const SIZE: usize = HISTORY.end;

pub const PARTS: [(&str, Range<usize>); 11] = [
    ("hand", HAND),
    ("played", PLAYED),
    ("ends", ENDS),
    ("lacks", LACKS),
    ("hand_sizes", HAND_SIZES),
    ("streaks", STREAKS),
    ("forfeited", FORFEITED),
    ("mode", MODE),
    ("rules", RULES),
    ("progress", PROGRESS),
    ("history", HISTORY),
];

// What an entry of the history holds. A play is 1 plus its action, and our own draw has its tile added.
const PASS: usize = 1 + ACTIONS;
const HIDDEN_DRAW: usize = PASS + 1;
const OWN_DRAW: usize = HIDDEN_DRAW + 1;

pub fn action_of(chosen: Move) -> usize {
    chosen.index()
}

pub fn move_of(action: usize) -> Option<Move> {
    (action < ACTIONS).then(|| Move::from_index(action))
}

/// `mask` must be all zeros.
pub fn write_mask(turn: &Turn, mask: &mut [u8; ACTIONS]) {
    turn.legal().iter().for_each(|legal| mask[action_of(legal)] = 1);
}

/// `out` must be all zeros. Seats are counted from the turn's own, in order of play.
pub fn write_observation(turn: &Turn, out: &mut [u8; SIZE]) {
    let (mode, rules) = (turn.mode(), turn.rules());
    let capped = |number: u32| number.try_into().unwrap_or(u8::MAX);
    let mut places = [0; SEATS];
    for (place, seat) in mode.seats_from(turn.seat()).enumerate() {
        places[seat.index()] = place;
        for pip in turn.lacks(seat).iter() {
            out[LACKS][place * NUMBERS + pip.index()] = 1;
        }
        out[HAND_SIZES][place] = turn.hand_size(seat) as u8;
        out[STREAKS][place] = capped(turn.streak(mode.side_of(seat)));
        out[FORFEITED][place] = turn.has_forfeited(seat).into();
    }
    let place = |seat: Seat| places[seat.index()];
    for tile in turn.hand().iter() {
        out[HAND][tile.index()] = 1;
    }
    if let Some([left, right]) = turn.ends() {
        out[ENDS][left.index()] = 1;
        out[ENDS][NUMBERS + right.index()] = 1;
    }
    out[MODE][mode as usize] = 1;
    let named = [rules.opener as u8, rules.dekabes as u8, rules.team_block as u8, rules.ties as u8];
    out[RULES][0] = capped(rules.target);
    out[RULES][1..].copy_from_slice(&named);
    let rounds_left = rules.max_rounds.saturating_sub(turn.round());
    let progress =
        [turn.seat().index() as u32, turn.boneyard() as u32, turn.stake(), turn.round(), rounds_left];
    out[PROGRESS].copy_from_slice(&progress.map(capped));
    for (index, action) in turn.history().enumerate() {
        let what = match action {
            Action::Play { seat, tile, end } => {
                out[PLAYED][place(seat) * TILES + tile.index()] = 1;
                1 + action_of(Move { tile, end })
            }
            Action::Pass { .. } => PASS,
            Action::Draw { tile, .. } => tile.map_or(HIDDEN_DRAW, |tile| OWN_DRAW + tile.index()),
        };
        out[HISTORY][2 * index] = 1 + place(action.seat()) as u8;
        out[HISTORY][2 * index + 1] = what as u8;
    }
}
