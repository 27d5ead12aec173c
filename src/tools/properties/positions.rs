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
    let mut random = Random::for_strategy(6);
    let (mut accepted, mut refused) = (0, 0);
    for (mode, seed) in Mode::ALL.iter().flat_map(|&mode| (0..10).map(move |seed| (mode, seed))) {
        let mut setup = Setup::with_usual_rules(mode, seed);
        setup.rules.max_rounds = 4;
        setup.rules.opener = OpenerRule::ALL[seed as usize % 2];
        for real in setup.random_game(200).1.iter().map(Turn::position) {
            for line in (0..20).map(|_| mutated(&real, &mut random)).filter(|line| *line != real) {
                match Turn::from_position(&line) {
                    Ok(turn) => {
                        assert_a_deal_gives(&turn, &line);
                        assert_eq!(Turn::from_position(&turn.position()), Ok(turn), "{line}");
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

#[test]
fn a_line_with_changed_characters_is_refused_or_prints_as_it_reads() {
    const CHARACTERS: &str = "0123456789 ;,-|:=[]#lrLè\t\u{1b}";
    let characters: Vec<char> = CHARACTERS.chars().collect();
    let mut random = Random::for_strategy(7);
    let (mut accepted, mut refused) = (0, 0);
    for &mode in Mode::ALL {
        for turn in Setup::with_usual_rules(mode, 1).random_game(200).1.into_iter().take(100) {
            let best = turn.legal().iter().take(1).collect();
            let avoid = turn.legal().iter().skip(1).filter(|_| turn.hand().len() > 1).collect();
            let real = Position { turn, best, avoid }.to_string();
            for _ in 0..30 {
                let mut line: Vec<char> = real.chars().collect();
                let here = random.below(line.len() as u32) as usize;
                let (removed, added) = (random.below(2) as usize, random.below(3));
                let new = (0..added).map(|_| characters[random.below(characters.len() as u32) as usize]);
                line.splice(here..here + removed, new);
                match String::from_iter(line).parse::<Position>() {
                    Ok(position) => {
                        assert_eq!(position.to_string().parse(), Ok(position));
                        accepted += 1;
                    }
                    Err(error) => {
                        assert!(!error.to_string().contains(char::is_control), "{error}");
                        refused += 1;
                    }
                }
            }
        }
    }
    assert!(accepted > 1000 && refused > 1000, "{accepted} {refused}");
}

#[test]
fn other_spellings_print_as_the_shortest_line() {
    let shortest =
        "draw; hand 5-4 4-0 3-1 2-2 2-1 0-0; moves 6-6 6-1 draw draw 6-5; opener 1; streaks 0 2; best 5-4";
    for line in [
        "draw; hand 5-4, 4-0,3-1 , 22,2,1 [0, 0],; moves 6-6,6-1l, draw,draw, 6-5r; opener 1; streaks 0,2; best 5-4r",
        "DRAW; stake 1; round 2; hand 0-0 1-2 2-2 1-3 0-4 4-5; moves 6-6r 6-1r draw draw 6-5; opener 1; streaks 0 2; best 45",
    ] {
        assert_eq!(line.parse::<Position>().unwrap().to_string(), shortest);
    }
    let error = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0 moves 6-6").unwrap_err();
    assert_eq!(error.to_string(), "a `;` is missing before `moves`");
}
