//! A visit to a server: from the lobby to a game and back, across lost connections.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::ServerAddress;
use super::player::{Answer, LocalPlayer};
use super::session::{CONNECTION_LOST, News, Session};
use crate::game::{Event, Fault, Mode, Reason, Seat, SeatEvent, Turn};
use crate::protocol::lobby::{BotFailure, Login, Notice, Place, Request, Standing, StoredGame, line};
use crate::protocol::{TurnMessage, write_reply};
use crate::records::transcript::Log;
use crate::sys::{Error, Result};
use crate::text::{count, list, shortened};
use crate::ui::terminal::{Console, Decision};

/// After this long without news, a person is told who is holding up the table.
const LULL: Duration = Duration::from_millis(1500);
const GO_ON: Result<ControlFlow<()>> = Ok(ControlFlow::Continue(()));

/// What to ask the lobby for: a queue, a table to join, or a table to host and its built-ins.
pub struct GameRequest {
    pub request: Request,
    pub built_ins: Vec<Request>,
}

pub struct OnlineClient {
    occupant: LocalPlayer,
    console: Console,
    wish: GameRequest,
    log: Option<Log>,
    /// As the server spells it.
    name: String,
    grace: Duration,
    games_played: u64,
    game: Option<Following>,
    /// The code of our private table, and who was last seen there.
    table: Option<(String, Vec<String>)>,
    /// The server is about to describe a table that an earlier visit left us at, and that we did not ask for.
    expects_old_table: bool,
}

/// The game that we are in. After a reconnection the server tells all of it again.
#[derive(Default)]
struct Following {
    number: u64,
    events_seen: usize,
    events_told: usize,
    /// The last turn's `id`, and our answer.
    answered: Option<(u32, Vec<u8>)>,
    /// When the last event came, unless the lull since then has been explained.
    quiet_since: Option<Instant>,
}

impl OnlineClient {
    pub fn new(occupant: LocalPlayer, console: Console, wish: GameRequest, log: Option<Log>) -> Self {
        let (name, grace, games_played, game, table, expects_old_table) = Default::default();
        Self { occupant, console, wish, log, name, grace, games_played, game, table, expects_old_table }
    }

    pub fn visit(mut self, remote: ServerAddress, name: &str) -> Result<()> {
        let (skip_forced, person) = (self.occupant.get_ready()?, self.occupant.person().is_some());
        let session =
            Session::open(remote, Login { name: name.to_owned(), token: None, person, skip_forced })?;
        while self.attend(&session)?.is_continue() {}
        if !self.has_a_stake() {
            session.send(line(&Request::Leave));
        } else {
            let grace = count(self.grace.as_secs(), "second");
            self.console.say(&format!("Your seat is kept for {grace}. Join again to go on, or you forfeit."));
        }
        session.close();
        self.occupant.leave();
        Ok(())
    }

    /// Whether a person is in a game that they could still win.
    fn has_a_stake(&self) -> bool {
        self.game.is_some() && self.occupant.person().is_some_and(|human| !human.is_out())
    }

    fn attend(&mut self, session: &Session) -> Result<ControlFlow<()>> {
        match session.next()? {
            News::Line(message) if message.starts_with(br#"{"type":"turn","#) => {
                let turn = TurnMessage::parse(&message)
                    .map_err(|problem| Error::Host(format!("the server sent a bad turn: {problem}")))?;
                return self.take_turn(turn, session);
            }
            News::Line(message) => match serde_json::from_slice(&message) {
                Ok(event) => self.follow(&event),
                Err(_) => {
                    return self.heed(serde_json::from_slice(&message).unwrap_or(Notice::Other), session);
                }
            },
            News::ConnectionLost => self.console.say(CONNECTION_LOST),
            News::None => return self.pass_the_time(session),
        }
        GO_ON
    }

