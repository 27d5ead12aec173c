//! The baselines: each does one row's work with no rule, deadline or secrecy, as plainly as it can be done.

use std::hint::black_box;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::ai::{Builtin, NEVER_STOP};
use crate::bots::{BotSpec, Script, ScriptFile};
use crate::game::{Event, Game, GameRng, Mode, Pip, Random, Rules, Seed, TileSet, Turn};
use crate::protocol::{HELLO, History, write_turn};
use crate::sys::{Error, Result, find_program};

/// A match in `teams` runs this many processes, and half of them play each game.
const PROCESSES: usize = 8;
/// About as many as in a real game.
const MOVES_A_GAME: usize = 232;

/// How many units a second `work` gets through, when it returns how many it did.
fn rate<E>(time: Duration, mut work: impl FnMut() -> Result<usize, E>) -> Result<f64, E> {
    let (start, mut units) = (Instant::now(), 0);
    while start.elapsed() < time {
        units += work()?;
    }
    Ok(units as f64 / start.elapsed().as_secs_f64())
}

/// The turns of some games between greedy players.
pub fn sample_turns() -> Result<Vec<Turn<'static>>> {
    let mut turns = Vec::new();
    for number in 1..=10 {
        let mut game = Game::new(Mode::Teams, Rules::default(), number);
        let mut rng = GameRng::new(Seed(1).into(), number, number, None);
        while game.advance(&mut rng, |_| {}).is_some() {
            let turn = Turn::of(&game, 1000).to_owned();
            game.play(Builtin::Greedy.choose(&turn, NEVER_STOP).into(), |_| {}).map_err(Error::input)?;
            turns.push(turn);
        }
    }
    Ok(turns)
}

/// Shuffles, and plays random moves on bit sets until someone is out or all have passed.
pub fn bare_rounds(time: Duration) -> f64 {
    let halves: Vec<usize> =
        TileSet::ALL.iter().map(|tile| tile.high().index() ^ tile.low().index()).collect();
    let carrying: Vec<u32> =
        Pip::all().map(|pip| TileSet::carrying(pip).iter().map(|tile| 1 << tile.index()).sum()).collect();
    let mut random = Random::for_strategy(1);
    let mut order: [u32; 28] = std::array::from_fn(|index| 1 << index);
    let mut round = || {
        random.shuffle(&mut order);
        let mut hands: [u32; 4] = std::array::from_fn(|seat| order[7 * seat..7 * seat + 7].iter().sum());
        let mut seat = hands.iter().position(|hand| hand & 1 == 1).unwrap_or(0);
        let (mut ends, mut passes) = ([6, 6], 0);
        hands[seat] &= !1;
        while hands[seat] != 0 && passes < 4 {
            seat = (seat + 1) % 4;
            let on_right = if ends[0] == ends[1] { 0 } else { hands[seat] & carrying[ends[1]] };
            let moves = u64::from(hands[seat] & carrying[ends[0]]) | u64::from(on_right) << 32;
            passes += 1;
            if moves != 0 {
                let skipped = (u64::from(random.word()) * u64::from(moves.count_ones())) >> 32;
                let chosen =
                    (0..skipped).fold(moves, |moves, _| moves & (moves - 1)).trailing_zeros() as usize;
                hands[seat] ^= 1 << (chosen % 32);
                ends[chosen / 32] ^= halves[chosen % 32];
                passes = 0;
            }
        }
        black_box((seat, hands));
    };
    let Ok(rounds) = rate::<std::convert::Infallible>(time, || Ok((0..1000).map(|_| round()).count()));
    rounds
}

