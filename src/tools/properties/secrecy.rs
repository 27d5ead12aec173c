//! A seat or a watcher is told nothing that depends on tiles it cannot see, and nothing false.

use std::cell::RefCell;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::{Setup, any_setup, seeded};
use crate::ai::observation::{self, write_observation};
use crate::bots::{Clock, Failure, Player, PlayerOptions};
use crate::game::{
    Deal, Decision, Event, GameRng, Mode, Purpose, RngKey, Seat, SeatEvent, Seed, Tile, TileSet, Turn,
};
use crate::protocol::{History, write_line, write_turn};
use crate::table::lobby::SeatlessEvent;
use crate::text::hex;

/// For each event: what the viewer may know of it, and the bytes sent to the viewer after it.
type Recording = Rc<RefCell<Vec<(String, Vec<u8>)>>>;

/// Records what it is sent. It plays its first legal move, so that most rearrangements leave its plays as they were.
struct RecordingPlayer {
    recording: Option<Recording>,
    events_told: usize,
}

impl RecordingPlayer {
    fn record(&self, write: impl FnOnce(&mut Vec<u8>)) {
        if let Some(recording) = &self.recording {
            write(&mut recording.borrow_mut()[self.events_told - 1].1);
        }
    }
}

impl Player for RecordingPlayer {
    fn choose(&mut self, turn: &Turn, _: &mut Clock) -> Result<Decision, Failure> {
        let mut observation = [0; observation::SIZE];
        write_observation(turn, &mut observation);
        self.record(|out| write_turn(out, turn, History::Sent));
        self.record(|out| out.extend(hex(&observation).bytes()));
        Ok(turn.legal().first().unwrap().into())
    }

    fn options(&self) -> PlayerOptions {
        PlayerOptions { events: true, skip_forced: false }
    }

    fn observe(&mut self, event: &SeatEvent) {
        self.events_told += 1;
        self.record(|out| write_line(out, event));
    }
}

/// What a seat may know of an event, or with none, a watcher.
fn visible_part(event: &Event, viewer: Option<Seat>) -> String {
    match event {
        Event::GameStart(_) => String::new(),
        Event::RoundStart(start) => format!("seat {} opens", start.opener),
        Event::Draw { seat, .. } if Some(*seat) != viewer => format!("seat {seat} draws"),
        _ => format!("{event:?}"),
    }
}

fn record_game(setup: Setup, turn_seeds: u64, deals: &[Deal], viewer: Seat) -> Vec<(String, Vec<u8>)> {
    let recording = Recording::default();
    let player =
        |seat| RecordingPlayer { recording: (seat == viewer).then(|| recording.clone()), events_told: 0 };
    let players = setup.mode.seats().map(|seat| Box::new(player(seat)) as _);
    let rng = GameRng::new(Seed(turn_seeds).into(), 1, 1, Some(deals.into()));
    setup.play(rng, players.collect(), |event| {
        recording.borrow_mut().push((visible_part(event, Some(viewer)), Vec::new()));
    });
    recording.take()
}

/// `deal` with some of the tiles outside the viewer's hand changing places, undealt ones included.
fn rearranged(mode: Mode, deal: &Deal, viewer: Option<Seat>, seed: u64) -> Deal {
    let mut order: Vec<Tile> =
        deal.hands().iter().flat_map(|hand| hand.iter()).chain(deal.boneyard()).collect();
    order.extend((mode.tiles() - order.iter().copied().collect()).iter());
    let mut hidden: Vec<usize> =
        (0..order.len()).filter(|place| Some(place / mode.hand_size()) != viewer.map(Seat::index)).collect();
    let mut stream = RngKey::from(Seed(seed)).stream(Purpose::Deals, 0);
    stream.shuffle(&mut hidden);
    for pair in hidden.chunks(2).take(1 + stream.below(3) as usize) {
        order.swap(pair[0], pair[1]);
    }
    Deal::from_order(mode, &order)
}

