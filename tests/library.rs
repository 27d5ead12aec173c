//! The public API, as a bot's author uses it. It must also pass with `--no-default-features`.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use dekabes::{
    Action, BotRng, DekabesRule, End, Mode, Move, MoveError, Moves, OpenerRule, Pip, PipSet, PositionError,
    PossibleDeal, Rules, SampleError, Sampler, Seat, Side, TeamBlockRule, TiesRule, Tile, TileSet, Turn,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

const TEAMS: &str = "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass";
const DRAW: &str = "draw; hand 5-4 4-0 3-1 2-2 2-1 0-0; moves 6-6 6-1l draw draw 6-5r; opener 1; streaks 0 2";
/// The last tile, 5-3, fits both ends.
const LAST_TILE: &str = "block7; hand 5-3; moves 6-6 6-5l 5-4 4-4 4-2 2-2 2-1 1-0 0-5 6-1r 1-3r 3-3; stake 2";

fn turn(line: &str) -> Turn<'static> {
    Turn::from_position(line).unwrap_or_else(|error| panic!("{line}: {error}"))
}

fn tile(text: &str) -> Tile {
    text.parse().unwrap()
}

fn tiles(text: &str) -> TileSet {
    text.split(' ').map(tile).collect()
}

fn pip(number: u8) -> Pip {
    Pip::new(number).unwrap()
}

fn seat(index: usize) -> Seat {
    Mode::Teams.seats().nth(index).unwrap()
}

/// Fails to compile unless each type has each trait, and the usual automatic ones.
macro_rules! implements {
    ($($Type:ty),+: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + $($bounds)+>() {}
            $(check::<$Type>();)+
        };
    };
}

