//! A folder's `build` step. It runs once for each version, in a copy of the folder that is kept in the user's cache.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::folder::{BotFolder, FolderContents};
use super::{BotSpec, Sandbox, StartError};
use crate::sys::{Child, Ending, Error, copy_entry, folders, interrupt, lock, wait_for_pipes};
use crate::text::{hex, shortened};

const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// A failure shows this many lines from the start of the output, and as many from its end.
const SHOWN_LINES: usize = 10;
/// The shell's status for a missing command, which installing it cures.
const NOT_FOUND: Ending = Ending::Code(127);

/// A shared lock on each build that this process runs, so that no other removes it.
static IN_USE: Mutex<Vec<File>> = Mutex::new(Vec::new());

pub struct Build<'a> {
    source: &'a BotFolder,
    contents: &'a FolderContents,
    command: &'a str,
    /// It holds the builds of this source folder, a folder for each version.
    home: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    failure: Option<String>,
    /// A failure is tried again if any of this changes.
    conditions: String,
}

impl<'a> Build<'a> {
    /// `None` unless the bot is a folder with a `build`.
    pub fn of(spec: &'a BotSpec) -> Option<Self> {
        let (source, contents) =
            spec.source.as_ref().and_then(|it| Some((&it.folder, it.contents.as_ref()?)))?;
        let place = source.path.canonicalize().unwrap_or_default();
        let name = hex(&Sha256::digest(place.as_os_str().as_encoded_bytes())[..8]);
        Some(Self {
            source,
            contents,
            command: source.build.as_ref()?,
            home: folders::cache().join("builds").join(name),
        })
    }

    /// What the build of this version printed, once it has run.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.path("output.txt")).unwrap_or_default()).into_owned()
    }

    /// Builds this version unless that has been done, and returns the folder to run it in.
    pub fn run(&self, limit: Option<Duration>, sandbox: Option<&Sandbox>) -> Result<PathBuf, StartError> {
        let failed =
            |cause| StartError::Stop(Error::host(format_args!("build in {}", self.home.display()), &cause));
        let _turn = self.wait_for_turn().map_err(failed)?;
        interrupt::check().map_err(StartError::Stop)?;
        let conditions =
            format!("{limit:?} {:?} {:?}", sandbox.map(Sandbox::readable), std::env::var_os("PATH"));
        let earlier =
            fs::read(self.path("outcome.json")).ok().and_then(|text| serde_json::from_slice(&text).ok());
        let failure = match earlier {
            Some(Outcome { failure, conditions: then }) if failure.is_none() || then == conditions => failure,
            _ => {
                self.copy_sources().map_err(failed)?;
                if !self.source.contents().is_ok_and(|now| now.hash == self.contents.hash) {
                    return Err(StartError::bot(
                        "its folder changed while it was being read; try again".to_owned(),
                    ));
                }
                let ending = self.execute(limit, sandbox).map_err(failed)?;
                interrupt::check().map_err(StartError::Stop)?;
                let failure = match ending {
                    Some(Ending::Code(0)) => None,
                    Some(ending) => Some(format!("its build failed: {ending}")),
                    None => limit
                        .map(humantime::format_duration)
                        .map(|it| format!("its build took over {it}; see --build-time")),
                };
                let conditions = if ending == Some(NOT_FOUND) { String::new() } else { conditions };
                let outcome = serde_json::to_vec(&Outcome { failure: failure.clone(), conditions })
                    .expect("it is JSON");
                folders::replace(&self.path("outcome.json"), &outcome).map_err(StartError::Stop)?;
                failure
            }
        };
        if let Some(cause) = failure {
            return Err(StartError::Bot { cause, stderr: self.excerpt() });
        }
        let in_use = File::create(self.path("in-use")).map_err(failed)?;
        // A file system without locks is no reason to refuse a bot.
        let _ = in_use.lock_shared();
        lock(&IN_USE).push(in_use);
        Ok(self.path("files"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.join(&self.contents.hash).join(name)
    }

    /// One thread or process at a time works on a source folder's builds.
    fn wait_for_turn(&self) -> io::Result<File> {
        folders::make_private(&self.home)?;
        let file = File::create(self.home.join("lock"))?;
        while matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) && !interrupt::is_requested() {
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(file)
    }

    /// Also removes every other version that is not in use.
    fn copy_sources(&self) -> io::Result<()> {
        for version in self.home.read_dir()?.flatten().map(|entry| entry.path()).filter(|path| path.is_dir())
        {
            if File::open(version.join("in-use")).map_or(true, |in_use| in_use.try_lock().is_ok()) {
                // Without this file, whatever cannot be removed is never taken for a finished build.
                let _ = fs::remove_file(version.join("outcome.json"));
                let _ = fs::remove_dir_all(version);
            }
        }
        let copy = self.path("files");
        fs::create_dir_all(&copy)?;
        self.contents
            .paths
            .iter()
            .try_for_each(|path| copy_entry(&self.source.path.join(path), &copy.join(path)))
    }

    /// Returns how it ended, or `None` if it was stopped.
    fn execute(&self, limit: Option<Duration>, sandbox: Option<&Sandbox>) -> io::Result<Option<Ending>> {
        let (folder, script) = (self.path("files"), format!("exec 2>&1 </dev/null\n{}", self.command));
        let (child, mut pipes) = Child::spawn(match sandbox {
            Some(sandbox) => sandbox.build_command(&folder.canonicalize()?, &script),
            None => shell_in(&folder, &script),
        })?;
        let (start, mut output, mut bytes) = (Instant::now(), Vec::new(), vec![0; 1 << 16]);
        let ending = loop {
            let ending = child.ending();
            let is_readable = wait_for_pipes(&pipes.stdout, None, Duration::from_millis(20))?;
            let count = if is_readable { pipes.stdout.read(&mut bytes).unwrap_or(0) } else { 0 };
            output.extend(&bytes[..count.min(MAX_OUTPUT_BYTES - output.len())]);
            if ending.is_some()
                || interrupt::is_requested()
                || limit.is_some_and(|limit| start.elapsed() > limit)
            {
                break ending;
            }
            if is_readable && count == 0 {
                child.ending_by(Instant::now() + Duration::from_millis(20));
            }
        };
        // Only the sandbox itself writes here.
        let _ = pipes.stderr.read_to_end(&mut output);
        fs::write(self.path("output.txt"), output).map(|()| ending)
    }

    fn excerpt(&self) -> String {
        let output = self.output().replace('\t', " ");
        let mut lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
        if lines.len() > 2 * SHOWN_LINES {
            lines.splice(SHOWN_LINES..lines.len() - SHOWN_LINES, ["..."]);
        }
        let kept = format!(
            "(its output is kept in {}; remove that folder to build again)",
            self.path("output.txt").display()
        );
        lines.into_iter().map(|line| shortened(line, 200)).chain([kept]).collect::<Vec<_>>().join("\n")
    }
}

fn shell_in(folder: &Path, script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]).current_dir(folder);
    command
}
