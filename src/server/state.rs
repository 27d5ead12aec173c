//! What all of the server's tasks share.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;
use tokio::time::Instant;

use super::codes::Transfers;
use super::games::{BuiltinRunner, ServerGame};
use super::lobby::{Lobby, Stored};
use super::rate_limiter::RateLimiter;
use super::settings::Settings;
use super::storage::{Database, DatabaseError, Journal};
use crate::sys::{Error, Result};
use crate::table::stored::now_ms;

/// How long starting or stopping waits for another program to unlock the database.
const MAX_WAIT: Duration = Duration::from_secs(5);

/// No two locks are held at once, except that the lobby takes a game's or the journal's while it holds its own.
pub struct ServerState {
    pub settings: Settings,
    /// Since the Unix epoch.
    pub started_ms: u64,
    /// The address of its page, as `hello` gives it.
    pub page: OnceLock<String>,
    pub database: Database,
    pub journal: Arc<Journal>,
    pub lobby: Mutex<Lobby>,
    pub rate_limiter: Mutex<RateLimiter>,
    pub transfers: Mutex<Transfers>,
    pub builtins: BuiltinRunner,
}

impl ServerState {
    /// Opens the database, and takes up its tables and games. The lobby sends each game to `new_games` to be played.
    pub async fn open(settings: Settings, new_games: UnboundedSender<ServerGame>) -> Result<Self> {
        if Journal::has_changes_in(&settings.data) && !Database::is_in(&settings.data) {
            let folder = settings.data.display();
            return Err(Error::Input(format!(
                "{folder} has a journal, but its database is missing or empty. Put that back, or empty the folder to start anew"
            )));
        }
        let database = Database::open(&settings.data)?;
        let unusable = |cause| Error::Input(format!("cannot use {}: {cause}", settings.data.display()));
        let journal = Arc::new(Journal::open(&settings.data).map_err(DatabaseError::from).map_err(unusable)?);
        journal.empty_into(&database, Some(Instant::now() + MAX_WAIT)).await.map_err(unusable)?;
        let stored = database.read(Stored::read).await.map_err(unusable)?;
        let mut lobby = Lobby::new(&settings, Arc::clone(&journal), new_games);
        lobby.restore(stored);
        Ok(Self {
            lobby: lobby.into(),
            started_ms: now_ms(),
            page: OnceLock::new(),
            database,
            journal,
            rate_limiter: RateLimiter::new(settings.limits).into(),
            transfers: Mutex::default(),
            builtins: BuiltinRunner::new(),
            settings,
        })
    }

    /// Leaves everything in the database's one file. If that fails, the next start finds the rest in the journal.
    pub async fn close(&self) {
        let _ = self.journal.empty_into(&self.database, Some(Instant::now() + MAX_WAIT)).await;
    }
}
