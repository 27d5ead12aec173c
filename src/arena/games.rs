//! One game of a run: as it is planned, and as a worker hands it back.

use std::sync::Arc;

use super::referee::GameDiagnostics;
use super::seating::Seating;
use super::stats::GameRecord;
use crate::game::{Seed, Side};
use crate::protocol::BotOptions;

#[derive(Clone, Debug)]
pub struct PlannedGame {
    /// A bot that may keep state gets new processes for each table.
    pub table: usize,
    pub seed: Seed,
    pub number: u64,
    /// The games of a set have the same deals. `None` if this game has its own.
    pub set: Option<u64>,
    pub seating: Seating,
    /// Which processes play it. Games that have the same deals must differ in this.
    pub rotation: usize,
    /// For the first game of a run: how many rotations, from its own on, are started before it. A bot that cannot
    /// run several times at once is then refused before any game.
    pub opening_rotations: usize,
    /// For the run's first entrant, in place of its own.
    pub options: Option<Arc<BotOptions>>,
}

pub struct PlayedGame {
    pub plan: PlannedGame,
    pub record: GameRecord,
    pub diagnostics: GameDiagnostics,
    /// Its transcript, if the run keeps it.
    pub text: Vec<u8>,
    /// The winner and points of each round, if the run keeps them.
    pub rounds: Vec<(Option<Side>, u32)>,
    /// What each entrant wrote to stderr, if the run keeps it.
    pub stderr: Vec<(usize, String)>,
}

impl PlayedGame {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let forfeits = self.diagnostics.forfeits.iter();
        let reports: usize = forfeits.map(|forfeit| forfeit.turn.len() + forfeit.stderr.len()).sum();
        let stderr: usize = self.stderr.iter().map(|(_, text)| text.len()).sum();
        size_of::<Self>() + self.text.capacity() + size_of_val(&*self.rounds) + reports + stderr
    }
}
