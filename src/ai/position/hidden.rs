//! Checks that the tiles could have been dealt so as to give a position's opening, passes and draws.

use crate::ai::Sampler;
use crate::game::{Action, Seat, TileSet, Turn};
use crate::text::count;

pub fn check_some_deal_fits(turn: &Turn) -> Result<(), String> {
    check_opening(turn)?;
    Sampler::new(turn).map(drop).map_err(|_| format!("no deal fits: {}", why_no_deal_fits(turn)))
}

/// Refuses an opening tile that is outranked by one that is known to have been dealt.
fn check_opening(turn: &Turn) -> Result<(), String> {
    let mode = turn.mode();
    let not_dealt = turn.not_dealt();
    let (_, opened) = turn.first_play();
    let mut dealt = [TileSet::EMPTY; 4];
    let mut has_drawn = [false; 4];
    for action in turn.history() {
        match action {
            Action::Play { seat, tile, .. } if seat == turn.seat() || !has_drawn[seat.index()] => {
                dealt[seat.index()] = dealt[seat.index()].with(tile);
            }
            Action::Draw { seat, .. } => has_drawn[seat.index()] = true,
            _ => {}
        }
    }
    let own = turn.seat().index();
    dealt[own] = (dealt[own] | turn.hand()) - turn.own.drawn.iter().copied().collect();
    for seat in mode.seats() {
        if let Some(tile) = (dealt[seat.index()] & not_dealt[seat.index()]).first() {
            return Err(format!("{opened} cannot open the round, as seat {seat} was dealt {tile}"));
        }
    }
    let with_no_seat = mode.seats().fold(turn.unseen(), |tiles, seat| tiles & not_dealt[seat.index()]);
    match with_no_seat.first().filter(|_| deals_every_tile(turn)) {
        Some(tile) => Err(format!("{opened} cannot open the round, as in {mode} some seat is dealt {tile}")),
        None => Ok(()),
    }
}

/// The most specific reason that is true of a turn which the sampler has refused.
fn why_no_deal_fits(turn: &Turn) -> String {
    const CAUSE: &str = "given the opening and the passes and draws";
    let (mode, not_dealt) = (turn.mode(), turn.not_dealt());
    let others = || mode.seats().filter(|&seat| seat != turn.seat());
    let may_hold = |seat: Seat| {
        let has_drawn = turn.history().any(|it| matches!(it, Action::Draw { .. }) && it.seat() == seat);
        let ruled_out = if has_drawn { TileSet::EMPTY } else { not_dealt[seat.index()] };
        turn.unseen() - turn.lacks(seat).tiles() - ruled_out
    };
    let with_no_seat = others().fold(turn.unseen(), |tiles, seat| tiles - may_hold(seat));
    let is_every_tile_held = deals_every_tile(turn) || (mode.boneyard_size() > 0 && turn.boneyard() == 0);
    if let Some(tile) = with_no_seat.first().filter(|_| is_every_tile_held) {
        return format!("{CAUSE}, no seat can hold {tile}");
    }
    match others().find(|&seat| may_hold(seat).len() < turn.hand_size(seat)) {
        Some(seat) => {
            let (size, possible) = (count(turn.hand_size(seat), "tile"), may_hold(seat).len());
            format!("seat {seat} holds {size}, but {CAUSE} it can hold only {possible} of those unseen")
        }
        None => {
            format!("{CAUSE}, the other seats cannot have held the tiles that they played and still hold")
        }
    }
}

fn deals_every_tile(turn: &Turn) -> bool {
    turn.mode().seat_count() * turn.mode().hand_size() == turn.mode().tiles().len()
}
