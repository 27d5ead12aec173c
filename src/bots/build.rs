//! A folder's `build` step. It runs once for each version, in a copy of the folder that is kept in the user's cache.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::confinement::Confinement;
use super::denials::{denial_notes, with_notes};
use super::folder::{BotFolder, FolderContents};
use super::spec::Source;
use super::{BotSpec, Diagnosis, StartError};
use crate::sys::{
    Child, Ending, Error, Pipes, entries_of, file_size_limit, folders, free_bytes, interrupt, lock,
    poll_until, shell, wait_for_pipes,
};
use crate::text::{hex, shortened};

const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// A failure shows this many lines from the start of the output, and as many from its end.
const SHOWN_LINES: usize = 10;
/// In the sandbox, unless `--memory-limit` is higher.
const MEMORY_BYTES: u64 = 4 << 30;
/// With less room than this, a build may have failed for lack of it. A compiler deletes what it could not finish.
const AMPLE_DISK_BYTES: u64 = 1 << 30;
/// How tools tell of what the host lacks. A build's status does not.
const SHORTAGES: [&str; 7] = [
    "is not recognized as an internal or external command",
    "not enough space on the disk",
    "No space left on device",
    "quota exceeded",
    "Cannot allocate memory",
    "Resource temporarily unavailable",
    "Killed",
];

/// A shared lock on each build that this process runs, so that no other removes it.
static IN_USE: Mutex<Vec<File>> = Mutex::new(Vec::new());

pub struct Build<'a> {
    spec: &'a BotSpec,
    source: &'a BotFolder,
    contents: &'a FolderContents,
    command: &'a str,
    confinement: &'a Confinement,
    /// It holds the builds of this source folder, a folder for each version.
    home: PathBuf,
}

#[derive(Clone, Copy, Debug)]
pub struct BuildLimits {
    pub time: Option<Duration>,
    pub memory_bytes: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    failure: Option<String>,
    /// A failure is tried again if any of this changes.
    conditions: String,
}

/// Why a build made nothing.
struct Failed {
    cause: String,
    /// Whether the same build could succeed on a host in better shape.
    may_be_the_hosts: bool,
}

impl<'a> Build<'a> {
    /// `None` unless the bot is a folder with a `build`.
    pub fn of(spec: &'a BotSpec, confinement: &'a Confinement) -> Option<Self> {
        let Source { folder: source, contents } = spec.source.as_deref()?;
        let contents = contents.as_ref()?;
        let place = source.given.canonicalize().unwrap_or_default();
        let name = hex(&Sha256::digest(place.as_os_str().as_encoded_bytes())[..8]);
        let home = folders::cache().join("builds").join(name);
        Some(Self { spec, source, contents, command: source.build.as_ref()?, confinement, home })
    }

