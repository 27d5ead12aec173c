//! Starting and ending games, and taking up the tables and games from before a restart.

use std::sync::Arc;

use super::chat::{ChatLine, ChatLog};
use super::private_table::{Absence, PrivateTable};
use super::state::{EndedGame, Lobby};
use crate::ai::Builtin;
use crate::game::{GameEnd, Mode, Purpose, RngKey, Rules};
use crate::server::codes::CodeKey;
use crate::server::games::{GameSetup, ServerGame, StoredAnswer};
use crate::server::participant::{AccountId, Participant};
use crate::server::storage::{Change, LiveGame, StandingTable, Store, json};
use crate::sys::random_bytes;
use crate::table::lobby::{Notice, Refusal, RefusalCode, Standing, to_line};

pub enum Ending {
    /// `standings` is by seat, each with the change in its rating.
    Stored {
        transcript: String,
        standings: Vec<Option<(Standing, f64)>>,
    },
    Abandoned,
    Failed,
}

/// What a lobby had when the server stopped.
pub struct Stored {
    highest_game_number: u64,
    tables: Vec<StandingTable<PrivateTable, ChatLine>>,
    games: Vec<LiveGame<GameSetup, StoredAnswer>>,
}

impl Stored {
    pub fn read(store: &Store) -> rusqlite::Result<Self> {
        Ok(Self {
            highest_game_number: store.highest_game_number()?,
            tables: store.standing_tables()?,
            games: store.live_games()?,
        })
    }
}

impl Lobby {
    pub fn restore(&mut self, stored: Stored) {
        self.highest_game_number = stored.highest_game_number;
        for StandingTable { state: mut table, chat } in stored.tables {
            table.chat = ChatLog(chat.into());
            for client in table.clients().cloned().collect::<Vec<_>>() {
                table.set_absence(client.account, Some(Absence::Short));
                self.member_for(&client).table = Some(table.key());
            }
            self.tables.insert(table.key(), table);
        }
        for LiveGame { number, setup, answers, finished } in stored.games {
            let mut game = self.seat_players(number, setup);
            match finished {
                Some(stored) => {
                    let ending = Ending::Stored { transcript: stored.transcript, standings: Vec::new() };
                    self.end_game(number, game.setup(), ending);
                }
                None => {
                    game.resume(answers);
                    let _ = self.new_games.send(game);
                }
            }
        }
    }

    pub(super) fn start_public_game_if_ready(&mut self, mode: Mode) -> Result<(), Refusal> {
        if !self.queues.is_ready(mode) {
            return Ok(());
        }
        let key = new_key()?;
        let client = |account| Participant::Client(self.members[&account].profile.clone());
        let mut participants: Vec<Participant> = self.queues.take(mode).map(client).collect();
        participants.resize(mode.seat_count(), Participant::Builtin(Builtin::Smart));
        RngKey(key).stream(Purpose::Tables, 0).shuffle(&mut participants);
        let move_ms = self.move_time.as_millis() as u64;
        let rules = Rules::default();
        self.start_game(
            GameSetup { mode, rules, table: None, move_ms, has_cover: false, participants, key },
            None,
        );
        Ok(())
    }

    /// The table must be full.
    pub(super) fn start_private_game(&mut self, code: &CodeKey) -> Result<(), Refusal> {
        let table = self.tables.get_mut(code).expect("it was just seen");
        let setup = table.begin_game(new_key()?);
        let stored = table.stored_as_used();
        self.start_game(setup, Some(stored));
        Ok(())
    }

    fn start_game(&mut self, setup: GameSetup, table: Option<Change>) {
        self.highest_game_number += 1;
        let number = self.highest_game_number;
        let mut changes = vec![Change::Game { game: number as i64, setup: json(&setup) }];
        changes.extend(table);
        self.journal.add(&changes);
        let game = self.seat_players(number, setup);
        // This fails only when the server is stopping.
        let _ = self.new_games.send(game);
    }

