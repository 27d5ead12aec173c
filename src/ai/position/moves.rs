//! Replays a position's moves, checking each against the table and the seat's own hand.

use std::borrow::Cow;

use super::parts::{Parts, Step};
use crate::game::{
    Action, Attempt, Boneyard, Moves, Opening, PrivateState, PublicState, Seat, Tile, TileSet, Turn,
};
use crate::text::count;

/// The `time_ms` of a turn that has no clock.
const NO_CLOCK: u32 = i32::MAX as u32;

/// The round as the seat that must play saw it, part of the way through the moves.
struct Replay {
    public: PublicState,
    own_seat: Seat,
    /// What that seat held at this point.
    own_hand: TileSet,
    own_draws: Boneyard,
    /// Every tile that is ever in that seat's hand.
    own_tiles: TileSet,
    played: TileSet,
    passes_in_a_row: usize,
}

/// The turn after the moves. It may still be one that no deal of the unseen tiles fits.
pub fn replay(parts: &Parts, at_deal: PublicState) -> Result<Turn<'static>, String> {
    let mode = parts.mode;
    let mut seat = parts.opener;
    let mut steps = Vec::new();
    for &step in &parts.moves {
        steps.push((seat, step));
        if !matches!(step, Step::Draw(_)) {
            seat = mode.after(seat);
        }
    }
    let (mut own_plays, mut own_draws) = (TileSet::EMPTY, TileSet::EMPTY);
    for &(_, step) in steps.iter().filter(|(mover, _)| *mover == seat) {
        match step {
            Step::Play(Attempt { tile, .. }) => own_plays = own_plays.with(tile),
            Step::Draw(None) if mode.boneyard_size() > 0 => {
                return Err(format!(
                    "seat {seat} is to play and sees its own draws, so name each, like draw:5-3"
                ));
            }
            Step::Draw(tile) => own_draws.extend(tile),
            Step::Pass => {}
        }
    }
    let mut replay = Replay {
        public: at_deal,
        own_seat: seat,
        own_hand: (parts.hand | own_plays) - own_draws,
        own_draws: Boneyard::new(),
        own_tiles: parts.hand | own_plays | own_draws,
        played: TileSet::EMPTY,
        passes_in_a_row: 0,
    };
    for (number, (mover, step)) in (1_u64..).zip(steps) {
        replay.take(mover, step).map_err(|problem| format!("move {number} (seat {mover}): {problem}"))?;
    }
    replay.into_turn(parts.hand, own_plays.len())
}

impl Replay {
    fn take(&mut self, seat: Seat, step: Step) -> Result<(), String> {
        let action = match step {
            Step::Play(attempt) => self.play(seat, attempt)?,
            Step::Draw(tile) => self.draw(seat, tile)?,
            Step::Pass => self.pass(seat)?,
        };
        self.public.history.record(action);
        if self.public.history.state.hand_sizes[seat.index()] == 0 {
            return Err("that is its last tile, so the round is over".to_owned());
        }
        if self.passes_in_a_row == self.public.mode.seat_count() {
            return Err("every seat has now passed, so the round is over".to_owned());
        }
        Ok(())
    }

    fn play(&mut self, seat: Seat, attempt: Attempt) -> Result<Action, String> {
        let (tile, history) = (attempt.tile, &self.public.history);
        self.check_in_play(tile)?;
        let ruling = self.playable().judge(attempt, TileSet::ALL, history.state.ends);
        let chosen = ruling.map_err(|rule| rule.to_string())?;
        let has_just_drawn = matches!(history.actions().next_back(), Some(Action::Draw { .. }));
        let lacked = history.state.lacks[seat.index()].iter().find(|&pip| tile.carries(pip));
        if seat == self.own_seat {
            if !self.own_hand.contains(tile) {
                return Err(format!("{tile} is played before it is drawn"));
            }
        } else if self.own_tiles.contains(tile) {
            return Err(format!("{tile} belongs to seat {}, whose hand this is", self.own_seat));
        } else if let Some(pip) = lacked.filter(|_| !has_just_drawn) {
            return Err(format!("it cannot hold {tile}, as it could not play on a {pip} earlier"));
        }
        self.own_hand = self.own_hand.without(tile);
        self.played = self.played.with(tile);
        self.passes_in_a_row = 0;
        Ok(Action::Play { seat, tile, end: chosen.end })
    }

