//! A file that takes each change before any player is told of it, and is emptied into the database every few seconds.
//!
//! A commit would make every move wait for the disk, and for any other program that has the database locked. Adding a
//! line to a file waits for neither, and outlasts a kill.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep};

use super::database::{Database, DatabaseError};
use super::live::Change;
use crate::protocol::write_line;
use crate::sys::{folders, lock};
use crate::text::{io_problem, json_problem};

/// The number is that of the format.
const FILE_NAME: &str = "journal-1.jsonl";
const OLDER_FILE_NAME: &str = "journal-1.older.jsonl";
/// A power cut can lose the changes of this long.
const EMPTY_EVERY: Duration = Duration::from_secs(2);
const RETRY_EVERY: Duration = Duration::from_millis(200);

pub struct Journal {
    path: PathBuf,
    /// Where its lines wait until the database has them.
    older: PathBuf,
    open: Mutex<OpenFile>,
}

struct OpenFile {
    file: File,
    /// What a full disk would not take.
    unwritten: Vec<u8>,
}

impl Journal {
    pub fn has_changes_in(folder: &Path) -> bool {
        [FILE_NAME, OLDER_FILE_NAME].iter().any(|name| folders::has_contents(&folder.join(name)))
    }

    pub fn open(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FILE_NAME);
        let open = OpenFile { file: folders::append_to_private(&path)?, unwritten: Vec::new() };
        Ok(Self { path, older: folder.join(OLDER_FILE_NAME), open: open.into() })
    }

    /// The changes share a line, so either all are kept or none.
    pub fn add(&self, changes: &[Change]) {
        let mut open = lock(&self.open);
        let was_written = open.unwritten.is_empty();
        write_line(&mut open.unwritten, &changes);
        if let Err(cause) = open.write()
            && was_written
        {
            let (path, problem) = (self.path.display(), io_problem(&cause));
            let _ = writeln!(io::stderr(), "games wait until {path} can be written: {problem}");
        }
    }

    /// Returns once all that has been added is in the file.
    pub async fn written(&self) {
        while lock(&self.open).write().is_err() {
            sleep(RETRY_EVERY).await;
        }
    }

    /// It never ends.
    pub async fn keep_empty(self: &Arc<Self>, database: &Database) {
        let mut is_failing = false;
        loop {
            sleep(EMPTY_EVERY).await;
            let outcome = self.empty_into(database, None).await;
            if let Some(error) = outcome.as_ref().err().filter(|_| !is_failing) {
                let _ = writeln!(io::stderr(), "cannot move the journal into the database: {error}");
            }
            is_failing = outcome.is_err();
        }
    }

    /// After a failure the journal still has everything.
    pub async fn empty_into(
        self: &Arc<Self>,
        database: &Database,
        deadline: Option<Instant>,
    ) -> Result<(), DatabaseError> {
        // An older file may be left from a failure or a kill, and must go first.
        for _ in 0..1 + usize::from(self.older.exists()) {
            let journal = Arc::clone(self);
            let Some(changes) = spawn_blocking(move || journal.set_aside()).await?? else { break };
            database.write(deadline, move |store| store.apply(&changes)).await?;
            let older = self.older.clone();
            spawn_blocking(|| fs::remove_file(older)).await??;
        }
        Ok(())
    }

    /// The changes in the older file. If there is none, this one becomes that, unless it is empty.
    fn set_aside(&self) -> io::Result<Option<Vec<Change>>> {
        if !self.older.exists() {
            let mut open = lock(&self.open);
            open.write()?;
            if open.file.metadata()?.len() == 0 {
                return Ok(None);
            }
            fs::rename(&self.path, &self.older)?;
            match folders::append_to_private(&self.path) {
                Ok(file) => open.file = file,
                Err(cause) => return fs::rename(&self.older, &self.path).and(Err(cause)),
            }
        }
        read_changes(&self.older).map(Some)
    }
}

/// A kill or a power cut can tear the end, and nobody has been told what was there. Other damage is an error.
fn read_changes(path: &Path) -> io::Result<Vec<Change>> {
    let text = fs::read(path)?;
    let mut changes = Vec::new();
    for (number, line) in (1..).zip(text.split_inclusive(|&byte| byte == b'\n')) {
        match serde_json::from_slice::<Vec<Change>>(line) {
            Ok(more) => changes.extend(more),
            Err(_) if !line.ends_with(b"\n") || line.trim_ascii().is_empty() => {}
            Err(problem) => {
                return Err(io::Error::other(format!(
                    "line {number} of {} is damaged: {}. Mend it, or remove the file and lose the last two seconds of play",
                    path.display(),
                    json_problem(&problem)
                )));
            }
        }
    }
    Ok(changes)
}

impl OpenFile {
    fn write(&mut self) -> io::Result<()> {
        while !self.unwritten.is_empty() {
            match self.file.write(&self.unwritten) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(count) => drop(self.unwritten.drain(..count)),
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(())
    }
}
