//! Flags that mean the same in every command.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::output::refuse_to_overwrite;
use crate::bots::{Conditions, Confinement, HandedIn, Hosting, Limits, MoveTime, OwnTimes, Setting};
use crate::game::{Mode, Rules, Seat};
use crate::language::{Language, tr};
use crate::sys::confine::{self, Secrets};
use crate::sys::{Error, Result, entries_of};
use crate::table::terminal::{Console, OutputStyle};
use crate::transcript::Log;

#[derive(Args)]
#[command(next_help_heading = "Table")]
pub struct TableFlags {
    /// draw, block7, block14, three, teams or cutthroat [default: teams]
    #[arg(long)]
    pub mode: Option<Mode>,
    /// A house rule: target=1..20, opener=winner, dekabes=distinct_ends|off, team_block=team_total, ties=stack,
    /// max_rounds=N
    #[arg(long = "rule", value_name = "KEY=VALUE")]
    pub rules: Vec<String>,
}

impl TableFlags {
    pub fn mode(&self) -> Mode {
        self.mode.unwrap_or_default()
    }

    pub fn rules(&self) -> Result<Rules> {
        self.rules_over(Rules::default())
    }

    pub fn rules_over(&self, rules: Rules) -> Result<Rules> {
        rules.with(&self.rules).map_err(|problem| Error::Input(format!("--rule: {problem}")))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running the bots")]
pub struct OptionFlags {
    /// Set an option of the bot called NAME, or of the first bot; once for each
    #[arg(long = "set", value_name = "[NAME.]KEY=VALUE")]
    pub settings: Vec<Setting>,
}

#[derive(Args)]
#[command(next_help_heading = "Running the bots")]
pub struct HostFlags {
    /// The time for each move, or `none`; NAME=TIME is for that bot alone [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_move_time)]
    move_time: Vec<GivenTime>,
    /// Extra time per game, spent when a move runs over [default: 0s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_bank: Option<Duration>,
    /// The time to start and answer `hello`, or `none` [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    start_time: Option<Limit>,
    /// The time to exit after the last game, as for saving a model [default: 10s, and more while it writes]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    exit_time: Option<Duration>,
    /// The time for the `build` of a bot's folder, or `none` [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    build_time: Option<Limit>,
    /// Stop a bot whose processes use more memory than this, like 256M (Linux), or `default` [default: 512M for scripts]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory_limit: Option<MemoryLimit>,
    /// Save each running bot's stderr in this folder, up to 1 MiB each
    #[arg(long, value_name = "DIR")]
    bot_logs: Option<PathBuf>,
    /// Show every line to and from the bots on stderr
    #[arg(long)]
    trace: bool,
    /// Run Rhai scripts inside the referee: faster, but safe only against accidents
    #[arg(long)]
    trust_scripts: bool,
    /// Keep every bot from the network and your files, as handed-in code always is (Linux)
    #[arg(long, conflicts_with = "trust_scripts")]
    sandbox: bool,
    /// Confine no bot: each has all your rights, and could read the deals
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,
    /// Let sandboxed bots read this file or folder too
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
}

impl HostFlags {
    /// The one that was given with no name.
    pub fn move_time(&self) -> Option<Limit> {
        self.move_time.iter().rev().find_map(|given| match given {
            GivenTime::Shared(limit) => Some(*limit),
            GivenTime::Own(..) => None,
        })
    }

    fn own_times(&self) -> impl Iterator<Item = (&String, Option<Limit>)> {
        self.move_time.iter().filter_map(|given| match given {
            GivenTime::Shared(_) => None,
            GivenTime::Own(name, limit) => Some((name, *limit)),
        })
    }

    pub fn limits(&self) -> Limits {
        self.limits_over(Limits::default())
    }

    /// The limits that were given, and the `usual` ones for the rest.
    pub fn limits_over(&self, usual: Limits) -> Limits {
        let mut own_move_ms = usual.own_move_ms;
        for (name, limit) in self.own_times() {
            match limit {
                Some(limit) => own_move_ms.insert(name.clone(), MoveTime(limit.millis())),
                None => own_move_ms.remove(name),
            };
        }
        Limits {
            move_ms: self.move_time().map_or(usual.move_ms, Limit::millis),
            own_move_ms,
            bank_ms: self.time_bank.map_or(usual.bank_ms, |bank| bank.as_millis() as u64),
            start_ms: self.start_time.map_or(usual.start_ms, Limit::millis),
            build_ms: self.build_time.map_or(usual.build_ms, Limit::millis),
            memory_bytes: self.memory_limit.map_or(usual.memory_bytes, |limit| limit.0),
        }
    }

    /// What these flags could change in a game, when the bots have these `limits`.
    pub fn conditions(&self, limits: &Limits, anonymous: bool) -> Conditions {
        let mut conditions = Conditions::new(limits, &self.allow_read);
        conditions.anonymous = anonymous;
        conditions.trust_scripts = self.trust_scripts;
        conditions.sandbox = (self.sandbox || self.no_sandbox).then_some(self.sandbox);
        conditions
    }

    /// Fails if this system cannot confine, unless it need not. `asker` is the command or the flag that needs it.
    pub fn require_sandbox(&self, asker: &str) -> Result<()> {
        match confine::obstacle() {
            Some(obstacle) if !self.no_sandbox => Err(Error::Input(format!(
                "{asker} needs the sandbox, which cannot work here: {obstacle}. If you trust the bots, use --no-sandbox"
            ))),
            _ => Ok(()),
        }
    }

    /// Prepares this process to run the user's own bots: it will stop cleanly on a signal, and leave no bot running.
    /// No bot will be able to read the `secrets`, which must exist by now.
    pub fn prepare(&self, secrets: &[PathBuf]) -> Result<Hosting> {
        self.prepare_for(HandedIn::Nobody, self.limits(), Secrets::of(secrets))
    }

    /// As [`Self::prepare`], for a command that may be given other people's code, with `limits` for the flags' own.
    pub fn prepare_for(&self, handed_in: HandedIn, limits: Limits, secrets: Secrets) -> Result<Hosting> {
        if limits.memory_bytes.is_some() && !crate::sys::CAN_MEASURE_MEMORY {
            return Err(Error::input("--memory-limit works only on Linux and Windows"));
        }
        if let Some(folder) = &self.bot_logs {
            let made = std::fs::create_dir_all(folder);
            made.map_err(|cause| Error::path(format_args!("make the folder {}", folder.display()), &cause))?;
        }
        let confinement = self.confinement(handed_in, secrets)?;
        crate::sys::raise_file_limit();
        crate::sys::adopt_orphans();
        crate::sys::interrupt::watch()?;
        Ok(Hosting {
            time: limits.time_control(),
            own_times: OwnTimes {
                by_name: limits.own_move_ms,
                typed: self.own_times().map(|(name, _)| name.clone()).collect(),
            },
            tests_slowness: true,
            start_time: limits.start_ms.map(Duration::from_millis),
            exit_time: self.exit_time,
            build_time: limits.build_ms.map(Duration::from_millis),
            trust_scripts: self.trust_scripts,
            memory_limit: limits.memory_bytes,
            bot_logs: self.bot_logs.clone(),
            trace: self.trace,
            confinement,
            without_expert: HandedIn::Nobody,
        })
    }

    fn confinement(&self, handed_in: HandedIn, mut secrets: Secrets) -> Result<Confinement> {
        if self.no_sandbox {
            return Ok(Confinement::off(handed_in));
        }
        if self.sandbox {
            self.require_sandbox("this run")?;
        }
        if let Some(folder) = &self.bot_logs {
            let mut files = entries_of(folder);
            let is_shared = files.any(|file| file.extension().is_none_or(|it| it != "log"));
            // Ours are named like `bot.1.2.log`, and a `train.log` beside a bot is its own.
            secrets.hide_all(folder, "log".as_ref(), if is_shared { 2 } else { 1 });
        }
        Confinement::new(if self.sandbox { HandedIn::Everyone } else { handed_in }, secrets, &self.allow_read)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Screen")]
pub struct ScreenFlags {
    /// The pause after each event [default: 700ms, or none when piped]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub pace: Option<Duration>,
    /// Ring the bell when it is your turn, and for a dekabès
    #[arg(long)]
    sound: bool,
    #[command(flatten)]
    pub text: TextFlags,
}

impl ScreenFlags {
    pub fn console(&self) -> Console {
        Console::open(self.pace, self.text.ascii, self.sound)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Screen")]
pub struct TextFlags {
    /// The language: en (English), ht (Kreyòl) or fr (français) [default: from the locale, or else en]
    #[arg(long, value_name = "CODE")]
    pub lang: Option<Language>,
    /// Limit output to ASCII
    #[arg(long)]
    ascii: bool,
}

impl TextFlags {
    /// Call it before anything is printed, errors included.
    pub fn use_language(&self) {
        self.lang.unwrap_or_else(Language::of_system).use_in_process();
    }

    pub fn style(&self) -> OutputStyle {
        OutputStyle::of_stdout(self.ascii)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct LogFlags {
    /// Write the transcript here, compressed if the name ends in .gz or .zst
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Replace a file that is not empty
    #[arg(long)]
    pub force: bool,
}

impl LogFlags {
    /// Opens and locks the log, which must not be one of the command's `inputs`.
    pub fn claim(&self, inputs: &[PathBuf]) -> Result<Option<Log>> {
        self.claim_to_resume(inputs, false)
    }

    pub fn claim_to_resume(&self, inputs: &[PathBuf], resumes: bool) -> Result<Option<Log>> {
        let Some(path) = &self.log else { return Ok(None) };
        if resumes && (self.is_stdout() || (path.exists() && !path.is_file())) {
            return Err(Error::input("--resume needs a --log that is a file"));
        }
        refuse_to_overwrite(path, inputs)?;
        Log::claim(path, self.force || resumes).map(Some)
    }

    pub fn is_stdout(&self) -> bool {
        self.log.as_deref() == Some(Path::new("-"))
    }
}

/// A time limit, or none.
#[derive(Clone, Copy)]
pub struct Limit(pub Option<Duration>);

impl Limit {
    fn millis(self) -> Option<u64> {
        self.0.map(|time| time.as_millis() as u64)
    }
}

/// The value of one `--move-time`.
#[derive(Clone)]
enum GivenTime {
    Shared(Limit),
    /// For the bot with this name. `None` is the shared time, which a league that remembers another may be told to
    /// go back to.
    Own(String, Option<Limit>),
}

fn parse_move_time(text: &str) -> Result<GivenTime, String> {
    // A name may hold `=`, and a time cannot.
    let Some((name, time)) = text.rsplit_once('=') else { return parse_limit(text).map(GivenTime::Shared) };
    let (name, time) = (name.trim().to_owned(), time.trim());
    if name.is_empty() {
        return Err("a bot's name goes before the `=`, like mybot=30s".to_owned());
    }
    let limit = if time.eq_ignore_ascii_case("default") { None } else { Some(parse_limit(time)?) };
    Ok(GivenTime::Own(name, limit))
}

pub fn parse_limit(text: &str) -> Result<Limit, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(Limit(None));
    }
    match parse_duration(text)? {
        time if time < Duration::from_millis(1) => {
            Err("the least is 1ms; for no limit, say `none`".to_owned())
        }
        time => Ok(Limit(Some(time))),
    }
}

pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(7 * 24 * 3600);
    match humantime::parse_duration(text) {
        Ok(time) if time > LONGEST => Err("the most is 7 days".to_owned()),
        Ok(time) => Ok(time),
        Err(_) => Err("a time is a number with a unit, like 250ms or 2s".to_owned()),
    }
}

/// A number of bytes, or the default, which a league that remembers another may be told to go back to.
#[derive(Clone, Copy)]
struct MemoryLimit(Option<u64>);

fn parse_memory(text: &str) -> Result<MemoryLimit, String> {
    if text.eq_ignore_ascii_case("default") {
        return Ok(MemoryLimit(None));
    }
    let bytes =
        parse_size::Config::new().with_binary().parse_size(text).ok().filter(|&bytes| bytes >= 1 << 20);
    let bytes = bytes.ok_or("a size is at least 1M, with a unit, like 256M or 2G")?;
    Ok(MemoryLimit(Some(bytes)))
}

/// The value of `--concurrency`.
pub fn parse_concurrency(text: &str) -> Result<usize, String> {
    const MOST: usize = 4096;
    if text.eq_ignore_ascii_case("auto") {
        return Ok(crate::sys::core_count());
    }
    let number = text.parse().ok().filter(|number| (1..=MOST).contains(number));
    number.ok_or_else(|| format!("it must be from 1 to {MOST}, or `auto`"))
}

/// The value of `--seat`, once the mode is known.
pub fn seat_in(mode: Mode, seat: usize) -> Result<Seat> {
    mode.seat(seat).map_err(|_| Error::Input(tr!("no-such-seat", mode, seat, last = mode.seat_count() - 1)))
}