#[test]
fn rearranging_hidden_tiles_changes_no_byte_sent_before_the_round_ends() {
    let turns_compared = RefCell::new([0; 6]);
    let outcome = TestRunner::new(seeded(1500)).run(
        &(any_setup(), 0..4usize, 0..2usize),
        |(mut setup, seat, round)| {
            setup.rules.target = 20;
            setup.rules.max_rounds = round as u32 + 1;
            let viewer = setup.mode.seat(seat % setup.mode.seat_count()).unwrap();
            let mut rng = setup.rng();
            let mut deals = [(); 2].map(|()| rng.next_deal(setup.mode));
            let real = record_game(setup, setup.seed, &deals, viewer);
            deals[round] = rearranged(setup.mode, &deals[round], Some(viewer), setup.seed);
            // The run's seed would give away every hand, so it must make no difference either.
            let other = record_game(Setup { seed: !setup.seed, ..setup }, setup.seed, &deals, viewer);
            for ((_, sent), (_, sent_instead)) in real.iter().zip(&other).take_while(|(a, b)| a.0 == b.0) {
                let sent = String::from_utf8_lossy(sent);
                prop_assert_eq!(&sent, &String::from_utf8_lossy(sent_instead));
                let is_rearranged_round = sent.contains(&format!("\"round\":{},\"seat\"", round + 1));
                turns_compared.borrow_mut()[setup.mode as usize] += u32::from(is_rearranged_round);
            }
            Ok(())
        },
    );
    outcome.unwrap();
    assert!(turns_compared.borrow().iter().all(|&turns| turns > 100), "{turns_compared:?}");
}

/// For each event: what the whole table may know of it, and the line that a watcher is sent.
fn watch_game(setup: Setup, deals: &[Deal]) -> Vec<(String, Vec<u8>)> {
    let players =
        setup.mode.seats().map(|_| Box::new(RecordingPlayer { recording: None, events_told: 0 }) as _);
    let mut lines = Vec::new();
    setup.play(GameRng::new(Seed(1).into(), 1, 1, Some(deals.into())), players.collect(), |event| {
        lines.push((visible_part(event, None), SeatlessEvent::line_for(event)));
    });
    lines
}

#[test]
fn rearranging_any_tiles_changes_no_byte_that_a_watcher_is_sent_before_the_round_ends() {
    let deals_compared = RefCell::new([0; 6]);
    let outcome = TestRunner::new(seeded(500)).run(&(any_setup(), 0..2usize), |(mut setup, round)| {
        setup.rules.target = 20;
        setup.rules.max_rounds = round as u32 + 1;
        let mut rng = setup.rng();
        let mut deals = [(); 2].map(|()| rng.next_deal(setup.mode));
        let real = watch_game(setup, &deals);
        deals[round] = rearranged(setup.mode, &deals[round], None, setup.seed);
        let other = watch_game(Setup { seed: !setup.seed, ..setup }, &deals);
        for ((_, sent), (_, sent_instead)) in real.iter().zip(&other).take_while(|(a, b)| a.0 == b.0) {
            let sent = String::from_utf8_lossy(sent);
            prop_assert_eq!(&sent, &String::from_utf8_lossy(sent_instead));
            let is_rearranged_deal = sent.contains(&format!("\"round\":{},", round + 1));
            deals_compared.borrow_mut()[setup.mode as usize] += u32::from(is_rearranged_deal);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(deals_compared.borrow().iter().all(|&deals| deals > 30), "{deals_compared:?}");
}

#[test]
fn lacks_is_never_false() {
    let mut claims_after_draws = 0;
    for (mode, seed) in Mode::ALL.iter().flat_map(|&mode| (0..60).map(move |seed| (mode, seed))) {
        let (events, turns) = Setup::with_usual_rules(mode, seed).random_game(u32::MAX);
        let mut turns = turns.iter();
        let mut hands = [TileSet::EMPTY; 4];
        for event in events {
            match event {
                Event::RoundStart(start) => hands = start.hands.into_inner(),
                Event::Draw { seat, tile } => hands[seat.index()] = hands[seat.index()].with(tile),
                Event::Play { seat: player, tile, .. } => {
                    let turn = turns.next().unwrap();
                    for seat in mode.seats() {
                        let ruled_out = turn.lacks(seat).tiles();
                        assert!((ruled_out & hands[seat.index()]).is_empty(), "{mode} seed {seed}: {turn:?}");
                        assert_eq!(turn.hand_size(seat), hands[seat.index()].len());
                        claims_after_draws += u32::from(turn.boneyard() > 0 && !ruled_out.is_empty());
                    }
                    hands[player.index()] = hands[player.index()].without(tile);
                }
                _ => {}
            }
        }
    }
    assert!(claims_after_draws > 1000);
}
