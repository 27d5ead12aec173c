//! Games that a worker has played, on their way to the log.

use std::ops::Range;

use super::stats::GameRecord;
use crate::arena::referee::GameDiagnostics;
use crate::sys::Result;

pub struct PlayedGame {
    pub record: GameRecord,
    pub diagnostics: GameDiagnostics,
    /// By entrant, if the run keeps it.
    pub stderr: Vec<(usize, String)>,
    /// Where its transcript ends in the chunk's text.
    pub text_end: usize,
}

/// Consecutive whole games.
#[derive(Default)]
pub struct Chunk {
    pub games: Vec<PlayedGame>,
    pub text: Vec<u8>,
}

/// What came of some consecutive sets. After an error, the chunk has the games before it.
pub struct Delivery {
    pub sets: Range<u64>,
    pub chunk: Chunk,
    pub ending: Result<()>,
}

impl Chunk {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let forfeits = self.games.iter().flat_map(|game| &game.diagnostics.forfeits);
        let reports: usize = forfeits.map(|forfeit| forfeit.turn.len() + forfeit.stderr.len()).sum();
        let stderr: usize = self.games.iter().flat_map(|game| &game.stderr).map(|(_, text)| text.len()).sum();
        stderr + self.text.len() + self.games.len() * size_of::<PlayedGame>() + reports
    }
}
