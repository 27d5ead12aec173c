//! The figures of a run. As JSON it is what `--json` prints.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::verdict::verdict;
use crate::event::{Reason, Seed};
use crate::players::Thinking;
use crate::rules::{Mode, Rules};
use crate::stats::{self, ELO_LIMIT, Rating, Sprt, Standings, Totals};

#[derive(Serialize)]
pub struct Summary {
    pub mode: Mode,
    pub rules: Rules,
    pub seed: Option<Seed>,
    pub games: u64,
    pub rounds: u64,
    pub decisions: u64,
    pub games_without_winner: u64,
    pub entrants: Vec<Entrant>,
    /// In a tournament, `[a][b]`: the games that entrant `a` won with `b` on another side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_table: Option<Vec<Vec<u64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
    pub verdict: String,
    pub first_forfeits: Vec<Forfeit>,
    pub interrupted: bool,
}

#[derive(Serialize)]
pub struct Entrant {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    pub win_rate: f64,
    pub interval: [f64; 2],
    /// The win rate of an entrant no better than the rest.
    pub fair_share: f64,
    /// In a match, over its rivals. In a tournament, its rating over the field's average.
    pub elo: f64,
    pub elo_interval: [f64; 2],
    /// The likelihood that `elo` is truly above 0.
    pub los: f64,
    pub rounds_won: u64,
    pub points_per_round: f64,
    pub points_interval: [f64; 2],
    pub net_points_per_round: f64,
    pub net_points_interval: [f64; 2],
    /// Of the rounds that it won.
    pub dekabes_rate: f64,
    pub block_rate: f64,
    /// Of its turns.
    pub pass_rate: f64,
    pub forfeits: u64,
    pub forfeits_by_reason: BTreeMap<Reason, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub think_ms: Option<ThinkTime>,
    /// Ratings compare only within a group.
    #[serde(skip)]
    pub group: usize,
}

#[derive(Clone, Copy, Serialize)]
pub struct ThinkTime {
    pub mean: f64,
    pub longest: f64,
}

/// An entrant's first forfeit for one reason.
#[derive(Clone, Serialize)]
pub struct Forfeit {
    pub name: String,
    pub reason: Reason,
    pub game: u64,
    pub seat: usize,
    pub detail: String,
    /// Not known of a game that was read from a log.
    #[serde(flatten)]
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Serialize)]
pub struct Evidence {
    pub stderr: String,
    /// The message that it failed to answer.
    pub turn: String,
    /// A shell command that plays just that game.
    pub replay_command: String,
    /// A shell command that sends it that turn.
    pub turn_command: String,
    #[serde(skip)]
    pub advice: Option<String>,
    #[serde(skip)]
    pub sandboxed: bool,
}

impl Summary {
    pub fn new(
        mode: Mode,
        rules: Rules,
        seed: Option<Seed>,
        mut standings: Standings,
        is_tournament: bool,
    ) -> Self {
        standings.close_set();
        let mut entrants: Vec<Entrant> = standings.entrants.iter().map(Entrant::new).collect();
        let cross_table = is_tournament.then(|| stats::cross_table(&standings.sets, entrants.len()));
        let ratings =
            if is_tournament { stats::ratings(&standings.sets, entrants.len()) } else { Vec::new() };
        entrants.iter_mut().zip(ratings).for_each(|(entrant, rating)| entrant.rate(rating));
        let Standings { games, rounds, decisions, games_without_winner, .. } = standings;
        let (sprt, first_forfeits, interrupted) = Default::default();
        let verdict = verdict(&entrants, games, games_without_winner, is_tournament);
        Self {
            mode,
            rules,
            seed,
            games,
            rounds,
            decisions,
            games_without_winner,
            entrants,
            cross_table,
            sprt,
            verdict,
            first_forfeits,
            interrupted,
        }
    }

    /// With `--deals` every game starts alike, so more games say no more about other deals.
    pub fn confine_to_given_deals(&mut self) {
        if self.games > self.games_without_winner {
            self.verdict = format!("On the given deals, which may not be typical: {}", self.verdict);
        }
    }

    /// The entrants with their indices: best first in a tournament, and otherwise as they were given.
    pub fn ranked(&self) -> Vec<(usize, &Entrant)> {
        let mut ranked: Vec<_> = self.entrants.iter().enumerate().collect();
        if self.cross_table.is_some() {
            ranked
                .sort_by(|(_, a), (_, b)| (a.games == 0).cmp(&(b.games == 0)).then(b.elo.total_cmp(&a.elo)));
        }
        ranked
    }
}

impl Entrant {
    fn new(totals: &Totals) -> Self {
        let share = |part: u64, whole: u64| part as f64 / whole.max(1) as f64;
        let (fair_share, scores) = (totals.fair_share(), &totals.set_scores);
        // A sweep would be infinite, so it is taken as half a game short.
        let half_game = 0.5 / (totals.games + 1) as f64;
        let [low, high] = scores.interval().map(|score| stats::elo(score, fair_share));
        Self {
            name: totals.name.clone(),
            games: totals.games,
            wins: totals.wins,
            win_rate: share(totals.wins, totals.games),
            interval: totals.set_wins.interval(),
            fair_share,
            elo: stats::elo(scores.mean().clamp(half_game, 1.0 - half_game), fair_share),
            elo_interval: [low, high],
            los: scores.chance_above(fair_share),
            rounds_won: totals.rounds_won,
            points_per_round: totals.points.mean(),
            points_interval: totals.points.interval().map(|bound| bound.max(0.0)),
            net_points_per_round: totals.net_points.mean(),
            net_points_interval: totals.net_points.interval(),
            dekabes_rate: share(totals.dekabes, totals.rounds_won),
            block_rate: share(totals.blocks_won, totals.rounds_won),
            pass_rate: share(totals.passes, totals.passes + totals.plays),
            forfeits: totals.forfeit_count(),
            forfeits_by_reason: totals.forfeits.clone(),
            think_ms: None,
            group: 0,
        }
    }

    fn rate(&mut self, Rating { group, elo, margin }: Rating) {
        (self.group, self.elo) = (group, elo);
        self.elo_interval = margin.map_or([-ELO_LIMIT, ELO_LIMIT], |margin| [elo - margin, elo + margin]);
        self.los = margin.map_or(0.5, |margin| stats::normal_share_below(stats::Z * elo / margin));
    }
}

impl ThinkTime {
    pub fn of(thinking: Thinking) -> Option<Self> {
        let millis = |time: Duration| time.as_secs_f64() * 1e3;
        let mean = millis(thinking.total) / thinking.moves as f64;
        (thinking.moves > 0).then(|| Self { mean, longest: millis(thinking.longest) })
    }
}
