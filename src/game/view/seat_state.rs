//! What one seat knows at any moment of a game, worked out from its events.

use std::collections::VecDeque;

use super::{SeatEvent, Turn};
use crate::game::{
    Action, End, Ends, Mode, Pip, PipSet, PublicState, Rules, Seat, Side, Tile, TileSet, with_ends,
};

/// No sequence of events makes it panic, since a client records whatever a server sends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatState {
    /// A finished round's stake and history stay here until the next deal.
    pub public: PublicState,
    pub seat: Seat,
    pub hand: TileSet,
    /// The seat that the table is waiting for.
    pub to_move: Seat,
    /// The seats that forfeited. `Score` has only the sides.
    forfeited: [bool; 4],
}

impl Default for SeatState {
    fn default() -> Self {
        Self::new(PublicState::new(Mode::default(), Rules::default(), 0), Seat::default())
    }
}

impl SeatState {
    fn new(public: PublicState, seat: Seat) -> Self {
        Self { public, seat, hand: TileSet::EMPTY, to_move: Seat::default(), forfeited: [false; 4] }
    }

    /// The state of the seat that must play `turn`.
    pub fn at(turn: &Turn) -> Self {
        let mut state = Self::new(*turn.public, turn.seat());
        state.hand = turn.hand();
        state.to_move = turn.seat();
        for seat in turn.mode().seats() {
            state.forfeited[seat.index()] = turn.has_forfeited(seat);
        }
        state
    }

    pub fn record(&mut self, event: &SeatEvent) {
        let PublicState { mode, ref mut score, ref mut history, .. } = self.public;
        if let Some(action) = event.action() {
            history.record(action);
        }
        match *event {
            SeatEvent::GameStart { game, mode, rules, seat, .. } => {
                *self = Self::new(PublicState::new(mode, rules, game), seat);
            }
            SeatEvent::RoundStart { round, stake, opener, hand } => {
                history.reset(mode);
                score.stake = stake;
                self.public.round = round;
                self.to_move = opener;
                self.hand = hand;
            }
            SeatEvent::Play { seat, tile, .. } => {
                self.hand = self.hand.without(tile);
                self.to_move = mode.after(seat);
            }
            SeatEvent::Draw { seat, tile } => self.hand.extend(tile.filter(|_| seat == self.seat)),
            SeatEvent::Pass { seat } => self.to_move = mode.after(seat),
            SeatEvent::Forfeit { seat, .. } if seat.index() < mode.seat_count() => {
                self.forfeited[seat.index()] = true;
                score.forfeit(mode.side_of(seat));
            }
            SeatEvent::RoundEnd(end) => {
                score.streaks.iter_mut().zip(end.streaks).for_each(|(streak, new)| *streak = new);
            }
            SeatEvent::Forfeit { .. } | SeatEvent::GameEnd(_) => {}
        }
    }

    pub fn ends(&self) -> Ends {
        self.public.history.state.ends
    }

    pub fn hand_size(&self, seat: Seat) -> usize {
        self.public.history.state.hand_sizes[seat.index()].into()
    }

    /// How many tiles can still be drawn.
    pub fn boneyard(&self) -> usize {
        self.public.history.state.boneyard.into()
    }

    pub fn streak(&self, side: Side) -> u32 {
        self.public.score.streaks.get(side.index()).copied().unwrap_or(0)
    }

    pub fn has_forfeited(&self, seat: Seat) -> bool {
        self.forfeited[seat.index()]
    }

    /// The tiles on the table from the left end to the right, each with its left half first.
    pub fn line(&self) -> VecDeque<[Pip; 2]> {
        let mut line = VecDeque::new();
        for (action, ends) in self.actions() {
            let Action::Play { tile, end, .. } = action else { continue };
            match (ends, end) {
                (Some([left, _]), End::Left) if tile.carries(left) => {
                    line.push_front([tile.other(left), left])
                }
                (Some([_, right]), End::Right) if tile.carries(right) => {
                    line.push_back([right, tile.other(right)])
                }
                // The opening, or a tile that does not fit, which only a faulty server sends.
                _ => line.push_back([tile.high(), tile.low()]),
            }
        }
        line
    }

    pub fn last_played(&self) -> Option<Tile> {
        self.public.history.actions().rev().find_map(|action| Some(action.played()?.tile))
    }

    /// The tiles that are neither on the table nor in this seat's hand.
    pub fn unseen(&self) -> TileSet {
        self.public.mode.tiles() - self.hand - self.public.history.played()
    }

    /// The numbers that `seat` has passed or drawn on this round. It may have drawn one of them since.
    pub fn stuck_on(&self, seat: Seat) -> PipSet {
        self.actions()
            .filter(|(action, _)| action.seat() == seat && !matches!(action, Action::Play { .. }))
            .flat_map(|(_, ends)| ends.into_iter().flatten())
            .collect()
    }

    fn actions(&self) -> impl Iterator<Item = (Action, Ends)> {
        with_ends(self.public.history.actions())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, GameRng, GameStart, Seed, Viewer};

    #[test]
    fn a_seats_events_give_what_the_referee_knows_of_it() {
        for &mode in Mode::ALL {
            let rules = Rules { max_rounds: 8, ..Rules::default() };
            let start = GameStart::new(1, mode, rules, vec![String::new(); mode.seat_count()]);
            let (mut rng, mut events) = (GameRng::new(Seed(7).into(), 1, 1, None), Vec::new());
            let mut game = Game::start(start, |event| events.push(event.clone()));
            let mut states = vec![SeatState::default(); mode.seat_count()];
            let mut spectator = SeatState::default();
            while let Some(seat) = game.advance(&mut rng, |event| events.push(event.clone())) {
                for event in events.drain(..) {
                    mode.seats().for_each(|seat| states[seat.index()].record(&SeatEvent::of(&event, seat)));
                    spectator.record(&Viewer::Spectator.view(&event).event);
                }
                let (state, turn) = (&states[seat.index()], Turn::of(&game, 0));
                assert_eq!((&state.public, state.to_move), (game.public(), seat));
                assert_eq!(*state, SeatState::at(&turn));
                assert_eq!((state.hand, state.unseen()), (turn.hand(), turn.unseen()));
                assert_eq!((&spectator.public, spectator.hand), (game.public(), TileSet::EMPTY));
                let line = Vec::from(state.line());
                assert!(line.windows(2).all(|pair| pair[0][1] == pair[1][0]));
                assert_eq!(
                    line.first().zip(line.last()).map(|(left, right)| [left[0], right[1]]),
                    turn.ends()
                );
                let played: TileSet = line.iter().map(|&[a, b]| Tile::new(a, b)).collect();
                assert_eq!(played, mode.tiles() - turn.hand() - turn.unseen());
                let chosen = game.legal().pick(game.turn_seed());
                game.play(chosen.into(), |event| events.push(event.clone())).unwrap();
            }
        }
    }
}
