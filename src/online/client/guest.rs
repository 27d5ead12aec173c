//! A person or a bot on a visit to a server.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::Remote;
use super::session::{CONNECTION_LOST, News, Session};
use crate::error::{Error, Result};
use crate::event::{Fault, Reason};
use crate::online::messages::{BotFailure, Login, Notice, Place, Request, Standing, line};
use crate::players::{BotSpec, Clock, FAREWELL, Failure, Hosting, Player, TimeControl};
use crate::protocol::{TurnMessage, write_line, write_reply};
use crate::repl::{Console, Decision, Human};
use crate::rules::{Attempt, Mode, Seat, Side};
use crate::text::{list, shortened};
use crate::transcript::Log;
use crate::view::{SeatEvent, Turn};

pub enum Occupant {
    Person(Box<Human>),
    /// It plays so many games, and is started again after a forfeit.
    Bot {
        spec: BotSpec,
        hosting: Box<Hosting>,
        games: u64,
        copy: Option<Box<dyn Player>>,
    },
}

/// What to ask the lobby for: a queue, a table to join, or a table to host and its built-ins.
pub struct Wish {
    pub request: Request,
    pub built_ins: Vec<Request>,
}

pub struct Guest {
    occupant: Occupant,
    console: Console,
    wish: Wish,
    log: Option<Log>,
    games_played: u64,
    game: Option<Following>,
    /// The code of our private table, and who was last seen there.
    table: Option<(String, Vec<String>)>,
    /// The server is about to describe a table that an earlier visit left us at, and that we did not ask for.
    expects_old_table: bool,
}

enum Answer {
    Given(Result<Attempt, Fault>),
    /// The turn ended while the person was thinking.
    TooLate,
    Leaving,
}

/// The game that we are in. After a reconnection the server tells all of it again.
struct Following {
    number: u64,
    seat: Seat,
    side: Side,
    events_seen: usize,
    events_told: usize,
    /// The last turn's `id`, and our answer.
    answered: Option<(u32, Vec<u8>)>,
}

impl Guest {
    pub fn new(occupant: Occupant, console: Console, wish: Wish, log: Option<Log>) -> Self {
        Self {
            occupant,
            console,
            wish,
            log,
            games_played: 0,
            game: None,
            table: None,
            expects_old_table: false,
        }
    }

    pub fn visit(mut self, remote: Remote, name: &str) -> Result<()> {
        let skip_forced = self.bot()?.is_some_and(|bot| bot.wishes().skip_forced);
        let person = matches!(self.occupant, Occupant::Person(_));
        let session =
            Session::open(remote, Login { name: name.to_owned(), token: None, person, skip_forced })?;
        loop {
            let flow = match session.next()? {
                News::Line(message) => self.hear(&message, &session)?,
                News::ConnectionLost => self.say(CONNECTION_LOST),
            };
            if flow.is_break() {
                break;
            }
        }
        if self.game.is_none() {
            session.send(line(&Request::Leave));
        }
        session.close();
        if let Occupant::Bot { copy: Some(copy), .. } = &mut self.occupant {
            copy.say_goodbye(Instant::now() + FAREWELL);
        }
        Ok(())
    }

    fn say(&mut self, text: &str) -> ControlFlow<()> {
        self.console.say(text);
        ControlFlow::Continue(())
    }

    /// The running copy, if a bot has our seat.
    fn bot(&mut self) -> Result<Option<&mut Box<dyn Player>>> {
        let Occupant::Bot { spec, hosting, copy, .. } = &mut self.occupant else { return Ok(None) };
        if copy.is_none() {
            *copy = Some(
                hosting.start(spec, &spec.name(None)).map_err(|refusal| refusal.into_error(spec))?.player,
            );
        }
        Ok(copy.as_mut())
    }

