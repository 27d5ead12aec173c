//! Who is where: in a queue, at a private table, or in a game. An account is in one place at most.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Instant;

use super::connection::Outbox;
use super::room::{Room, plain_code};
use super::table::{Participant, Table};
use super::{Server, lock};
use crate::ai::{Builtin, expert};
use crate::game::{Mode, Purpose, RngKey, Rules, Seat};
use crate::protocol::lobby::{Notice, Place, Refusal, Request, line};
use crate::sys::random_bytes;

const GAME_STACK_BYTES: usize = 512 << 10;

#[derive(Default)]
pub struct Lobby {
    members: HashMap<i64, Member>,
    /// Longest waiting first.
    queues: BTreeMap<Mode, Vec<(i64, Instant)>>,
    /// By plain code.
    rooms: HashMap<String, Room>,
    last_game: u64,
    /// By account: a game that ended while it was away, and that it has yet to hear of.
    pub missed_games: HashMap<i64, u64>,
}

struct Member {
    participant: Participant,
    /// Or since when it has had none.
    connection: Result<Outbox, Instant>,
    room: Option<String>,
    game: Option<(Arc<Table>, Seat)>,
}

impl Lobby {
    pub fn new(last_game: u64) -> Self {
        Self { last_game, ..Self::default() }
    }

    /// A new connection takes the account's place over from any older one.
    pub fn arrive(
        &mut self,
        account: i64,
        participant: Participant,
        outbox: &Outbox,
        welcome: impl FnOnce(Place) -> Notice,
    ) {
        self.dequeue(account);
        let absent = Member {
            participant: participant.clone(),
            connection: Err(Instant::now()),
            room: None,
            game: None,
        };
        let member = self.members.entry(account).or_insert(absent);
        member.participant = participant;
        if let Ok(older) = std::mem::replace(&mut member.connection, Ok(outbox.clone())) {
            older.dismiss(Refusal::new(Refusal::REPLACED, "this name has connected from somewhere else"));
        }
        let place = member.game.as_ref().map(|_| Place::Game).or(member.room.as_ref().map(|_| Place::Table));
        outbox.send(line(&welcome(place.unwrap_or(Place::Lobby))));
        match (&member.game, &member.room) {
            (Some((table, seat)), _) => table.connect(*seat, Some(outbox.clone())),
            (None, Some(code)) => outbox.send(line(&self.rooms[code].notice())),
            (None, None) => {}
        }
    }

    /// Its seat is kept for the grace time.
    pub fn lose(&mut self, account: i64, outbox: &Outbox) {
        let Some(member) = self.member_on(account, outbox) else { return };
        member.connection = Err(Instant::now());
        member.game.iter().for_each(|(table, seat)| table.connect(*seat, None));
        self.dequeue(account);
    }

    pub fn game_of(&mut self, account: i64, outbox: &Outbox) -> Option<(Arc<Table>, Seat)> {
        self.member_on(account, outbox)?.game.clone()
    }

    /// Whether the account has asked for a game and is playing it or waiting for others.
    pub fn is_engaged(&self, account: i64) -> bool {
        let Some(member) = self.members.get(&account) else { return false };
        let room = member.room.as_ref().and_then(|code| self.rooms.get(code));
        member.game.is_some()
            || room.is_some_and(|room| !room.undecided.contains(&account))
            || self.queues.values().flatten().any(|&(waiting, _)| waiting == account)
    }

