//! The rules, checked from the events with plain lists and no help from the rules code.

use std::collections::VecDeque;

use proptest::prelude::*;
use serde::Deserialize;

use super::{any_setup, seeded};
use crate::bots::packed::{read_packed, write_packed};
use crate::game::{
    Attempt, Boneyard, Deal, End, Event, Game, Hands, Mode, NextStep, Opening, Pip, Round, Tile, TileSet,
};
use crate::protocol::{History, MAX_BATCH, MAX_LINE, TurnMessage, write_event, write_turn};
use crate::sys::lines_of_bytes;
use crate::transcript::Transcript;

/// The tiles as they lie on a real table.
#[derive(Default)]
struct TableModel {
    hands: Vec<Vec<Tile>>,
    boneyard: VecDeque<Tile>,
    /// Left to right, each tile turned as it lies.
    line: VecDeque<[Pip; 2]>,
    dealt: usize,
}

impl TableModel {
    fn can_play(&self, seat: usize) -> bool {
        let ends = [self.line[0][0], self.line[self.line.len() - 1][1]];
        self.hands[seat].iter().any(|tile| ends.contains(&tile.high()) || ends.contains(&tile.low()))
    }

    fn lay(&mut self, tile: Tile, end: End) {
        let ways = [[tile.high(), tile.low()], [tile.low(), tile.high()]];
        let turned = |fits: &dyn Fn([Pip; 2]) -> bool| {
            ways.into_iter().find(|&way| fits(way)).expect("neighbours match")
        };
        match (self.line.front().zip(self.line.back()), end) {
            (None, _) => self.line.push_back(ways[0]),
            (Some((&first, _)), End::Left) => self.line.push_front(turned(&|way| way[1] == first[0])),
            (Some((_, &last)), End::Right) => self.line.push_back(turned(&|way| way[0] == last[1])),
        }
    }

    fn follow(&mut self, event: &Event) {
        match *event {
            Event::RoundStart(start) => {
                let hands = start.hands.iter().map(|hand| hand.iter().collect()).collect();
                *self = Self { hands, boneyard: start.boneyard.into_iter().collect(), ..Self::default() };
                self.dealt = self.tiles().len();
            }
            Event::Play { seat, tile, end, .. } => {
                self.hands[seat.index()].retain(|&held| held != tile);
                self.lay(tile, end);
            }
            Event::Draw { seat, tile } => {
                assert!(!self.can_play(seat.index()), "draws are forced");
                assert_eq!(self.boneyard.pop_front(), Some(tile));
                self.hands[seat.index()].push(tile);
            }
            Event::Pass { seat } => assert!(!self.can_play(seat.index()) && self.boneyard.is_empty()),
            Event::RoundEnd(end) => {
                assert_eq!(
                    end.hands,
                    self.hands.iter().map(|hand| hand.iter().copied().collect()).collect::<Hands>()
                );
            }
            _ => {}
        }
        let tiles = self.tiles();
        assert_eq!(
            (tiles.len(), TileSet::from_iter(tiles).len()),
            (self.dealt, self.dealt),
            "tiles are conserved"
        );
    }

    fn tiles(&self) -> Vec<Tile> {
        let laid = self.line.iter().map(|&[a, b]| Tile::new(a, b));
        self.hands.iter().flatten().chain(&self.boneyard).copied().chain(laid).collect()
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn tiles_are_conserved_neighbours_match_and_passes_were_forced(setup in any_setup()) {
        let mut table = TableModel::default();
        setup.random_game(300).0.iter().for_each(|event| table.follow(event));
        prop_assert!(table.dealt >= 14);
    }

    #[test]
    fn what_is_written_reads_back_the_same_and_verifies(setup in any_setup()) {
        let (events, turns) = setup.random_game(100);
        let mut text = Vec::new();
        events.iter().for_each(|event| write_event(&mut text, event));
        let by_serde: String = events.iter().map(|event| serde_json::to_string(event).unwrap() + "\n").collect();
        prop_assert_eq!(by_serde.as_bytes(), &text);
        let mut transcript = Transcript::new(lines_of_bytes("game", text));
        let read: Vec<Event> = std::iter::from_fn(|| transcript.next_event().unwrap()).collect();
        prop_assert_eq!(read, events);
        let (mut packed, mut unpacked) = (Vec::new(), Vec::new());
        write_packed(&mut packed, &turns);
        prop_assert!(read_packed(packed.trim_ascii(), &mut unpacked).is_some());
        prop_assert_eq!(&unpacked, &turns);
        for turn in turns {
            let (mut sent, mut again) = (Vec::new(), Vec::new());
            write_turn(&mut sent, &turn, History::Sent);
            write_turn(&mut again, &TurnMessage::parse(&sent).unwrap(), History::Sent);
            prop_assert_eq!(&sent, &again);
            prop_assert!(sent.len() < MAX_LINE / MAX_BATCH);
        }
    }

    #[test]
    fn just_the_fitting_moves_are_accepted_and_a_rejected_one_changes_nothing(setup in any_setup()) {
        let (mut game, mut rng) = (Game::new(setup.mode, setup.rules, 1), setup.rng());
        while game.public().round <= 2 {
            match game.next_step() {
                NextStep::Deal => drop(game.deal(&rng.next_deal(setup.mode))),
                NextStep::Automatic => game.step(|_| {}),
                NextStep::Nothing => break,
                NextStep::Play(seat) => {
                    for (tile, end) in TileSet::ALL.iter().flat_map(|tile| [(tile, End::Left), (tile, End::Right)]) {
                        let fits = match game.public().history.state.ends {
                            Some(ends) => [tile.high(), tile.low()].contains(&ends[end as usize]),
                            None => game.legal().tiles().contains(tile),
                        };
                        let mut tried = game.clone();
                        let is_accepted = tried.play(Attempt { tile, end: Some(end) }, |_| {}).is_ok();
                        prop_assert_eq!(is_accepted, fits && game.hand(seat).contains(tile));
                        prop_assert_eq!(is_accepted, tried != game);
                    }
                    let pick = rng.next_turn_seed() as usize % game.legal().len();
                    game.play(game.legal().iter().nth(pick).unwrap().into(), |_| {}).unwrap();
                }
            }
        }
    }
}

#[test]
fn move_counts_match_the_perft_file() {
    #[derive(Deserialize)]
    struct Case {
        mode: Mode,
        hands: Hands,
        boneyard: Boneyard,
        counts: Vec<u64>,
    }

    fn count(mut round: Round, counts: &mut [u64]) {
        let Some((here, deeper)) = counts.split_first_mut() else { return };
        while !round.is_over() && round.legal().is_empty() {
            round.draw_or_pass();
        }
        for chosen in round.legal().iter().filter(|_| !round.is_over()) {
            *here += 1;
            let mut next = round;
            next.play(chosen);
            count(next, deeper);
        }
    }

    let cases = include_str!("../../../fixtures/cases/perft.jsonl").lines();
    assert_eq!(cases.clone().count(), 12);
    for case in cases.map(|line| serde_json::from_str::<Case>(line).unwrap()) {
        let deal = Deal::from_sets(case.mode, case.hands, case.boneyard).unwrap();
        let mut counts = vec![0; case.counts.len()];
        count(Round::new(case.mode, &deal, Opening::Heaviest(None)), &mut counts);
        assert_eq!(counts, case.counts, "{}", case.mode);
    }
}
