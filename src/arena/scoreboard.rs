//! Counts and logs a run's games as they finish.

use std::ops::ControlFlow;

use super::bracket::Bracket;
use super::results::RunResults;
use super::stats::{Sprt, SprtVerdict, Standings, ThinkTime};
use super::summary::{Evidence, Summary};
use super::warning::Warning;
use super::{PlayedGame, Schedule};
use crate::bots::{ForfeitReport, ThinkTotals};
use crate::sys::{Error, Result, interrupt};
use crate::text::list;
use crate::transcript::{Log, Pairing, ResumableLog, RunHeader};

/// Games are written in pieces of about this size, each a frame of a compressed log.
const WRITE_BYTES: usize = 1 << 16;

pub struct Scoreboard<'a> {
    header: &'a RunHeader,
    pub results: RunResults,
    pub sprt: Option<Sprt>,
    pub bracket: Option<Bracket>,
    pub warnings: Vec<Warning>,
    /// Per entrant.
    thinking: Vec<ThinkTotals>,
}

impl<'a> Scoreboard<'a> {
    pub fn new(header: &'a RunHeader, sprt: Option<Sprt>) -> Self {
        let results = RunResults { standings: Standings::new(&header.names), ..RunResults::default() };
        Self {
            header,
            results,
            sprt,
            bracket: Bracket::of(header),
            warnings: Vec::new(),
            thinking: vec![ThinkTotals::default(); header.names.len()],
        }
    }

    /// Counts the games of this run that are in the log already, cuts off a half-written last game, and returns what is left to play.
    pub fn resume(
        &mut self,
        earlier: &mut ResumableLog,
        schedule: Schedule,
        log: &mut Log,
        allows_changed: bool,
    ) -> Result<Schedule> {
        self.accept_changes(&earlier.header, allows_changed)?;
        let last = self.count_logged_games(earlier, &schedule)?;
        log.keep(earlier.length()?)?;
        Ok(schedule.after(last))
    }

    fn accept_changes(&mut self, logged: &RunHeader, allows_changed: bool) -> Result<()> {
        if let Some(difference) = logged.difference_from(self.header) {
            return Err(Error::Input(format!("cannot resume: the log is of another run: {difference}")));
        }
        let mut changed = logged.changed_bots(self.header);
        if !changed.is_empty() && !allows_changed {
            return Err(Error::Input(format!(
                "cannot resume: the log's games were played by another version of {}. Restore it, start a new log, \
                 or add --allow-changed to count both versions as one",
                list(changed, "and")
            )));
        }
        if let Some(flags) = logged.other_conditions(self.header) {
            if !allows_changed {
                return Err(Error::Input(format!(
                    "cannot resume: the log's games were played with {flags}. Do the same, start a new log, or add \
                     --allow-changed to count them all the same"
                )));
            }
            changed.push("the conditions".to_owned());
        }
        if !changed.is_empty() {
            self.warnings.push(Warning::ChangedBots(changed));
        }
        Ok(())
    }

    /// Returns the number of the last, or 0.
    fn count_logged_games(&mut self, earlier: &mut ResumableLog, schedule: &Schedule) -> Result<u64> {
        let mut scheduled = schedule.game_numbers();
        let mut last = 0;
        while let Some(game) = earlier.next_game()? {
            interrupt::check()?;
            last = game.start.game;
            let due = match &self.bracket {
                Some(bracket) => bracket.due().map(|due| due.next_game),
                None => scheduled.next(),
            };
            let due = due
                .ok_or_else(|| Error::input("cannot resume: the log has more games than --games asks for"))?;
            if due != last {
                return Err(Error::Input(format!("cannot resume: the log lacks game {due}")));
            }
            let entrants =
                game.start.players.iter().map(|name| self.results.standings.entrant(name)).collect();
            if let Some(bracket) = &mut self.bracket {
                let record = game.record(entrants);
                if !bracket.expects(&record) {
                    return Err(Error::Input(format!("cannot resume: game {last} is not the bracket's")));
                }
                bracket.add(&record);
            }
            if !self.is_decided() && self.results.add_recorded(&game, entrants) {
                self.update_sprt();
            }
        }
        Ok(last)
    }

    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict != SprtVerdict::Undecided)
    }

    /// Counts and logs the games, up to any that decides the test or a knockout's match. `evidence` is called for each
    /// entrant's first forfeit for each reason.
    pub fn add_games(
        &mut self,
        games: &[PlayedGame],
        mut log: Option<&mut Log>,
        evidence: &dyn Fn(&PlayedGame, &ForfeitReport) -> Option<Evidence>,
    ) -> Result<ControlFlow<()>> {
        let mut text = Vec::new();
        for (index, game) in games.iter().enumerate() {
            self.add_game(game, evidence);
            text.extend_from_slice(&game.text);
            let is_over =
                self.is_decided() || self.bracket.as_mut().is_some_and(|bracket| bracket.add(&game.record));
            let is_last = is_over || index + 1 == games.len();
            if let Some(log) = log.as_mut().filter(|_| is_last || text.len() >= WRITE_BYTES) {
                log.append_games(self.header, &text)?;
                text.clear();
            }
            if is_over {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn add_game(
        &mut self,
        game: &PlayedGame,
        evidence: &dyn Fn(&PlayedGame, &ForfeitReport) -> Option<Evidence>,
    ) {
        let PlayedGame { record, diagnostics, .. } = game;
        for (&entrant, thinking) in record.entrants.iter().zip(diagnostics.thinking) {
            self.thinking[entrant].add(thinking);
        }
        for forfeit in &diagnostics.forfeits {
            let position = || forfeit.position.clone();
            self.results
                .note_forfeit(record, forfeit.seat, &forfeit.fault, position, || evidence(game, forfeit));
        }
        if self.results.standings.add(record) {
            self.update_sprt();
        }
    }

    fn update_sprt(&mut self) {
        let first = &self.results.standings.entrants[0];
        // Games that nobody won would prove the bots equal, however unequal they are.
        if let Some(sprt) = self.sprt.as_mut().filter(|_| first.decided_games > 0) {
            sprt.update(&first.set_scores);
        }
    }

    pub fn finish(self) -> Summary {
        let RunHeader { mode, rules, seed, schedule, .. } = *self.header;
        let mut summary =
            Summary::new(mode, rules, Some(seed), self.results.standings, schedule != Pairing::Match);
        for (entrant, thinking) in summary.entrants.iter_mut().zip(self.thinking) {
            entrant.options = self.header.options_of(&entrant.name);
            entrant.move_ms = self.header.own_time_of(&entrant.name);
            entrant.think_ms = ThinkTime::of(thinking);
        }
        summary.warnings.extend(self.warnings);
        summary.has_given_deals = self.header.deals.is_some();
        Summary {
            first_forfeits: self.results.first_forfeits,
            sprt: self.sprt,
            bracket: self.bracket,
            ..summary
        }
    }
}