    fn heed(&mut self, notice: Notice, session: &Session) -> Result<ControlFlow<()>> {
        match notice {
            Notice::Welcome { name, place, grace_ms, missed, .. } => {
                (self.name, self.grace) = (name, Duration::from_millis(grace_ms));
                return self.arrive(place, missed, session);
            }
            Notice::Queued { mode, waiting }
                if self.occupant.person().is_some() || self.games_played == 0 =>
            {
                let seats = mode.seat_count();
                self.console.say(&format!("In the queue for {mode}: {waiting} of {seats} players are here."));
            }
            Notice::Table { .. } if std::mem::take(&mut self.expects_old_table) => {}
            Notice::Table { code, mode, seats, undecided, .. } => {
                self.wish.built_ins.drain(..).for_each(|fill| session.send(line(&fill)));
                self.show_table(shortened(&code, 40), mode, &seats, &undecided);
            }
            Notice::Presence { seat, connected } => self.show_presence(seat, connected),
            Notice::Rejected { detail, .. } => self.console.say(&shortened(&detail, 400)),
            Notice::Result { standing, transcript, .. } => {
                self.keep_game(&transcript)?;
                if let Some(Standing { mode, rating, uncertainty, wins, games, .. }) = standing {
                    self.console.say(&format!(
                        "Rating in {mode}: {rating:.1} +/- {uncertainty:.1}, with {wins} of {games} won."
                    ));
                }
                return self.ask_for_another(session);
            }
            _ => {}
        }
        GO_ON
    }

    /// Says who we are waiting for, and answers what a person types meanwhile.
    fn pass_the_time(&mut self, session: &Session) -> Result<ControlFlow<()>> {
        let Some(human) = self.occupant.person() else { return GO_ON };
        let lull =
            self.game.as_mut().and_then(|game| game.quiet_since.take_if(|since| since.elapsed() > LULL));
        if lull.is_some() && human.seat_to_move() != human.seat() {
            self.console.say(&format!("Waiting for {}...", human.name_of(human.seat_to_move())));
        }
        match self
            .console
            .typed_meanwhile()
            .and_then(|typed| human.answer_out_of_turn(&mut self.console, &typed))
        {
            Some(Decision::Resign) if !self.has_a_stake() => {
                self.console.say("You have nothing to resign. `quit` leaves.")
            }
            Some(Decision::Resign) => {
                session.send(line(&serde_json::json!({"type": "resign"})));
                self.console.say("You will resign when it is your turn.");
            }
            Some(Decision::Quit) => return Ok(ControlFlow::Break(())),
            _ => {}
        }
        GO_ON
    }

    fn show_presence(&mut self, seat: Seat, is_connected: bool) {
        let Some(name) = self.occupant.person().map(|human| human.name_of(seat)) else { return };
        self.console.say(&match count(self.grace.as_secs(), "second") {
            _ if is_connected => format!("{name} is back."),
            grace => format!("{name} is gone, and has {grace} to come back."),
        });
    }

    fn show_table(&mut self, code: String, mode: Mode, seats: &[Option<String>], undecided: &[String]) {
        let shown = |name: &String| shortened(name, 30);
        let present: Vec<String> = seats.iter().flatten().map(shown).collect();
        let earlier = self.table.replace((code.clone(), present.clone())).filter(|(known, _)| *known == code);
        let gone: Vec<&String> =
            earlier.iter().flat_map(|(_, names)| names).filter(|name| !present.contains(name)).collect();
        if !gone.is_empty() {
            self.console.say(&format!("{} left. Wait for someone else, or `quit`.", list(&gone, "and")));
        }
        if earlier.is_none() || !gone.is_empty() {
            self.console
                .show(&format!("Table code: {code}\nFriends join this {mode} table with --table {code}"));
        }
        let seat = |(seat, name): (usize, &Option<String>)| {
            format!("{seat} {}", name.as_ref().map_or("(free)".to_owned(), shown))
        };
        self.console
            .say(&format!("Seats: {}.", seats.iter().enumerate().map(seat).collect::<Vec<_>>().join(", ")));
        let others: Vec<String> = undecided.iter().filter(|&name| *name != self.name).map(shown).collect();
        if !others.is_empty() {
            self.console.say(&format!("Waiting for {}.", list(others, "and")));
        }
    }

