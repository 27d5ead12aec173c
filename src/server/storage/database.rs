//! Opens the SQLite file, and shares it among async tasks.
//!
//! It has a write-ahead log, so that a backup and a write never fail each other. The log is emptied after every
//! write, so that however the server stops, the main file alone has every name and result that a client was told of.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode};
use tokio::sync::Mutex;
use tokio::task::{JoinError, spawn_blocking};
use tokio::time::{Instant, sleep, timeout_at};

use super::store::Store;
use crate::sys::{Error, Result, folders, random_bytes};
use crate::table::lobby::Refusal;
use crate::text::hex;

const FILE_NAME: &str = "dekabes.sqlite";
/// Each makes its schema from the one before.
const SCHEMAS: [&str; 2] = [include_str!("schema-1.sql"), include_str!("schema-2.sql")];
/// How often a write is tried while another program holds the write lock.
const RETRY_EVERY: Duration = Duration::from_millis(20);
/// A write that has failed this many times is reported on stderr.
const TRIES_BEFORE_WARNING: u64 = 50;
/// How often we look for a log that could not be emptied at once.
const CHECK_LOG_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum DatabaseError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("its database is locked; try again later")]
    Locked,
    #[error(transparent)]
    Journal(#[from] std::io::Error),
    /// The query panicked, or the server is stopping.
    #[error(transparent)]
    Thread(#[from] JoinError),
}

impl From<DatabaseError> for Refusal {
    fn from(error: DatabaseError) -> Self {
        Self::server_failed(error)
    }
}

/// Queries run on blocking threads, and waiting for one takes no thread.
pub struct Database {
    /// A connection of its own, so that reads go on while a write waits for a lock.
    reader: Arc<Mutex<Store>>,
    writer: Arc<Mutex<Store>>,
    log_file: PathBuf,
    /// Random, and as old as the database.
    pub server_id: String,
    /// Keeps a second server out of the folder.
    _lock: File,
}

impl Database {
    pub fn open(folder: &Path) -> Result<Self> {
        folders::make_private(folder).map_err(|cause| unusable(folder, &cause))?;
        let lock = keep_servers_out(folder)?;
        let path = folder.join(FILE_NAME);
        let failed = |cause| cannot_open(&path, &cause);
        // It has the hands of the games in progress.
        folders::append_to_private(&path).map_err(|cause| unusable(folder, &cause))?;
        let writer = Connection::open(&path).map_err(failed)?;
        migrate(&writer, &path)?;
        // FULL, so that a result that was announced survives a power cut too.
        writer
            .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
            .map_err(failed)?;
        // `write` does the waiting instead, as SQLite's own wait holds a thread and ends in a failure.
        writer.busy_timeout(Duration::ZERO).map_err(failed)?;
        let reader = Connection::open(&path).map_err(failed)?;
        let server_id = reader.query_row("SELECT id FROM server", [], |row| row.get(0)).map_err(failed)?;
        let [reader, writer] = [reader, writer].map(|it| Arc::new(Mutex::new(Store::new(it))));
        let log_file = folder.join("dekabes.sqlite-wal");
        Ok(Self { reader, writer, log_file, server_id, _lock: lock })
    }

    pub fn is_in(folder: &Path) -> bool {
        folders::has_contents(&folder.join(FILE_NAME))
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Store) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, DatabaseError> {
        let store = Arc::clone(&self.reader).lock_owned().await;
        Ok(spawn_blocking(move || query(&store)).await??)
    }

    /// Writes happen in the order asked. While another program holds the write lock, this waits until
    /// `deadline`, or for ever if there is none. After [`DatabaseError::Locked`], nothing has been written.
    pub async fn write<T: Send + 'static>(
        &self,
        deadline: Option<Instant>,
        mut change: impl Fn(&mut Store) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, DatabaseError> {
        let our_turn = Arc::clone(&self.writer).lock_owned();
        let mut store = until(deadline, our_turn).await.ok_or(DatabaseError::Locked)?;
        for tries in 1.. {
            let outcome;
            (outcome, store, change) = spawn_blocking(move || (change(&mut store), store, change)).await?;
            match outcome {
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {}
                outcome => {
                    // The writes that are queued go first, so that a burst of them empties the log once.
                    drop(store);
                    until(deadline, self.empty_log()).await;
                    return Ok(outcome?);
                }
            }
            if tries == TRIES_BEFORE_WARNING {
                let _ = writeln!(std::io::stderr(), "waiting for another program to unlock the database");
            }
            sleep(RETRY_EVERY).await;
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Err(DatabaseError::Locked)
    }

    /// Empties a log that an earlier server has left, or that another program's read has held up. It never ends.
    pub async fn keep_log_empty(&self) {
        loop {
            self.empty_log().await;
            sleep(CHECK_LOG_EVERY).await;
        }
    }

    async fn empty_log(&self) {
        let mut writer = Arc::clone(&self.writer).lock_owned().await;
        if !folders::has_contents(&self.log_file) {
            return;
        }
        // A read of our own would hold it up too.
        let _no_reads = self.reader.lock().await;
        // After a failure the log still has everything, and `keep_log_empty` tries again.
        let _ = spawn_blocking(move || writer.checkpoint()).await;
    }
}

/// For a command that may run while a server does. It makes no database where there is none.
pub fn open_beside_server(folder: &Path) -> Result<Store> {
    let path = folder.join(FILE_NAME);
    if !Database::is_in(folder) {
        return Err(Error::Input(format!(
            "{} has no server's data; name its folder with --data",
            folder.display()
        )));
    }
    let database = Connection::open(&path).map_err(|cause| cannot_open(&path, &cause))?;
    if schema_of(&database, &path)? < SCHEMAS.len() {
        let _lock = keep_servers_out(folder)
            .map_err(|error| Error::Input(format!("{error}; it is an older release, so restart it first")))?;
        migrate(&database, &path)?;
    }
    Ok(Store::new(database))
}

/// For as long as the file is open.
fn keep_servers_out(folder: &Path) -> Result<File> {
    let lock = File::create(folder.join("lock")).map_err(|cause| unusable(folder, &cause))?;
    if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
        return Err(Error::Input(format!("another dekabes is serving {}", folder.display())));
    }
    Ok(lock)
}

/// 0 for a new file.
fn schema_of(database: &Connection, path: &Path) -> Result<usize> {
    let found = database.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
    let found = found.map_err(|cause| cannot_open(path, &cause))? as usize;
    if found > SCHEMAS.len() {
        let (path, newest) = (path.display(), SCHEMAS.len());
        return Err(Error::Input(format!(
            "{path} has schema {found}, and this dekabes reads schema {newest}; upgrade it"
        )));
    }
    Ok(found)
}

/// Brings it to the newest schema, in one transaction.
fn migrate(database: &Connection, path: &Path) -> Result<()> {
    let found = schema_of(database, path)?;
    let mut steps = SCHEMAS[found..].concat();
    if found == 0 {
        steps += &format!("INSERT INTO server VALUES ('{}');", hex(&random_bytes::<8>()?));
    }
    database.execute_batch(&format!("BEGIN; {steps} COMMIT;")).map_err(|cause| cannot_open(path, &cause))
}

fn unusable(folder: &Path, cause: &std::io::Error) -> Error {
    Error::path(format_args!("use {}", folder.display()), cause)
}

fn cannot_open(path: &Path, cause: &rusqlite::Error) -> Error {
    Error::Input(format!("cannot open {}: {cause}", path.display()))
}

/// `None` if there is a `deadline`, and it comes first.
async fn until<T>(deadline: Option<Instant>, work: impl Future<Output = T>) -> Option<T> {
    match deadline {
        Some(deadline) => timeout_at(deadline, work).await.ok(),
        None => Some(work.await),
    }
}
