//! A client's visit: its coming and going, and what it asks for.

use std::time::{Duration, Instant};

use super::chat::{self, ChatLine};
use super::private_table::{Absence, TableOptions};
use super::state::{EndedGame, Lobby, Member};
use crate::game::{Mode, Rules};
use crate::server::games::SeatHandle;
use crate::server::outbox::Outbox;
use crate::server::participant::{AccountId, ClientProfile};
use crate::table::lobby::{Notice, OnlinePlayer, Refusal, RefusalCode, Request, Speech, Welcome};

const MAX_LISTED: usize = 200;

impl Lobby {
    /// Gives the account's place to a new connection, and closes any older one.
    pub fn connect(&mut self, profile: ClientProfile, outbox: &Outbox, welcome: Welcome) {
        let account = profile.account;
        self.end_wait(account);
        if let Ok(table) = self.table_of(account) {
            table.update_profile(&profile);
        }
        self.set_absence(account, None);
        let table = self.table_of(account).ok().map(|table| table.state());
        let member = self.member_for(&profile);
        member.profile = profile;
        member.disconnected_at = None;
        member.last_game = welcome.missed.as_ref().map(|missed| missed.game).or(member.last_game);
        if let Some(older) = member.outbox.replace(outbox.clone()) {
            older.close(RefusalCode::Replaced.because("this name has connected from somewhere else"));
        }
        let welcome = Welcome { place: member.place(), table: table.clone(), ..welcome };
        outbox.notify(&Notice::Welcome(Box::new(welcome)));
        match (&member.seat, table) {
            (Some(seat), _) => seat.set_connection(Some(outbox.clone())),
            (None, Some(table)) => outbox.notify(&Notice::PrivateTable(table)),
            (None, None) => {}
        }
        self.send_past_chat(account);
    }

    /// The account keeps any seat that it has.
    pub fn disconnect(&mut self, account: AccountId, outbox: &Outbox) {
        if self.connected_member(account, outbox).is_none() {
            return;
        }
        self.end_wait(account);
        let member = self.members.get_mut(&account).expect("it was just seen");
        member.outbox = None;
        member.disconnected_at = Some(Instant::now());
        if let Some(seat) = &member.seat {
            seat.set_connection(None);
        }
        self.set_absence(account, Some(Absence::Short));
    }

    /// A place in a queue, or among a table's watchers, lasts only as long as its connection.
    fn end_wait(&mut self, account: AccountId) {
        self.queues.remove(account);
        if self.table_of(account).is_ok_and(|table| table.seat_of(account).is_none()) {
            self.leave(account);
        }
    }

    pub fn seat_of(&mut self, account: AccountId, outbox: &Outbox) -> Option<&SeatHandle> {
        self.connected_member(account, outbox)?.seat.as_ref()
    }

    pub fn take_missed_game(&mut self, account: AccountId) -> Option<EndedGame> {
        self.missed_games.remove(&account)
    }

    /// The number of the game that ended last at the account's table, public or private.
    pub fn last_game_of(&mut self, account: AccountId) -> Option<u64> {
        match self.table_of(account) {
            Ok(table) => table.last_game(),
            Err(_) => self.members.get(&account)?.last_game,
        }
    }

    pub fn is_queued(&self, account: AccountId) -> bool {
        self.queues.contains(account)
    }

    /// Whether the account is in a game, watches a table, or has asked for a game and is waiting for other players.
    pub fn is_playing_or_waiting(&self, account: AccountId) -> bool {
        let Some(member) = self.members.get(&account) else { return false };
        let table = member.table.as_ref().and_then(|key| self.tables.get(key));
        member.seat.is_some()
            || table.is_some_and(|table| !table.is_undecided(account))
            || self.is_queued(account)
    }

