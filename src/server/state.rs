//! What all of the server's tasks share.

use std::sync::Mutex;
use std::time::UNIX_EPOCH;

use tokio::sync::mpsc::UnboundedSender;

use super::codes::Transfers;
use super::database::Database;
use super::games::{BuiltinRunner, ServerGame};
use super::lobby::Lobby;
use super::rate_limiter::RateLimiter;
use super::settings::Settings;
use crate::sys::Result;

/// No two locks are held at once, except that the lobby takes a game's lock while it holds its own.
pub struct ServerState {
    pub settings: Settings,
    /// Since the Unix epoch.
    pub started_ms: u64,
    pub database: Database,
    pub lobby: Mutex<Lobby>,
    pub rate_limiter: Mutex<RateLimiter>,
    pub transfers: Mutex<Transfers>,
    pub builtins: BuiltinRunner,
}

impl ServerState {
    /// Opens the database. The lobby will send each game that is ready to play to `new_games`.
    pub fn open(settings: Settings, new_games: UnboundedSender<ServerGame>) -> Result<Self> {
        let database = Database::open(&settings.data)?;
        Ok(Self {
            lobby: Lobby::new(&settings, database.last_game, new_games).into(),
            started_ms: UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            database,
            rate_limiter: RateLimiter::new(settings.limits).into(),
            transfers: Mutex::default(),
            builtins: BuiltinRunner::new(),
            settings,
        })
    }
}
