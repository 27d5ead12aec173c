//! Playing strength, with 95% intervals over duplicate sets.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::flat::Flat;
use crate::ai::Builtin;
use crate::arena::stats::{GameRecord, Z};
use crate::arena::{Referee, Schedule, Terms, match_lineup};
use crate::bots::{BuiltinPlayer, Clock, Failure, Player};
use crate::game::{Decision, Event, GameRng, GameStart, Mode, Rules, Seed, Turn};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in, or `flat`
    first: String,
    /// Its rival in every other seat
    second: String,
    /// Also play this in the first's place, and give the paired difference in rounds won
    #[arg(long)]
    beside: Option<String>,
    /// [default: all]
    #[arg(long, value_delimiter = ',')]
    modes: Vec<Mode>,
    /// Play whole sets until there have been this many rounds
    #[arg(long, default_value_t = 10_000)]
    rounds: u32,
    #[arg(long, default_value_t = 2026)]
    seed: u64,
}

/// The first entrant's (won, played) in one set.
#[derive(Clone, Copy, Default)]
struct SetScore {
    rounds: [f64; 2],
    games: [f64; 2],
}

/// The time taken over the choices that could matter.
#[derive(Clone, Copy, Default)]
struct ChoiceTimes {
    choices: u32,
    total: Duration,
    longest: Duration,
}

type Timing = Rc<Cell<ChoiceTimes>>;

pub fn run(args: &Args) {
    for &mode in if args.modes.is_empty() { Mode::ALL } else { &args.modes } {
        let timing = Timing::default();
        let mut sets = Vec::new();
        let mut rounds = 0.0;
        while rounds < f64::from(args.rounds) {
            let set = play_set(mode, &args.first, args, sets.len(), &timing);
            rounds += set.rounds[1];
            sets.push(set);
        }
        let won_rounds = Share::of(sets.iter().map(|set| set.rounds));
        let won_games = Share::of(sets.iter().map(|set| set.games));
        let ChoiceTimes { choices, total, longest } = timing.get();
        print!(
            "{mode:<9}  rounds {won_rounds}  games {won_games}  {:.2?} a choice, at most {longest:.0?}",
            total / choices.max(1)
        );
        if let Some(other) = &args.beside {
            let theirs = Share::of(
                (0..sets.len()).map(|nth| play_set(mode, other, args, nth, &Timing::default()).rounds),
            );
            print!("  {other} {theirs}, difference {}", won_rounds.minus(&theirs));
        }
        println!();
    }
}

fn play_set(mode: Mode, first: &str, args: &Args, nth: usize, timing: &Timing) -> SetScore {
    let set =
        Schedule::new(mode, vec![match_lineup(mode, 2).expect("two always fit")], 1 << 40).set(nth as u64);
    let mut score = SetScore::default();
    for game in set.games.clone() {
        let seating = set.seating(game);
        let seat = |&entrant| {
            if entrant == 0 { Box::new(Timed(player(first), timing.clone())) } else { player(&args.second) }
        };
        let mut players: Vec<Box<dyn Player>> = seating.iter().map(seat).collect();
        let start = GameStart::new(game, mode, Rules::default(), Vec::new());
        let mut record = GameRecord::new(&start, seating);
        let rng = GameRng::new(Seed(args.seed).into(), set.number, game, None);
        Referee::start(start, rng, Terms::default(), &mut players, |event: &Event| record.observe(event))
            .play_on(&mut players)
            .expect("nothing can stop it");
        let side = record.sides_of(0).next().expect("it is seated");
        score.rounds[0] += f64::from(record.sides[side.index()].rounds_won);
        score.rounds[1] += f64::from(record.rounds);
        score.games[0] += f64::from(record.winner == Some(side));
        score.games[1] += 1.0;
    }
    score
}

fn player(name: &str) -> Box<dyn Player> {
    match Builtin::parse(name) {
        Some(Ok(builtin)) => BuiltinPlayer::boxed(builtin),
        _ if name == "flat" => Box::new(Flat),
        _ => panic!("`{name}` is neither a built-in nor `flat`"),
    }
}

struct Timed(Box<dyn Player>, Timing);

impl Player for Timed {
    fn choose(&mut self, turn: &Turn, clock: &mut Clock) -> Result<Decision, Failure> {
        let start = Instant::now();
        let attempt = self.0.choose(turn, clock);
        if turn.is_real_choice() {
            let spent = start.elapsed();
            let ChoiceTimes { choices, total, longest } = self.1.get();
            self.1.set(ChoiceTimes {
                choices: choices + 1,
                total: total + spent,
                longest: longest.max(spent),
            });
        }
        attempt
    }
}

/// A ratio of totals, with each set's residual. The residuals give its standard error, and that of a paired
/// difference.
struct Share {
    value: f64,
    residuals: Vec<f64>,
}

impl Share {
    fn of(sets: impl Iterator<Item = [f64; 2]>) -> Self {
        let sets: Vec<[f64; 2]> = sets.collect();
        let [won, played] = [0, 1].map(|part| sets.iter().map(|set| set[part]).sum::<f64>());
        Self {
            value: won / played,
            residuals: sets.iter().map(|set| (set[0] - set[1] * won / played) / played).collect(),
        }
    }

    fn minus(&self, other: &Self) -> Self {
        Self {
            value: self.value - other.value,
            residuals: self.residuals.iter().zip(&other.residuals).map(|(a, b)| a - b).collect(),
        }
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let error = self.residuals.iter().map(|residual| residual * residual).sum::<f64>().sqrt();
        write!(f, "{:.1}% ± {:.1}", 100.0 * self.value, 100.0 * Z * error)
    }
}
