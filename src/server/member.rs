//! An account that is connected, or whose place is being kept.

use std::sync::Arc;
use std::time::Instant;

use super::chat::ChatLimit;
use super::codes::CodeKey;
use super::games::SeatHandle;
use super::outbox::Outbox;
use super::participant::{AccountId, ClientProfile};
use crate::table::lobby::Place;

pub struct Member {
    pub profile: ClientProfile,
    /// `None` while it is disconnected.
    pub outbox: Option<Outbox>,
    pub disconnected_at: Option<Instant>,
    /// It stays at its private table during that table's games.
    pub table: Option<CodeKey>,
    pub seat: Option<SeatHandle>,
    /// The accounts at its public table. They can chat until they move on, so also just after the game.
    pub public_table: Option<Arc<[AccountId]>>,
    pub chat_limit: ChatLimit,
}

impl Member {
    pub fn new(profile: ClientProfile) -> Self {
        let (outbox, disconnected_at, table, seat, public_table, chat_limit) = Default::default();
        Self { profile, outbox, disconnected_at, table, seat, public_table, chat_limit }
    }

    pub fn place(&self) -> Place {
        match (&self.seat, &self.table) {
            (Some(_), _) => Place::Game,
            (None, Some(_)) => Place::PrivateTable,
            (None, None) => Place::Lobby,
        }
    }
}
