//! `join`: asks for a game, plays it, and asks for the next, until the player has had enough.

use std::ops::ControlFlow;
use std::time::Duration;

use super::address::ServerAddress;
use super::connection::ServerConnection;
use super::current_game::CurrentGame;
use super::network::{CONNECTION_LOST, Incoming};
use super::outcome::PlayerOutcome;
use super::player::{LocalPlayer, TurnAnswer};
use super::seating::TableSeating;
use crate::game::{Attempt, Fault, Reason, Seat, SeatEvent, Turn};
use crate::protocol::lobby::{
    BotFailure, Login, Notice, Place, Request, ServerMessage, Standing, StoredGame, to_line,
};
use crate::protocol::write_reply;
use crate::records::transcript::Log;
use crate::sys::{Error, Result};
use crate::text::{count, shortened};
use crate::ui::terminal::{Console, Decision};

const CONTINUE: Result<ControlFlow<()>> = Ok(ControlFlow::Continue(()));
const QUIT: Result<ControlFlow<()>> = Ok(ControlFlow::Break(()));

/// How to get a game.
pub struct GameRequest {
    /// `queue`, `host` or `join`.
    pub request: Request,
    /// The `fill` requests to send once we host a table.
    pub fills: Vec<Request>,
}

pub struct OnlineClient {
    connection: ServerConnection,
    player: LocalPlayer,
    console: Console,
    wanted: GameRequest,
    log: Option<Log>,
    /// As the server spells it.
    name: String,
    grace: Duration,
    games_played: u64,
    game: Option<CurrentGame>,
    seating: Option<TableSeating>,
    /// The next `table` notice is of a table that an earlier `join` left us at, so it must not be shown.
    expects_old_table: bool,
}

impl OnlineClient {
    pub fn connect(
        address: ServerAddress,
        name: &str,
        mut player: LocalPlayer,
        wanted: GameRequest,
        console: Console,
        log: Option<Log>,
    ) -> Result<Self> {
        let (skip_forced, person) = (player.prepare()?.skip_forced, player.person().is_some());
        let login = Login { name: name.to_owned(), token: None, person, skip_forced };
        Ok(Self {
            connection: ServerConnection::open(address, login)?,
            player,
            console,
            wanted,
            log,
            name: name.to_owned(),
            grace: Duration::ZERO,
            games_played: 0,
            game: None,
            seating: None,
            expects_old_table: false,
        })
    }

    pub fn run(mut self) -> Result<()> {
        while self.handle_next()?.is_continue() {}
        if self.is_person_still_playing() {
            let grace = count(self.grace.as_secs(), "second");
            self.console.say(&format!("Your seat is kept for {grace}. Join again to go on, or you forfeit."));
        } else {
            self.connection.request(&Request::Leave);
        }
        self.connection.close();
        self.player.stop(&mut self.console);
        Ok(())
    }

    /// Whether our player is a person who is in a game and has not forfeited it.
    fn is_person_still_playing(&self) -> bool {
        self.game.is_some() && self.player.person().is_some_and(|human| !human.has_forfeited())
    }

    fn handle_next(&mut self) -> Result<ControlFlow<()>> {
        match self.connection.receive()? {
            Some(Incoming::Message(ServerMessage::Turn(turn))) => return self.on_turn(*turn),
            Some(Incoming::Message(ServerMessage::Notice(notice))) => return self.on_notice(notice),
            Some(Incoming::Message(ServerMessage::Event(event))) => self.on_event(&event),
            Some(Incoming::ConnectionLost) => self.console.say(CONNECTION_LOST),
            None => return self.on_idle(),
        }
        CONTINUE
    }

    fn on_turn(&mut self, turn: Turn<'static>) -> Result<ControlFlow<()>> {
        let (Some(game), id) = (&mut self.game, turn.own.id) else { return CONTINUE };
        let reply = match game.reply_to(id) {
            Some(reply) => reply,
            None => match self.player.decide(turn, &mut self.console, self.connection.move_prompt())? {
                TurnAnswer::Reply(answer) => reply_line(id, answer),
                TurnAnswer::TooLate => return CONTINUE,
                TurnAnswer::Quit => return QUIT,
            },
        };
        self.connection.send(reply.clone());
        game.remember_reply(id, reply);
        CONTINUE
    }

    fn on_event(&mut self, event: &SeatEvent) {
        if let SeatEvent::GameStart { game: number, .. } = *event {
            self.game = Some(CurrentGame::start(number, self.game.take()));
        }
        if let Some(game) = &mut self.game {
            game.receive_event(|| self.player.observe(event, &mut self.console));
        }
    }