    fn arrive(
        &mut self,
        place: Place,
        missed: Option<StoredGame>,
        session: &Session,
    ) -> Result<ControlFlow<()>> {
        if place == Place::Game {
            self.wish.built_ins.clear();
            self.console.say("You have your seat back.");
            return GO_ON;
        }
        let was_playing = self.game.take().is_some();
        match missed {
            Some(StoredGame { game, transcript }) => {
                let fate = fate_of(&self.name, &transcript).unwrap_or("did not win");
                self.console.say(&format!("Game {game} ended while you were away. You {fate}."));
                if was_playing {
                    self.keep_game(&transcript)?;
                }
            }
            None if was_playing => self.console.say(
                "That game is over. If it was finished, `dekabes ladder --name` fetches it; if not, it does not count.",
            ),
            None => {}
        }
        self.expects_old_table = place == Place::Table && self.table.is_none();
        match (place, self.table.is_some()) {
            (Place::Lobby, true) => return Err(Error::Host("the table has closed".to_owned())),
            _ if was_playing => return self.ask_for_another(session),
            (_, true) => session.send(line(&Request::Rematch)),
            (_, false) => session.send(line(&self.wish.request)),
        }
        GO_ON
    }

    fn keep_game(&mut self, transcript: &str) -> Result<()> {
        self.games_played += 1;
        self.log.as_mut().map_or(Ok(()), |log| log.append(transcript.as_bytes()))
    }

    fn ask_for_another(&mut self, session: &Session) -> Result<ControlFlow<()>> {
        self.game = None;
        let (question, request) = match &self.wish.request {
            queue @ Request::Queue { .. } => ("Another game?", queue),
            _ => ("A rematch?", &Request::Rematch),
        };
        if !self.occupant.wants_another(self.games_played, question, &mut self.console)? {
            return Ok(ControlFlow::Break(()));
        }
        self.occupant.get_ready()?;
        session.send(line(request));
        GO_ON
    }

    fn follow(&mut self, event: &SeatEvent) {
        if let SeatEvent::GameStart { game: number, .. } = *event {
            let known = self.game.take().filter(|game| game.number == number);
            self.game = Some(Following { number, events_told: 0, ..known.unwrap_or_default() });
        }
        let Some(game) = &mut self.game else { return };
        game.events_told += 1;
        if game.events_told > game.events_seen {
            self.occupant.observe(event, &mut self.console);
            (game.events_seen, game.quiet_since) = (game.events_told, Some(Instant::now()));
        }
    }

    fn take_turn(&mut self, turn: Turn<'static>, session: &Session) -> Result<ControlFlow<()>> {
        let (Some(game), id) = (&mut self.game, turn.own.id) else { return GO_ON };
        let reply = match game.answered.take() {
            Some((answered, reply)) if answered == id => reply,
            _ => match self.occupant.decide(turn, &mut self.console, session)? {
                Answer::Given(Err(Fault { reason, detail })) if reason != Reason::Resigned => {
                    line(&BotFailure { id: Some(id), reason, detail })
                }
                Answer::Given(answer) => {
                    let mut reply = Vec::new();
                    write_reply(&mut reply, id, &answer);
                    reply
                }
                Answer::TooLate => return GO_ON,
                Answer::Leaving => return Ok(ControlFlow::Break(())),
            },
        };
        session.send(reply.clone());
        game.answered = Some((id, reply));
        GO_ON
    }
}

/// "won" or "forfeited", if the player did either in this game.
fn fate_of(name: &str, transcript: &str) -> Option<&'static str> {
    let mut events = transcript.lines().filter_map(|line| serde_json::from_str(line).ok());
    let Event::GameStart(start) = events.next()? else { return None };
    let own = Seat::new(start.players.iter().position(|player| player == name)?)?;
    events.find_map(|event| match event {
        Event::Forfeit { seat, .. } if seat == own => Some("forfeited"),
        Event::GameEnd(end) if end.winner == Some(start.mode.side_of(own)) => Some("won"),
        _ => None,
    })
}
