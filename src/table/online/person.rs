//! A person's side of an online game: their turn and its clock, and what they are told of the others.

use std::path::Path;
use std::time::{Duration, Instant};

use super::lobby_commands::LobbyCommands;
use super::lobby_text::time_text;
use super::results::own_game;
use super::turn_clock::TurnClock;
use crate::game::{Seat, SeatEvent, Turn};
use crate::language::tr;
use crate::sys::folders;
use crate::table::lobby::TableState;
use crate::table::stored::keep_online_game;
use crate::table::terminal::{Console, Human, Stage, save_copy};

pub struct OnlinePerson {
    pub human: Human,
    pub commands: LobbyCommands,
    /// Whether a built-in is playing for them.
    pub is_covered: bool,
    clock: Option<TurnClock>,
    /// That of the game that has just ended.
    transcript: Option<String>,
}

impl Default for OnlinePerson {
    fn default() -> Self {
        let (commands, is_covered, clock, transcript) = Default::default();
        Self { human: Human::online(), commands, is_covered, clock, transcript }
    }
}

impl OnlinePerson {
    /// Returns how long they should have to read it.
    pub fn observe(&mut self, event: &SeatEvent, console: &mut Console) -> Duration {
        if let SeatEvent::GameStart { .. } = event {
            (self.human, self.is_covered, self.transcript) = (Human::online(), false, None);
        }
        // Nothing happens during their turn, so it is over.
        if self.human.turn().is_some() {
            self.human.enter(Stage::Waiting, console);
        }
        let pause = self.human.log.show(event, console);
        // Show the new hand now, so that they can study it while others play.
        let is_waiting =
            matches!(event, SeatEvent::RoundStart { opener, .. } if *opener != self.human.log.seat());
        if is_waiting && !self.human.log.has_forfeited() {
            self.human.show_board(console);
        }
        pause
    }

    /// The same turn comes again after a reconnection, with a new time.
    pub fn begin_turn(
        &mut self,
        turn: Turn<'static>,
        arrived: Instant,
        table: Option<&TableState>,
        console: &mut Console,
    ) {
        let clock = TurnClock::new(arrived, Duration::from_millis(turn.time_ms().into()));
        if self.human.turn().is_none_or(|open| open.own.id != turn.own.id) {
            self.human.enter(Stage::Turn(Box::new(turn)), console);
        }
        console.say(&match table.map(|table| table.clock) {
            Some(false) => tr!("your-turn"),
            _ => tr!("your-turn-with-time", time = time_text(clock.left(Instant::now()))),
        });
        self.clock = Some(clock);
    }

    pub fn warn_if_time_is_short(&mut self, has_cover: bool, console: &mut Console) {
        let clock = self.clock.as_mut().filter(|_| self.human.turn().is_some());
        if let Some(left) = clock.and_then(|clock| clock.take_warning(Instant::now())) {
            console.say(&tr!(
                if has_cover { "warning-of-cover" } else { "warning-of-forfeit" },
                time = time_text(left)
            ));
            console.ring();
        }
    }

    pub fn show_cover(&mut self, seat: Seat, is_covered: bool, console: &mut Console) {
        let is_own = seat == self.human.log.seat();
        if is_own {
            self.is_covered = is_covered;
        }
        let id = match (is_own, is_covered) {
            (true, true) => "cover-begins.you",
            (true, false) => "cover-ends.you",
            (false, true) => "cover-begins",
            (false, false) => "cover-ends",
        };
        console.say(&tr!(id, name = self.human.name_of(seat)));
    }

    pub fn show_presence(
        &self,
        seat: Seat,
        is_connected: bool,
        grace: Option<Duration>,
        console: &mut Console,
    ) {
        let name = self.human.name_of(seat);
        console.say(&match grace {
            _ if is_connected => tr!("is-back", name),
            Some(grace) => tr!("is-gone-with-grace", name, time = time_text(grace)),
            None => tr!("is-gone", name),
        });
    }

    /// Keeps the transcript with those of `play`, for `replay`, `review` and `play --stats`.
    pub fn keep_game(&mut self, server_id: &str, name: &str, transcript: &str, console: &mut Console) {
        self.transcript = Some(transcript.to_owned());
        let Some((game, seat)) = own_game(name, transcript) else { return };
        if let Err(error) = keep_online_game(server_id, game.start.game, transcript, seat) {
            console.say(&tr!("save-failed", error));
        }
    }

    pub fn save_copy(&self, path: &Path, console: &mut Console) {
        console.say(&match &self.transcript {
            Some(transcript) => save_copy(path, false, |path| folders::replace(path, transcript.as_bytes())),
            None => tr!("save-after-the-game"),
        });
    }
}
