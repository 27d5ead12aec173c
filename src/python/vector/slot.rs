//! One of the tables, which plays game after game.

use crate::ai::observation::{SEATS, TILES, write_mask, write_observation};
use crate::ai::{Builtin, StopCheck};
use crate::arena::{NoPlayers, Observer, Referee};
use crate::game::{Event, Game, GameEndReason, GameRng, Mode, Move, Rules, Seed, Side, Turn};
use crate::protocol::write_event;
use crate::python::table::{UNCLOCKED, rewards};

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
    fn begin<O: Observer>(&self, settings: &Settings, observer: O) -> Referee<O> {
        let game = Game::new(settings.mode, settings.rules, self.number);
        let rng = GameRng::new(self.seed.into(), self.number, self.number, None);
        let mut referee = Referee::of(game, rng, UNCLOCKED, observer);
        settings.mode.seats().for_each(|seat| referee.skip_forced_moves(seat));
        referee
    }

    /// Writes the game's lines after its first.
    pub fn write(&self, settings: &Settings, text: &mut Vec<u8>) {
        let mut referee = self.begin(settings, |event: &Event| write_event(text, event));
        referee.advance(&mut NoPlayers);
        for &chosen in &self.moves {
            referee.rule(Ok(chosen.into()));
            referee.advance(&mut NoPlayers);
        }
    }
}

/// How an episode ended.
struct Outcome {
    winner: Option<Side>,
    points: u32,
    is_truncated: bool,
}

/// Waits for the end of an episode.
struct EpisodeWatch {
    ends_with_round: bool,
    /// The first since this was last taken.
    outcome: Option<Outcome>,
}

impl Observer for EpisodeWatch {
    #[inline]
    fn observe(&mut self, event: &Event) {
        let outcome = match event {
            Event::RoundEnd(end) if self.ends_with_round => {
                Outcome { winner: end.winner, points: end.points, is_truncated: false }
            }
            Event::GameEnd(end) if !self.ends_with_round => Outcome {
                winner: end.winner,
                points: 1,
                is_truncated: end.reason == GameEndReason::MaxRounds,
            },
            _ => return,
        };
        self.outcome.get_or_insert(outcome);
    }
}

pub struct Slot {
    table: u64,
    games_begun: u64,
    referee: Referee<EpisodeWatch>,
    replay: Replay,
    /// The games that have ended and are not yet in the log.
    finished: Vec<Replay>,
}

impl Slot {
    /// Its games are numbered so that no other table has them.
    pub fn new(settings: &Settings, table: u64, games_begun: u64) -> Self {
        let number = games_begun * settings.tables + table + 1;
        let replay = Replay { seed: settings.seed, number, moves: Vec::new() };
        let watch = EpisodeWatch { ends_with_round: settings.ends_with_round, outcome: None };
        let referee = replay.begin(settings, watch);
        Self { table, games_begun: games_begun + 1, referee, replay, finished: Vec::new() }
    }

    pub fn games_begun(&self) -> u64 {
        self.games_begun
    }

    pub fn turn(&self) -> Turn<'_> {
        self.referee.turn()
    }

    pub fn take_finished(&mut self) -> Vec<Replay> {
        std::mem::take(&mut self.finished)
    }

    /// Plays the `chosen` move, which must be legal, and goes on to the caller's next choice.
    pub fn advance(&mut self, settings: &Settings, chosen: Option<Move>, row: Row, should_stop: StopCheck) {
        let outcome = self.play_to_choice(settings, chosen, should_stop);
        // An episode that ends before the caller has a choice in it is not reported.
        if let Some(Outcome { winner, points, is_truncated }) = outcome.filter(|_| chosen.is_some()) {
            let (cells, _) = row.reward.as_chunks_mut();
            for (cell, reward) in cells.iter_mut().zip(rewards(settings.mode, winner, points)) {
                *cell = reward.to_ne_bytes();
            }
            row.done[0] = 1;
            row.truncated[0] = is_truncated.into();
        }
        let turn = self.turn();
        write_observation(&turn, row.observation.try_into().expect("it has that width"));
        write_mask(&turn, row.mask.try_into().expect("it has that width"));
        row.seat[0] = turn.seat().index() as u8;
        for (hand, seat) in row.hands.chunks_mut(TILES).zip(settings.mode.seats_from(turn.seat())) {
            self.referee.game().hand(seat).iter().for_each(|tile| hand[tile.index()] = 1);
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
            if let Some(chosen) = chosen.take() {
                self.referee.rule(Ok(chosen.into()));
                self.replay.moves.extend(settings.is_logged.then_some(chosen));
            }
            let due = self.referee.advance(&mut NoPlayers);
            outcome = outcome.or(self.referee.observer_mut().outcome.take());
            match due.map(|seat| settings.builtins[seat.index()]) {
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