    fn on_notice(&mut self, notice: Notice) -> Result<ControlFlow<()>> {
        match notice {
            Notice::Welcome { name, place, grace_ms, missed, abandoned, .. } => {
                (self.name, self.grace) = (name, Duration::from_millis(grace_ms));
                return self.on_welcome(place, missed, abandoned);
            }
            Notice::Queued { mode, waiting } if self.player.person().is_some() || self.games_played == 0 => {
                let seats = mode.seat_count();
                self.console.say(&format!("In the queue for {mode}: {waiting} of {seats} players are here."));
            }
            Notice::PrivateTable { .. } if self.expects_old_table => self.expects_old_table = false,
            Notice::PrivateTable { code, mode, seats, undecided, .. } => {
                self.wanted.fills.drain(..).for_each(|fill| self.connection.request(&fill));
                let seating = TableSeating::new(&code, mode, &seats, &undecided, &self.name);
                seating.show(self.seating.as_ref(), &mut self.console);
                self.seating = Some(seating);
            }
            Notice::Presence { seat, connected } => self.show_presence(seat, connected),
            Notice::Rejected { detail, .. } => self.console.say(&shortened(&detail, 400)),
            Notice::Result { standing, transcript, .. } => {
                self.record_game(&transcript)?;
                if let Some(Standing { mode, rating, uncertainty, wins, games, .. }) = standing {
                    self.console.say(&format!(
                        "Rating in {mode}: {rating:.1} +/- {uncertainty:.1}, with {wins} of {games} won."
                    ));
                }
                return self.offer_another_game();
            }
            _ => {}
        }
        CONTINUE
    }

    /// `welcome` comes after each login, so also after a reconnection.
    fn on_welcome(
        &mut self,
        place: Place,
        missed: Option<StoredGame>,
        abandoned: Option<u64>,
    ) -> Result<ControlFlow<()>> {
        if place == Place::Game {
            self.wanted.fills.clear();
            self.console.say("You have your seat back.");
            return CONTINUE;
        }
        let was_playing = self.game.take().is_some();
        match (missed, abandoned) {
            (Some(StoredGame { game, transcript }), _) => {
                let outcome = match PlayerOutcome::of(&self.name, &transcript) {
                    Some(PlayerOutcome::Won) => "won",
                    Some(PlayerOutcome::Forfeited) => "forfeited",
                    Some(PlayerOutcome::DidNotWin) | None => "did not win",
                };
                self.console.say(&format!("Game {game} ended while you were away. You {outcome}."));
                if was_playing {
                    self.record_game(&transcript)?;
                }
            }
            (None, Some(game)) => self.console.say(&format!(
                "You forfeited game {game}. Everyone had left it, so it was stopped and not stored."
            )),
            (None, None) if was_playing => self.console.say(
                "That game is over. If it was finished, `dekabes ladder --name` fetches it; if not, it does not count.",
            ),
            (None, None) => {}
        }
        let was_at_a_table = self.seating.is_some();
        self.expects_old_table = place == Place::PrivateTable && !was_at_a_table;
        match place {
            Place::Lobby if was_at_a_table => return Err(Error::Host("the table has closed".to_owned())),
            _ if was_playing => return self.offer_another_game(),
            _ if was_at_a_table => self.connection.request(&Request::Rematch),
            _ => self.connection.request(&self.wanted.request),
        }
        CONTINUE
    }

    /// Tells a person whose turn it is after a long wait, and answers what they type out of turn.
    fn on_idle(&mut self) -> Result<ControlFlow<()>> {
        let Some(human) = self.player.person() else { return CONTINUE };
        let is_long_wait = self.game.as_mut().is_some_and(CurrentGame::take_long_wait);
        if is_long_wait && human.seat_to_move() != human.seat() {
            self.console.say(&format!("Waiting for {}...", human.name_of(human.seat_to_move())));
        }
        let Some(typed) = self.console.typed_meanwhile() else { return CONTINUE };
        match human.answer_out_of_turn(&mut self.console, &typed) {
            Some(Decision::Resign) if self.is_person_still_playing() => {
                self.connection.send(to_line(&serde_json::json!({"type": "resign"})));
                self.console.say("You will resign when it is your turn.");
            }
            Some(Decision::Resign) => self.console.say("You have nothing to resign. `quit` leaves."),
            Some(Decision::Quit) => return QUIT,
            _ => {}
        }
        CONTINUE
    }

    fn show_presence(&mut self, seat: Seat, is_connected: bool) {
        let Some(name) = self.player.person().map(|human| human.name_of(seat)) else { return };
        self.console.say(&if is_connected {
            format!("{name} is back.")
        } else {
            format!("{name} is gone, and has {} to come back.", count(self.grace.as_secs(), "second"))
        });
    }

    fn record_game(&mut self, transcript: &str) -> Result<()> {
        self.games_played += 1;
        self.log.as_mut().map_or(Ok(()), |log| log.append(transcript.as_bytes()))
    }

    fn offer_another_game(&mut self) -> Result<ControlFlow<()>> {
        self.game = None;
        let (question, request) = match &self.wanted.request {
            queue @ Request::Queue { .. } => ("Another game?", queue),
            _ => ("A rematch?", &Request::Rematch),
        };
        if !self.player.wants_another_game(self.games_played, question, &mut self.console)? {
            return QUIT;
        }
        self.player.prepare()?;
        self.connection.request(request);
        CONTINUE
    }
}

fn reply_line(turn_id: u32, answer: Result<Attempt, Fault>) -> Vec<u8> {
    match answer {
        Err(Fault { reason, detail }) if reason != Reason::Resigned => {
            to_line(&BotFailure { id: Some(turn_id), reason, detail })
        }
        answer => {
            let mut line = Vec::new();
            write_reply(&mut line, turn_id, &answer);
            line
        }
    }
}
