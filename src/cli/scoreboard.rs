//! Takes a run's games as they finish: counts them, logs them and shows the progress.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressStyle};

use super::ledger::Ledger;
use super::rerun;
use crate::arena::{Batch, Played, Schedule};
use crate::error::{Error, Result};
use crate::players::{BotSpec, Hosting, Thinking};
use crate::render::summary::{Evidence, Summary, ThinkTime};
use crate::stats::{Sprt, Standings, Verdict};
use crate::text::count;
use crate::transcript::{Earlier, Log, Pairing, RunHeader};

pub struct Scoreboard<'a> {
    header: &'a RunHeader,
    entrants: &'a [BotSpec],
    is_sandboxed: bool,
    ledger: Ledger,
    sprt: Option<Sprt>,
    /// Per entrant.
    thinking: Vec<Thinking>,
    progress: ProgressBar,
}

impl<'a> Scoreboard<'a> {
    pub fn new(
        header: &'a RunHeader,
        entrants: &'a [BotSpec],
        hosting: &Hosting,
        sprt: Option<Sprt>,
        games: u64,
    ) -> Self {
        // It shows only on a terminal.
        let progress = if hosting.trace { ProgressBar::hidden() } else { ProgressBar::new(games) };
        let template =
            if sprt.is_some() { "{pos} games{msg}" } else { "{wide_bar} {pos}/{len} games, {eta} left{msg}" };
        progress.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        progress.tick();
        let ledger = Ledger { standings: Standings::new(&header.names), ..Ledger::default() };
        let (is_sandboxed, thinking) = (hosting.sandbox.is_some(), vec![Thinking::default(); entrants.len()]);
        Self { header, entrants, is_sandboxed, ledger, sprt, thinking, progress }
    }

    /// Counts the games of an earlier go at this run, cuts off any torn one, and returns what is left to play.
    pub fn recall(&mut self, earlier: &mut Earlier, schedule: Schedule, log: &mut Log) -> Result<Schedule> {
        if let Some(difference) = earlier.header.difference_from(self.header) {
            return Err(Error::Input(format!("cannot resume: the log is of another run: {difference}")));
        }
        let (mut due, mut last) = (schedule.game_numbers(), 0);
        while let Some(game) = earlier.next_game()? {
            crate::os::interrupt::check()?;
            last = game.start.game;
            match due.next() {
                Some(number) if number == last => {}
                Some(number) => {
                    return Err(Error::Input(format!("cannot resume: the log lacks game {number}")));
                }
                None => {
                    return Err(Error::input("cannot resume: the log has more games than --games asks for"));
                }
            }
            if !self.is_decided() && self.ledger.add_recorded(&game) {
                self.test();
            }
            self.progress.inc(1);
        }
        drop(due);
        log.keep(earlier.length()?)?;
        self.progress.reset_eta();
        Ok(schedule.after(last))
    }

    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict != Verdict::Undecided)
    }

    pub fn book(&mut self, batch: Batch, log: Option<&mut Log>) -> Result<ControlFlow<()>> {
        let mut text_end = 0;
        for played in &batch.games {
            text_end = played.text_end;
            self.count(played);
            if self.is_decided() {
                break;
            }
        }
        if let Some(log) = log.filter(|_| text_end > 0) {
            log.append_games(self.header, &batch.text[..text_end])?;
        }
        self.show_progress();
        Ok(if self.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn count(&mut self, Played { record, remarks, .. }: &Played) {
        for (&entrant, thinking) in record.entrants.iter().zip(remarks.thinking) {
            self.thinking[entrant].add(thinking);
        }
        for incident in &remarks.incidents {
            self.ledger.note_forfeit(record, incident.seat, &incident.fault, || {
                Some(Evidence {
                    stderr: incident.stderr.clone(),
                    turn: incident.turn.clone(),
                    replay_command: rerun::one_game(self.header.seed, record.game),
                    turn_command: rerun::one_turn(
                        &self.entrants[record.entrants[incident.seat.index()]],
                        &incident.turn,
                    ),
                    sandboxed: self.is_sandboxed,
                })
            });
        }
        if self.ledger.standings.add(record) {
            self.test();
        }
    }

    fn test(&mut self) {
        if let Some(sprt) = &mut self.sprt {
            sprt.update(&self.ledger.standings.entrants[0].set_scores);
        }
    }

    fn show_progress(&self) {
        if self.progress.is_hidden() {
            return;
        }
        let standings = &self.ledger.standings;
        let forfeits: u64 = standings.entrants.iter().map(|totals| totals.forfeit_count()).sum();
        let llr = self.sprt.map(|Sprt { llr, bounds: [lower, upper], .. }| {
            format!(", LLR {llr:.2} ({lower:.2}, {upper:.2})")
        });
        let forfeits = (forfeits > 0).then(|| format!(", {}", count(forfeits, "forfeit")));
        self.progress.set_message(llr.into_iter().chain(forfeits).collect::<String>());
        self.progress.set_position(standings.games);
    }

    pub fn finish(self) -> Summary {
        self.progress.finish_and_clear();
        let RunHeader { mode, rules, seed, schedule, .. } = *self.header;
        let mut summary =
            Summary::new(mode, rules, Some(seed), self.ledger.standings, schedule != Pairing::Match);
        for (entrant, thinking) in summary.entrants.iter_mut().zip(self.thinking) {
            entrant.think_ms = ThinkTime::of(thinking);
        }
        Summary { first_forfeits: self.ledger.first_forfeits, sprt: self.sprt, ..summary }
    }
}
