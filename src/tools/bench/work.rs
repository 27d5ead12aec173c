//! The measured side: runs in `teams`, through the same workers, referee and standings as `match`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::arena::{
    Keeps, MAX_GAMES, PlayedGame, Run, Schedule, Scoreboard, Setup, play_in_order, start_all,
};
use crate::bots::{BotSpec, Conditions, Hosting};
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
struct Rates {
    rounds: f64,
    moves: f64,
}

impl Workload {
    pub fn rounds(&self) -> Result<f64> {
        Ok(self.rates()?.rounds)
    }

    pub fn moves(&self) -> Result<f64> {
        Ok(self.rates()?.moves)
    }

    /// The clock starts after the first games, once the bots are running.
    fn rates(&self) -> Result<Rates> {
        let mut rates = Rates { rounds: 0.0, moves: 0.0 };
        let mut first = None;
        let (mut rounds, mut moves_of_finished_games) = (0, 0);
        self.play_until(|run, games| {
            for PlayedGame { record, .. } in games {
                rounds += u64::from(record.rounds);
                moves_of_finished_games += record.seats.iter().map(|seat| u64::from(seat.plays)).sum::<u64>();
            }
            let moves = match run.batched_turns.load(Ordering::Relaxed) {
                0 => moves_of_finished_games,
                batched => batched,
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
        Self { log: Some(path.to_owned()), ..self.clone() }.play_until(|_, games| {
            written += games.iter().map(|game| game.text.len() as u64).sum::<u64>();
            written >= bytes
        })
    }

    fn setup(&self) -> Setup {
        Setup {
            mode: Mode::Teams,
            rules: Rules::default(),
            hosting: self.hosting.clone(),
            conditions: Conditions::default(),
            concurrency: Some(self.workers),
            pins: self.pins,
        }
    }

    fn play_until(&self, mut is_enough: impl FnMut(&Run, &[PlayedGame]) -> bool) -> Result<()> {
        let entrants = start_all(vec![self.bot.clone(); 2], &[], &self.hosting)?;
        let names = entrants.iter().map(|entrant| entrant.name.clone()).collect();
        let header = RunHeader::of_match(Mode::Teams, Rules::default(), Seed(1), names);
        let mut log = self.log.as_deref().map(|path| Log::claim(path, true)).transpose()?;
        let schedule = Schedule::of(&header, MAX_GAMES).map_err(Error::Input)?;
        let run = Run {
            keeps: Keeps { text: log.is_some(), ..Keeps::default() },
            ..Run::new(self.setup(), entrants)
        };
        let mut scoreboard = Scoreboard::new(&header, None);
        play_in_order(&run, MAX_GAMES, schedule.opening_games(&header), &mut |games| {
            if let Some(forfeit) = games.iter().find_map(|game| game.diagnostics.forfeits.first()) {
                return Err(Error::Input(format!("the bot forfeited: {}", forfeit.fault.detail)));
            }
            let is_last = is_enough(&run, games);
            scoreboard
                .add_games(games, log.as_mut(), &|_, _| None)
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