    pub fn handle(&mut self, account: AccountId, outbox: &Outbox, request: Request) -> Result<(), Refusal> {
        let Some(member) = self.connected_member(account, outbox) else { return Ok(()) };
        // A player who has forfeited may leave while the others play on.
        if matches!(request, Request::Leave)
            && let Some(seat) = member.seat.take_if(|seat| seat.has_forfeited())
        {
            seat.set_connection(None);
        }
        match (request, &member.seat) {
            (Request::Away, Some(seat)) => seat.set_covered(true),
            (Request::Back, Some(seat)) => seat.set_covered(false),
            (Request::Away | Request::Back, None) => {}
            (Request::Start, Some(seat)) => seat.go_on(),
            (Request::Chat(speech), _) => self.chat(account, speech)?,
            (_, Some(_)) => return Err(RefusalCode::InGame.because("finish your game first")),
            (Request::Queue { mode }, None) => {
                self.leave(account);
                outbox.notify(&Notice::Queued { mode, waiting: self.queues.add(mode, account) });
                self.start_public_game_if_ready(mode)?;
            }
            (Request::Host { mode, rules, seat, move_ms, cover, start }, None) => {
                let has_cover = cover.unwrap_or(member.profile.is_person);
                let options = TableOptions {
                    mode,
                    rules: Rules::default().with(&rules).map_err(Refusal::bad_request)?,
                    move_ms: self.private_move_time(move_ms)?.as_millis() as u64,
                    has_clock: move_ms != Some(0),
                    has_cover,
                    start,
                };
                self.host(account, options, seat)?;
            }
            (Request::Join { code, seat, partner }, None) => {
                self.join(account, &code, seat, partner.as_deref())?
            }
            (Request::Watch { code }, None) => self.watch(account, &code)?,
            (Request::Fill { bot, seat }, None) => {
                self.change_table(account, |it| it.fill(account, &bot, seat))?
            }
            (Request::Swap { seats }, None) => self.change_table(account, |it| it.swap(account, seats))?,
            (Request::Rematch, None) => self.change_table(account, |it| it.accept_rematch(account))?,
            (Request::Free { seat }, None) => self.free(account, seat)?,
            (Request::Start, None) => self.start(account)?,
            (_, None) => self.leave(account),
        }
        Ok(())
    }

    pub fn who(&self) -> Notice {
        let mut connected: Vec<&Member> = self.members.values().filter(|it| it.outbox.is_some()).collect();
        connected.sort_unstable_by_key(|member| (!member.profile.is_person, &member.profile.name));
        let player = |it: &&Member| OnlinePlayer {
            name: it.profile.name.clone(),
            bot: !it.profile.is_person,
            place: it.place(),
        };
        let players = connected.iter().take(MAX_LISTED).map(player).collect();
        Notice::Who { players, online: connected.len(), queues: self.queues.lengths() }
    }

    /// Does what has come due with time.
    pub fn tick(&mut self) {
        for &mode in Mode::ALL {
            // After a failure the queue is unchanged, so the next tick tries again.
            let _ = self.start_public_game_if_ready(mode);
        }
        let mut long_gone = Vec::new();
        self.members.retain(|&account, member| {
            if member.disconnected_at.take_if(|at| at.elapsed() > self.grace).is_some() {
                long_gone.push(account);
            }
            let is_here = member.outbox.is_some() || member.disconnected_at.is_some();
            is_here || member.seat.is_some() || member.table.is_some()
        });
        long_gone.into_iter().for_each(|account| self.set_absence(account, Some(Absence::Long)));
        self.tend_tables();
    }

    /// Sends the speech to everyone at the speaker's table who wants chat, the speaker included.
    fn chat(&mut self, account: AccountId, speech: Speech) -> Result<(), Refusal> {
        let Some(speaker) = self.members.get_mut(&account) else { return Ok(()) };
        let public = speaker.public_table.clone();
        let mut listeners = match (&speaker.table, &public) {
            (Some(key), _) => self.tables[key].everyone(),
            (None, Some(accounts)) => accounts.to_vec(),
            (None, None) => return Err(Refusal::bad_request("you are not at a table")),
        };
        let from = speaker.profile.name.clone();
        let speech = chat::checked(speech, speaker.table.is_some())?;
        speaker.chat_limit.count()?;
        if let Some((key, table)) =
            speaker.table.as_ref().and_then(|key| Some((key, self.tables.get_mut(key)?)))
        {
            let line = table.chat.add(key, ChatLine { from: from.clone(), speech: speech.clone() });
            self.journal.add(&[line]);
        }
        let is_listening = |member: &Member| member.profile.wants_chat && member.public_table == public;
        listeners.retain(|account| self.members.get(account).is_some_and(is_listening));
        self.notify_all(&listeners, &Notice::Chat { from, speech, past: None });
        Ok(())
    }

    fn private_move_time(&self, move_ms: Option<u64>) -> Result<Duration, Refusal> {
        match move_ms.map(Duration::from_millis) {
            None => Ok(self.move_time),
            Some(Duration::ZERO) => Ok(self.max_move_time),
            Some(time) if time <= self.max_move_time => Ok(time),
            Some(_) => {
                let limit = humantime::format_duration(self.max_move_time);
                Err(RefusalCode::ClockTooLong.because(format_args!("a move may take at most {limit} here")))
            }
        }
    }
}
