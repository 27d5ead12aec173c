//! One of the tables, which plays game after game.

use crate::ai::observation::{SEATS, TILES, write_mask, write_observation};
use crate::ai::{Builtin, StopCheck};
use crate::game::{Event, Game, GameEndReason, GameRng, Mode, Move, Rules, Seed, Side, Turn};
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
    pub truncated: &'a mut [u8],
    pub hands: &'a mut [u8],
}

/// All that it takes to play a game again. It is far smaller than the game's transcript.
pub struct Replay {
    seed: Seed,
    number: u64,
    /// Kept only with a log. Forced moves are left out.
    moves: Vec<Move>,
}

impl Replay {
    fn begin(&self, settings: &Settings) -> (Game, GameRng) {
        let mut game = Game::new(settings.mode, settings.rules, self.number);
        settings.mode.seats().for_each(|seat| game.skip_forced_moves(seat));
        (game, GameRng::new(self.seed.into(), self.number, self.number, None))
    }

    /// Writes the game's lines after its first.
    pub fn write(&self, settings: &Settings, text: &mut Vec<u8>) {
        let (mut game, mut rng) = self.begin(settings);
        let mut write = |event: &Event| write_event(text, event);
        game.advance(&mut rng, &mut write);
        for &chosen in &self.moves {
            game.play(chosen.into(), &mut write).expect("it was legal before");
            game.advance(&mut rng, &mut write);
        }
    }
}

/// How an episode ended.
struct Outcome {
    winner: Option<Side>,
    points: u32,
    is_truncated: bool,
}

impl Outcome {
    fn of(event: &Event, settings: &Settings) -> Option<Self> {
        match event {
            Event::RoundEnd(end) if settings.ends_with_round => {
                Some(Self { winner: end.winner, points: end.points, is_truncated: false })
            }
            Event::GameEnd(end) if !settings.ends_with_round => Some(Self {
                winner: end.winner,
                points: 1,
                is_truncated: end.reason == GameEndReason::MaxRounds,
            }),
            _ => None,
        }
    }
}

pub struct Slot {
    table: u64,
    games_begun: u64,
    game: Game,
    rng: GameRng,
    replay: Replay,
    /// The games that have ended and are not yet in the log.
    finished: Vec<Replay>,
}

impl Slot {
    /// Its games are numbered so that no other table has them.
    pub fn new(settings: &Settings, table: u64, games_begun: u64) -> Self {
        let number = games_begun * settings.tables + table + 1;
        let replay = Replay { seed: settings.seed, number, moves: Vec::new() };
        let (game, rng) = replay.begin(settings);
        Self { table, games_begun: games_begun + 1, game, rng, replay, finished: Vec::new() }
    }

    pub fn games_begun(&self) -> u64 {
        self.games_begun
    }

    pub fn turn(&self) -> Turn<'_> {
        Turn::of(&self.game, 0)
    }

    pub fn take_finished(&mut self) -> Vec<Replay> {
        std::mem::take(&mut self.finished)
    }

    /// Plays the `chosen` move, which must be legal, and goes on to the caller's next choice.
    pub fn advance(&mut self, settings: &Settings, chosen: Option<Move>, row: Row, should_stop: StopCheck) {
        // An episode that ends before the caller has a choice in it is not reported.
        if let Some(Outcome { winner, points, is_truncated }) =
            self.play_to_choice(settings, chosen, should_stop).filter(|_| chosen.is_some())
        {
            let cells = row.reward.as_chunks_mut().0.iter_mut();
            cells
                .zip(rewards(settings.mode, winner, points))
                .for_each(|(cell, reward)| *cell = reward.to_ne_bytes());
            row.done[0] = 1;
            row.truncated[0] = is_truncated.into();
        }
        let turn = self.turn();
        write_observation(&turn, row.observation.try_into().expect("it has that width"));
        write_mask(&turn, row.mask.try_into().expect("it has that width"));
        row.seat[0] = turn.seat().index() as u8;
        for (hand, seat) in row.hands.chunks_mut(TILES).zip(settings.mode.seats_from(turn.seat())) {
            self.game.hand(seat).iter().for_each(|tile| hand[tile.index()] = 1);
        }
    }

    /// Returns the outcome of the first episode to end on the way, if any does.
    fn play_to_choice(
        &mut self,
        settings: &Settings,
        mut chosen: Option<Move>,
        should_stop: StopCheck,
    ) -> Option<Outcome> {
        let mut outcome = None;
        loop {
            let mut observe = |event: &Event| {
                if outcome.is_none() {
                    outcome = Outcome::of(event, settings);
                }
            };
            if let Some(chosen) = chosen.take() {
                self.game.play(chosen.into(), &mut observe).expect("it is legal");
                self.replay.moves.extend(settings.is_logged.then_some(chosen));
            }
            match self.game.advance(&mut self.rng, &mut observe).map(|seat| settings.builtins[seat.index()]) {
                Some(None) => return outcome,
                Some(Some(builtin)) => chosen = Some(builtin.choose(&self.turn(), should_stop)),
                None => {
                    let ended = std::mem::replace(self, Self::new(settings, self.table, self.games_begun));
                    self.finished = ended.finished;
                    self.finished.extend(settings.is_logged.then_some(ended.replay));
                }
            }
        }
    }
}
