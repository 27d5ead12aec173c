//! A recorded game as text.

use super::style::OutputStyle;
use crate::game::{SeatEvent, Viewer};
use crate::table::narration::{Fact, Narrator};
use crate::transcript::RecordedGame;

/// All of the game, or one `round` of it.
pub fn story(
    game: &RecordedGame,
    round: Option<u32>,
    viewer: Viewer,
    mut narrator: Narrator,
    style: OutputStyle,
) -> String {
    let mut text = String::new();
    for view in game.events.iter().map(|event| viewer.view(event)) {
        let mut facts = narrator.observe(&view.event);
        facts.extend(Fact::revealed_by(&view, game.start.mode));
        let current = narrator.state().public.round;
        if current == 0 || round.is_none_or(|round| round == current) {
            let gap = if matches!(view.event, SeatEvent::RoundStart { .. }) { "\n" } else { "" };
            text += &format!("{gap}{}\n", style.wrap(&narrator.text(&facts)));
        }
    }
    text
}
