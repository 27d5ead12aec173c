//! One entrant's figures, as `--json` prints them.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::elo::{ELO_LIMIT, elo};
use super::ratings::{Rating, ratings};
use super::sample::{Z, normal_share_below};
use super::standings::{Standings, Totals};
use crate::bots::{MoveTime, ThinkTotals};
use crate::game::Reason;
use crate::protocol::BotOptions;

/// How often one of several equals may be called stronger than the rest, and how often weaker.
const FALSE_VERDICT_RISK: f64 = 0.05;

#[derive(Serialize)]
pub struct Entrant {
    pub name: String,
    /// Those that differ from its own defaults.
    #[serde(skip_serializing_if = "BotOptions::is_empty")]
    pub options: BotOptions,
    /// Its time for each move, if that differs from the others'.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_ms: Option<MoveTime>,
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
    /// The score of an entrant no better than the rest, which has its share of the games that nobody won.
    #[serde(skip)]
    pub fair_score: f64,
    /// Ratings compare only within a group.
    #[serde(skip)]
    pub group: usize,
    /// Without a game that had a winner, nothing is known of its Elo.
    #[serde(skip)]
    pub has_decided_games: bool,
}

#[derive(Clone, Copy, Serialize)]
pub struct ThinkTime {
    pub mean: f64,
    pub longest: f64,
}

impl Entrant {
    /// Every entrant's figures. In a tournament the Elo is a rating over the whole field.
    pub fn all(standings: &Standings, is_tournament: bool) -> Vec<Self> {
        let mut entrants: Vec<Self> = standings.entrants.iter().map(Self::new).collect();
        if is_tournament {
            let ratings = ratings(&standings.sets, entrants.len());
            entrants.iter_mut().zip(ratings).for_each(|(entrant, rating)| entrant.rate(rating));
        } else {
            for (entrant, totals) in entrants.iter_mut().zip(&standings.entrants) {
                entrant.widen_to_exact_test(totals.rotation_test.p_values(), standings.entrants.len());
            }
        }
        for entrant in entrants.iter_mut().filter(|entrant| !entrant.has_decided_games) {
            entrant.elo_interval = [-ELO_LIMIT, ELO_LIMIT];
            entrant.los = 0.5;
        }
        entrants
    }

    fn new(totals: &Totals) -> Self {
        let share = |part: u64, whole: u64| part as f64 / whole.max(1) as f64;
        let fair_score = totals.fair_score();
        let scores = totals.set_scores.thinned(totals.independence());
        // A sweep would be infinite, so it is taken as half a game short.
        let half_game = 0.5 / (totals.games + 1) as f64;
        let [low, high] = scores.interval().map(|score| elo(score, fair_score));
        Self {
            name: totals.name.clone(),
            options: BotOptions::new(),
            move_ms: None,
            games: totals.games,
            wins: totals.wins,
            win_rate: share(totals.wins, totals.games),
            interval: totals.set_wins.thinned(totals.independence()).interval(),
            fair_share: totals.fair_share(),
            fair_score,
            elo: elo(scores.mean().clamp(half_game, 1.0 - half_game), fair_score),
            elo_interval: [low, high],
            los: scores.chance_above(fair_score),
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
            has_decided_games: totals.decided_games > 0,
        }
    }

    /// With few unevenly split sets, the score interval is too bold. So an interval leaves out an equal's figure only
    /// if the exact test does too, and the verdict can be read from the intervals alone.
    fn widen_to_exact_test(&mut self, p_values: [f64; 2], entrants: usize) {
        // Any of the entrants could be the lucky one, so they share the risk.
        let [luck, bad_luck] = p_values.map(|p_value| (p_value * entrants as f64).min(1.0));
        if luck > FALSE_VERDICT_RISK {
            self.interval[0] = self.interval[0].min(self.fair_share);
            if self.elo_interval[0] > 0.0 {
                self.elo_interval[0] = 0.0;
                self.los = 1.0 - luck / 2.0;
            }
        }
        if bad_luck > FALSE_VERDICT_RISK {
            self.interval[1] = self.interval[1].max(self.fair_share);
            if self.elo_interval[1] < 0.0 {
                self.elo_interval[1] = 0.0;
                self.los = bad_luck / 2.0;
            }
        }
    }

    fn rate(&mut self, Rating { group, elo, margin }: Rating) {
        self.group = group;
        self.elo = elo;
        self.elo_interval = margin.map_or([-ELO_LIMIT, ELO_LIMIT], |margin| [elo - margin, elo + margin]);
        self.los = margin.map_or(0.5, |margin| normal_share_below(Z * elo / margin));
    }
}

impl ThinkTime {
    pub fn of(thinking: ThinkTotals) -> Option<Self> {
        let millis = |time: Duration| time.as_secs_f64() * 1e3;
        let mean = millis(thinking.total) / thinking.moves as f64;
        (thinking.moves > 0).then(|| Self { mean, longest: millis(thinking.longest) })
    }
}
