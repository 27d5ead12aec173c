//! A game in progress, and a remote seat as one more kind of player.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::connection::Outbox;
use super::store::Finished;
use super::{Server, lock};
use crate::ai::Builtin;
use crate::game::{
    Attempt, Event, FORMAT, Fault, GameRng, GameStart, Mode, Reason, RngKey, Rules, Seat, SeatEvent, Turn,
};
use crate::players::{
    BuiltinPlayer, Clock, Failure, Player, PlayerOptions, RefereeOptions, TimeControl, play_game,
};
use crate::protocol::lobby::{BotFailure, Notice, Refusal, line};
use crate::protocol::{Reply, write_event, write_line, write_turn};
use crate::sys::random_bytes;

/// The least that someone who has just come back gets for their move, if the clock is that long.
const TIME_ON_RETURN: Duration = Duration::from_secs(15);
const MAX_UNREAD_REPLIES: usize = 8;

#[derive(Clone)]
pub enum Participant {
    Remote { account: i64, name: String, is_person: bool, skips_forced: bool },
    Builtin(Builtin),
}

impl Participant {
    pub fn account(&self) -> Option<i64> {
        if let Self::Remote { account, .. } = self { Some(*account) } else { None }
    }

    /// No account's name can have a space, so none can pass for a built-in.
    pub fn name(&self) -> String {
        match self {
            Self::Remote { name, .. } => name.clone(),
            Self::Builtin(builtin) => format!("{builtin} (built-in)"),
        }
    }
}

pub struct Table {
    pub game: u64,
    pub mode: Mode,
    pub rules: Rules,
    pub is_rated: bool,
    pub participants: Vec<Participant>,
    pub live: Mutex<Live>,
    pub changed: Condvar,
}

#[derive(Default)]
pub struct Live {
    /// All but `game_end`, which nobody is told before the result is stored.
    events: Vec<Event>,
    chairs: [Chair; 4],
}

#[derive(Default)]
struct Chair {
    outbox: Option<Outbox>,
    /// When it last lost or regained its connection.
    since: Option<Instant>,
    /// The turn that it has yet to answer.
    asked: Option<Turn<'static>>,
    deadline: Option<Instant>,
    replies: VecDeque<Vec<u8>>,
    has_resigned: bool,
}

impl Chair {
    fn send(&self, lines: Vec<u8>) {
        self.outbox.iter().for_each(|outbox| outbox.send(lines.clone()));
    }

    fn send_turn(&mut self) {
        let (Some(turn), Some(deadline)) = (&mut self.asked, self.deadline) else { return };
        let left = deadline.saturating_duration_since(Instant::now());
        turn.own.time_ms = turn.own.time_ms.min(left.as_micros().div_ceil(1000) as u32);
        let mut message = Vec::new();
        write_turn(&mut message, turn);
        self.send(message);
    }
}

impl Table {
    /// Gives the seat a connection, and tells it the game so far; or takes its connection away.
    pub fn connect(&self, seat: Seat, outbox: Option<Outbox>) {
        let Live { events, chairs } = &mut *lock(&self.live);
        let connected = outbox.is_some();
        if !events.is_empty()
            && !has_forfeited(events, seat)
            && chairs[seat.index()].outbox.is_some() != connected
        {
            let others = self.mode.seats().filter(|&other| other != seat);
            others.for_each(|other| chairs[other.index()].send(line(&Notice::Presence { seat, connected })));
        }
        let chair = &mut chairs[seat.index()];
        (chair.outbox, chair.since) = (outbox, Some(Instant::now()));
        let mut story = Vec::new();
        events.iter().for_each(|event| write_line(&mut story, &SeatEvent::of(event, seat)));
        chair.send(story);
        // The game's thread sends any turn again, once it has set the clock.
        self.changed.notify_all();
    }

    pub fn has_forfeited(&self, seat: Seat) -> bool {
        has_forfeited(&lock(&self.live).events, seat)
    }

    /// Takes a line from a seat. Out of turn, only a resignation counts.
    pub fn hear(&self, seat: Seat, reply: Vec<u8>, is_resignation: bool) {
        let chair = &mut lock(&self.live).chairs[seat.index()];
        chair.has_resigned |= is_resignation;
        if chair.asked.is_some() && chair.replies.len() < MAX_UNREAD_REPLIES {
            chair.replies.push_back(reply);
            self.changed.notify_all();
        }
    }

    /// Plays the game and stores it. Returns what to tell each seat then.
    pub fn play(self: &Arc<Self>, server: &Server) -> Vec<Vec<u8>> {
        self.try_play(server).unwrap_or_else(|problem| {
            let _ = std::io::Write::write_all(
                &mut std::io::stderr(),
                format!("game {}: {problem}\n", self.game).as_bytes(),
            );
            let apology = Refusal::new(
                Refusal::SERVER_FAILED,
                "the game could not be finished and stored, so it does not count",
            );
            vec![line(&Notice::Error(apology)); self.participants.len()]
        })
    }