/// Blocking round trips of mid-round turns, on one core, with as many processes as a match has.
pub fn round_trips(bot: &BotSpec, turns: &[Turn], time: Duration) -> Result<f64> {
    let mut lines: Vec<Vec<u8>> = vec![Vec::new(); turns.len()];
    lines.iter_mut().zip(turns).for_each(|(line, turn)| write_turn(line, turn, History::Sent));
    lines.sort_by_key(Vec::len);
    // Repeating one line would let the processor predict all of the bot's branches.
    let mut typical = lines[lines.len() / 3..2 * lines.len() / 3].to_vec();
    Random::for_strategy(1).shuffle(&mut typical);
    let (program, arguments) = bot.command(Path::new(""));
    let program = &find_program(program, Path::new(""), None).unwrap_or(program.to_owned());
    let measure = || -> io::Result<f64> {
        let _core = crate::sys::pin_to_free_core(0);
        let spawn =
            |_| Command::new(program).args(&arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut processes = (0..PROCESSES).map(spawn).collect::<io::Result<Vec<_>>>()?;
        let mut pipes: Vec<_> = processes
            .iter_mut()
            .filter_map(|process| process.stdin.take().zip(process.stdout.take().map(BufReader::new)))
            .collect();
        let mut reply = Vec::new();
        let mut trip = |process: usize, line: &[u8]| {
            reply.clear();
            pipes[process]
                .0
                .write_all(line)
                .and_then(|()| pipes[process].1.read_until(b'\n', &mut reply))
                .map(drop)
        };
        (0..PROCESSES).try_for_each(|process| trip(process, HELLO))?;
        // Each of a set's two games has four processes of its own.
        let set = || {
            let turns = 2 * MOVES_A_GAME;
            for turn in 0..turns {
                trip(turn / MOVES_A_GAME * 4 + turn % 4, &typical[turn % typical.len()])?;
            }
            io::Result::Ok(turns)
        };
        let trips = rate(time, set);
        drop(pipes);
        processes.iter_mut().try_for_each(|process| process.wait().map(drop))?;
        trips
    };
    let measured = std::thread::scope(|scope| scope.spawn(measure).join().expect("it does not panic"));
    measured.map_err(|cause| Error::host("time a bot's round trips", &cause))
}

/// The compiled bot: it copies the first legal move out of each turn, and parses nothing.
pub fn answer_at_once() -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let legal = memchr::memmem::Finder::new(r#""legal":["#);
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line)? > 0 {
        match legal.find(&line).map(|at| at + legal.needle().len()) {
            Some(start) => {
                line.truncate(start + memchr::memchr(b'}', &line[start..]).map_or(0, |end| end + 1));
                line.push(b'\n');
                output.write_all(&line[start..])?;
            }
            None => output.write_all(b"{\"type\":\"ready\"}\n")?,
        }
        line.clear();
    }
    Ok(())
}

/// The same bot, with batches.
pub fn answer_batches_at_once() -> io::Result<()> {
    let (mut input, mut output) = (BufReader::with_capacity(1 << 16, io::stdin()), io::stdout().lock());
    let legal = memchr::memmem::Finder::new(r#""legal":["#);
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line)? > 0 {
        let first_move = |at: usize| {
            let rest = &line[at + legal.needle().len()..];
            &rest[..memchr::memchr(b'}', rest).map_or(0, |end| end + 1)]
        };
        let moves = legal.find_iter(&line).map(first_move).collect::<Vec<_>>().join(&b',');
        output.write_all(&if line.starts_with(br#"{"type":"turns""#) {
            [br#"{"moves":["#, &moves[..], b"]}\n"].concat()
        } else if moves.is_empty() {
            b"{\"type\":\"ready\",\"batch\":256}\n".to_vec()
        } else {
            [&moves[..], b"\n"].concat()
        })?;
        line.clear();
    }
    Ok(())
}

/// The script's `choose`, on turns that were converted beforehand.
pub fn bare_calls(script: &Path, turns: &[Turn], time: Duration) -> Result<f64> {
    let mut call_each = Script::bare_caller(&ScriptFile::read(Path::new(""), script.to_owned())?, turns)?;
    rate(time, || call_each().map(|()| turns.len()))
}

/// Each line into the event type by serde, in megabytes a second.
pub fn bare_parse(log: &Path) -> Result<f64> {
    let parse = || -> io::Result<f64> {
        let start = Instant::now();
        let mut file = BufReader::with_capacity(1 << 16, std::fs::File::open(log)?);
        let mut line = Vec::new();
        let mut bytes = file.skip_until(b'\n')?;
        while file.read_until(b'\n', &mut line)? > 0 {
            black_box(serde_json::from_slice::<Event>(&line)?);
            bytes += line.len();
            line.clear();
        }
        Ok(bytes as f64 / 1e6 / start.elapsed().as_secs_f64())
    };
    parse().map_err(|cause| Error::host("read the log", &cause))
}
