//! The conclusion that a run's figures support.

use std::collections::BTreeSet;

use super::elo::score;
use super::entrant::Entrant;

/// A smaller gap is not worth asking for games to find.
const LEAST_GAP_ELO: f64 = 5.0;
/// An interval as wide as the gap would show it half of the time. Twice the games show it four times in five.
const GAMES_FOR_POWER: f64 = 2.0;

/// Entrants are given by their index.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    NoGames,
    NoWinner,
    OneEntrant,
    /// In a match: these are stronger than the rest.
    Stronger(Vec<usize>),
    /// In a match: any gap is under this many Elo.
    Level(f64),
    /// In a match: about this many more games would show a gap of this many Elo.
    TooClose {
        more_games: u64,
        gap: f64,
    },
    /// In a tournament: the best, and those who cannot be told from it.
    Leader {
        best: usize,
        close: Vec<usize>,
    },
    /// In a tournament: this many groups never met.
    Unlinked(usize),
}

impl Verdict {
    pub fn of(entrants: &[Entrant], games: u64, games_without_winner: u64, is_tournament: bool) -> Self {
        let played: Vec<usize> = (0..entrants.len()).filter(|&index| entrants[index].games > 0).collect();
        let best = played.iter().rev().max_by(|&&a, &&b| entrants[a].elo.total_cmp(&entrants[b].elo));
        match best {
            _ if games == 0 => Self::NoGames,
            Some(_) if games > games_without_winner && entrants.len() == 1 => Self::OneEntrant,
            Some(&best) if games > games_without_winner && is_tournament => leader(entrants, &played, best),
            Some(&best) if games > games_without_winner => {
                let ahead: Vec<usize> =
                    played.into_iter().filter(|&it| entrants[it].elo_interval[0] > 0.0).collect();
                if ahead.is_empty() { too_close(&entrants[best], games) } else { Self::Stronger(ahead) }
            }
            _ => Self::NoWinner,
        }
    }
}

fn leader(entrants: &[Entrant], played: &[usize], best: usize) -> Verdict {
    let groups = played.iter().map(|&index| entrants[index].group).collect::<BTreeSet<_>>().len();
    if groups > 1 {
        return Verdict::Unlinked(groups);
    }
    let is_close =
        |&other: &usize| other != best && entrants[other].elo_interval[1] >= entrants[best].elo_interval[0];
    Verdict::Leader { best, close: played.iter().copied().filter(is_close).collect() }
}

fn too_close(best: &Entrant, games: u64) -> Verdict {
    let [low, high] = best.elo_interval;
    if -low < LEAST_GAP_ELO && high < LEAST_GAP_ELO {
        return Verdict::Level(LEAST_GAP_ELO);
    }
    let (gap, games) = (best.elo.max(LEAST_GAP_ELO), games as f64);
    let score = |elo: f64| score(elo, best.fair_share);
    let needed =
        GAMES_FOR_POWER * games * ((score(high) - score(low)) / 2.0 / (score(gap) - best.fair_share)).powi(2);
    let more = (needed - games).max(games).max(2.0);
    // Two significant digits.
    let step = 10_f64.powf(more.log10().floor() - 1.0).max(1.0);
    Verdict::TooClose { more_games: ((more / step).ceil() * step) as u64, gap }
}
