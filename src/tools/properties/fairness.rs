//! The shuffle is fair and never changes, and random play gives the known rates.

use super::Setup;
use crate::ai::Builtin;
use crate::bots::BuiltinPlayer;
use crate::game::{Event, Finish, Mode};

#[test]
fn the_seed_to_deal_mapping_never_changes() {
    let mut rng = Setup::with_usual_rules(Mode::Draw, 42).rng();
    let deal = rng.next_deal(Mode::Draw);
    assert_eq!(
        format!("{:?} {:?}", deal.hands(), deal.boneyard()),
        "[[6-2, 5-4, 4-3, 4-1, 3-3, 3-1, 0-0], [6-0, 5-5, 5-2, 5-0, 4-4, 2-0, 1-0]] \
         [5-3, 3-0, 6-3, 3-2, 6-4, 4-0, 5-1, 6-5, 1-1, 6-1, 2-1, 4-2, 6-6, 2-2]"
    );
    assert_eq!([(); 3].map(|()| rng.next_turn_seed()), [1_795_993_731, 2_220_647_657, 2_606_066_397]);
}

#[test]
fn each_tile_reaches_each_seat_equally_often() {
    const DEALS: usize = 40_000;
    for &mode in Mode::ALL {
        let mut rng = Setup::with_usual_rules(mode, 7).rng();
        let mut counts = [[0_u32; 28]; 4];
        for _ in 0..DEALS {
            for (seat, hand) in rng.next_deal(mode).hands().into_iter().enumerate() {
                hand.iter().for_each(|tile| counts[seat][tile.index()] += 1);
            }
        }
        let share = mode.hand_size() as f64 / mode.tiles().len() as f64;
        let (expected, deviation) = (DEALS as f64 * share, (DEALS as f64 * share * (1.0 - share)).sqrt());
        for (seat, tile) in mode.seats().flat_map(|seat| mode.tiles().iter().map(move |tile| (seat, tile))) {
            let count = f64::from(counts[seat.index()][tile.index()]);
            assert!(
                (count - expected).abs() < 4.0 * deviation,
                "{mode}: {tile} reached seat {seat} {count} times"
            );
        }
    }
}

#[test]
fn random_play_gives_the_base_rates() {
    const GAMES: u64 = 6000;
    for (&mode, mean_rounds) in Mode::ALL.iter().zip([11.3, 13.2, 8.3, 16.9, 10.3, 32.0]) {
        let mut finishes = [0.0; 4];
        for setup in (0..GAMES).map(|seed| Setup::with_usual_rules(mode, seed)) {
            setup.play(
                setup.rng(),
                mode.seats().map(|_| BuiltinPlayer::boxed(Builtin::Random)).collect(),
                |event| {
                    if let Event::RoundEnd(end) = event {
                        finishes[end.result as usize] += 1.0;
                    }
                },
            );
        }
        let rounds: f64 = finishes.iter().sum();
        assert!((rounds / GAMES as f64 / mean_rounds - 1.0).abs() < 0.04, "{mode}: {rounds} rounds");
        if mode == Mode::Teams {
            let percent = |finish: Finish| 100.0 * finishes[finish as usize] / rounds;
            assert!((percent(Finish::Blocked) + percent(Finish::Tie) - 26.0).abs() < 1.0, "{finishes:?}");
            assert!((percent(Finish::Tie) - 1.4).abs() < 0.2, "{finishes:?}");
            assert!((percent(Finish::Dekabes) - 13.7).abs() < 0.5, "{finishes:?}");
        }
    }
}