    pub fn handle(
        &mut self,
        server: &Arc<Server>,
        account: i64,
        outbox: &Outbox,
        request: Request,
    ) -> Result<(), Refusal> {
        let Some(member) = self.member_on(account, outbox) else { return Ok(()) };
        // Whoever has forfeited need not watch the others play on.
        let may_go = |(table, seat): &mut (Arc<Table>, Seat)| {
            matches!(request, Request::Leave) && table.has_forfeited(*seat)
        };
        if let Some((table, seat)) = member.game.take_if(may_go) {
            table.connect(seat, None);
        }
        if member.game.is_some() {
            return Err(Refusal::new(Refusal::IN_GAME, "finish your game first"));
        }
        let (participant, own_room) = (member.participant.clone(), member.room.clone());
        let no_table = || Refusal::bad_request("you are not at a private table");
        let code = match request {
            Request::Queue { mode } => {
                self.leave(account);
                let queue = self.queues.entry(mode).or_default();
                queue.push((account, Instant::now()));
                outbox.send(line(&Notice::Queued { mode, waiting: queue.len() }));
                return self.seat_queue(server, mode);
            }
            Request::Host { mode, rules, seat } => {
                let room = Room::new(account, mode, &rules)?;
                let (code, seat) = (plain_code(&room.code), room.free_seat(seat, None)?);
                self.rooms.insert(code.clone(), room);
                self.sit(account, participant, code, seat)
            }
            Request::Join { code, seat, partner } => {
                let code = plain_code(&code);
                let room = self
                    .rooms
                    .get(&code)
                    .ok_or_else(|| Refusal::new(Refusal::WRONG_CODE, "there is no table with that code"))?;
                let held = room.seat_of(account).filter(|_| seat.is_none() && partner.is_none());
                let seat = held.map_or_else(|| room.free_seat(seat, partner.as_deref()), Ok)?;
                self.sit(account, participant, code, seat)
            }
            Request::Fill { bot, seat } => {
                let room =
                    own_room.as_ref().and_then(|code| self.rooms.get_mut(code)).ok_or_else(no_table)?;
                if room.host != account {
                    return Err(Refusal::bad_request("only the host fills seats"));
                }
                let builtin = Builtin::parse(&bot)
                    .and_then(Result::ok)
                    .filter(|it| !matches!(it, Builtin::Expert(n) if *n > expert::USUAL_EFFORT));
                let builtin = builtin.ok_or_else(|| {
                    Refusal::bad_request("the server's bots are random, greedy, smart and expert")
                })?;
                let seat = room.free_seat(seat.or(room.seat_for_a_built_in()), None)?;
                room.seats[seat] = Some(Participant::Builtin(builtin));
                plain_code(&room.code)
            }
            Request::Rematch => {
                let room =
                    own_room.as_ref().and_then(|code| self.rooms.get_mut(code)).ok_or_else(no_table)?;
                room.undecided.retain(|&other| other != account);
                plain_code(&room.code)
            }
            _ => {
                self.leave(account);
                return Ok(());
            }
        };
        self.tell_room(&code);
        let room = self.rooms.get_mut(&code).ok_or_else(no_table)?;
        let Some(participants) =
            room.seats.iter().cloned().collect::<Option<Vec<_>>>().filter(|_| room.undecided.is_empty())
        else {
            return Ok(());
        };
        room.undecided = room.accounts().collect();
        let (mode, rules) = (room.mode, room.rules);
        self.start(server, mode, rules, participants, false)
    }

    /// Fills the tables that have waited long enough, and forgets those who are not coming back.
    pub fn tick(&mut self, server: &Arc<Server>) {
        for &mode in Mode::ALL {
            // Those who could not be seated have been told.
            let _ = self.seat_queue(server, mode);
        }
        let is_gone = |member: &Member| {
            member.game.is_none()
                && member.connection.as_ref().is_err_and(|since| since.elapsed() > server.settings.grace)
        };
        for account in self
            .members
            .iter()
            .filter(|(_, member)| is_gone(member))
            .map(|(&account, _)| account)
            .collect::<Vec<_>>()
        {
            self.leave(account);
            self.members.remove(&account);
        }
    }

    fn member_on(&mut self, account: i64, outbox: &Outbox) -> Option<&mut Member> {
        self.members
            .get_mut(&account)
            .filter(|member| member.connection.as_ref().is_ok_and(|own| own.is(outbox)))
    }

    fn tell(&self, account: i64, lines: Vec<u8>) {
        if let Some(Member { connection: Ok(outbox), .. }) = self.members.get(&account) {
            outbox.send(lines);
        }
    }

