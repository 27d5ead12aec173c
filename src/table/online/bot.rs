//! A bot that runs on this machine and plays our seat.

use std::time::Duration;

use crate::bots::{BotSpec, Clock, Failure, Hosting, Player, TimeControl, end_players};
use crate::game::{Attempt, Fault, Seat, SeatEvent, Side, Turn};
use crate::sys::Result;
use crate::table::terminal::Console;

pub struct LocalBot {
    spec: BotSpec,
    hosting: Hosting,
    pub games_wanted: u64,
    /// `None` until it is started, and again after a forfeit.
    running: Option<Box<dyn Player>>,
    /// The current game's number, and our seat and side in it.
    game: (u64, Seat, Side),
}

impl LocalBot {
    pub fn new(spec: BotSpec, hosting: Hosting, games_wanted: u64) -> Self {
        Self { spec, hosting, games_wanted, running: None, game: Default::default() }
    }

    /// Starts the bot, unless it is running.
    pub fn start(&mut self) -> Result<&mut Box<dyn Player>> {
        let Self { spec, hosting, running, .. } = self;
        let start = || hosting.start(spec, &spec.name(None)).map_err(|refusal| refusal.into_error(spec));
        let player = running.take().map_or_else(|| start().map(|started| started.player), Ok)?;
        Ok(running.insert(player))
    }

    pub fn stop(self, console: &mut Console) {
        let name = self.spec.name(None);
        for killed in end_players(self.running.map(|copy| (name.as_str(), copy))) {
            console.say(&killed.to_string());
        }
    }

    pub fn observe(&mut self, event: &SeatEvent, console: &mut Console) {
        if let Some(player) = self.running.as_mut().filter(|player| player.options().events) {
            player.observe(event);
        }
        let (number, own_seat, own_side) = self.game;
        match *event {
            SeatEvent::GameStart { game, mode, seat, .. } => self.game = (game, seat, mode.side_of(seat)),
            SeatEvent::Forfeit { seat, reason } if seat == own_seat => {
                self.running = None;
                console.say(&format!("Game {number}: forfeited ({reason})."));
            }
            SeatEvent::GameEnd(end) => {
                let result = if end.winner == Some(own_side) { "won" } else { "not won" };
                console.say(&format!("Game {number}: {result}."));
            }
            _ => {}
        }
    }

    /// The bot gets the server's time for the move or our own `--move-time`, whichever is shorter.
    pub fn decide(
        &mut self,
        mut turn: Turn<'static>,
        console: &mut Console,
    ) -> Result<Result<Attempt, Fault>> {
        let allowed = Duration::from_millis(turn.time_ms().into());
        let per_move = Some(self.hosting.time.per_move.unwrap_or(allowed).min(allowed));
        let mut clock = Clock::new(TimeControl { per_move, bank: Duration::ZERO });
        turn.own.time_ms = clock.time_ms();
        let player = self.start()?;
        match player.choose(&turn, &mut clock) {
            Ok(attempt) => Ok(Ok(attempt)),
            Err(Failure::Stop(error)) => Err(error),
            Err(Failure::Fault(fault)) => {
                console
                    .say(format!("{}: {}\n{}", fault.reason, fault.detail, player.stderr_tail()).trim_end());
                player.dismiss();
                Ok(Err(fault))
            }
        }
    }
}
