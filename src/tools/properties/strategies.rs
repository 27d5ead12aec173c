//! The sampler, the solver and the built-ins.

use std::collections::HashMap;

use proptest::prelude::*;

use super::{Setup, any_setup, seeded};
use crate::ai::payoffs::Payoffs;
use crate::ai::solver::Solver;
use crate::ai::{Builtin, NEVER_STOP, Sampler};
use crate::game::{Action, Deal, Finish, Mode, Move, Opening, Outcome, Random, Round, TileSet, Turn};
use crate::protocol::{History, TurnMessage, write_turn};

fn minimax(payoffs: &Payoffs, mut round: Round) -> f64 {
    while !round.is_over() && round.legal().is_empty() {
        round.draw_or_pass();
    }
    if round.is_over() {
        return payoffs.of_round(&round);
    }
    let values = round.legal().iter().map(|candidate| {
        let mut next = round;
        next.play(candidate);
        minimax(payoffs, next)
    });
    let is_ours = round.mode().side_of(round.to_move()) == payoffs.side;
    values.reduce(if is_ours { f64::max } else { f64::min }).unwrap()
}

fn short_game(mut setup: Setup) -> Vec<Turn<'static>> {
    setup.rules.max_rounds = setup.rules.max_rounds.min(3);
    setup.random_game(200).1
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_solver_agrees_with_minimax(setup in any_setup()) {
        for turn in short_game(setup).iter().filter(|turn| turn.unseen().len() + turn.hand().len() <= 17 || setup.mode == Mode::Block7) {
            let round = Sampler::new(turn).unwrap().simulation(&mut Random::for_strategy(1)).unwrap().round;
            let payoffs = Payoffs::in_win_chance(&turn.public, turn.side());
            prop_assert_eq!(Solver::new(&round, payoffs, NEVER_STOP).solve(&round, &mut { u64::MAX }), Some(minimax(&payoffs, round)));
        }
    }

    #[test]
    fn every_sampled_deal_fits_the_turn(setup in any_setup()) {
        let mut random = Random::for_strategy(2);
        for turn in short_game(setup) {
            let round = Sampler::new(&turn).unwrap().simulation(&mut random).unwrap().round;
            prop_assert_eq!((round.hand(turn.seat()), round.ends(), round.boneyard_len()), (turn.hand(), turn.ends(), turn.boneyard()));
            for seat in setup.mode.seats().filter(|&seat| seat != turn.seat()) {
                prop_assert_eq!(round.hand(seat).len(), turn.hand_size(seat));
                prop_assert!((round.hand(seat) - (turn.unseen() - turn.lacks(seat).tiles())).is_empty());
            }
        }
    }

    #[test]
    fn a_built_in_chooses_the_same_from_the_message_alone(setup in any_setup()) {
        for turn in short_game(setup).iter().step_by(7) {
            let mut line = Vec::new();
            write_turn(&mut line, turn, History::Sent);
            for strategy in [Builtin::Smart, Builtin::Expert(1)] {
                let chosen = strategy.choose(turn, NEVER_STOP);
                prop_assert!(turn.legal().contains(chosen));
                prop_assert_eq!(chosen, strategy.choose(&TurnMessage::parse(&line).unwrap(), NEVER_STOP));
            }
        }
    }
}

#[test]
fn the_solver_stops_at_its_node_budget() {
    let setup = Setup::with_usual_rules(Mode::Block14, 1);
    let round = Round::new(setup.mode, &setup.rng().next_deal(setup.mode), Opening::Heaviest(None));
    let mut nodes = 100;
    let payoffs = Payoffs::in_points(setup.mode, setup.rules, Default::default(), 1);
    assert_eq!((Solver::new(&round, payoffs, NEVER_STOP).solve(&round, &mut nodes), nodes), (None, 0));
}