implements!(Pip, Seat, Side: Copy + Default + Ord + Hash + Display);
implements!(Mode, End, OpenerRule, DekabesRule, TeamBlockRule, TiesRule: Copy + Ord + Hash + Display + FromStr<Err = String>);
implements!(Mode, End, Action, Rules, Moves: Copy + Default + Eq);
implements!(Tile, TileSet, PipSet, Move: Copy + Default + Eq + Hash);
implements!(Tile: Display + FromStr<Err = String>);
implements!(Move, Moves: Display);
implements!(Moves: FromIterator<Move>);
implements!(TileSet: From<Tile> + FromIterator<Tile> + Extend<Tile>);
implements!(PipSet: FromIterator<Pip> + Extend<Pip>);
implements!(Pip, PipSet, Tile, TileSet, Seat, Side, Move, Action, Rules: Serialize + DeserializeOwned + JsonSchema);
implements!(Mode, End, OpenerRule, DekabesRule, TeamBlockRule, TiesRule: Serialize + DeserializeOwned + JsonSchema);
implements!(Turn<'_>: Clone + Eq);
implements!(Sampler: 'static);
implements!(PossibleDeal, BotRng: Clone + 'static);
implements!(PositionError, SampleError, MoveError: Error + Clone + Eq + 'static);

const _: fn() -> std::io::Result<()> = || {
    let mut turns = 0;
    dekabes::run_bot("name", move |turn: &Turn| {
        turns += 1;
        turn.legal().iter().cycle().nth(turns).unwrap()
    })
};
#[cfg(feature = "cli")]
const _: fn() -> std::process::ExitCode = dekabes::cli_main;

#[test]
fn released_tiles_and_sets() {
    assert_eq!((Pip::new(7), Pip::all().map(Pip::number).sum::<u8>()), (None, 21_u8));
    let six_three = Tile::new(pip(3), pip(6));
    assert_eq!((six_three.high(), six_three.low(), six_three.weight()), (pip(6), pip(3), 9_u32));
    assert!(six_three.carries(pip(3)) && !six_three.is_double() && six_three == tile("3|6"));

    let (hand, sixes) = (tiles("6-3 5-5"), TileSet::carrying(pip(6)));
    assert!(hand.contains(six_three) && TileSet::EMPTY.is_empty());
    assert_eq!((hand.len(), hand.weight(), hand.iter().clone().next()), (2_usize, 19_u32, Some(six_three)));
    assert_eq!((hand & sixes, hand - sixes, (hand | sixes).len()), (six_three.into(), tiles("5-5"), 8));

    let numbers: PipSet = [pip(6)].into_iter().collect();
    assert!(numbers.contains(pip(6)) && numbers.iter().eq([pip(6)]) && numbers.tiles() == sixes);
}

#[test]
fn released_modes_and_rules() {
    let modes = [Mode::Draw, Mode::Block7, Mode::Block14, Mode::Three, Mode::Teams, Mode::Cutthroat];
    assert_eq!(modes.map(|mode| mode.seats().clone().count()), [2, 2, 2, 3, 4, 4]);
    assert_eq!(
        (Mode::Teams.after(seat(3)).index(), Mode::Teams.side_of(seat(3)).index()),
        (0_usize, 1_usize)
    );

    let Rules { target, opener, dekabes, team_block, ties, max_rounds, .. } = Rules::default();
    assert_eq!((target, max_rounds), (4_u32, 10_000_u32));
    assert_eq!(
        (opener, dekabes, team_block, ties),
        (OpenerRule::Heaviest, DekabesRule::AnyEnds, TeamBlockRule::LightestHand, TiesRule::Double)
    );
    let others: [&dyn Display; 5] = [
        &OpenerRule::Winner,
        &DekabesRule::DistinctEnds,
        &DekabesRule::Off,
        &TeamBlockRule::TeamTotal,
        &TiesRule::Stack,
    ];
    assert_eq!(others.map(ToString::to_string), ["winner", "distinct_ends", "off", "team_total", "stack"]);
}

#[test]
fn released_turn() {
    let turn = turn(TEAMS);
    let (mode, rules, side): (Mode, &Rules, Side) = (turn.mode(), turn.rules(), turn.side());
    assert_eq!((mode, *rules, turn.game(), turn.round()), (Mode::Teams, Rules::default(), 1_u64, 1_u32));
    assert_eq!((turn.seat(), side.index(), turn.partner()), (seat(3), 1, Some(seat(1))));
    assert!(turn.rivals().eq([seat(0), seat(2)]));
    assert_eq!((turn.hand(), turn.unseen().len()), (tiles("6-3 5-5 4-1 3-2 2-0 1-1 1-0"), 19));
    assert_eq!(
        (turn.ends(), turn.hand_size(seat(1)), turn.boneyard()),
        (Some([pip(2), pip(6)]), 6_usize, 0_usize)
    );
    assert!(turn.lacks(seat(2)).iter().eq([pip(2), pip(6)]) && !turn.has_forfeited(seat(0)));
    assert_eq!([turn.streak(side), turn.stake(), turn.time_ms(), turn.seed()], [0_u32, 1, 2_147_483_647, 0]);

    let (legal, six_three) = (turn.legal(), Move { tile: tile("6-3"), end: End::Right });
    assert!(legal.contains(six_three) && !legal.is_empty() && !turn.is_dekabes(six_three));
    assert_eq!((legal.len(), legal.iter().clone().next()), (3_usize, Some(six_three)));
    assert_eq!(turn.ends_after(six_three), Some([pip(2), pip(3)]));

    let history: Vec<Action> = turn.history().collect();
    assert_eq!(history[1], Action::Play { seat: seat(1), tile: tile("6-2"), end: End::Left });
    assert_eq!((history[2], history[2].seat()), (Action::Pass { seat: seat(2) }, seat(2)));
    assert_eq!(self::turn(DRAW).history().nth(2), Some(Action::Draw { seat: seat(1), tile: None }));
}

#[test]
fn a_position_has_free_case_spacing_and_order() {
    let loose = " TEAMS ;Moves 66  2 - 6 Left\tPASS;; HAND 0-1 1|1 0-2 2-3 1-4 5-5 3-6; rule Target = 4; ";
    assert_eq!(turn(loose), turn(TEAMS));
    assert_eq!(turn(&TEAMS.replace("6-2l", "6-2r")), turn(TEAMS), "a play on equal ends goes on the left");
    assert_eq!(turn(&format!("{DRAW}; best 5-4r; avoid 3-1 2-1")), turn(DRAW));
}

#[test]
fn a_seat_that_has_drawn_is_still_to_play() {
    let turn = turn("draw; hand 5-4 4-0 3-1 2-2 2-1 0-0 1-0 5-5 6-3; moves 6-6 draw:5-5 draw: 3-6");
    assert_eq!(
        (turn.seat(), turn.boneyard(), turn.legal().to_string()),
        (seat(1), 12, "6-3 left".to_owned())
    );
    assert_eq!(turn.history().last(), Some(Action::Draw { seat: seat(1), tile: Some(tile("6-3")) }));
}

#[test]
fn the_opening_follows_the_score_and_the_rules() {
    let opening = |more: &str| {
        let turn = turn(&format!("cutthroat; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; {more}"));
        (turn.round(), turn.legal().len())
    };
    assert_eq!(opening("stake 2"), (2, 1));
    assert_eq!(opening("rule opener=winner; streaks 3 0 0 0"), (3, 7));
    assert_eq!(opening("rule opener=winner ties=stack; stake 4"), (4, 7));
    assert_eq!(opening("rule opener=winner; forfeited 2; round 9"), (9, 7));
}

#[test]
fn an_impossible_position_is_refused_with_its_reason() {
    let cases = [
        ("", "a position starts with its mode"),
        ("team; HAND", "Did you mean `teams`?"),
        ("teams; moves 6-6", "needs `hand`"),
        ("teams; HAND; move 6-6", "Did you mean `moves`?"),
        ("teams; HAND; HAND", "`hand` is given twice"),
        ("teams; HAND 3-6", "6-3 is listed twice"),
        ("teams; HAND 7-1", "`7-1` is not a tile"),
        ("teams; HAND; moves 6-6 6-2x", "`6-2x` is not a move"),
        ("teams; HAND; opener 4", "there is no seat 4"),
        ("teams; HAND; stake -1", "`-1` is not a whole number"),
        ("teams; HAND; rule target=0", "target must be"),
        ("teams; HAND; stake 0", "at least 1"),
        ("teams; HAND; stake 3", "needs `rule ties=stack`"),
        ("teams; HAND; streaks 1", "has 1 number, but teams has 2 sides"),
        ("teams; HAND; streaks 1 1", "only one side can have a streak"),
        ("teams; HAND; streaks 0 4", "side 1 has reached the target of 4"),
        ("teams; HAND; forfeited 1", "fewer than two sides"),
        ("teams; HAND; streaks 0 1; rule opener=winner", "the side with the streak opens"),
        ("teams; HAND; streaks 3 0; round 2", "cannot come before round 3"),
        ("teams; HAND; round 2", "by round 2 a side has a streak"),
        ("teams; HAND; stake 2; rule max_rounds=1", "past max_rounds=1"),
        ("cutthroat; HAND; forfeited 2; streaks 0 0 1 0", "its streak is 0"),
        ("cutthroat; HAND; moves 6-6; forfeited 1", "seat 1, which has forfeited"),
        ("teams; HAND", "5-5 cannot open the round, as in teams some seat is dealt 6-6"),
        ("teams; HAND; rule opener=winner", "5-5 cannot open the round"),
        ("block7; HAND; moves 3-3", "3-3 cannot open the round, as seat 1 was dealt 5-5"),
        ("teams; HAND; moves 4-4 6-4 6-6; stake 2", "as seat 2 was dealt 6-6"),
        ("teams; HAND; moves pass", "move 1 (seat 0): a round opens with a tile"),
        ("teams; HAND; moves 6-6 6-6", "move 2 (seat 1): 6-6 has already been played"),
        ("teams; HAND; moves 6-6 6-3", "6-3 belongs to seat 2"),
        ("teams; HAND; moves 6-6 6-2 6-1l", "does not match the left end, which shows 2"),
        ("teams; HAND; moves 6-6 6-2 2-4 6-4", "6-4 fits both ends"),
        ("teams; HAND; moves 6-6 draw", "teams has no boneyard"),
        ("teams; HAND; moves 6-6 pass 6-2 2-2 6-1", "move 2 (seat 1): it holds 6-3, so it must play"),
        ("teams; HAND; moves 6-6 pass 6-2 2-2 2-1 6-5", "it cannot hold 6-5, as it could not play on a 6"),
        ("teams; HAND 0-0; moves 6-6", "`hand` has 8 tiles, but seat 1, whose turn it is, must hold 7"),
        ("three; HAND 0-0 4-4; moves 6-6", "three is played without 0-0"),
        ("teams; NO_SIX; moves 6-6", "seat 1 has no tile for the ends 6 and 6, so it must pass"),
        ("block7; NO_SIX; moves 6-6 pass pass", "every seat has now passed"),
        ("draw; NO_SIX; moves 6-6", "so it must draw"),
        ("draw; NO_SIX; moves 6-6 pass", "it must draw, not pass"),
        ("draw; NO_SIX 6-1; moves 6-6 draw", "name each, like draw:5-3"),
        ("draw; NO_SIX 6-1; moves 6-6 draw:0-0 draw:6-1", "drew 0-0 and has not played it"),
        ("draw; NO_SIX; moves 6-6 draw:5-5 draw:5-5", "5-5 is drawn twice"),
        ("draw; HAND; moves 6-6 draw:6-1 6-1", "write only `draw`"),
        ("block14; HAND 6-5 6-4 4-4 3-3 2-2 0-0; moves 6-6 pass", "no seat can hold 6-2"),
        ("teams; HAND; moves 6-6 6-2 pass; best 5-5", "`best`: 5-5 matches neither end"),
        ("teams; HAND; moves 6-6 6-2 pass; best 6-3; avoid 6-3r", "in both `best` and `avoid`"),
        ("block7; hand 2-1 2-0 1-0 3-0 3-1 4-0 3-2; moves 4-1", "seat 0 holds 6 tiles, but"),
    ];
    for (line, reason) in cases {
        let line = line.replace("HAND", "hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0");
        let line = line.replace("NO_SIX", "hand 5-3 5-5 4-1 3-2 2-0 1-1 1-0");
        let error = Turn::from_position(&line).expect_err(&line).to_string();
        assert!(error.contains(reason), "{line}: {error}");
    }
    let gone_out =
        Turn::from_position(&LAST_TILE.replace("3-3;", "3-3 5-3l;").replace("hand 5-3", "hand 0-0"));
    assert!(gone_out.unwrap_err().to_string().ends_with("its last tile, so the round is over"));
}

#[test]
fn chances_add_up_to_the_hand_sizes() {
    for turn in [TEAMS, DRAW].map(turn) {
        let sampler = Sampler::new(&turn).unwrap();
        // In `draw` the last two of these seats are not at the table, and hold nothing.
        for seat in Mode::Teams.seats() {
            let total: f64 = (turn.unseen() | turn.hand()).iter().map(|it| sampler.chance(seat, it)).sum();
            assert!((total - turn.hand_size(seat) as f64).abs() < 1e-9, "{seat} {total}");
        }
    }
}

#[test]
fn samples_fit_the_turn_and_repeat_for_a_seed() {
    for turn in [TEAMS, DRAW].map(turn) {
        let sampler = Sampler::new(&turn).unwrap();
        let sample = |seed| {
            let mut rng = BotRng::new(seed);
            let deal = sampler.sample(&mut rng);
            for (seat, hand) in turn.mode().seats().zip(deal.hands()) {
                assert_eq!((hand, hand.len()), (deal.hand(seat), turn.hand_size(seat)));
                assert!((hand & turn.lacks(seat).tiles()).is_empty());
            }
            (deal.hand(turn.next()), deal.playout(&mut rng), rng.rand(), rng.rand_below(1000))
        };
        assert!((0..20).all(|seed| sample(seed) == sample(seed) && sample(seed) != sample(seed + 1)));
    }
    assert_eq!(BotRng::new(1).rand_below(0), 0);
}

#[test]
fn a_deal_scores_the_round_and_refuses_bad_moves() {
    let (turn, mut rng) = (turn(LAST_TILE), BotRng::new(1));
    let mut deal = Sampler::new(&turn).unwrap().sample(&mut rng);
    let error = deal.play(Move { tile: tile("0-0"), end: End::Left }).unwrap_err();
    assert_eq!(error.to_string(), "seat 0 is to play, and 0-0 is not in the hand");
    assert_eq!((deal.seat(), deal.legal(), deal.ends()), (turn.seat(), turn.legal(), turn.ends()));
    // A dekabès at a stake of 2.
    assert_eq!((deal.solve(), deal.solve_within(0), deal.playout(&mut rng)), (Some(4), None, 4));

    let last = turn.legal().iter().next().unwrap();
    let over = deal.after(last).unwrap();
    assert!(over.is_over() && over.legal().is_empty() && !deal.is_over());
    assert_eq!((over.solve_within(0), over.playout(&mut rng)), (Some(4), 4));
    assert_eq!(over.after(last).unwrap_err().to_string(), "this deal's round is over");
}
