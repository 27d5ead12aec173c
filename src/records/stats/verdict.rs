//! The conclusion that a run's figures support.

use std::collections::BTreeSet;

use super::elo::score;
use super::entrant::Entrant;
use super::standings::Standings;

/// How often bots that are equals may be called stronger or weaker.
const FALSE_VERDICT_RISK: f64 = 0.05;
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
    pub fn of(entrants: &[Entrant], standings: &Standings, is_tournament: bool) -> Self {
        let played: Vec<usize> = (0..entrants.len()).filter(|&index| entrants[index].games > 0).collect();
        let Some(&best) = played.iter().rev().max_by(|&&a, &&b| entrants[a].elo.total_cmp(&entrants[b].elo))
        else {
            return Self::NoGames;
        };
        // Any of the entrants could be the lucky one, so they share the risk.
        let is_proven = |index: usize| {
            standings.entrants[index].rotation_test.p_value() <= FALSE_VERDICT_RISK / played.len() as f64
        };
        if standings.games == standings.games_without_winner {
            Self::NoWinner
        } else if entrants.len() == 1 {
            Self::OneEntrant
        } else if is_tournament {
            leader(entrants, &played, best, is_proven(best))
        } else {
            let is_ahead = |&index: &usize| entrants[index].elo_interval[0] > 0.0 && is_proven(index);
            let ahead: Vec<usize> = played.iter().copied().filter(is_ahead).collect();
            if ahead.is_empty() { too_close(&entrants[best], standings) } else { Self::Stronger(ahead) }
        }
    }
}

fn leader(entrants: &[Entrant], played: &[usize], best: usize, is_proven: bool) -> Verdict {
    let groups = played.iter().map(|&index| entrants[index].group).collect::<BTreeSet<_>>().len();
    if groups > 1 {
        return Verdict::Unlinked(groups);
    }
    let overlaps = |other: usize| entrants[other].elo_interval[1] >= entrants[best].elo_interval[0];
    let others = played.iter().copied().filter(|&other| other != best);
    Verdict::Leader { best, close: others.filter(|&other| !is_proven || overlaps(other)).collect() }
}

fn too_close(best: &Entrant, standings: &Standings) -> Verdict {
    let [low, high] = best.elo_interval;
    if -low < LEAST_GAP_ELO && high < LEAST_GAP_ELO && !standings.has_few_winners() {
        return Verdict::Level(LEAST_GAP_ELO);
    }
    let (gap, games) = (best.elo.max(LEAST_GAP_ELO), standings.games as f64);
    let score = |elo: f64| score(elo, best.fair_share);
    let needed =
        GAMES_FOR_POWER * games * ((score(high) - score(low)) / 2.0 / (score(gap) - best.fair_share)).powi(2);
    let more = (needed - games).max(games).max(2.0);
    // Two significant digits.
    let step = 10_f64.powf(more.log10().floor() - 1.0).max(1.0);
    Verdict::TooClose { more_games: ((more / step).ceil() * step) as u64, gap }
}
