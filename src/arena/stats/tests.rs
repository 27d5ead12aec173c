//! Known values, edge cases, and seeded simulations of coverage and error rates.

use super::elo::{elo, score};
use super::ratings::ratings;
use super::sample::{PerRound, Sample};
use super::sparse::{Solver, SparseMatrix};
use super::*;
use crate::game::{Mode, Random, Side};

/// From counts of sets that scored 0, ½ and 1.
fn sample(counts: [u32; 3]) -> Sample {
    let mut sample = Sample::default();
    (0..3).filter(|&wins| counts[wins] > 0).for_each(|wins| sample.add(wins as u32, 2, counts[wins].into()));
    sample
}

fn draw(chances: &[f64], random: &mut Random) -> usize {
    let mut left = f64::from(random.fraction()) * chances.iter().sum::<f64>();
    for (index, chance) in chances.iter().enumerate() {
        left -= chance;
        if left < 0.0 {
            return index;
        }
    }
    0
}

#[test]
fn fastchess_gives_the_same_figures() {
    for (counts, bounds, llr) in
        [([21184, 40708, 21404], [0.5, 2.5], "-1.57"), ([57030, 106593, 57433], [0.0, 2.0], "-2.59")]
    {
        let mut test = Sprt::new(bounds, 0.05, 0.05);
        test.update(&sample(counts));
        assert_eq!(format!("{:.2}", test.llr), llr);
    }
    let scores = sample([96, 111, 136]);
    let [low, high] = scores.interval().map(|score| elo(score, 0.5));
    let figures = [elo(scores.mean(), 0.5), (high - low) / 2.0, 100.0 * scores.chance_above(0.5)];
    assert_eq!(figures.map(|figure| format!("{figure:.2}")), ["40.70", "30.43", "99.60"]);
}

#[test]
fn single_games_get_wilsons_interval() {
    assert_eq!(sample([39, 0, 61]).interval().map(|bound| format!("{bound:.4}")), ["0.5120", "0.6998"]);
}

#[test]
fn degenerate_samples_give_finite_figures_and_two_won_sets_decide_nothing() {
    for counts in
        [[0, 0, 0], [0, 0, 1], [0, 0, 2], [500, 0, 0], [0, 1, 0], [0, 1_000_000, 0], [0, 0, 1_000_000]]
    {
        let scores = sample(counts);
        let [low, high] = scores.interval();
        assert!(
            low < high && (low..=high).contains(&scores.mean()) && scores.chance_above(0.5).is_finite(),
            "{counts:?}"
        );
        for bounds in [[0.0, 5.0], [-1000.0, 1000.0], [999.0, 1000.0], [0.0, 1e-9]] {
            let mut test = Sprt::new(bounds, 0.05, 0.05);
            test.update(&scores);
            assert!(test.llr.is_finite(), "{counts:?} {bounds:?}");
        }
    }
    assert!(!Sprt::new([0.0, 5.0], 0.05, 0.05).update(&sample([0, 0, 2])));
    assert!(Sprt::new([0.0, 5.0], 0.05, 0.05).update(&sample([0, 1000, 0])));
}

#[test]
fn intervals_cover_about_95_percent() {
    const TRIALS: u32 = 1500;
    let mut random = Random::for_strategy(1);
    for (name, chances) in
        [("even", [0.25, 0.5, 0.25]), ("lopsided", [0.01, 0.14, 0.85]), ("mostly split", [0.01, 0.96, 0.03])]
    {
        for sets in [5, 50, 300] {
            let (truth, mut covered) = (chances[1] / 2.0 + chances[2], [0, 0]);
            for _ in 0..TRIALS {
                let (mut counts, mut points) = ([0; 3], PerRound::default());
                for wins in (0..sets).map(|_| draw(&chances, &mut random)) {
                    counts[wins] += 1;
                    points.add(6.0 * (wins as f64 - 1.0), 20.0);
                }
                let holds = |[low, high]: [f64; 2], truth: f64| u32::from((low..=high).contains(&truth));
                covered[0] += holds(sample(counts).interval(), truth);
                covered[1] += holds(points.interval(), 0.6 * (truth - 0.5));
            }
            let [wins, points] = covered.map(|covered| f64::from(covered) / f64::from(TRIALS));
            println!("{name}, {sets} sets: win rate {wins:.3}, points {points:.3}");
            // With only a few outcomes possible, coverage can only move in large steps.
            let most = if name == "even" && sets >= 50 { 0.97 } else { 1.0 };
            assert!((0.925..=most).contains(&wins) && points >= 0.925, "{name}, {sets} sets");
        }
    }
}

