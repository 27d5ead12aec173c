//! The one sentence that a run comes down to.

use std::collections::BTreeSet;

use super::summary::Entrant;
use crate::text::{count, list, shortened};

/// A smaller gap is not worth asking for games to find.
const LEAST_GAP_ELO: f64 = 5.0;
/// An interval shrunk to just the gap would show it half of the time. Twice the games show it four times in five.
const GAMES_FOR_POWER: f64 = 2.0;

pub fn verdict(entrants: &[Entrant], games: u64, games_without_winner: u64, is_tournament: bool) -> String {
    let played: Vec<&Entrant> = entrants.iter().filter(|entrant| entrant.games > 0).collect();
    let Some(&best) =
        played.iter().rev().max_by(|a, b| a.elo.total_cmp(&b.elo)).filter(|_| games > games_without_winner)
    else {
        return if games == 0 { "No game was finished." } else { "No game had a winner." }.to_owned();
    };
    if entrants.len() == 1 {
        return "Every seat had the same name, so there is nothing to compare.".to_owned();
    }
    if is_tournament {
        let unplayed = match entrants.len() - played.len() {
            0 => String::new(),
            bots => format!(", with {} yet to play", count(bots, "bot")),
        };
        return format!("{}{unplayed}.", leader_of(&played, best));
    }
    let (ahead, rest): (Vec<&Entrant>, Vec<&Entrant>) =
        entrants.iter().partition(|entrant| entrant.elo_interval[0] > 0.0);
    match ahead.len() {
        0 => too_close(best, games),
        1 if rest.len() == 1 => format!("{} is stronger than {}.", names(&ahead), names(&rest)),
        1 => format!("{} is stronger than the others on average.", names(&ahead)),
        _ => format!("{} are stronger than {}.", names(&ahead), names(&rest)),
    }
}

fn names(entrants: &[&Entrant]) -> String {
    list(entrants.iter().map(|entrant| shortened(&entrant.name, 64)), "and")
}

fn leader_of(field: &[&Entrant], best: &Entrant) -> String {
    let groups = field.iter().map(|entrant| entrant.group).collect::<BTreeSet<_>>().len();
    if groups > 1 {
        return format!(
            "The bots fall into {groups} groups that never met, so a rating holds only within its group"
        );
    }
    let is_close =
        |other: &&Entrant| !std::ptr::eq(*other, best) && other.elo_interval[1] >= best.elo_interval[0];
    let close: Vec<&Entrant> = field.iter().copied().filter(is_close).collect();
    match close.len() {
        0 => format!("{} is the strongest", names(&[best])),
        1..=3 => format!("{} leads, but is too close to tell from {}", names(&[best]), names(&close)),
        others => format!("{} leads, but is too close to tell from {others} others", names(&[best])),
    }
}

fn too_close(best: &Entrant, games: u64) -> String {
    let [low, high] = best.elo_interval;
    if -low < LEAST_GAP_ELO && high < LEAST_GAP_ELO {
        return format!("It is too close to tell: any gap is under {LEAST_GAP_ELO} Elo.");
    }
    let gap = best.elo.max(LEAST_GAP_ELO);
    let score = |elo: f64| crate::stats::score(elo, best.fair_share);
    let needed = GAMES_FOR_POWER
        * games as f64
        * ((score(high) - score(low)) / 2.0 / (score(gap) - best.fair_share)).powi(2);
    let more = (needed - games as f64).max(games as f64).max(2.0);
    let step = 10_f64.powf(more.log10().floor() - 1.0).max(1.0);
    format!(
        "It is too close to tell: about {} would show a gap of {gap:.0} Elo.",
        count((more / step).ceil() * step, "more game")
    )
}
