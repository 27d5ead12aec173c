//! `dekabes bench`: the referee's speed beside the least that the same work could cost.

mod floors;
mod memory;
mod row;
mod work;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::floors::{answer_at_once, answer_batches_at_once};
pub use self::row::Row;
use self::work::Workload;
use crate::bots::{BotSpec, Confinement, HandedIn, Hosting, TimeControl};
use crate::sys::confine::Secrets;
use crate::sys::{Error, Result, own_binary};

pub struct Bench {
    pub repeats: u32,
    /// For each measurement.
    pub time: Duration,
    pub log_bytes: u64,
    pub is_full: bool,
}

type Measure<'a> = &'a dyn Fn() -> Result<f64>;

impl Bench {
    /// Hands over each row as it is measured, or why it cannot be on this machine.
    pub fn run(&self, mut report: impl FnMut(Result<Row, String>) -> Result<()>) -> Result<()> {
        let folder = tempfile::tempdir().map_err(|cause| Error::host("make a temporary folder", &cause))?;
        let file = |name: &str, text: &str| {
            let path = folder.path().join(name);
            std::fs::write(&path, text)
                .map(|()| path)
                .map_err(|cause| Error::host("write a temporary file", &cause))
        };
        let script = file("greedy.rhai", include_str!("../../../scripts/greedy.rhai"))?;
        let spec = |text: &str| BotSpec::new(None, text, PathBuf::new());
        let (own, own_arguments) =
            own_binary::words().map_err(|cause| Error::host("find dekabes", &cause))?;
        let command = |program: &Path, arguments: &[&str]| {
            let program = program.to_string_lossy();
            spec(&shlex::try_join([&*program].iter().chain(arguments).copied()).unwrap_or_default())
        };
        let own_command = |flag| {
            command(&own, &Vec::from_iter(own_arguments.iter().map(String::as_str).chain(["bench", flag])))
        };
        let compiled = own_command("--answer-at-once")?;
        let compiled_batches = own_command("--answer-batches-at-once")?;
        let starter = file("bot.py", include_str!("../../../scripts/starters/bot.py"))?;
        let (python, python_batches) = (command(&starter, &[])?, command(&starter, &["--batch"])?);
        let network = file("network.py", include_str!("../../../scripts/network.py"))?;
        let (network, network_singly) = (command(&network, &[])?, command(&network, &["--single"])?);
        let time = TimeControl { per_move: Some(Duration::from_secs(1)), bank: Duration::ZERO };
        // As in a match with no flags.
        let confinement = Confinement::new(HandedIn::Nobody, Secrets::default(), &[])?;
        let hosting =
            Hosting { time, start_time: Some(Duration::from_secs(60)), confinement, ..Hosting::default() };
        let base =
            Workload { bot: spec("random")?, hosting, workers: 1, pins: false, log: None, time: self.time };
        let pinned = |bot: &BotSpec| Workload { bot: bot.clone(), pins: true, ..base.clone() };
        let isolated = pinned(&spec(&script.to_string_lossy())?);
        let trusted =
            Workload { hosting: Hosting { trust_scripts: true, ..base.hosting.clone() }, ..isolated.clone() };
        let (turns, log) = (floors::sample_turns()?, folder.path().join("games.jsonl"));

        let rounds = |workload: Workload| workload.rates().map(|rates| rates.rounds);
        let moves = |workload: Workload| workload.rates().map(|rates| rates.moves);
        let trips = |bot: &BotSpec| floors::round_trips(bot, &turns, self.time);
        let plain = || rounds(base.clone());
        let mut row = |name, unit, target, work: Measure, floor: Measure| match self
            .compare(name, unit, target, work, floor)
        {
            Err(Error::Input(why)) => report(Err(format!("{name}: {why}"))),
            measured => report(Ok(measured?)),
        };
        row("built-in random", "rounds/s", 0.7, &plain, &|| Ok(floors::bare_rounds(self.time)))?;
        row("compiled bot", "moves/s", 0.7, &|| moves(pinned(&compiled)), &|| trips(&compiled))?;
        row("compiled bot, batched", "moves/s", 2.5, &|| moves(pinned(&compiled_batches)), &|| {
            trips(&compiled)
        })?;
        row("Python starter", "moves/s", 0.85, &|| moves(pinned(&python)), &|| trips(&python))?;
        row("Python, batched", "moves/s", 4.0, &|| moves(pinned(&python_batches)), &|| {
            moves(pinned(&python))
        })?;
        row("numpy, batched", "moves/s", 4.0, &|| moves(pinned(&network)), &|| {
            moves(pinned(&network_singly))
        })?;
        row("greedy.rhai, trusted", "moves/s", 0.8, &|| moves(trusted.clone()), &|| {
            floors::bare_calls(&script, &turns, self.time)
        })?;
        row("greedy.rhai, isolated", "moves/s", 0.7, &|| moves(isolated.clone()), &|| {
            moves(trusted.clone())
        })?;
        let two_workers = || match crate::sys::core_count() {
            1 => Err(Error::input("this machine has one core")),
            _ => rounds(Workload { workers: 2, ..base.clone() }),
        };
        row("two workers", "rounds/s", 1.8, &two_workers, &plain)?;
        row(
            "with a log",
            "rounds/s",
            0.25,
            &|| rounds(Workload { log: Some("/dev/null".into()), ..base.clone() }),
            &plain,
        )?;
        base.write_log(&log, self.log_bytes)?;
        row("verify", "MB/s", 0.7, &|| work::verify(&log), &|| floors::bare_parse(&log))?;
        if self.is_full {
            memory::rows()?.into_iter().try_for_each(&mut report)?;
        }
        Ok(())
    }

    /// The work and its floor are measured alternately, so that a drift in the machine's speed affects both.
    fn compare(
        &self,
        name: &'static str,
        unit: &'static str,
        target: f64,
        work: Measure,
        floor: Measure,
    ) -> Result<Row> {
        let pairs =
            (0..self.repeats).map(|_| Ok((work()?, floor()?))).collect::<Result<Vec<(f64, f64)>>>()?;
        let sorted = |figure: fn(&(f64, f64)) -> f64| {
            let mut figures: Vec<f64> = pairs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures
        };
        let (ratios, middle) = (sorted(|(work, floor)| work / floor), pairs.len() / 2);
        let (value, floor, ratio) =
            (sorted(|pair| pair.0)[middle], sorted(|pair| pair.1)[middle], ratios[middle]);
        Ok(Row {
            name,
            unit,
            value,
            floor,
            ratio,
            spread: [ratios[0], ratios[pairs.len() - 1]],
            target,
            met: ratio >= target,
        })
    }
}
