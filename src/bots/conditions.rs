//! What could change a game's result, besides its rules, its deals and the versions of its bots.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::listing::Listing;
use super::spec::Kind;
use super::{BotFolder, BotSpec, MoveTime, PlayerOptions, TimeControl};
use crate::game::Reason;
use crate::sys::{checksum, expand_home, file_hash, read_text};
use crate::text::{list, shortened};

/// The clocks and limits that bots run under. A time of `None` is no limit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub move_ms: Option<u64>,
    /// By name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub own_move_ms: BTreeMap<String, MoveTime>,
    pub bank_ms: u64,
    pub start_ms: Option<u64>,
    pub build_ms: Option<u64>,
    /// `None` for the default, which limits only scripts.
    pub memory_bytes: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            move_ms: Some(1000),
            own_move_ms: BTreeMap::new(),
            bank_ms: 0,
            start_ms: Some(10_000),
            build_ms: Some(300_000),
            memory_bytes: None,
        }
    }
}

impl Limits {
    pub fn time_control(&self) -> TimeControl {
        TimeControl {
            per_move: self.move_ms.map(Duration::from_millis),
            bank: Duration::from_millis(self.bank_ms),
        }
    }
}

/// The flags that the bots ran under. Each is left out if it has its default, or could not affect these bots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Conditions {
    /// `--move-time`, which is always given; `null` for no limit.
    move_ms: Option<u64>,
    /// `--move-time NAME=TIME`, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    own_move_ms: BTreeMap<String, MoveTime>,
    /// `--time-bank`.
    #[serde(default, skip_serializing_if = "is_default")]
    bank_ms: u64,
    /// `--memory-limit`.
    #[serde(default, skip_serializing_if = "is_default")]
    memory_bytes: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub anonymous: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trust_scripts: bool,
    /// In a league or a knockout, without `--allow-expert`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bars_expert: bool,
    /// `true` with `--sandbox`, and `false` with `--no-sandbox`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sandbox: Option<bool>,
    /// A hash of the paths given with `--allow-read`, and of what they hold.
    #[serde(default, skip_serializing_if = "is_default")]
    allow_read: Option<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What some bots have about them that a condition could act on. Built-ins have nothing.
#[derive(Clone, Copy, Default)]
pub struct Exposure {
    has_script: bool,
    has_program: bool,
    /// Names come only in events.
    hears_names: bool,
    /// Whether its moves may depend on a turn's `time_ms`.
    reads_clock: bool,
    /// Whether it may ask for a built-in's move.
    borrows: bool,
}

impl Exposure {
    pub fn of(spec: &BotSpec, options: PlayerOptions) -> Self {
        let hears_names = options.events;
        match &spec.kind {
            Kind::Builtin(_) => Self::default(),
            Kind::Script(script) => {
                let mentions = |word| {
                    script.text.contains(word) || script.imports.iter().any(|it| it.text.contains(word))
                };
                let (reads_clock, borrows) = (mentions("time_ms"), mentions("choice_of"));
                Self { has_script: true, has_program: false, hears_names, reads_clock, borrows }
            }
            Kind::Program { .. } => {
                let listed = spec
                    .listing()
                    .into_iter()
                    .flat_map(|it| it.paths.clone())
                    .map(|path| spec.folder.join(path));
                let mut python =
                    listed.chain(spec.files()).filter(|file| file.extension().is_some_and(|it| it == "py"));
                let borrows =
                    python.any(|file| read_text(&file).is_ok_and(|text| text.contains("choice_of")));
                Self { has_script: false, has_program: true, hears_names, reads_clock: true, borrows }
            }
        }
    }

    pub fn of_all(bots: impl Iterator<Item = Self>) -> Self {
        bots.fold(Self::default(), |all, bot| Self {
            has_script: all.has_script || bot.has_script,
            has_program: all.has_program || bot.has_program,
            hears_names: all.hears_names || bot.hears_names,
            reads_clock: all.reads_clock || bot.reads_clock,
            borrows: all.borrows || bot.borrows,
        })
    }
}

impl Conditions {
    /// The times to start and to build are not among them, since a bot that runs out of those loses no game.
    pub fn new(limits: &Limits, readable: &[PathBuf]) -> Self {
        let readable: BTreeSet<_> = readable.iter().map(|path| path_and_contents(path)).collect();
        Self {
            move_ms: limits.move_ms,
            bank_ms: if limits.move_ms.is_some() { limits.bank_ms } else { 0 },
            memory_bytes: limits.memory_bytes,
            allow_read: (!readable.is_empty()).then(|| checksum(&readable)),
            ..Self::default()
        }
    }

    /// These, but with this time for a move if that is less.
    pub fn with_at_most(self, per_move: Duration) -> Self {
        let ms = per_move.as_millis() as u64;
        Self { move_ms: Some(self.move_ms.map_or(ms, |own| own.min(ms))), ..self }
    }

