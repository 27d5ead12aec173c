//! A recorded game, told in words.

use super::board::wrapped;
use crate::game::{Event, Seat, SeatEvent};
use crate::records::transcript::RecordedGame;
use crate::text::shortened;
use crate::ui::narration::{Narrator, tiles};

/// All of the game or one `round` of it, with every hand or just what `seat` knew.
pub fn story(game: &RecordedGame, round: Option<u32>, seat: Option<Seat>) -> String {
    let mut narrator = Narrator::default();
    let mut text = String::new();
    for event in &game.events {
        let viewer = seat.or(event.action().map(|action| action.seat())).unwrap_or_default();
        let mut told = narrator.see(&SeatEvent::of(event, viewer));
        match event {
            Event::RoundStart(start) => {
                told.insert(0, '\n');
                for shown in game.start.mode.seats().filter(|&it| seat.is_none_or(|seat| seat == it)) {
                    told += &format!("\n  {}: {}", narrator.name(shown), tiles(start.hands[shown.index()]));
                }
            }
            Event::Forfeit { detail, .. } if seat.is_none() => {
                told += &format!("\n  {}", shortened(detail, 400))
            }
            _ => {}
        }
        if narrator.round == 0 || round.is_none_or(|round| round == narrator.round) {
            text += &wrapped(&told);
            text.push('\n');
        }
    }
    text
}