    fn hear(&mut self, message: &[u8], session: &Session) -> Result<ControlFlow<()>> {
        if message.starts_with(br#"{"type":"turn","#) {
            let turn = TurnMessage::parse(message)
                .map_err(|problem| Error::Host(format!("the server sent a bad turn: {problem}")))?;
            return self.take_turn(turn, session);
        }
        if let Ok(event) = serde_json::from_slice(message) {
            return self.follow(&event).map(ControlFlow::Continue);
        }
        Ok(match serde_json::from_slice(message).unwrap_or(Notice::Other) {
            Notice::Welcome { place: Place::Game, .. } => {
                self.wish.built_ins.clear();
                self.say("You have your seat back.")
            }
            Notice::Welcome { place, .. } => return self.arrive(place, session),
            Notice::Queued { mode, waiting }
                if matches!(self.occupant, Occupant::Person(_)) || self.games_played == 0 =>
            {
                self.say(&format!(
                    "In the queue for {mode}: {waiting} of {} players are here.",
                    mode.seat_count()
                ))
            }
            Notice::Table { .. } if std::mem::take(&mut self.expects_old_table) => ControlFlow::Continue(()),
            Notice::Table { code, mode, seats, undecided, .. } => {
                self.wish.built_ins.drain(..).for_each(|fill| session.send(line(&fill)));
                self.show_table(shortened(&code, 40), mode, &seats, &undecided)
            }
            Notice::Rejected { detail, .. } => self.say(&shortened(&detail, 400)),
            Notice::Result { standing, transcript, .. } => {
                self.log.as_mut().map_or(Ok(()), |log| log.append(transcript.as_bytes()))?;
                if let Some(Standing { mode, rating, uncertainty, wins, games, .. }) = standing {
                    self.console.say(&format!(
                        "Rating in {mode}: {rating:.1} +/- {uncertainty:.1}, with {wins} of {games} won."
                    ));
                }
                self.games_played += 1;
                return self.go_on(session);
            }
            _ => ControlFlow::Continue(()),
        })
    }

