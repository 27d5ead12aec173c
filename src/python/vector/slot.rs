//! One of the tables, which plays game after game.

use crate::ai::observation::{SEATS, TILES, write_mask, write_observation};
use crate::ai::{Builtin, StopCheck};
use crate::game::{Event, Game, GameRng, Mode, Move, Rules, Seed, Side, Turn};
use crate::protocol::write_event;
use crate::python::table::rewards;

pub struct Settings {
    pub mode: Mode,
    pub rules: Rules,
    pub seed: Seed,
    /// Per seat.
    pub builtins: [Option<Builtin>; SEATS],
    /// Whether an episode is a round, and not a game.
    pub ends_with_round: bool,
    pub is_logged: bool,
    pub tables: u64,
}

/// A table's part of each array. All are zeros to begin with, and `hands` is empty unless it is wanted.
pub struct Row<'a> {
    pub reward: &'a mut [u8],
    pub observation: &'a mut [u8],
    pub mask: &'a mut [u8],
    pub seat: &'a mut [u8],
    pub done: &'a mut [u8],
    pub hands: &'a mut [u8],
}

pub struct Slot {
    table: u64,
    games_begun: u64,
    game: Game,
    rng: GameRng,
    /// With a log: the lines of this game after its first, and those of the games that have ended.
    text: Vec<u8>,
    finished: Vec<Vec<u8>>,
}

impl Slot {
    /// Its games are numbered so that no other table has them.
    pub fn new(settings: &Settings, table: u64, games_begun: u64) -> Self {
        let number = games_begun * settings.tables + table + 1;
        let mut game = Game::new(settings.mode, settings.rules, number);
        settings.mode.seats().for_each(|seat| game.skip_forced_moves(seat));
        let rng = GameRng::new(settings.seed.into(), number, number, None);
        Self { table, games_begun: games_begun + 1, game, rng, text: Vec::new(), finished: Vec::new() }
    }

    pub fn games_begun(&self) -> u64 {
        self.games_begun
    }

    pub fn turn(&self) -> Turn<'_> {
        Turn::of(&self.game, 0)
    }

    pub fn take_finished(&mut self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.finished)
    }

    /// Plays the `chosen` move, which must be legal, and goes on to the caller's next choice.
    pub fn advance(&mut self, settings: &Settings, chosen: Option<Move>, row: Row, should_stop: StopCheck) {
        // An episode that ends before the caller has a choice in it is not reported.
        if let Some((winner, points)) =
            self.play_to_choice(settings, chosen, should_stop).filter(|_| chosen.is_some())
        {
            let cells = row.reward.as_chunks_mut().0.iter_mut();
            cells
                .zip(rewards(settings.mode, winner, points))
                .for_each(|(cell, reward)| *cell = reward.to_ne_bytes());
            row.done[0] = 1;
        }
        let turn = self.turn();
        write_observation(&turn, row.observation.try_into().expect("it has that width"));
        write_mask(&turn, row.mask.try_into().expect("it has that width"));
        row.seat[0] = turn.seat().index() as u8;
        for (hand, seat) in row.hands.chunks_mut(TILES).zip(settings.mode.seats_from(turn.seat())) {
            self.game.hand(seat).iter().for_each(|tile| hand[tile.index()] = 1);
        }
    }

    /// Returns the winner and the points of the first episode to end on the way, if any does.
    fn play_to_choice(
        &mut self,
        settings: &Settings,
        mut chosen: Option<Move>,
        should_stop: StopCheck,
    ) -> Option<(Option<Side>, u32)> {
        let mut outcome = None;
        loop {
            let mut observe = |event: &Event| {
                match event {
                    Event::RoundEnd(end) if settings.ends_with_round => {
                        _ = outcome.get_or_insert((end.winner, end.points))
                    }
                    Event::GameEnd(end) if !settings.ends_with_round => {
                        _ = outcome.get_or_insert((end.winner, 1))
                    }
                    _ => {}
                }
                if settings.is_logged {
                    write_event(&mut self.text, event);
                }
            };
            if let Some(chosen) = chosen.take() {
                self.game.play(chosen.into(), &mut observe).expect("it is legal");
            }
            match self.game.advance(&mut self.rng, &mut observe).map(|seat| settings.builtins[seat.index()]) {
                Some(None) => return outcome,
                Some(Some(builtin)) => chosen = Some(builtin.choose(&self.turn(), should_stop)),
                None => {
                    let ended = std::mem::replace(self, Self::new(settings, self.table, self.games_begun));
                    self.finished = ended.finished;
                    self.finished.extend(settings.is_logged.then_some(ended.text));
                }
            }
        }
    }
}