#[test]
fn fitting_deals_are_sampled_equally_often_and_chances_agree() {
    let turns = Setup::with_usual_rules(Mode::Teams, 3).random_game(u32::MAX).1;
    let has_passed =
        |turn: &Turn| turn.history().any(|it| matches!(it, Action::Pass { seat } if seat != turn.seat()));
    let mut tried = 0;
    for turn in turns.iter().filter(|turn| turn.unseen().len() == 7 && has_passed(turn)) {
        const SAMPLES: f64 = 20_000.0;
        let (sampler, mut random) = (Sampler::new(turn).unwrap(), Random::for_strategy(3));
        let mut counts = HashMap::new();
        for _ in 0..SAMPLES as u32 {
            *counts.entry(sampler.simulation(&mut random).unwrap().round.hands()).or_insert(0.0) += 1.0;
        }
        let expected = SAMPLES / counts.len() as f64;
        assert!(counts.values().all(|count| (count - expected).abs() < 5.0 * expected.sqrt()));
        for (seat, tile) in
            Mode::Teams.seats().flat_map(|seat| TileSet::ALL.iter().map(move |tile| (seat, tile)))
        {
            let holding = counts.keys().filter(|hands| hands[seat.index()].contains(tile)).count();
            assert!((sampler.chance(seat, tile) - holding as f64 / counts.len() as f64).abs() < 1e-9);
        }
        tried += 1;
    }
    assert!(tried > 0);
}

/// In `draw` the weighted sampler must match plain rejection: deal at random, and keep the deals on which
/// the history replays.
#[test]
fn chances_after_draws_match_rejection_sampling() {
    let draws =
        |turn: &Turn| turn.history().filter(|it| matches!(it, Action::Draw { tile: None, .. })).count();
    let mut turns =
        (0..40).flat_map(|seed| Setup::with_usual_rules(Mode::Draw, seed).random_game(u32::MAX).1);
    let has_two_rival_draws = |turn: &Turn| {
        turn.history().count() == 7 && draws(turn) == 2 && turn.boneyard() == 12 && turn.stake() == 1
    };
    let turn = turns.find(has_two_rival_draws).unwrap();
    let (seat, rival) = (turn.seat(), turn.next());
    let own_plays = turn.history().filter(|it| it.seat() == seat).filter_map(Action::played);
    let own_deal = turn.hand() | own_plays.map(|played| played.tile).collect();
    let mut others: Vec<_> = (TileSet::ALL - own_deal).iter().collect();
    let mut random = Random::for_strategy(4);
    let (mut held, mut kept) = ([0.0; 28], 0.0);
    while kept < 1000.0 {
        random.shuffle(&mut others);
        let mut hands = [others[..7].iter().copied().collect(); 2];
        hands[seat.index()] = own_deal;
        let deal =
            Deal::from_sets(Mode::Draw, hands.into_iter().collect(), others[7..].iter().copied().collect());
        let mut round = Round::new(Mode::Draw, &deal.unwrap(), Opening::Heaviest(None));
        let replays = turn.history().all(|action| match action {
            Action::Play { tile, end, .. }
                if round.to_move() == action.seat() && round.legal().contains(Move { tile, end }) =>
            {
                round.play(Move { tile, end });
                true
            }
            Action::Draw { .. } if round.to_move() == action.seat() && round.legal().is_empty() => {
                round.draw_or_pass().seat() == rival
            }
            _ => false,
        });
        if replays {
            round.hand(rival).iter().for_each(|tile| held[tile.index()] += 1.0);
            kept += 1.0;
        }
    }
    let chances = Sampler::new(&turn).unwrap().chances()[rival.index()];
    assert!(
        held.iter().zip(chances).all(|(held, chance)| (held / kept - chance).abs() < 0.06),
        "{held:?} {chances:?}"
    );
}

#[test]
fn a_rounds_payoff_depends_on_how_near_each_side_is_to_the_target() {
    let mut turn = Setup::with_usual_rules(Mode::Cutthroat, 1).random_game(u32::MAX).1.remove(0);
    let [own, leader, other] =
        [0, 1, 2].map(|steps| Mode::Cutthroat.seats_from(turn.seat()).nth(steps).unwrap());
    let payoff = |turn: &Turn, seat, finish| {
        Payoffs::in_win_chance(&turn.public, turn.side()).of(Outcome { finish, winner: Some(seat) })
    };
    assert!(
        payoff(&turn, own, Finish::Dekabes) > payoff(&turn, own, Finish::Domino)
            && payoff(&turn, own, Finish::Domino) > 0.25
    );
    assert_eq!(payoff(&turn, leader, Finish::Domino), payoff(&turn, other, Finish::Domino));
    turn.public.to_mut().score.streaks[leader.index()] = 3;
    assert!(payoff(&turn, leader, Finish::Domino) < 1e-9 && payoff(&turn, other, Finish::Domino) > 0.2);
    turn.public.to_mut().score.stake = 2;
    assert!(payoff(&turn, own, Finish::Dekabes) > 0.999);
}