    fn draw(&mut self, seat: Seat, tile: Option<Tile>) -> Result<Action, String> {
        if self.public.mode.boneyard_size() == 0 {
            return Err(format!("{} has no boneyard to draw from", self.public.mode));
        }
        if self.public.history.state.boneyard == 0 {
            return Err("the boneyard is empty".to_owned());
        }
        self.check_stuck(seat)?;
        if let Some(tile) = tile {
            if seat != self.own_seat {
                return Err(format!("seat {} cannot see this tile, so write only `draw`", self.own_seat));
            }
            if self.own_draws.contains(&tile) {
                return Err(format!("{tile} is drawn twice"));
            }
            self.own_hand = self.own_hand.with(tile);
            self.own_draws.push(tile);
        }
        Ok(Action::Draw { seat, tile })
    }

    fn pass(&mut self, seat: Seat) -> Result<Action, String> {
        self.check_stuck(seat)?;
        if self.public.history.state.boneyard > 0 {
            return Err("it must draw, not pass, until the boneyard is empty".to_owned());
        }
        self.passes_in_a_row += 1;
        Ok(Action::Pass { seat })
    }

    /// Every move that fits the line, whoever holds the tile.
    fn playable(&self) -> Moves {
        self.public.history.state.ends.map_or(Moves::opening(TileSet::ALL), Moves::fitting)
    }

    fn check_in_play(&self, tile: Tile) -> Result<(), String> {
        if !self.public.mode.tiles().contains(tile) {
            Err(format!("{} is played without {tile}", self.public.mode))
        } else if self.played.contains(tile) {
            Err(format!("{tile} has already been played"))
        } else {
            Ok(())
        }
    }

    /// Refuses a draw or a pass by a seat that is known to have had a move.
    fn check_stuck(&self, seat: Seat) -> Result<(), String> {
        if self.played.is_empty() {
            return Err("a round opens with a tile".to_owned());
        }
        match self.playable().within(self.own_hand).first() {
            Some(fitting) if seat == self.own_seat => {
                Err(format!("it holds {}, so it must play", fitting.tile))
            }
            _ => Ok(()),
        }
    }

    fn into_turn(self, hand: TileSet, own_plays: usize) -> Result<Turn<'static>, String> {
        let (seat, state) = (self.own_seat, self.public.history.state);
        hand.iter().try_for_each(|tile| self.check_in_play(tile)).map_err(|it| format!("`hand`: {it}"))?;
        if let Some(tile) = (self.own_hand - hand).first() {
            return Err(format!("seat {seat} drew {tile} and has not played it, but it is not in `hand`"));
        }
        let size = usize::from(state.hand_sizes[seat.index()]);
        if hand.len() != size {
            let found = count(hand.len(), "tile");
            return Err(format!("`hand` has {found}, but seat {seat}, whose turn it is, must hold {size}"));
        }
        if self.public.score.forfeited[self.public.mode.side_of(seat).index()] {
            return Err(format!(
                "it is the turn of seat {seat}, which has forfeited and is not asked to play"
            ));
        }
        let legal = match (state.ends, self.public.opening(seat)) {
            (None, Opening::Heaviest(_)) => Moves::opening(Opening::heaviest(hand).into_iter().collect()),
            _ => self.playable().within(hand),
        };
        if let Some([left, right]) = state.ends.filter(|_| legal.is_empty()) {
            let step = if state.boneyard > 0 { "draw" } else { "pass" };
            return Err(format!(
                "seat {seat} has no tile for the ends {left} and {right}, so it must {step}"
            ));
        }
        let id = own_plays as u32 + 1;
        let own = PrivateState { seat, hand, drawn: self.own_draws, legal, id, time_ms: NO_CLOCK, seed: 0 };
        Ok(Turn { public: Cow::Owned(self.public), own })
    }
}
