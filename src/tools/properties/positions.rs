//! A position is accepted if a game can reach it, and only then.

use proptest::prelude::*;

use super::{Setup, any_setup, seeded};
use crate::ai::Sampler;
use crate::ai::position::Position;
use crate::game::{Action, Deal, Mode, Move, Moves, OpenerRule, Random, Round, Tile, Turn};

/// Deals the tiles as the sampler says, and checks that the referee's own round then leads to `turn`.
fn assert_a_deal_gives(turn: &Turn, line: &str) {
    let (mode, opener) = (turn.mode(), turn.first_play().0);
    let sampled = Sampler::new(turn).unwrap().deal(&mut Random::for_strategy(5)).unwrap();
    let hands = sampled.hands.into_iter().take(mode.seat_count()).collect();
    let deal = Deal::from_sets(mode, hands, sampled.boneyard).expect(line);
    let mut round = Round::new(mode, &deal, turn.public.opening(opener));
    for action in turn.history() {
        assert!(!round.is_over() && round.to_move() == action.seat(), "{line}");
        if let Action::Play { tile, end, .. } = action {
            assert!(round.legal().contains(Move { tile, end }), "{line}");
            round.play(Move { tile, end });
        } else {
            assert!(round.legal().is_empty(), "{line}");
            let seen = match round.draw_or_pass() {
                Action::Draw { seat, .. } if seat != turn.seat() => Action::Draw { seat, tile: None },
                other => other,
            };
            assert_eq!(seen, action, "{line}");
        }
    }
    assert!(!round.is_over() && round.to_move() == turn.seat(), "{line}");
    assert_eq!((round.hand(turn.seat()), round.legal()), (turn.hand(), turn.legal()), "{line}");
}

/// `line` with one word removed, repeated, swapped with another or replaced.
fn mutated(line: &str, random: &mut Random) -> String {
    let mut words: Vec<String> = line.replace(';', " ;").split(' ').map(str::to_owned).collect();
    let [here, there] = [(); 2].map(|()| random.below(words.len() as u32) as usize);
    let tile = Tile::from_index(random.below(28) as usize);
    match random.below(9) {
        0 => drop(words.remove(here)),
        1 => words.insert(here, words[there].clone()),
        2 => words.swap(here, there),
        3 => words.insert(here, "pass".to_owned()),
        4 => words.insert(here, "draw".to_owned()),
        5 => words[here] = format!("draw:{tile}"),
        6 => words[here] = [0, 1, 2, 3, u32::MAX][there % 5].to_string(),
        _ => words[here] = tile.to_string(),
    }
    words.join(" ")
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_real_turn_can_be_written_as_a_position(setup in any_setup()) {
        for turn in setup.random_game(100).1 {
            let line = turn.position();
            let mut read = Turn::from_position(&line).expect(&line);
            (read.own.id, read.own.seed) = (turn.own.id, turn.own.seed);
            prop_assert_eq!(read, turn);
        }
    }

    #[test]
    fn any_text_is_read_or_refused_in_printable_words(text in "(draw; ?(hand|moves|rule|best) )?(?s:.){0,40}") {
        if let Err(error) = Turn::from_position(&text) {
            prop_assert!(!error.to_string().contains(char::is_control));
        }
    }
}

#[test]
fn a_changed_position_is_accepted_only_if_a_deal_gives_it() {
    let (mut random, mut accepted, mut refused) = (Random::for_strategy(6), 0, 0);
    for (mode, seed) in Mode::ALL.iter().flat_map(|&mode| (0..10).map(move |seed| (mode, seed))) {
        let mut setup = Setup::with_usual_rules(mode, seed);
        (setup.rules.max_rounds, setup.rules.opener) = (4, OpenerRule::ALL[seed as usize % 2]);
        for real in setup.random_game(200).1.iter().map(Turn::position) {
            for line in (0..20).map(|_| mutated(&real, &mut random)).filter(|line| *line != real) {
                match Turn::from_position(&line) {
                    Ok(turn) => {
                        assert_a_deal_gives(&turn, &line);
                        accepted += 1;
                    }
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(accepted > 1000 && refused > 1000, "{accepted} {refused}");
}

#[test]
fn best_and_avoid_are_kept() {
    let line = "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass";
    let position: Position = format!("{line}; best 3-6 2-0l; avoid 3-2").parse().unwrap();
    assert_eq!(
        [position.best, position.avoid].map(|it| it.to_string()),
        ["6-3 right or 2-0 left", "3-2 left"]
    );
    assert_eq!(line.parse(), Ok(Position { best: Moves::default(), avoid: Moves::default(), ..position }));
}