    fn try_play(self: &Arc<Self>, server: &Server) -> Result<Vec<Vec<u8>>, Box<dyn std::error::Error>> {
        let Self { game, mode, rules, is_rated, .. } = **self;
        let player = |(seat, participant): (Seat, &Participant)| -> Box<dyn Player> {
            match *participant {
                Participant::Builtin(builtin) => BuiltinPlayer::boxed(builtin),
                Participant::Remote { is_person, skips_forced, .. } => Box::new(RemotePlayer {
                    table: Arc::clone(self),
                    seat,
                    is_person,
                    skips_forced,
                    grace: server.settings.grace,
                }),
            }
        };
        let mut players: Vec<_> = mode.seats().zip(&self.participants).map(player).collect();
        let names = self.participants.iter().map(Participant::name).collect();
        let start = GameStart { format: FORMAT, game, set: None, mode, rules, seed: None, players: names };
        let options = RefereeOptions {
            time: TimeControl { per_move: Some(server.settings.move_time), bank: Duration::ZERO },
            anonymous: false,
        };
        let mut ending = None;
        play_game(
            start,
            GameRng::new(random_bytes().map(RngKey)?, 0, 0, None),
            &mut players,
            options,
            |event| match event {
                Event::GameEnd(_) => ending = Some(event.clone()),
                _ => self.announce(event),
            },
        )?;

        let events: Vec<Event> = lock(&self.live).events.iter().cloned().chain(ending.clone()).collect();
        let mut text = Vec::new();
        events.iter().for_each(|event| write_event(&mut text, event));
        let (transcript, accounts) = (
            String::from_utf8(text)?,
            self.participants.iter().map(Participant::account).collect::<Vec<_>>(),
        );
        let finished =
            Finished { game, mode, is_rated, accounts: &accounts, events: &events, transcript: &transcript };
        let standings = lock(&server.store).record(&finished)?;
        let farewell = |standing| {
            [line(&ending), line(&Notice::Result { game, standing, transcript: transcript.clone() })].concat()
        };
        Ok(standings.into_iter().map(farewell).collect())
    }

    fn announce(&self, event: &Event) {
        let live = &mut lock(&self.live);
        live.events.push(event.clone());
        self.mode.seats().for_each(|seat| live.chairs[seat.index()].send(line(&SeatEvent::of(event, seat))));
    }
}

fn has_forfeited(events: &[Event], seat: Seat) -> bool {
    events.iter().any(|event| matches!(event, Event::Forfeit { seat: loser, .. } if *loser == seat))
}

struct RemotePlayer {
    table: Arc<Table>,
    seat: Seat,
    is_person: bool,
    skips_forced: bool,
    grace: Duration,
}

impl RemotePlayer {
    /// `None` if the reply settles nothing.
    fn rule_on(&self, reply: &[u8], turn: &Turn, chair: &Chair) -> Option<Result<Attempt, Fault>> {
        let id = turn.own.id;
        // A client that has reconnected cannot know whether its last answer arrived.
        if serde_json::from_slice::<serde_json::Value>(reply)
            .is_ok_and(|it| it["id"].as_u64().is_some_and(|it| it < id.into()))
        {
            return None;
        }
        let judged =
            |attempt| turn.judge(attempt).map(|_| attempt).map_err(|rule| Fault::illegal(rule, turn.legal()));
        match Reply::parse(reply, turn).and_then(judged) {
            Err(Fault { reason: Reason::IllegalMove | Reason::BadReply, detail }) if self.is_person => {
                chair.send(line(&Notice::Rejected { id, detail }));
                None
            }
            Err(fault) if fault.reason == Reason::ScriptError => {
                let admitted = serde_json::from_slice(reply).map(|it: BotFailure| it.reason);
                Some(Err(Fault { reason: admitted.unwrap_or(fault.reason), ..fault }))
            }
            ruling => Some(ruling),
        }
    }
}

impl Player for RemotePlayer {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Attempt, Failure> {
        let (start, allowance) = (Instant::now(), clock.allowance().unwrap_or_default());
        // Coming back again and again must not stretch a turn for ever.
        let last_moment = start + allowance + self.grace;
        let (mut live, mut deadline, mut asked_of) = (lock(&self.table.live), start + allowance, None);
        let ruling = loop {
            let (chair, now) = (&mut live.chairs[self.seat.index()], Instant::now());
            if chair.has_resigned {
                break Err(Fault::resigned());
            }
            if let Some(reply) = chair.replies.pop_front() {
                match self.rule_on(&reply, turn, chair) {
                    Some(ruling) => break ruling,
                    None => continue,
                }
            }
            if chair.outbox.is_some() && asked_of != Some(chair.since) {
                deadline = deadline.max(now + allowance.min(TIME_ON_RETURN)).min(last_moment);
                (asked_of, chair.asked, chair.deadline) =
                    (Some(chair.since), Some(turn.to_owned()), Some(deadline));
                chair.send_turn();
            }
            let limit = if chair.outbox.is_some() {
                deadline
            } else {
                (chair.since.unwrap_or(start) + self.grace).min(last_moment)
            };
            match chair.outbox {
                _ if now < limit => {}
                Some(_) => break Err(clock.run_out("")),
                None => {
                    break Err(Fault::new(
                        Reason::Disconnect,
                        format_args!("gone for {}", humantime::format_duration(self.grace)),
                    ));
                }
            }
            live =
                self.table.changed.wait_timeout(live, limit - now).unwrap_or_else(PoisonError::into_inner).0;
        };
        let chair = &mut live.chairs[self.seat.index()];
        (chair.asked, chair.replies) = (None, VecDeque::new());
        Ok(ruling?)
    }

    fn options(&self) -> PlayerOptions {
        // The table itself tells every seat of every event.
        PlayerOptions { events: false, skip_forced: self.skips_forced }
    }
}