    /// What the build of this version printed, once it has run.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.path("output.txt")).unwrap_or_default()).into_owned()
    }

    /// Builds this version unless that has been done, and returns the folder to run it in.
    pub fn run(&self, limits: BuildLimits) -> Result<PathBuf, StartError> {
        let _turn = self.wait_for_turn().map_err(|cause| self.host_failure(&cause))?;
        interrupt::check().map_err(StartError::Stop)?;
        let allowed = self.confinement.allowed();
        let path = std::env::var_os("PATH");
        let conditions = format!("{limits:?} {allowed:?} {path:?} {:?}", file_size_limit());
        let earlier =
            fs::read(self.path("outcome.json")).ok().and_then(|text| serde_json::from_slice(&text).ok());
        let failure = match earlier {
            Some(Outcome { failure, conditions: then }) if failure.is_none() || then == conditions => failure,
            _ => self.build_anew(limits, conditions)?,
        };
        if let Some(cause) = failure {
            let cause = match Diagnosis::of(&self.output()) {
                Some(diagnosis) => format!("{cause}: {diagnosis}"),
                None => cause,
            };
            return Err(StartError::Bot { cause, stderr: self.excerpt() });
        }
        let in_use = File::create(self.path("in-use")).map_err(|cause| self.host_failure(&cause))?;
        // A file system without locks is no reason to refuse a bot.
        let _ = in_use.lock_shared();
        lock(&IN_USE).push(in_use);
        Ok(self.path("files"))
    }

    /// Returns why it failed, if it did.
    fn build_anew(&self, limits: BuildLimits, conditions: String) -> Result<Option<String>, StartError> {
        let bytes = self.copy_sources().map_err(|cause| self.host_failure(&cause))?;
        if !self.source.contents().is_ok_and(|now| now.hash == self.contents.hash) {
            return Err(StartError::bot("its folder changed while it was being read; try again".to_owned()));
        }
        let ran = self.execute(limits, bytes);
        interrupt::check().map_err(StartError::Stop)?;
        let failed = ran.map_err(|cause| self.host_failure(&cause))?;
        let is_certain = failed.as_ref().is_none_or(|failed| !failed.may_be_the_hosts);
        let outcome = Outcome {
            failure: failed.map(|failed| failed.cause),
            conditions: if is_certain { conditions } else { String::new() },
        };
        // On a disk that is still full this fails, and so stops the run.
        let text = serde_json::to_vec(&outcome).expect("it is JSON");
        folders::replace(&self.path("outcome.json"), &text).map_err(StartError::Stop)?;
        Ok(outcome.failure)
    }

    fn host_failure(&self, cause: &io::Error) -> StartError {
        StartError::Stop(Error::host(format_args!("build in {}", self.home.display()), cause))
    }

    /// A build that had the user's rights may have read anything, so the sandbox never takes its products.
    fn path(&self, name: &str) -> PathBuf {
        let rights = if self.confinement.is_sandboxed(self.spec) { "sandboxed" } else { "trusted" };
        self.home.join(&self.contents.hash).join(rights).join(name)
    }

    /// One thread or process at a time works on a source folder's builds.
    fn wait_for_turn(&self) -> io::Result<File> {
        folders::make_private(&self.home)?;
        let file = File::create(self.home.join("lock"))?;
        let is_taken = || matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        poll_until(|| !is_taken() || interrupt::is_requested());
        Ok(file)
    }

    /// Returns their size. Also removes every other version that is not in use.
    fn copy_sources(&self) -> io::Result<u64> {
        let is_free =
            |build: &Path| File::open(build.join("in-use")).map_or(true, |file| file.try_lock().is_ok());
        for version in folders_in(&self.home) {
            let is_current = version.ends_with(&self.contents.hash);
            for build in folders_in(&version) {
                if (!is_current || build == self.path("")) && is_free(&build) {
                    // Without this file, whatever cannot be removed is never taken for a finished build.
                    let _ = fs::remove_file(build.join("outcome.json"));
                    let _ = fs::remove_dir_all(build);
                }
            }
            if folders_in(&version).is_empty() {
                let _ = fs::remove_dir_all(version);
            }
        }
        let copy = self.path("files");
        fs::create_dir_all(&copy)?;
        Ok(self
            .contents
            .listing
            .copy(&self.source.path, &copy, &self.confinement.secrets(), |_| false)?
            .bytes)
    }

    fn execute(&self, limits: BuildLimits, source_bytes: u64) -> io::Result<Option<Failed>> {
        let launch =
            self.confinement.for_build(self.spec, self.command, &self.path("files"), source_bytes)?;
        let (child, Pipes { stdin, mut stdout, mut stderr }) =
            Child::spawn(launch.command, launch.restrictions)?;
        drop(stdin);
        let most_memory = MEMORY_BYTES.max(limits.memory_bytes.unwrap_or(0));
        let start = Instant::now();
        let mut output = Vec::new();
        let mut bytes = vec![0; 2 << 16];
        let cause = loop {
            let ending = child.ending();
            let is_readable = wait_for_pipes(&stdout, None, Duration::from_millis(20))?;
            let mut count = stdout.read(&mut bytes).unwrap_or(0);
            count += stderr.read(&mut bytes[count..]).unwrap_or(0);
            output.extend(&bytes[..count.min(MAX_OUTPUT_BYTES - output.len())]);
            if let Some(ending) = ending {
                break (ending != Ending::Code(0)).then(|| format!("its build failed: {ending}"));
            }
            if let Some(limit) = limits.time.filter(|&limit| start.elapsed() > limit) {
                break Some(format!(
                    "its build took over {}; see --build-time",
                    humantime::format_duration(limit)
                ));
            }
            if self.confinement.is_sandboxed(self.spec) && child.tree().uses_more_than(most_memory) {
                break Some(format!(
                    "its build used over {}M of memory; see --memory-limit",
                    most_memory >> 20
                ));
            }
            interrupt::check().map_err(|_| io::ErrorKind::Interrupted)?;
            if is_readable && count == 0 {
                child.ending_by(Instant::now() + Duration::from_millis(20));
            }
        };
        let mut output = String::from_utf8_lossy(&output).into_owned();
        let failed =
            cause.map(|cause| Failed { cause, may_be_the_hosts: self.may_blame_host(&child, &output) });
        if failed.is_some() {
            output = with_notes(&output, &denial_notes(&child, &output));
        }
        fs::write(self.path("output.txt"), output).map(|()| failed)
    }

    /// A build that only claims so gains nothing but another try.
    fn may_blame_host(&self, child: &Child, output: &str) -> bool {
        let is_cramped = |folder: &Path| free_bytes(folder).is_some_and(|free| free < AMPLE_DISK_BYTES);
        let was_killed = child.ending().is_some_and(Ending::is_by_signal);
        let broke_a_limit = child.trail().denials().iter().any(|denial| denial.is_fatal());
        // Installing a missing command cures that.
        child.ending() == Some(shell::NOT_FOUND)
            || (was_killed && !broke_a_limit)
            || is_cramped(&self.home)
            || is_cramped(&std::env::temp_dir())
            || SHORTAGES.iter().any(|words| output.contains(words))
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
        lines.into_iter().map(|line| shortened(line, 600)).chain([kept]).collect::<Vec<_>>().join("\n")
    }
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    entries_of(folder).filter(|path| path.is_dir()).collect()
}