    /// These, at a table where some bots have `clocks` of their own, by name.
    pub fn with_clocks<'a>(&self, clocks: impl Iterator<Item = (&'a str, TimeControl)>) -> Self {
        let mut conditions = self.clone();
        for (name, TimeControl { per_move, bank }) in clocks {
            let move_ms = per_move.map(|time| time.as_millis() as u64);
            if move_ms != self.move_ms {
                conditions.own_move_ms.insert(name.to_owned(), MoveTime(move_ms));
            }
            // The bank counts if any bot has a limit.
            if move_ms.is_some() {
                conditions.bank_ms = bank.as_millis() as u64;
            }
        }
        conditions
    }

    /// That of the bot with this name, if it differs from the others'.
    pub fn own_time(&self, name: &str) -> Option<MoveTime> {
        self.own_move_ms.get(name).copied()
    }

    /// Only those that could affect such bots; `None` if there are none.
    pub fn felt_by(&self, bots: Exposure) -> Option<Self> {
        (bots.has_script || bots.has_program).then(|| Self {
            anonymous: self.anonymous && bots.hears_names,
            trust_scripts: self.trust_scripts && bots.has_script,
            bars_expert: self.bars_expert && bots.borrows,
            sandbox: self.sandbox.filter(|_| bots.has_program),
            allow_read: self.allow_read.clone().filter(|_| bots.has_program),
            ..self.clone()
        })
    }

    /// Whether games that had these conditions and `forfeits` would have gone the same way under the `other`.
    /// Raising a limit changes nothing for bots that never reached it and cannot see it.
    pub fn hold_under(&self, other: &Self, bots: Exposure, forfeits: &[Reason]) -> bool {
        let mut raised = self.clone();
        if other.has_all_the_time_of(self) && !bots.reads_clock && !forfeits.contains(&Reason::Timeout) {
            raised.move_ms = other.move_ms;
            raised.own_move_ms.clone_from(&other.own_move_ms);
            raised.bank_ms = other.bank_ms;
        }
        let has_more_memory = self.memory_bytes.is_some() && other.memory_bytes > self.memory_bytes;
        let may_have_run_out = forfeits.iter().any(|it| matches!(it, Reason::Crash | Reason::ScriptError));
        if has_more_memory && !may_have_run_out {
            raised.memory_bytes = other.memory_bytes;
        }
        raised == *other
    }

    fn has_all_the_time_of(&self, other: &Self) -> bool {
        let is_enough = |own: MoveTime, others: MoveTime| {
            let [own, others] = [own, others].map(|time| time.0.unwrap_or(u64::MAX));
            own >= others && own.saturating_add(self.bank_ms) >= others.saturating_add(other.bank_ms)
        };
        let time_of = |it: &Self, name: &str| it.own_time(name).unwrap_or(MoveTime(it.move_ms));
        let mut names = self.own_move_ms.keys().chain(other.own_move_ms.keys());
        is_enough(MoveTime(self.move_ms), MoveTime(other.move_ms))
            && names.all(|name| is_enough(time_of(self, name), time_of(other, name)))
    }

    /// What these have in place of the `other`'s, like "--move-time 10ms and no --anonymous".
    /// Older logs do not record theirs, and so differ from none.
    pub fn difference(own: Option<&Self>, other: Option<&Self>) -> Option<String> {
        let (own, other) = own.zip(other)?;
        let pairs = own.as_flags().into_iter().zip(other.as_flags());
        let flags: Vec<String> = pairs.filter(|(own, other)| own != other).map(|(own, _)| own).collect();
        (!flags.is_empty()).then(|| list(flags, "and"))
    }

    fn as_flags(&self) -> [String; 9] {
        let time = |ms| humantime::format_duration(Duration::from_millis(ms)).to_string();
        let switch = |flag: &str, is_on: bool| if is_on { flag.to_owned() } else { format!("no {flag}") };
        let size = |bytes: u64| match bytes % (1 << 20) {
            0 => format!("{}M", bytes >> 20),
            _ => bytes.to_string(),
        };
        let own_times =
            self.own_move_ms.iter().map(|(name, own)| format!("--move-time {}={own}", shortened(name, 100)));
        [
            format!("--move-time {}", MoveTime(self.move_ms)),
            match self.own_move_ms.len() {
                0 => "no --move-time NAME=TIME".to_owned(),
                _ => own_times.collect::<Vec<_>>().join(" "),
            },
            format!("--time-bank {}", time(self.bank_ms)),
            format!("--memory-limit {}", self.memory_bytes.map_or("default".to_owned(), size)),
            switch("--anonymous", self.anonymous),
            switch("--trust-scripts", self.trust_scripts),
            switch("--allow-expert", !self.bars_expert),
            match self.sandbox {
                Some(true) => "--sandbox".to_owned(),
                Some(false) => "--no-sandbox".to_owned(),
                None => "the default confinement".to_owned(),
            },
            match &self.allow_read {
                Some(hash) => format!("other --allow-read paths or files (whose hash is {hash})"),
                None => "no --allow-read".to_owned(),
            },
        ]
    }
}

