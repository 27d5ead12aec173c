//! What all of the server's tasks share.

use std::sync::Mutex;

use tokio::sync::mpsc::UnboundedSender;

use super::games::{BuiltinRunner, ServerGame};
use super::lobby::Lobby;
use super::rate_limiter::RateLimiter;
use super::settings::Settings;
use super::store::{SharedStore, Store};
use crate::sys::Result;

/// No two locks are held at once, except that the lobby takes a game's lock while it holds its own.
pub struct ServerState {
    pub settings: Settings,
    /// Random, and as old as the database.
    pub id: String,
    pub store: SharedStore,
    pub lobby: Mutex<Lobby>,
    pub rate_limiter: Mutex<RateLimiter>,
    pub builtins: BuiltinRunner,
}

impl ServerState {
    /// Opens the database. The lobby will send each game that is ready to play to `new_games`.
    pub fn open(settings: Settings, new_games: UnboundedSender<ServerGame>) -> Result<Self> {
        let store = Store::open(&settings.data)?;
        Ok(Self {
            id: store.server_id.clone(),
            lobby: Lobby::new(&settings, store.last_game, new_games).into(),
            store: SharedStore::new(store),
            rate_limiter: RateLimiter::new(settings.limits).into(),
            builtins: BuiltinRunner::new(),
            settings,
        })
    }
}
