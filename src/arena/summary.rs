//! The figures of a run.

use serde::Serialize;

use super::bracket::Bracket;
use super::stats::{CrossTable, Entrant, Sprt, Standings, Verdict};
use super::warning::Warning;
use crate::game::{Mode, Reason, Rules, Seed};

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
    /// In a tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_table: Option<CrossTable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
    /// The JSON has it with names.
    #[serde(skip)]
    pub bracket: Option<Bracket>,
    /// The JSON has it as a sentence.
    #[serde(skip)]
    pub verdict: Verdict,
    /// With `--deals` every game starts alike, so more games say no more about other deals.
    #[serde(skip)]
    pub has_given_deals: bool,
    pub first_forfeits: Vec<Forfeit>,
    pub interrupted: bool,
    /// The JSON has them as sentences.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

/// An entrant's first forfeit for one reason.
#[derive(Clone, Serialize)]
pub struct Forfeit {
    pub name: String,
    pub reason: Reason,
    pub game: u64,
    pub seat: usize,
    pub detail: String,
    /// The line of the position in which it forfeited.
    pub position: String,
    /// In a league: the transcript that has the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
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
        let entrants = Entrant::all(&standings, is_tournament);
        let cross_table = is_tournament.then(|| CrossTable::new(&standings.sets, entrants.len()));
        let Standings { games, rounds, decisions, games_without_winner, .. } = standings;
        let has_few_winners = standings.has_few_winners() && games > games_without_winner;
        let few_winners = Warning::FewWinners { without_winner: games_without_winner, games };
        let verdict = Verdict::of(&entrants, &standings, is_tournament);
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
            sprt: None,
            bracket: None,
            verdict,
            has_given_deals: false,
            first_forfeits: Vec::new(),
            interrupted: false,
            warnings: Vec::from_iter(has_few_winners.then_some(few_winners)),
        }
    }

    pub fn warning_sentences(&self) -> Vec<String> {
        self.warnings.iter().map(Warning::sentence).collect()
    }

    /// The entrants with their indices: in a knockout by how far they got, in another tournament by group and then
    /// best first, and otherwise as they were given.
    pub fn ranked(&self) -> Vec<(usize, &Entrant)> {
        let mut ranked: Vec<_> = self.entrants.iter().enumerate().collect();
        if let Some(bracket) = &self.bracket {
            let progress = bracket.progress();
            ranked.sort_by_key(|&(seed, _)| progress[seed]);
        } else if self.cross_table.is_some() {
            ranked.sort_by(|(_, a), (_, b)| {
                (a.games == 0).cmp(&(b.games == 0)).then(a.group.cmp(&b.group)).then(b.elo.total_cmp(&a.elo))
            });
        }
        ranked
    }
}
