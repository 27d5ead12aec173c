//! The measured side: runs in `teams`, through the same workers, referee and standings as `match`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::arena::{Chunk, MAX_GAMES, Run, Schedule, Scoreboard, play_chunks, start_all};
use crate::bots::{BotSpec, Hosting};
use crate::game::{Mode, Rules, Seed};
use crate::sys::{Error, Result};
use crate::transcript::{Log, RunHeader, Transcript};

#[derive(Clone)]
pub struct Workload {
    /// It plays against itself.
    pub bot: BotSpec,
    pub hosting: Hosting,
    pub workers: usize,
    pub pins: bool,
    pub log: Option<PathBuf>,
    pub time: Duration,
}

/// Per second.
pub struct Rates {
    pub rounds: f64,
    pub moves: f64,
}

impl Workload {
    /// The clock starts after the first chunk, once the bots are running.
    pub fn rates(&self) -> Result<Rates> {
        let (mut first, mut rates) = (None, Rates { rounds: 0.0, moves: 0.0 });
        let (mut rounds, mut moves_in_order) = (0, 0);
        self.play_until(|run, chunk| {
            let records = || chunk.games.iter().map(|game| &game.record);
            rounds += records().map(|record| u64::from(record.rounds)).sum::<u64>();
            moves_in_order +=
                records().flat_map(|record| record.seats).map(|seat| u64::from(seat.plays)).sum::<u64>();
            let moves = match run.turns_in_flight.load(Ordering::Relaxed) {
                0 => moves_in_order,
                in_flight => in_flight,
            };
            let (start, rounds_before, moves_before) = *first.get_or_insert((Instant::now(), rounds, moves));
            let per_second = |count: u64| count as f64 / start.elapsed().as_secs_f64();
            rates =
                Rates { rounds: per_second(rounds - rounds_before), moves: per_second(moves - moves_before) };
            start.elapsed() >= self.time && moves > moves_before
        })?;
        Ok(rates)
    }

    pub fn write_log(&self, path: &Path, bytes: u64) -> Result<()> {
        let mut written = 0;
        Self { log: Some(path.to_owned()), ..self.clone() }.play_until(|_, chunk| {
            written += chunk.text.len() as u64;
            written >= bytes
        })
    }

    fn play_until(&self, mut is_enough: impl FnMut(&Run, &Chunk) -> bool) -> Result<()> {
        let header =
            RunHeader::of_match(Mode::Teams, Rules::default(), Seed(1), vec!["a".into(), "b".into()]);
        let mut log = self.log.as_deref().map(|path| Log::claim(path, true)).transpose()?;
        let schedule = Schedule::of(&header, MAX_GAMES).map_err(Error::Input)?;
        let entrants = start_all(vec![self.bot.clone(); 2], &[], &self.hosting)?;
        let run = Run {
            concurrency: self.workers,
            pins: self.pins,
            wants_text: log.is_some(),
            ..Run::new(header, schedule, entrants, self.hosting.clone())
        };
        let mut scoreboard = Scoreboard::new(&run.header, None);
        play_chunks(&run, |chunk| {
            if let Some(forfeit) = chunk.games.iter().find_map(|game| game.diagnostics.forfeits.first()) {
                return Err(Error::Input(format!("the bot forfeited: {}", forfeit.fault.detail)));
            }
            let is_last = is_enough(&run, &chunk);
            scoreboard
                .add_chunk(&chunk, log.as_mut(), |_, _| None)
                .map(|flow| if is_last { ControlFlow::Break(()) } else { flow })
        })
    }
}

/// In megabytes a second.
pub fn verify(log: &Path) -> Result<f64> {
    let (start, mut transcript) = (Instant::now(), Transcript::open(log)?);
    transcript.read_to_end()?;
    Ok(log.metadata().map_or(0, |file| file.len()) as f64 / 1e6 / start.elapsed().as_secs_f64())
}