    fn show_table(
        &mut self,
        code: String,
        mode: Mode,
        seats: &[Option<String>],
        undecided: &[String],
    ) -> ControlFlow<()> {
        let shown = |name: &String| shortened(name, 30);
        let present: Vec<String> = seats.iter().flatten().map(shown).collect();
        let earlier = self.table.replace((code.clone(), present.clone())).filter(|(known, _)| *known == code);
        let gone: Vec<&String> =
            earlier.iter().flat_map(|(_, names)| names).filter(|name| !present.contains(name)).collect();
        if !gone.is_empty() {
            self.console
                .say(&format!("{} left. Wait for someone else, or press Ctrl-C.", list(&gone, "and")));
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
        if !undecided.is_empty() {
            self.console.say(&format!("Waiting for {}.", list(undecided.iter().map(shown), "and")));
        }
        ControlFlow::Continue(())
    }

    /// We have logged in, and are not in a game.
    fn arrive(&mut self, place: Place, session: &Session) -> Result<ControlFlow<()>> {
        let was_playing = self.game.take().is_some();
        if was_playing {
            self.console.say("That game is over. If it was finished, `dekabes ladder --name` fetches it; if not, it does not count.");
        }
        self.expects_old_table = place == Place::Table && self.table.is_none();
        match (place, self.table.is_some()) {
            (Place::Lobby, true) => return Err(Error::Host("the table has closed".to_owned())),
            _ if was_playing => return self.go_on(session),
            (_, true) => session.send(line(&Request::Rematch)),
            (_, false) => session.send(line(&self.wish.request)),
        }
        Ok(ControlFlow::Continue(()))
    }

    /// After a game: asks for another, if one is wanted.
    fn go_on(&mut self, session: &Session) -> Result<ControlFlow<()>> {
        self.game = None;
        let is_public = matches!(self.wish.request, Request::Queue { .. });
        let wants_more = match &self.occupant {
            Occupant::Person(human) => human.agrees(
                &mut self.console,
                if is_public { "Another game?" } else { "A rematch?" },
                |_, _| {},
            )?,
            Occupant::Bot { games, .. } => self.games_played < *games,
        };
        if !wants_more {
            return Ok(ControlFlow::Break(()));
        }
        self.bot()?;
        session.send(line(if is_public { &self.wish.request } else { &Request::Rematch }));
        Ok(ControlFlow::Continue(()))
    }

    fn follow(&mut self, event: &SeatEvent) -> Result<()> {
        if let SeatEvent::GameStart { game: number, mode, seat, .. } = *event {
            let known = self.game.take().filter(|game| game.number == number);
            let game = known.unwrap_or(Following {
                number,
                seat,
                side: mode.side_of(seat),
                events_seen: 0,
                events_told: 0,
                answered: None,
            });
            self.game = Some(Following { events_told: 0, ..game });
        }
        let Some(game) = &mut self.game else { return Ok(()) };
        game.events_told += 1;
        if game.events_told <= game.events_seen {
            return Ok(());
        }
        game.events_seen += 1;
        match &mut self.occupant {
            Occupant::Person(human) => {
                if game.events_seen == 1 {
                    **human = Human::new(true, true);
                }
                human.hear(event, Some(&mut self.console));
                // The others may take a while, and there is no prompt until our turn.
                if let SeatEvent::RoundStart { opener, .. } = *event
                    && opener != game.seat
                {
                    human.show_board(&mut self.console, None);
                    self.console.say(&format!("Waiting for {} to open.", human.table.name(opener)));
                }
            }
            Occupant::Bot { copy, .. } => {
                copy.iter_mut().filter(|bot| bot.wishes().events).for_each(|bot| bot.observe(event));
                match *event {
                    SeatEvent::Forfeit { seat, reason } if seat == game.seat => {
                        *copy = None;
                        self.console.say(&format!("Game {}: forfeited ({reason}).", game.number));
                    }
                    SeatEvent::GameEnd(end) => {
                        let has_won = end.winner == Some(game.side);
                        self.console.say(&format!(
                            "Game {}: {}.",
                            game.number,
                            if has_won { "won" } else { "not won" }
                        ));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn take_turn(&mut self, turn: Turn<'static>, session: &Session) -> Result<ControlFlow<()>> {
        let id = turn.own.id;
        if self
            .game
            .as_ref()
            .and_then(|game| game.answered.as_ref())
            .is_none_or(|(answered, _)| *answered != id)
        {
            let answer = match self.decide(turn, session)? {
                Answer::Given(answer) => answer,
                Answer::TooLate => return Ok(ControlFlow::Continue(())),
                Answer::Leaving => {
                    self.console.say("Your seat is kept for a short while. Join again to go on.");
                    return Ok(ControlFlow::Break(()));
                }
            };
            let mut reply = Vec::new();
            match answer {
                Err(Fault { reason, detail }) if reason != Reason::Resigned => {
                    write_line(&mut reply, &BotFailure { id: Some(id), reason, detail });
                }
                answer => write_reply(&mut reply, id, &answer),
            }
            self.game.iter_mut().for_each(|game| game.answered = Some((id, reply.clone())));
        }
        self.game
            .iter()
            .filter_map(|game| game.answered.as_ref())
            .for_each(|(_, reply)| session.send(reply.clone()));
        Ok(ControlFlow::Continue(()))
    }

    fn decide(&mut self, mut turn: Turn<'static>, session: &Session) -> Result<Answer> {
        let allowed = Duration::from_millis(turn.time_ms().into());
        let own_limit = match &mut self.occupant {
            Occupant::Bot { hosting, .. } => hosting.time.per_move,
            Occupant::Person(human) => {
                human.show_board(&mut self.console, Some(&turn));
                self.console.say(&format!("You have {} seconds.", allowed.as_secs_f64().round()));
                let decision =
                    session.prompting(|is_too_late| human.decide(&mut self.console, &turn, is_too_late));
                return Ok(match decision? {
                    Decision::Play(chosen) => {
                        human.remember(&turn, chosen);
                        Answer::Given(Ok(chosen.into()))
                    }
                    Decision::Resign => Answer::Given(Err(Fault::resigned())),
                    Decision::TooLate => Answer::TooLate,
                    Decision::Quit | Decision::Undo | Decision::Save(_) => Answer::Leaving,
                });
            }
        };
        let mut clock = Clock::new(TimeControl {
            per_move: Some(own_limit.unwrap_or(allowed).min(allowed)),
            bank: Duration::ZERO,
        });
        turn.own.time_ms = clock.time_ms();
        let Some(bot) = self.bot()? else { return Ok(Answer::Leaving) };
        match bot.choose(&turn, &mut clock) {
            Ok(attempt) => Ok(Answer::Given(Ok(attempt))),
            Err(Failure::Stop(error)) => Err(error),
            Err(Failure::Fault(fault)) => {
                let report = format!("{}: {}\n{}", fault.reason, fault.detail, bot.dismiss());
                self.console.say(report.trim_end());
                Ok(Answer::Given(Err(fault)))
            }
        }
    }
}
