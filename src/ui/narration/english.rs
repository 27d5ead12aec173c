//! Every word of the narration, in English.

use super::facts::{Fact, OpeningReason};
use super::names::SeatNames;
use crate::game::{Reason, Seat, Side, Tile, TileSet};
use crate::text::{count, list, shortened};

/// Marks up the word that a line stresses.
pub type Emphasis<'a> = &'a dyn Fn(&str) -> String;

pub fn line(fact: &Fact, names: &SeatNames, emphasis: Emphasis) -> String {
    let does = |seat, plural, singular| subject_and_verb(names, &[seat], plural, singular);
    let wins = |side| subject_and_verb(names, &names.seats_of(side), "win", "wins");
    match *fact {
        Fact::GameStart { game, mode, rules } => {
            let table = rules.describe(mode).join(", ");
            let sides: Vec<String> = mode.sides().map(|side| side_name(names, side)).collect();
            format!("Game {game} ({table}): {}. A streak of {} wins.", sides.join(" against "), rules.target)
        }
        Fact::RoundStart { round, stake: 1 } => format!("Round {round}."),
        Fact::RoundStart { round, stake } => format!("Round {round}, for a stake of {stake}."),
        Fact::HandDealt { seat, hand } => format!("{}: {}", name(names, seat), tiles(hand)),
        Fact::Opens { seat, tile, reason } => {
            format!("{} with {tile}, {}.", does(seat, "open", "opens"), opening_reason(reason, tile))
        }
        Fact::Plays { seat, tile, end, leaving: [left, right] } => {
            format!("{} {tile} on the {end}, leaving {left} and {right}.", does(seat, "play", "plays"))
        }
        Fact::Draws { seat, tile: Some(tile) } => format!("{} {tile}.", does(seat, "draw", "draws")),
        Fact::Draws { seat, tile: None } => format!("{} a tile.", does(seat, "draw", "draws")),
        Fact::Passes { seat, lacking } => {
            format!("{}, with no {}.", does(seat, "pass", "passes"), list(lacking.iter(), "or"))
        }
        Fact::Forfeits { seat, reason, game_goes_on } => {
            let forfeit = match reason {
                Reason::Resigned => does(seat, "resign", "resigns"),
                _ => format!("{} ({})", does(seat, "forfeit", "forfeits"), reason.name().replace('_', " ")),
            };
            let stand_in = if game_goes_on { " The referee plays that seat from now on." } else { "" };
            format!("{forfeit}.{stand_in}")
        }
        Fact::ForfeitDetail(ref detail) => shortened(detail, 400),
        Fact::Domino { seat } => format!("Domino! {} out.", does(seat, "go", "goes")),
        Fact::Dekabes { seat } => format!(
            "{} {} out with a tile that fits both ends, which counts double.",
            emphasis("Dekabès!"),
            does(seat, "go", "goes")
        ),
        Fact::Blocked => "Blocked: nobody can play.".to_owned(),
        Fact::HandLeft { seat, hand, weight } => {
            format!("{}: {} (weight {weight})", name(names, seat), tiles(hand))
        }
        Fact::LightestHand { seat } => format!("{} the lightest hand.", does(seat, "have", "has")),
        Fact::LighterTeam => "The team whose hands weigh less together wins.".to_owned(),
        Fact::Tie => "The lightest weight is shared, so it is a tie.".to_owned(),
        Fact::NobodyScores { next_stake } => {
            let times = if next_stake == 2 { "double".to_owned() } else { format!("{next_stake} times") };
            format!("Nobody scores, the streaks stand, and the next round counts {times}.")
        }
        Fact::ForfeitedSeatScoresNothing => "A seat that has forfeited scores nothing.".to_owned(),
        Fact::Scores { side, points, streak } => {
            format!("{} for {}: a streak of {streak}.", count(points, "point"), side_name(names, side))
        }
        Fact::StreakBroken { side, streak } => {
            format!("That breaks a streak of {streak} for {}.", side_name(names, side))
        }
        Fact::GameWon { side, rounds } => {
            format!("{} the game after {}.", wins(side), count(rounds, "round"))
        }
        Fact::GameWonByForfeit { side } => format!("{} the game by forfeit.", wins(side)),
        Fact::NoWinner { rounds } => {
            format!("After {}, the game ends with no winner.", count(rounds, "round"))
        }
    }
}

pub fn name(names: &SeatNames, seat: Seat) -> &str {
    if names.is_reader(seat) { "you" } else { names.of(seat) }
}

pub fn side_name(names: &SeatNames, side: Side) -> String {
    list(names.seats_of(side).into_iter().map(|seat| name(names, seat)), "and")
}

/// `6-6 6-3 1-0`.
pub fn tiles(tiles: TileSet) -> String {
    tiles.iter().map(|tile| tile.to_string()).collect::<Vec<_>>().join(" ")
}

/// The start of a sentence: "You win", "ana wins" or "ana and jo win".
fn subject_and_verb(names: &SeatNames, seats: &[Seat], plural: &str, singular: &str) -> String {
    let subjects = seats.iter().map(|&seat| if names.is_reader(seat) { "You" } else { names.of(seat) });
    let is_singular = matches!(*seats, [seat] if !names.is_reader(seat));
    format!("{} {}", list(subjects, "and"), if is_singular { singular } else { plural })
}

fn opening_reason(reason: OpeningReason, tile: Tile) -> String {
    let heaviest =
        if tile.is_double() { "the heaviest double" } else { "the heaviest tile, as there is no double" };
    match reason {
        OpeningReason::WonLastRound => "having won the last round".to_owned(),
        OpeningReason::OpenedTiedRound => "having opened the tied round".to_owned(),
        OpeningReason::Heaviest => heaviest.to_owned(),
        OpeningReason::HeaviestOfTeam => format!("{heaviest}, of the team that opened the tied round"),
        OpeningReason::HeaviestOfHand => format!("{heaviest}, in the hand that opened the tied round"),
    }
}
