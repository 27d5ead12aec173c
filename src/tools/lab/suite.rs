//! Makes `scripts/positions.txt`: positions from seeded games in which one move is clearly the best.
//!
//! A quick search picks candidates from the first two rounds of games between `smart` players, and two long searches
//! on fresh samples must confirm each.
//!
//! ```sh
//! cargo run --release --features lab --example lab -- suite > scripts/positions.txt
//! dekabes check random greedy smart expert --positions scripts/positions.txt
//! ```

use crate::ai::position::Position;
use crate::ai::{Builtin, NEVER_STOP, expert};
use crate::game::{Game, GameRng, Mode, Move, Moves, Pip, Rules, Seed, TileSet, Turn};

const SCREENING_EFFORT: u32 = 25;
const CONFIRMING_EFFORT: u32 = 2000;
/// The least that every other move must lose, as a chance of winning the game.
const MIN_LOSS: f64 = 0.02;
/// The standard errors by which every other move must trail.
const MIN_STANDARD_ERRORS: f64 = 6.0;
/// A theme that is rare in a mode gets fewer positions there, rather than an endless search.
const MAX_GAMES: u64 = 5000;
const ROUNDS_PER_GAME: u32 = 2;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value_t = 2026)]
    seed: u64,
}

struct Theme {
    heading: &'static str,
    /// How many positions to find in a mode.
    wanted: fn(Mode) -> usize,
    /// Whether the facts of a turn make a move an example of the theme. The expert has no say in this.
    fits: fn(&Turn, Move) -> bool,
}

const THEMES: [Theme; 5] = [
    Theme {
        heading: "Blocks: only the best move leaves the next seat certainly unable to play",
        wanted: |_| 3,
        fits: |turn, best| others(turn, best).all(|it| !stops_next(turn, it)) && stops_next(turn, best),
    },
    Theme {
        heading: "Blocks to refuse: another move would leave no tile that fits, and the best does not",
        wanted: |_| 1,
        fits: |turn, best| others(turn, best).any(|it| closes_line(turn, it)) && !closes_line(turn, best),
    },
    Theme {
        heading: "Dekabès: only the best move leaves a last tile that fits both ends",
        wanted: |_| 2,
        fits: |turn, best| {
            others(turn, best).all(|it| !prepares_dekabes(turn, it)) && prepares_dekabes(turn, best)
        },
    },
    Theme {
        heading: "Helping a partner: the best move leaves the fewest ends that the partner has passed on",
        wanted: |mode| if mode == Mode::Teams { 8 } else { 0 },
        fits: |turn, best| {
            others(turn, best).all(|it| ends_partner_lacks(turn, it) > ends_partner_lacks(turn, best))
        },
    },
    Theme {
        heading: "Wide choices: three or more legal moves, and four or more tiles in hand",
        wanted: |_| 1,
        fits: |turn, _| turn.legal().len() >= 3 && turn.hand().len() >= 4,
    },
];

pub fn run(args: &Args) {
    println!(
        "# A test suite for `dekabes check BOT --positions FILE`. See docs/review.md.\n\
         # Machine-chosen from games between copies of `smart`, by `lab suite --seed {}`. In each of two searches by\n\
         # expert:{CONFIRMING_EFFORT} on fresh samples, every other move trailed `best` by at least {} points of the chance to win\n\
         # the game, and by at least {MIN_STANDARD_ERRORS} standard errors.",
        args.seed,
        100.0 * MIN_LOSS
    );
    for (number, theme) in (0..).zip(&THEMES) {
        println!("\n# {}", theme.heading);
        for &mode in Mode::ALL {
            // Each theme has games of its own, and a game gives at most one position, so that no two are alike.
            let games = (1..=MAX_GAMES).map(|game| choices(mode, Seed(args.seed), number * MAX_GAMES + game));
            let found = games.filter_map(|turns| turns.into_iter().find_map(|turn| example(turn, theme)));
            found.take((theme.wanted)(mode)).for_each(|position| println!("{position}"));
        }
    }
}

/// The real choices in the first rounds of a game between `smart` players.
fn choices(mode: Mode, seed: Seed, number: u64) -> Vec<Turn<'static>> {
    let mut rng = GameRng::new(seed.into(), number, number, None);
    let mut game = Game::new(mode, Rules::default(), number);
    let mut turns = Vec::new();
    while game.advance(&mut rng, |_| {}).is_some() && game.public().round <= ROUNDS_PER_GAME {
        let turn = Turn::of(&game, 0).to_owned();
        game.play(Builtin::Smart.choose(&turn, NEVER_STOP).into(), |_| {}).expect("its moves are legal");
        turns.extend(turn.is_real_choice().then_some(turn));
    }
    turns
}

fn example(mut turn: Turn<'static>, theme: &Theme) -> Option<Position> {
    // The suite is for any bot, so it has no seed of one's to keep.
    turn.own.seed = 0;
    let fits = |candidate: Move| (theme.fits)(&turn, candidate);
    turn.legal().iter().find(|&it| fits(it))?;
    // Seeds above any turn's `id`, so that the samples also differ from those of `ask` and `review`.
    let best = clear_best(&turn, SCREENING_EFFORT, 1001).filter(|&it| fits(it))?;
    let is_confirmed =
        [1002, 1003].iter().all(|&seed| clear_best(&turn, CONFIRMING_EFFORT, seed) == Some(best));
    is_confirmed.then(|| Position { turn, best: Moves::from_iter([best]), avoid: Moves::default() })
}

fn clear_best(turn: &Turn, effort: u32, seed: u32) -> Option<Move> {
    let mut turn = turn.clone();
    turn.own.seed = seed;
    let ranked = expert::assess(&turn, turn.legal(), effort, NEVER_STOP)?;
    let mut losses = ranked[1..].iter().map(|other| other.loss);
    let is_clear = losses.all(|loss| loss.mean >= MIN_LOSS.max(MIN_STANDARD_ERRORS * loss.standard_error));
    is_clear.then_some(ranked[0].candidate)
}

fn others(turn: &Turn, chosen: Move) -> impl Iterator<Item = Move> {
    turn.legal().iter().filter(move |&it| it != chosen)
}

fn fitting_after(turn: &Turn, chosen: Move) -> TileSet {
    let [left, right] = chosen.leaves(turn.ends());
    TileSet::carrying(left) | TileSet::carrying(right)
}

fn stops_next(turn: &Turn, chosen: Move) -> bool {
    ((turn.unseen() - turn.lacks(turn.next()).tiles()) & fitting_after(turn, chosen)).is_empty()
}

fn closes_line(turn: &Turn, chosen: Move) -> bool {
    ((turn.unseen() | turn.hand().without(chosen.tile)) & fitting_after(turn, chosen)).is_empty()
}

fn prepares_dekabes(turn: &Turn, chosen: Move) -> bool {
    let (kept, ends) = (turn.hand().without(chosen.tile), chosen.leaves(turn.ends()));
    kept.len() == 1 && kept.iter().all(|tile| turn.rules().dekabes.rewards(tile, Some(ends)))
}

fn ends_partner_lacks(turn: &Turn, chosen: Move) -> usize {
    let is_lacked = |pip: &Pip| turn.partner().is_some_and(|partner| turn.lacks(partner).contains(*pip));
    chosen.leaves(turn.ends()).into_iter().filter(is_lacked).count()
}
