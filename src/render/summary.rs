//! The result of a run, as text and as JSON.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::columns::columns;
use crate::event::{Reason, Seed};
use crate::players::Thinking;
use crate::rules::{Mode, Rules};
use crate::stats::{Standings, Totals};
use crate::text::{count, list};

#[derive(Serialize)]
pub struct Summary {
    pub mode: Mode,
    pub rules: Rules,
    pub seed: Option<Seed>,
    pub games: u64,
    pub rounds: u64,
    pub decisions: u64,
    pub entrants: Vec<Entrant>,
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
    pub rounds_won: u64,
    pub forfeits: u64,
    pub forfeits_by_reason: BTreeMap<Reason, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub think_ms: Option<ThinkTime>,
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
    pub stderr: String,
    /// The message that it failed to answer.
    pub turn: String,
    /// A shell command that plays just that game.
    pub replay_command: String,
    /// A shell command that sends it that turn.
    pub turn_command: String,
    #[serde(skip)]
    pub sandboxed: bool,
}

impl Summary {
    pub fn new(mode: Mode, rules: Rules, seed: Option<Seed>, mut standings: Standings) -> Self {
        standings.close_set();
        let entrants: Vec<Entrant> = standings.entrants.iter().map(Entrant::new).collect();
        let Standings { games, rounds, decisions, .. } = standings;
        let verdict = verdict(&entrants);
        Self {
            mode,
            rules,
            seed,
            games,
            rounds,
            decisions,
            entrants,
            verdict,
            first_forfeits: Vec::new(),
            interrupted: false,
        }
    }

    pub fn text(&self) -> String {
        let mut facts = vec![self.mode.to_string()];
        facts.extend(self.rules.changes());
        facts.extend([count(self.games, "game"), count(self.rounds, "round")]);
        facts.extend(self.seed.map(|seed| format!("seed {seed}")));
        let stopped = if self.interrupted { " (interrupted)" } else { "" };
        let mut text = format!("{}{stopped}\n\n{}\n", facts.join(", "), self.table());
        for entrant in self.entrants.iter().filter(|entrant| entrant.forfeits > 0) {
            text += &self.forfeits_of(entrant);
        }
        format!("{text}{}\n", self.verdict)
    }

    fn table(&self) -> String {
        let titles =
            ["bot", "wins", "win rate", "95% interval", "rounds won", "forfeits", "think", "longest"];
        let mut rows = vec![titles.map(String::from).to_vec()];
        rows.extend(self.entrants.iter().map(|entrant| {
            let [low, high] = entrant.interval.map(|bound| format!("{:.1}", 100.0 * bound));
            let think =
                |pick: fn(ThinkTime) -> f64| entrant.think_ms.map(pick).map_or("-".to_owned(), short_time);
            vec![
                entrant.name.clone(),
                entrant.wins.to_string(),
                percent(entrant.win_rate),
                format!("{low}-{high}%"),
                entrant.rounds_won.to_string(),
                entrant.forfeits.to_string(),
                think(|time| time.mean),
                think(|time| time.longest),
            ]
        }));
        columns(&rows, 1)
    }

    fn forfeits_of(&self, entrant: &Entrant) -> String {
        let reasons = entrant.forfeits_by_reason.iter().map(|(reason, times)| format!("{times} {reason}"));
        let mut text = format!(
            "{} forfeited {}: {}\n",
            entrant.name,
            count(entrant.forfeits, "time"),
            list(reasons, "and")
        );
        for first in self.first_forfeits.iter().filter(|first| first.name == entrant.name) {
            text += &format!(
                "  first {}, in game {}, seat {}: {}\n",
                first.reason, first.game, first.seat, first.detail
            );
            for line in first.stderr.lines() {
                text += &format!("    | {line}\n");
            }
            if first.reason == Reason::Timeout {
                text += "    If it should have answered at once, unflushed output is the usual cause.\n";
            }
            text += &format!("    play that game again:\n      {}\n", first.replay_command);
            let warning = if first.sandboxed { " (this runs it OUTSIDE the sandbox)" } else { "" };
            text += &format!("    send the bot that turn{warning}:\n      {}\n", first.turn_command);
        }
        text + "\n"
    }
}

impl Entrant {
    fn new(totals: &Totals) -> Self {
        Self {
            name: totals.name.clone(),
            games: totals.games,
            wins: totals.wins,
            win_rate: totals.win_rate(),
            interval: totals.set_wins.interval(),
            fair_share: totals.fair_share(),
            rounds_won: totals.rounds_won,
            forfeits: totals.forfeit_count(),
            forfeits_by_reason: totals.forfeits.clone(),
            think_ms: None,
        }
    }
}

impl ThinkTime {
    pub fn of(thinking: Thinking) -> Option<Self> {
        let millis = |time: Duration| time.as_secs_f64() * 1e3;
        let mean = millis(thinking.total) / thinking.moves as f64;
        (thinking.moves > 0).then(|| Self { mean, longest: millis(thinking.longest) })
    }
}

fn verdict(entrants: &[Entrant]) -> String {
    let is_ahead = |entrant: &&Entrant| entrant.games > 0 && entrant.interval[0] > entrant.fair_share;
    let (ahead, rest): (Vec<&Entrant>, Vec<&Entrant>) = entrants.iter().partition(is_ahead);
    let names = |entrants: &[&Entrant]| list(entrants.iter().map(|entrant| &entrant.name), "and");
    match ahead.len() {
        0 => "It is too close to tell.".to_owned(),
        1 => format!("{} is stronger than {}.", names(&ahead), names(&rest)),
        _ => format!("{} are stronger than {}.", names(&ahead), names(&rest)),
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn short_time(millis: f64) -> String {
    match millis {
        ..0.001 => "<1us".to_owned(),
        ..1.0 => format!("{:.0}us", millis * 1e3),
        ..1000.0 => format!("{millis:.1}ms"),
        _ => format!("{:.2}s", millis / 1e3),
    }
}