    fn tell_room(&self, code: &str) {
        self.rooms
            .get(code)
            .into_iter()
            .for_each(|room| room.accounts().for_each(|account| self.tell(account, line(&room.notice()))));
    }

    fn dequeue(&mut self, account: i64) {
        self.queues.values_mut().for_each(|queue| queue.retain(|&(waiting, _)| waiting != account));
    }

    fn leave(&mut self, account: i64) {
        self.dequeue(account);
        let Some(code) = self.members.get_mut(&account).and_then(|member| member.room.take()) else { return };
        let Some(room) = self.rooms.get_mut(&code) else { return };
        room.vacate(account);
        let heir = room.accounts().min_by_key(|&other| other != room.host);
        match heir {
            Some(host) => room.host = host,
            None => drop(self.rooms.remove(&code)),
        }
        self.tell_room(&code);
    }

    /// Moves to a free seat of the room with this code, and hands the code back.
    fn sit(&mut self, account: i64, participant: Participant, code: String, seat: usize) -> String {
        if self.members.get(&account).is_some_and(|member| member.room.as_ref() != Some(&code)) {
            self.leave(account);
        }
        if let Some((room, member)) = self.rooms.get_mut(&code).zip(self.members.get_mut(&account)) {
            room.vacate(account);
            (room.seats[seat], member.room) = (Some(participant), Some(code.clone()));
        }
        code
    }

    fn seat_queue(&mut self, server: &Arc<Server>, mode: Mode) -> Result<(), Refusal> {
        let queue = self.queues.entry(mode).or_default();
        let has_waited = queue
            .first()
            .zip(server.settings.fill_after)
            .is_some_and(|((_, since), patience)| since.elapsed() >= patience);
        if queue.len() < mode.seat_count() && !has_waited {
            return Ok(());
        }
        let key = random_bytes().map(RngKey).map_err(|error| Refusal::new(Refusal::SERVER_FAILED, error))?;
        let mut participants: Vec<Participant> =
            queue.drain(..).map(|(account, _)| self.members[&account].participant.clone()).collect();
        participants.resize(mode.seat_count(), Participant::Builtin(Builtin::Smart));
        key.stream(Purpose::Tables, 0).shuffle(&mut participants);
        self.start(server, mode, Rules::default(), participants, true)
    }

    fn start(
        &mut self,
        server: &Arc<Server>,
        mode: Mode,
        rules: Rules,
        participants: Vec<Participant>,
        is_rated: bool,
    ) -> Result<(), Refusal> {
        self.last_game += 1;
        let (live, changed) = Default::default();
        let table =
            Arc::new(Table { game: self.last_game, mode, rules, is_rated, participants, live, changed });
        for (seat, participant) in mode.seats().zip(&table.participants) {
            if let Some(member) = participant.account().and_then(|account| self.members.get_mut(&account)) {
                table.connect(seat, member.connection.clone().ok());
                member.game = Some((Arc::clone(&table), seat));
            }
        }
        let (server, played) = (Arc::clone(server), Arc::clone(&table));
        let spawned = std::thread::Builder::new().stack_size(GAME_STACK_BYTES).spawn(move || {
            let farewells = played.play(&server);
            lock(&server.lobby).finish(&played, farewells);
        });
        if spawned.is_err() {
            let apology = line(&Notice::Error(Refusal::new(
                Refusal::SERVER_FAILED,
                "the server has no room for another game",
            )));
            self.finish(&table, vec![apology; mode.seat_count()]);
        }
        Ok(())
    }

    /// Frees the players and tells them in one step, so that whatever they ask next finds them free.
    fn finish(&mut self, table: &Table, farewells: Vec<Vec<u8>>) {
        for (participant, farewell) in table.participants.iter().zip(farewells) {
            let Some(account) = participant.account() else { continue };
            let is_here =
                |member: &&mut Member| member.game.as_ref().is_some_and(|(it, _)| it.game == table.game);
            let Some(member) = self.members.get_mut(&account).filter(is_here) else { continue };
            member.game = None;
            if member.connection.is_err() {
                self.missed_games.insert(account, table.game);
            }
            self.tell(account, farewell);
        }
    }
}
