//! `dekabes bench`: the referee's speed beside a baseline, which is the least that the same work could cost.

mod baselines;
mod league;
mod memory;
mod row;
mod work;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::baselines::{answer_at_once, answer_batches_at_once};
pub use self::row::Row;
use self::work::Workload;
use crate::bots::{BotSpec, Confinement, HandedIn, Hosting, TimeControl};
use crate::game::Turn;
use crate::sys::confine::Secrets;
use crate::sys::{Error, Result, core_count, own_binary};

const GREEDY: &str = include_str!("../../../scripts/greedy.rhai");
const STARTER: &str = include_str!("../../../scripts/starters/bot.py");
const NETWORK: &str = include_str!("../../../scripts/network.py");

/// How much is measured.
pub struct Bench {
    repeats: u32,
    move_time: Duration,
    /// For each measurement.
    time: Duration,
    log_bytes: u64,
    league_bots: usize,
    has_memory_rows: bool,
}

impl Bench {
    pub const USUAL: Self = Self {
        repeats: 9,
        move_time: Duration::from_secs(1),
        time: Duration::from_millis(300),
        log_bytes: 100_000_000,
        league_bots: 30,
        has_memory_rows: false,
    };
    pub const FULL: Self = Self { has_memory_rows: true, ..Self::USUAL };
    /// Its clock is long, so that a busy machine cannot make a row fail.
    pub const QUICK: Self = Self {
        repeats: 1,
        move_time: Duration::from_secs(60),
        time: Duration::from_millis(20),
        log_bytes: 1 << 20,
        league_bots: 3,
        has_memory_rows: false,
    };

    /// Hands over each row as it is measured, or why it cannot be on this machine.
    pub fn run(&self, report: &mut dyn FnMut(Result<Row, String>) -> Result<()>) -> Result<()> {
        let folder = tempfile::tempdir().map_err(|cause| Error::host("make a temporary folder", &cause))?;
        // As in a match with no flags.
        let hosting = Hosting {
            time: TimeControl { per_move: Some(self.move_time), bank: Duration::ZERO },
            start_time: Some(Duration::from_secs(60)),
            confinement: Confinement::new(HandedIn::Nobody, Secrets::default(), &[])?,
            ..Hosting::default()
        };
        let plain =
            Workload { bot: spec("random")?, hosting, workers: 1, pins: false, log: None, time: self.time };
        let turns = baselines::sample_turns()?;
        let mut rows = Rows { bench: self, folder: folder.path(), plain: &plain, turns: &turns, report };
        rows.built_in()?;
        rows.compiled_bot()?;
        rows.python_bots()?;
        rows.scripts()?;
        rows.workers_and_logs()?;
        rows.league()?;
        if self.has_memory_rows {
            memory::rows()?.into_iter().try_for_each(report)?;
        }
        Ok(())
    }
}

type Measure<'a> = &'a dyn Fn() -> Result<f64>;

struct Rows<'a> {
    bench: &'a Bench,
    folder: &'a Path,
    /// The built-in `random` on one worker, which the other workloads vary.
    plain: &'a Workload,
    turns: &'a [Turn<'static>],
    report: &'a mut dyn FnMut(Result<Row, String>) -> Result<()>,
}

