//! Takes a run's games as they finish: logs them, counts them and shows the progress.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressStyle};

use super::rerun;
use crate::arena::{Batch, Played, Run};
use crate::error::Result;
use crate::players::Thinking;
use crate::protocol::write_line;
use crate::referee::Incident;
use crate::render::summary::{Forfeit, Summary, ThinkTime};
use crate::stats::Standings;
use crate::transcript::Log;

pub struct Scoreboard<'a> {
    run: &'a Run,
    log: Option<Log>,
    standings: Standings,
    /// Per entrant.
    thinking: Vec<Thinking>,
    first_forfeits: Vec<Forfeit>,
    progress: ProgressBar,
}

impl<'a> Scoreboard<'a> {
    pub fn new(run: &'a Run, log: Option<Log>) -> Self {
        // It shows only on a terminal.
        let progress = if run.hosting.trace {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(run.schedule.game_count())
        };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left{msg}");
        progress.set_style(style.expect("the template is valid"));
        progress.tick();
        let standings = Standings::new(&run.header.names);
        let thinking = vec![Thinking::default(); run.entrants.len()];
        Self { run, log, standings, thinking, first_forfeits: Vec::new(), progress }
    }

    pub fn book(&mut self, mut batch: Batch) -> Result<ControlFlow<()>> {
        if let Some(log) = self.log.as_mut().filter(|_| !batch.games.is_empty()) {
            if self.standings.games == 0 {
                let mut header = Vec::new();
                write_line(&mut header, &self.run.header);
                batch.text.splice(..0, header);
            }
            log.append(&batch.text)?;
        }
        for played in &batch.games {
            self.count(played);
        }
        self.progress.inc(batch.games.len() as u64);
        Ok(ControlFlow::Continue(()))
    }

    fn count(&mut self, Played { record, remarks, .. }: &Played) {
        self.standings.add(record);
        for (&entrant, thinking) in record.entrants.iter().zip(remarks.thinking) {
            self.thinking[entrant].add(thinking);
        }
        for incident in &remarks.incidents {
            self.note_forfeit(record.entrants[incident.seat.index()], record.game, incident);
        }
    }

    fn note_forfeit(&mut self, entrant: usize, game: u64, Incident { seat, fault, turn, stderr }: &Incident) {
        let forfeits: u64 = self.standings.entrants.iter().map(|totals| totals.forfeit_count()).sum();
        self.progress.set_message(format!(", {}", crate::text::count(forfeits, "forfeit")));
        let name = &self.run.header.names[entrant];
        if self.first_forfeits.iter().any(|first| first.name == *name && first.reason == fault.reason) {
            return;
        }
        self.first_forfeits.push(Forfeit {
            name: name.clone(),
            reason: fault.reason,
            game,
            seat: seat.index(),
            detail: fault.detail.clone(),
            stderr: stderr.clone(),
            turn: turn.clone(),
            sandboxed: self.run.hosting.sandbox.is_some(),
            replay_command: rerun::one_game(self.run.header.seed, game),
            turn_command: rerun::one_turn(&self.run.entrants[entrant], turn),
        });
    }

    pub fn finish(self) -> Summary {
        self.progress.finish_and_clear();
        let header = &self.run.header;
        let mut summary = Summary::new(header.mode, header.rules, Some(header.seed), self.standings);
        for (entrant, thinking) in summary.entrants.iter_mut().zip(self.thinking) {
            entrant.think_ms = ThinkTime::of(thinking);
        }
        summary.first_forfeits = self.first_forfeits;
        summary
    }
}
