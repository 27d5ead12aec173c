//! The lobby's members and tables.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedSender;

use super::chat::ChatLimit;
use super::private_table::PrivateTable;
use super::queues::Queues;
use crate::server::codes::CodeKey;
use crate::server::games::{SeatHandle, ServerGame};
use crate::server::outbox::Outbox;
use crate::server::participant::{AccountId, ClientProfile};
use crate::server::settings::Settings;
use crate::server::storage::Journal;
use crate::table::lobby::{Notice, Place, Refusal};

pub struct Lobby {
    pub(super) members: HashMap<AccountId, Member>,
    pub(super) queues: Queues,
    pub(super) tables: HashMap<CodeKey, PrivateTable>,
    /// A game that ended while the account was disconnected, until it next logs in.
    pub(super) missed_games: HashMap<AccountId, EndedGame>,
    pub(super) highest_game_number: u64,
    pub(super) new_games: UnboundedSender<ServerGame>,
    pub(super) journal: Arc<Journal>,
    pub(super) grace: Duration,
    pub(super) move_time: Duration,
    pub(super) max_move_time: Duration,
}

#[derive(Clone, Copy)]
pub struct EndedGame {
    pub number: u64,
    /// Whether it was stopped because every client had left it.
    pub is_abandoned: bool,
}

/// An account that is connected, or whose place is being kept.
pub(super) struct Member {
    pub profile: ClientProfile,
    /// `None` while it is disconnected.
    pub outbox: Option<Outbox>,
    /// `None` while it is connected, and again once its grace time is over.
    pub disconnected_at: Option<Instant>,
    /// The private table that it sits at or watches, during that table's games too.
    pub table: Option<CodeKey>,
    pub seat: Option<SeatHandle>,
    /// The accounts at its public table. They can chat until they move on, so also just after the game.
    pub public_table: Option<Arc<[AccountId]>>,
    /// The game that it has finished, until it moves on.
    pub last_game: Option<u64>,
    pub chat_limit: ChatLimit,
}

impl Lobby {
    pub fn new(settings: &Settings, journal: Arc<Journal>, new_games: UnboundedSender<ServerGame>) -> Self {
        let Settings { grace, move_time, max_move_time, .. } = *settings;
        Self {
            members: HashMap::new(),
            queues: Queues::new(settings.fill_after),
            tables: HashMap::new(),
            missed_games: HashMap::new(),
            highest_game_number: 0,
            new_games,
            journal,
            grace,
            move_time,
            max_move_time,
        }
    }

    /// A new member has just lost its connection, as all have when the server starts.
    pub(super) fn member_for(&mut self, profile: &ClientProfile) -> &mut Member {
        self.members.entry(profile.account).or_insert_with(|| Member {
            profile: profile.clone(),
            outbox: None,
            disconnected_at: Some(Instant::now()),
            table: None,
            seat: None,
            public_table: None,
            last_game: None,
            chat_limit: ChatLimit::default(),
        })
    }

    /// `None` if a newer connection has replaced `outbox`.
    pub(super) fn connected_member(&mut self, account: AccountId, outbox: &Outbox) -> Option<&mut Member> {
        let member = self.members.get_mut(&account)?;
        member.outbox.as_ref()?.is_same_connection(outbox).then_some(member)
    }

    pub(super) fn outbox_of(&self, account: AccountId) -> Option<&Outbox> {
        self.members.get(&account)?.outbox.as_ref()
    }

    pub(super) fn table_of(&mut self, account: AccountId) -> Result<&mut PrivateTable, Refusal> {
        let table = self.members.get(&account).and_then(|member| self.tables.get_mut(member.table.as_ref()?));
        table.ok_or_else(|| Refusal::bad_request("you are not at a private table"))
    }

    pub(super) fn notify_all(&self, accounts: &[AccountId], notice: &Notice) {
        let outboxes = accounts.iter().filter_map(|&account| self.outbox_of(account));
        outboxes.for_each(|outbox| outbox.notify(notice));
    }

    pub(super) fn announce_table(&self, key: &CodeKey) {
        let table = &self.tables[key];
        self.notify_all(&table.everyone(), &Notice::PrivateTable(table.state()));
    }
}

impl Member {
    pub fn place(&self) -> Place {
        match (&self.seat, &self.table) {
            (Some(_), _) => Place::Game,
            (None, Some(_)) => Place::PrivateTable,
            (None, None) => Place::Lobby,
        }
    }
}