impl Rows<'_> {
    fn built_in(&mut self) -> Result<()> {
        let plain = self.plain;
        self.add("built-in random", "rounds/s", 0.7, &|| plain.rounds(), &|| {
            Ok(baselines::bare_rounds(plain.time))
        })
    }

    fn compiled_bot(&mut self) -> Result<()> {
        let single = self.pinned(own_bot("--answer-at-once")?);
        let batched = self.pinned(own_bot("--answer-batches-at-once")?);
        let turns = self.turns;
        let round_trips = || baselines::round_trips(&single.bot, turns, single.time);
        self.add("compiled bot", "moves/s", 0.7, &|| single.moves(), &round_trips)?;
        self.add("compiled bot, batched", "moves/s", 2.5, &|| batched.moves(), &round_trips)
    }

    fn python_bots(&mut self) -> Result<()> {
        let starter = self.write("bot.py", STARTER)?;
        let single = self.pinned(program(&starter, &[])?);
        let batched = self.pinned(program(&starter, &["--batch"])?);
        let turns = self.turns;
        let round_trips = || baselines::round_trips(&single.bot, turns, single.time);
        self.add("Python starter", "moves/s", 0.85, &|| single.moves(), &round_trips)?;
        self.add("Python, batched", "moves/s", 4.0, &|| batched.moves(), &|| single.moves())?;

        let network = self.write("network.py", NETWORK)?;
        let single = self.pinned(program(&network, &["--single"])?);
        let batched = self.pinned(program(&network, &[])?);
        self.add("numpy, batched", "moves/s", 4.0, &|| batched.moves(), &|| single.moves())
    }

    fn scripts(&mut self) -> Result<()> {
        let script = self.write("greedy.rhai", GREEDY)?;
        let isolated = self.pinned(program(&script, &[])?);
        let mut trusted = isolated.clone();
        trusted.hosting.trust_scripts = true;
        let turns = self.turns;
        let bare_calls = || baselines::bare_calls(&script, turns, trusted.time);
        self.add("greedy.rhai, trusted", "moves/s", 0.8, &|| trusted.moves(), &bare_calls)?;
        self.add("greedy.rhai, isolated", "moves/s", 0.7, &|| isolated.moves(), &|| trusted.moves())
    }

    fn workers_and_logs(&mut self) -> Result<()> {
        let plain = self.plain;
        let two_workers = || match core_count() {
            1 => Err(Error::input("this machine has one core")),
            _ => Workload { workers: 2, ..plain.clone() }.rounds(),
        };
        self.add("two workers", "rounds/s", 1.8, &two_workers, &|| plain.rounds())?;
        let logged = Workload { log: Some(crate::sys::NULL_DEVICE.into()), ..plain.clone() };
        self.add("with a log", "rounds/s", 0.25, &|| logged.rounds(), &|| plain.rounds())?;
        let log = self.folder.join("games.jsonl");
        plain.write_log(&log, self.bench.log_bytes)?;
        self.add("verify", "MB/s", 0.7, &|| work::verify(&log), &|| baselines::bare_parse(&log))
    }

    fn league(&mut self) -> Result<()> {
        // The comment makes each a bot of its own.
        let write_bot = |number| self.write(&format!("bot{number}.rhai"), &format!("// {number}\n{GREEDY}"));
        let bots = (0..self.bench.league_bots).map(write_bot).collect::<Result<Vec<_>>>()?;
        // Each run is long enough to be steady.
        let repeats =
            alternate(self.bench.repeats.min(3), &|| league::league(&bots), &|| league::logged_match(&bots));
        self.report_row("league", "games/s", 0.6, repeats)
    }

    fn add(
        &mut self,
        name: &'static str,
        unit: &'static str,
        target: f64,
        work: Measure,
        baseline: Measure,
    ) -> Result<()> {
        self.report_row(name, unit, target, alternate(self.bench.repeats, work, baseline))
    }

    fn report_row(
        &mut self,
        name: &'static str,
        unit: &'static str,
        target: f64,
        repeats: Result<Vec<(f64, f64)>>,
    ) -> Result<()> {
        match repeats {
            Ok(repeats) => (self.report)(Ok(Row::of(name, unit, target, &repeats))),
            Err(Error::Input(why)) => (self.report)(Err(format!("{name}: {why}"))),
            Err(error) => Err(error),
        }
    }

    fn pinned(&self, bot: BotSpec) -> Workload {
        Workload { bot, pins: true, ..self.plain.clone() }
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        std::fs::write(&path, text).map_err(|cause| Error::host("write a temporary file", &cause))?;
        Ok(path)
    }
}

/// The work and its baseline take turns, so that a drift in the machine's speed affects both.
fn alternate(repeats: u32, work: Measure, baseline: Measure) -> Result<Vec<(f64, f64)>> {
    (0..repeats).map(|_| Ok((work()?, baseline()?))).collect()
}

fn spec(text: &str) -> Result<BotSpec> {
    BotSpec::new(None, text, PathBuf::new())
}

fn program(path: &Path, arguments: &[&str]) -> Result<BotSpec> {
    let path = path.to_string_lossy();
    let words = std::iter::once(&*path).chain(arguments.iter().copied());
    spec(&crate::sys::shell::join(words))
}

/// `dekabes bench` with a hidden flag is itself the compiled bot.
fn own_bot(flag: &str) -> Result<BotSpec> {
    let (dekabes, first_words) = own_binary::words().map_err(|cause| Error::host("find dekabes", &cause))?;
    let arguments: Vec<&str> = first_words.iter().map(String::as_str).chain(["bench", flag]).collect();
    program(&dekabes, &arguments)
}
