//! A finished online game: its transcript, and what it did to the player's rating or the table's tally.

use crate::game::Seat;
use crate::language::{decimal, tr};
use crate::sys::lines_of_bytes;
use crate::table::lobby::{Standing, name_key};
use crate::table::narration::Narrator;
use crate::table::stored::PlayerOutcome;
use crate::transcript::{RecordedGame, Transcript};

/// The game and the player's seat in it. `None` unless the transcript is of a legal game with this player in it.
pub fn own_game(name: &str, transcript: &str) -> Option<(RecordedGame, Seat)> {
    let key = name_key(name).ok()?;
    let game =
        Transcript::new(lines_of_bytes("the server's transcript", transcript.into())).next_game().ok()??;
    let seat =
        Seat::new(game.start.players.iter().position(|player| name_key(player).is_ok_and(|it| it == key))?)?;
    Some((game, seat))
}

pub fn missed_game_text(game: u64, name: &str, transcript: &str) -> String {
    let outcome = own_game(name, transcript).map(|(game, seat)| PlayerOutcome::of(&game, seat));
    let id = match outcome {
        Some(PlayerOutcome::Won) => "missed-and-won",
        Some(PlayerOutcome::Forfeited) => "missed-and-forfeited",
        _ => "missed-and-did-not-win",
    };
    tr!(id, game)
}

pub fn rating_text(standing: &Standing, change: Option<f64>, names_mode: bool) -> String {
    let Standing { mode, rating, uncertainty, wins, games, .. } = *standing;
    let (rating, uncertainty) = (decimal(rating, 1), decimal(uncertainty, 1));
    let signed = |change: f64| {
        format!(
            " {}",
            tr!(
                "rating-change",
                change = format!("{}{}", if change < 0.0 { '-' } else { '+' }, decimal(change.abs(), 2))
            )
        )
    };
    format!(
        "{}{}",
        tr!(if names_mode { "new-rating" } else { "your-rating" }, mode, rating, uncertainty, wins, games),
        change.map(signed).unwrap_or_default()
    )
}

/// `wins` has an entry for each side.
pub fn tally_text(wins: &[u32], narrator: &Narrator) -> String {
    let sides = narrator.state().public.mode.sides().zip(wins);
    let parts: Vec<String> =
        sides.map(|(side, wins)| format!("{} {wins}", narrator.side_name(side))).collect();
    tr!("tally", tally = parts.join(", "))
}