#[test]
fn the_sprt_keeps_its_error_rates() {
    const TRIALS: u32 = 400;
    let mut random = Random::for_strategy(2);
    let (h0, h1) = (SprtVerdict::H0, SprtVerdict::H1);
    for (split, truth, wrong) in [(0.5, 0.0, h1), (0.5, 40.0, h0), (0.8, 0.0, h1), (0.8, 40.0, h0)] {
        let won = score(truth, 0.5) - split / 2.0;
        let mut errors = 0;
        for _ in 0..TRIALS {
            let (mut test, mut scores) = (Sprt::new([0.0, 40.0], 0.05, 0.05), Sample::default());
            while !test.update(&scores) {
                scores.add(draw(&[1.0 - split - won, split, won], &mut random) as u32, 2, 1.0);
            }
            errors += u32::from(test.verdict == wrong);
        }
        let rate = f64::from(errors) / f64::from(TRIALS);
        println!("{split} split, true Elo {truth}: wrong {rate:.3}");
        assert!((0.01..0.075).contains(&rate));
    }
}

/// Sets at random tables of these `elos`, won as the Luce model says.
fn simulated(mode: Mode, elos: &[f64], sets: u64, random: &mut Random) -> Standings {
    let mut standings = Standings::new(&elos.iter().map(f64::to_string).collect::<Vec<_>>());
    for set in 0..sets {
        let mut order: Vec<usize> = (0..elos.len()).collect();
        random.shuffle(&mut order);
        order.truncate(mode.seat_count());
        for _ in mode.seats() {
            let powers: Vec<f64> = order.iter().map(|&entrant| 10_f64.powf(elos[entrant] / 400.0)).collect();
            let (winner, entrants) = (Side::new(draw(&powers, random)), order.iter().copied().collect());
            standings.add(&GameRecord { set: Some(set), mode, entrants, winner, ..GameRecord::default() });
        }
    }
    standings
}

#[test]
fn rating_intervals_cover_about_95_percent() {
    let (elos, mut random) = ([-250.0, -50.0, 0.0, 100.0, 200.0], Random::for_strategy(3));
    for mode in [Mode::Draw, Mode::Cutthroat] {
        let mut covered = 0.0;
        for _ in 0..200 {
            let rated = ratings(&simulated(mode, &elos, 100, &mut random).sets, elos.len());
            for (rating, truth) in rated.iter().zip(elos) {
                covered += f64::from((rating.elo - truth).abs() <= rating.margin.unwrap()) / 1000.0;
            }
        }
        println!("{mode}: ratings {covered:.3}");
        assert!((0.93..0.975).contains(&covered));
    }
}

#[test]
fn an_unbeaten_entrant_has_a_finite_rating_on_top() {
    let rated =
        ratings(&simulated(Mode::Draw, &[0.0, 1.0, 9000.0], 300, &mut Random::for_strategy(4)).sets, 3);
    assert!(
        rated[2].elo > rated[0].elo + 600.0
            && rated[2].elo < 2000.0
            && rated.iter().all(|it| (1.0..2000.0).contains(&it.margin.unwrap())),
        "{rated:?}"
    );
}

#[test]
fn sparse_equations_are_solved_for_rings_trees_and_rows_with_no_neighbour() {
    let mut random = Random::for_strategy(5);
    for links in [0, 20, 59, 400] {
        let mut matrix = SparseMatrix::diagonal(60, 0.03);
        for _ in 0..links {
            let [a, b] = [0; 2].map(|_| random.below(60) as usize);
            let weight = f64::from(1 + random.below(200));
            // Partners pull the same way, and rivals opposite ways.
            let sign = if random.below(10) == 0 { 1.0 } else { -1.0 };
            for (row, column, value) in [(a, a, 1.0), (b, b, 1.0), (a, b, sign), (b, a, sign)] {
                matrix.add(row, column, weight * value);
            }
        }
        let wanted: Vec<[f64; 2]> = (0..60).map(|_| [random.fraction().into(), 0.0]).collect();
        let mut targets = wanted.clone();
        matrix.multiply(&wanted, &mut targets);
        for (found, wanted) in Solver::new(&matrix).solve(&targets).iter().zip(wanted) {
            assert!((found[0] - wanted[0]).abs() < 1e-3 && found[1] == 0.0, "{links}: {found:?} {wanted:?}");
        }
    }
}

#[test]
fn a_run_that_is_counted_twice_on_the_same_deals_is_no_surer() {
    let figures = |runs: usize| {
        let mut standings = Standings::new(&["a".to_owned(), "b".to_owned()]);
        for set in 0..30 {
            let game = |entrants: [usize; 2], winner: u64| GameRecord {
                set: Some(set),
                mode: Mode::Draw,
                entrants: entrants.into_iter().collect(),
                winner: Side::new(winner as usize),
                ..GameRecord::default()
            };
            let games = [game([0, 1], set % 2), game([1, 0], set % 3 % 2)];
            standings.add_set(&Vec::from_iter(games.into_iter().cycle().take(2 * runs)));
        }
        let first = Entrant::all(&standings, false).remove(0);
        (first.games, first.interval.map(|it| format!("{it:.9}")), format!("{:.9}", first.los))
    };
    let (once, twice) = (figures(1), figures(2));
    assert_eq!((2 * once.0, once.1, once.2), twice);
}
