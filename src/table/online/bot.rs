//! `join --bot`: a bot that runs on this machine plays our seat.

use std::time::Duration;

use super::table::OnlineTable;
use crate::bots::{BotSpec, Clock, Failure, Hosting, Player, PlayerOptions, TimeControl, end_players};
use crate::game::{SeatEvent, Turn};
use crate::protocol::Answer;
use crate::sys::Result;
use crate::table::client::{Action, Client, Message, Screen, Table};
use crate::table::lobby::Notice;
use crate::table::narration::Narrator;
use crate::table::terminal::Console;

pub struct LocalBot {
    spec: BotSpec,
    hosting: Hosting,
    /// `None` until it is started, and again after a forfeit.
    running: Option<Box<dyn Player>>,
    client: Client,
}

impl LocalBot {
    pub fn new(spec: BotSpec, hosting: Hosting) -> Self {
        // The other players are waiting.
        let hosting = Hosting { tests_slowness: false, ..hosting };
        Self { spec, hosting, running: None, client: Client::new(Screen::Terminal, Narrator::default()) }
    }

    /// Starts the bot, and returns what it asks of the referee.
    pub fn prepare(&mut self) -> Result<PlayerOptions> {
        Ok(self.player()?.options())
    }

    /// Plays this many `games`, and leaves.
    pub fn play(mut self, mut table: OnlineTable, games: u64, console: &mut Console) -> Result<()> {
        loop {
            for message in table.next() {
                let news = self.client.receive(&message);
                match message {
                    Message::Event(event) => self.observe(&event, console),
                    Message::Turn(turn) => table.answer(self.decide(*turn, console)?),
                    Message::OfferOfAnotherGame { .. } if table.games_played() >= games => {
                        table.act(Action::Leave);
                        table.close();
                        self.stop(console);
                        return Ok(());
                    }
                    Message::OfferOfAnotherGame { .. } => {
                        self.prepare()?;
                        table.act(Action::AnotherGame);
                    }
                    Message::Closed(outcome) => return outcome,
                    Message::Verbatim(line) => console.show(&line),
                    Message::Notice(Notice::Queued { .. }) if table.games_played() > 0 => {}
                    Message::Notice(
                        Notice::Presence { .. } | Notice::Cover { .. } | Notice::Paused { .. },
                    ) => {}
                    _ => console.say_each(&news.lines),
                }
            }
        }
    }

    /// It is started if it is not running.
    fn player(&mut self) -> Result<&mut Box<dyn Player>> {
        let Self { spec, hosting, running, .. } = self;
        let player = match running.take() {
            Some(player) => player,
            None => hosting.start(spec, &spec.name(None)).map_err(|error| error.into_error(spec))?.player,
        };
        Ok(running.insert(player))
    }

    fn stop(self, console: &mut Console) {
        let name = self.spec.name(None);
        for killed in end_players(self.running.map(|player| (name.as_str(), player))) {
            console.say(&killed.to_string());
        }
    }

    fn observe(&mut self, event: &SeatEvent, console: &mut Console) {
        if let Some(player) = self.running.as_mut().filter(|player| player.options().events) {
            player.observe(event);
        }
        let own = self.client.game().state();
        let number = own.public.game;
        match *event {
            SeatEvent::Forfeit { seat, reason } if seat == own.seat => {
                self.running = None;
                console.say(&format!("Game {number}: forfeited ({reason})."));
            }
            SeatEvent::GameEnd(end) => {
                let result =
                    if end.winner == Some(own.public.mode.side_of(own.seat)) { "won" } else { "not won" };
                console.say(&format!("Game {number}: {result}."));
            }
            _ => {}
        }
    }

    /// The bot gets the server's time for the move or our own `--move-time`, whichever is shorter.
    fn decide(&mut self, mut turn: Turn<'static>, console: &mut Console) -> Result<Answer> {
        let allowed = Duration::from_millis(turn.time_ms().into());
        let per_move = Some(self.hosting.time_of(&self.spec).per_move.unwrap_or(allowed).min(allowed));
        let mut clock = Clock::new(TimeControl { per_move, bank: Duration::ZERO });
        turn.own.time_ms = clock.time_ms();
        let player = self.player()?;
        match player.choose(&turn, &mut clock) {
            // Its note can name its tiles, and the server has no use for it.
            Ok(decision) => Ok(Ok(decision.attempt.into())),
            Err(Failure::Stop(error)) => Err(error),
            Err(Failure::Fault(fault)) => {
                let report = format!("{}: {}\n{}", fault.reason, fault.detail, player.stderr_tail());
                console.say(report.trim_end());
                player.dismiss();
                Ok(Err(fault))
            }
        }
    }
}
