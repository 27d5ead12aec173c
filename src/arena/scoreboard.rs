//! Counts and logs a run's games as they finish.

use std::ops::ControlFlow;

use super::bracket::Bracket;
use super::results::RunResults;
use super::stats::{GameRecord, Sprt, SprtVerdict, Standings, ThinkTime};
use super::summary::{Evidence, Summary};
use super::warning::Warning;
use super::{Chunk, PlayedGame, Schedule};
use crate::bots::{ForfeitReport, ThinkTotals};
use crate::sys::{Error, Result};
use crate::text::list;
use crate::transcript::{Log, Pairing, ResumableLog, RunHeader};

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
        if let Some(difference) = earlier.header.difference_from(self.header) {
            return Err(Error::Input(format!("cannot resume: the log is of another run: {difference}")));
        }
        let mut changed = earlier.header.changed_bots(self.header);
        if !changed.is_empty() && !allows_changed {
            return Err(Error::Input(format!(
                "cannot resume: the log's games were played by another version of {}. Restore it, start a new log, \
                 or add --allow-changed to count both versions as one",
                list(changed, "and")
            )));
        }
        if let Some(flags) = earlier.header.other_conditions(self.header) {
            if !allows_changed {
                return Err(Error::Input(format!(
                    "cannot resume: the log's games were played with {flags}. Do the same, start a new log, or add \
                     --allow-changed to count them all the same"
                )));
            }
            changed.push("the conditions".to_owned());
        }
        self.warnings.extend((!changed.is_empty()).then_some(Warning::ChangedBots(changed)));
        let (mut due, mut last) = (schedule.game_numbers(), 0);
        while let Some(game) = earlier.next_game()? {
            crate::sys::interrupt::check()?;
            last = game.start.game;
            match self.bracket.as_ref().map_or_else(|| due.next(), |bracket| Some(bracket.due()?.next_game)) {
                Some(number) if number == last => {}
                Some(number) => {
                    return Err(Error::Input(format!("cannot resume: the log lacks game {number}")));
                }
                None => {
                    return Err(Error::input("cannot resume: the log has more games than --games asks for"));
                }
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
        drop(due);
        log.keep(earlier.length()?)?;
        Ok(schedule.after(last))
    }

    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict != SprtVerdict::Undecided)
    }

    /// `evidence` is called for each entrant's first forfeit for each reason.
    pub fn add_chunk(
        &mut self,
        chunk: &Chunk,
        log: Option<&mut Log>,
        evidence: impl Fn(&GameRecord, &ForfeitReport) -> Option<Evidence>,
    ) -> Result<ControlFlow<()>> {
        let (mut text_end, mut is_over) = (0, false);
        for played in &chunk.games {
            text_end = played.text_end;
            self.add_game(played, &evidence);
            is_over =
                self.is_decided() || self.bracket.as_mut().is_some_and(|bracket| bracket.add(&played.record));
            if is_over {
                break;
            }
        }
        if let Some(log) = log.filter(|_| text_end > 0) {
            log.append_games(self.header, &chunk.text[..text_end])?;
        }
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn add_game(
        &mut self,
        PlayedGame { record, diagnostics, .. }: &PlayedGame,
        evidence: impl Fn(&GameRecord, &ForfeitReport) -> Option<Evidence>,
    ) {
        for (&entrant, thinking) in record.entrants.iter().zip(diagnostics.thinking) {
            self.thinking[entrant].add(thinking);
        }
        for forfeit in &diagnostics.forfeits {
            let position = || forfeit.position.clone();
            self.results
                .note_forfeit(record, forfeit.seat, &forfeit.fault, position, || evidence(record, forfeit));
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
