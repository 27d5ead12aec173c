//! The conclusion that a run's figures support. It is read from the intervals that are printed, so it agrees with them.

use std::collections::BTreeSet;

use super::elo::score;
use super::entrant::Entrant;
use super::standings::Standings;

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
    /// The bots never differed in a move.
    SameMoves,
    /// In a match: those whose intervals are above 0, and those whose are below. There is at least one.
    Apart {
        ahead: Vec<usize>,
        behind: Vec<usize>,
    },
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
    pub fn of(entrants: &[Entrant], standings: &Standings, is_tournament: bool) -> Self {
        let played: Vec<usize> = (0..entrants.len()).filter(|&index| entrants[index].games > 0).collect();
        let Some(&best) = played.iter().rev().max_by(|&&a, &&b| entrants[a].elo.total_cmp(&entrants[b].elo))
        else {
            return Self::NoGames;
        };
        let verdict = if standings.games == standings.games_without_winner {
            Self::NoWinner
        } else if entrants.len() == 1 {
            Self::OneEntrant
        } else if is_tournament {
            leader(entrants, &played, best)
        } else {
            of_match(entrants, &played, best, standings)
        };
        let shows_a_gap = match &verdict {
            Self::Apart { .. } => true,
            Self::Leader { close, .. } => close.len() + 1 < played.len(),
            _ => false,
        };
        // Games outside whole sets are not compared, and may yet show a gap.
        let is_mirrored = standings.has_only_mirrored_sets() && played.len() == entrants.len();
        if is_mirrored && !shows_a_gap { Self::SameMoves } else { verdict }
    }
}

fn of_match(entrants: &[Entrant], played: &[usize], best: usize, standings: &Standings) -> Verdict {
    let those_with = |is_wanted: fn([f64; 2]) -> bool| -> Vec<usize> {
        played.iter().copied().filter(|&index| is_wanted(entrants[index].elo_interval)).collect()
    };
    let ahead = those_with(|[low, _]| low > 0.0);
    let behind = those_with(|[_, high]| high < 0.0);
    let level = those_with(|[low, high]| -low < LEAST_GAP_ELO && high < LEAST_GAP_ELO);
    if !ahead.is_empty() || !behind.is_empty() {
        Verdict::Apart { ahead, behind }
    } else if level.len() == played.len() && !standings.has_few_winners() {
        Verdict::Level(LEAST_GAP_ELO)
    } else {
        too_close(&entrants[best], standings)
    }
}

fn leader(entrants: &[Entrant], played: &[usize], best: usize) -> Verdict {
    let groups = played.iter().map(|&index| entrants[index].group).collect::<BTreeSet<_>>().len();
    if groups > 1 {
        return Verdict::Unlinked(groups);
    }
    let overlaps = |other: usize| entrants[other].elo_interval[1] >= entrants[best].elo_interval[0];
    let others = played.iter().copied().filter(|&other| other != best);
    Verdict::Leader { best, close: others.filter(|&other| overlaps(other)).collect() }
}

fn too_close(best: &Entrant, standings: &Standings) -> Verdict {
    let [low, high] = best.elo_interval;
    let gap = best.elo.max(LEAST_GAP_ELO);
    let games = standings.games as f64;
    let score = |elo: f64| score(elo, best.fair_score);
    let margin = (score(high) - score(low)) / 2.0;
    let lead = score(gap) - best.fair_score;
    // A margin shrinks with the square root of the games.
    let needed = GAMES_FOR_POWER * games * (margin / lead).powi(2);
    let more = (needed - games).max(games).max(2.0);
    // Two significant digits.
    let step = 10_f64.powf(more.log10().floor() - 1.0).max(1.0);
    Verdict::TooClose { more_games: ((more / step).ceil() * step) as u64, gap }
}
