//! A recorded game, told in words.

use super::board::wrapped;
use super::onlooker::{Onlooker, tiles};
use crate::event::Event;
use crate::rules::Seat;
use crate::text::shortened;
use crate::transcript::Recorded;
use crate::view::SeatEvent;

/// All of the game or one `round` of it, with every hand or just what `seat` knew.
pub fn story(game: &Recorded, round: Option<u32>, seat: Option<Seat>) -> String {
    let mut onlooker = Onlooker::default();
    let mut text = String::new();
    for event in &game.events {
        let viewer = seat.or(event.action().map(|action| action.seat())).unwrap_or_default();
        let mut told = onlooker.see(&SeatEvent::of(event, viewer));
        match event {
            Event::RoundStart(start) => {
                told.insert(0, '\n');
                for shown in game.start.mode.seats().filter(|&it| seat.is_none_or(|seat| seat == it)) {
                    told += &format!("\n  {}: {}", onlooker.name(shown), tiles(start.hands[shown.index()]));
                }
            }
            Event::Forfeit { detail, .. } if seat.is_none() => {
                told += &format!("\n  {}", shortened(detail, 400))
            }
            _ => {}
        }
        if onlooker.round == 0 || round.is_none_or(|round| round == onlooker.round) {
            text += &wrapped(&told);
            text.push('\n');
        }
    }
    text
}