/// The real path, and the name and hash of each file that it holds. A folder is known by its path alone if it is too
/// large for a bot's, or if we run in it, since our own results would then change it.
fn path_and_contents(typed: &Path) -> (String, Vec<(String, String)>) {
    let path = expand_home(typed, Path::new(""));
    let real = path.canonicalize().unwrap_or(path);
    let files = if real.is_file() {
        vec![real.clone()]
    } else if BotFolder::holds(&real, Path::new(".")) {
        Vec::new()
    } else {
        Listing::of(&real).unwrap_or_default().paths.iter().map(|file| real.join(file)).collect()
    };
    let files = files.iter().filter(|file| file.is_file());
    (real.display().to_string(), files.map(|file| (file.display().to_string(), file_hash(file))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCRIPT: Exposure = Exposure {
        has_script: true,
        has_program: false,
        hears_names: false,
        reads_clock: false,
        borrows: false,
    };
    const PROGRAM: Exposure = Exposure {
        has_script: false,
        has_program: true,
        hears_names: false,
        reads_clock: true,
        borrows: false,
    };

    #[test]
    fn games_hold_under_a_clock_that_allows_every_move_that_theirs_did() {
        let clock = |move_ms, bank_ms| Conditions { move_ms, bank_ms, ..Conditions::default() };
        let played = clock(Some(100), 500);
        for (wanted, holds) in [
            (clock(Some(100), 501), true),
            (clock(Some(600), 0), true),
            (clock(None, 0), true),
            (clock(Some(599), 0), false),
            (clock(Some(99), 5000), false),
        ] {
            assert_eq!(played.hold_under(&wanted, SCRIPT, &[Reason::Crash]), holds, "{wanted:?}");
            assert!(!played.hold_under(&wanted, SCRIPT, &[Reason::Timeout]));
            assert!(!played.hold_under(&wanted, PROGRAM, &[]));
        }
    }

    #[test]
    fn games_hold_only_if_no_bot_has_less_time() {
        let with_own = |millis: Option<u64>| {
            let clock = TimeControl { per_move: millis.map(Duration::from_millis), bank: Duration::ZERO };
            Conditions::new(&Limits::default(), &[]).with_clocks([("ana", clock)].into_iter())
        };
        assert_eq!(with_own(Some(1000)), Conditions::new(&Limits::default(), &[]));
        let rising = [Some(999), Some(1000), Some(1001), None].map(with_own);
        for pair in rising.windows(2) {
            assert!(pair[0].hold_under(&pair[1], SCRIPT, &[]), "{pair:?}");
            assert!(!pair[1].hold_under(&pair[0], SCRIPT, &[]), "{pair:?}");
        }
    }

    #[test]
    fn the_bank_counts_if_only_one_bot_has_a_limit() {
        let unlimited = Conditions::new(&Limits { move_ms: None, bank_ms: 500, ..Limits::default() }, &[]);
        let bank_with = |per_move| {
            let clock = TimeControl { per_move, bank: Duration::from_millis(500) };
            unlimited.with_clocks([("ana", clock)].into_iter()).bank_ms
        };
        assert_eq!([None, Some(Duration::from_secs(1))].map(bank_with), [0, 500]);
    }

    #[test]
    fn games_hold_under_more_memory_unless_a_bot_may_have_run_out() {
        let memory = |bytes| Conditions { memory_bytes: bytes, ..Conditions::default() };
        assert!(memory(Some(5)).hold_under(&memory(Some(6)), PROGRAM, &[Reason::Timeout]));
        assert!(!memory(Some(5)).hold_under(&memory(Some(6)), PROGRAM, &[Reason::Crash]));
        assert!(!memory(Some(5)).hold_under(&memory(Some(4)), PROGRAM, &[]));
        assert!(!memory(None).hold_under(&memory(Some(6)), PROGRAM, &[]));
    }

    #[test]
    fn what_programs_may_read_matters_only_to_programs() {
        let reading = |paths: &[&str]| {
            Conditions::new(&Limits::default(), &Vec::from_iter(paths.iter().map(PathBuf::from)))
        };
        let confined = Conditions { sandbox: Some(true), ..reading(&["/a"]) };
        assert_eq!(confined.felt_by(SCRIPT), Some(reading(&[])));
        assert_eq!(confined.felt_by(PROGRAM), Some(confined.clone()));
        assert_eq!(confined.felt_by(Exposure::default()), None);
        assert_eq!(reading(&["/a", "/b"]), reading(&["/b", "/a"]));
        assert!(Conditions::difference(Some(&reading(&["/a"])), Some(&reading(&["/b"]))).is_some());
    }
}