    fn seat_players(&mut self, number: u64, setup: GameSetup) -> ServerGame {
        let outbox = |participant: &Participant| self.outbox_of(participant.account()?).cloned();
        let outboxes = setup.participants.iter().map(outbox).collect();
        let (game, seats) = ServerGame::new(number, setup, outboxes);
        let setup = game.setup();
        let public_table: Option<Arc<[AccountId]>> =
            setup.table.is_none().then(|| seats.iter().map(|&(account, _)| account).collect());
        for (client, (_, seat)) in setup.participants.iter().filter_map(Participant::client).zip(seats) {
            let member = self.member_for(client);
            // Before a restart, someone may have forfeited this game and moved on.
            if member.table == setup.table {
                member.seat = Some(seat);
                member.public_table.clone_from(&public_table);
            }
        }
        if let Some(table) = setup.table.as_ref().and_then(|code| self.tables.get_mut(code)) {
            let broadcast = table.game.insert(game.broadcast()).clone();
            if table.is_started_by_host() {
                broadcast.pause_when_deserted();
            }
            for watcher in table.watcher_accounts() {
                self.outbox_of(watcher).cloned().into_iter().for_each(|outbox| broadcast.add_watcher(outbox));
            }
        }
        game
    }

    /// Frees the game's players and sends each its last lines, in one step, so that a request that a client
    /// makes on reading them is not refused as `in_game`.
    pub fn end_game(&mut self, number: u64, setup: &GameSetup, ending: Ending) {
        let mut changes = vec![Change::GameOver { game: number as i64 }];
        let mut tally = None;
        let mut watchers = Vec::new();
        let table = setup.table.as_ref().and_then(|code| self.tables.get_mut(code));
        let announces_table = table.as_ref().is_some_and(|table| table.is_started_by_host());
        if let Some(table) = table {
            table.game = None;
            tally = ending.game_end().map(|end| table.count_game(number, end.winner));
            watchers = table.watcher_accounts();
            changes.push(table.stored_as_used());
        }
        self.journal.add(&changes);

        let missed = EndedGame { number, is_abandoned: matches!(ending, Ending::Abandoned) };
        for (seat, participant) in setup.participants.iter().enumerate() {
            if let Some(member) = participant.account().and_then(|account| self.members.get_mut(&account))
                && member.seat.take_if(|seat| seat.game_number() == number).is_some()
            {
                member.last_game = Some(number);
                match &member.outbox {
                    Some(outbox) => outbox.send(ending.last_lines(number, Some(seat), &tally)),
                    None => _ = self.missed_games.insert(member.profile.account, missed),
                }
            }
        }
        for outbox in watchers.into_iter().filter_map(|account| self.outbox_of(account)) {
            outbox.send(ending.last_lines(number, None, &tally));
        }
        if let Some(code) = setup.table.as_ref().filter(|_| announces_table) {
            self.announce_table(code);
        }
    }
}

impl Ending {
    /// A transcript's last line is its `game_end`.
    fn game_end_line(&self) -> Option<&str> {
        if let Self::Stored { transcript, .. } = self { transcript.lines().next_back() } else { None }
    }

    fn game_end(&self) -> Option<GameEnd> {
        serde_json::from_str(self.game_end_line()?).ok()
    }

    /// For a seat, or for a watcher.
    fn last_lines(&self, game: u64, seat: Option<usize>, tally: &Option<Vec<u32>>) -> Vec<u8> {
        let last = match self {
            Self::Stored { transcript, standings } => {
                let (standing, rating_change) = seat.and_then(|seat| standings.get(seat)?.clone()).unzip();
                let transcript = transcript.clone();
                Notice::Result { game, standing, rating_change, tally: tally.clone(), transcript }
            }
            Self::Abandoned => Notice::Error(
                RefusalCode::Abandoned.because(format_args!("game {game} is over: everyone had left it")),
            ),
            Self::Failed => {
                Notice::Error(Refusal::server_failed("the game could not be finished, so it does not count"))
            }
        };
        let game_end = self.game_end_line().map(|line| format!("{line}\n")).unwrap_or_default();
        [game_end.into_bytes(), to_line(&last)].concat()
    }
}

fn new_key() -> Result<[u8; 32], Refusal> {
    random_bytes().map_err(Refusal::server_failed)
}
