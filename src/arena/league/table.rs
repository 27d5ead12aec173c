//! Plays the games that one table of a league still lacks.

use std::ops::ControlFlow;

use super::private::{Kind, PrivateFiles};
use crate::arena::entrants::{ReadyEntrant, with_versions};
use crate::arena::seating::Seating;
use crate::arena::{PlayedGame, Run, Schedule, play_chunks};
use crate::players::{ForfeitReport, Hosting, RefereeOptions};
use crate::protocol::write_line;
use crate::records::Warning;
use crate::records::league::{LeagueFolder, LeagueSettings, TableFile};
use crate::records::transcript::RunHeader;
use crate::sys::{Error, Result};
use crate::text::list;

/// What every table of a league shares.
pub struct LeagueRun<'a> {
    pub folder: &'a LeagueFolder,
    pub settings: &'a LeagueSettings,
    pub hosting: &'a Hosting,
    pub private: &'a PrivateFiles<'a>,
    pub entrants: &'a [ReadyEntrant],
    pub compresses: bool,
    pub anonymous: bool,
}

/// A table is an ordinary match, with a seed of its own.
pub struct Table {
    pub entrants: Seating,
    pub file: TableFile,
    pub header: RunHeader,
}

impl LeagueRun<'_> {
    pub fn table(&self, entrants: Seating) -> Table {
        let seated = || entrants.iter().map(|&entrant| &self.entrants[entrant]);
        let bots: Vec<(&str, &str)> = seated().map(|it| (&*it.name, &*it.identity.fingerprint)).collect();
        let (file, seed) = TableFile::of(&self.folder.path, self.settings, &bots, self.compresses);
        let names = seated().map(|it| it.name.clone()).collect();
        let header = RunHeader::of_match(self.settings.mode, self.settings.rules, seed, names);
        Table { entrants, file, header: with_versions(header, seated()) }
    }

    /// `progress` is told how many more games are in the transcript.
    pub fn play(&self, table: &Table, workers: usize, mut progress: impl FnMut(u64)) -> Result<Vec<Warning>> {
        let mut games = table.file.games(&table.header)?;
        let schedule =
            Schedule::of(&table.header, self.settings.games).map_err(Error::Input)?.after(games.count());
        let entrants = table.entrants.iter().map(|&entrant| self.entrants[entrant].clone()).collect();
        let run = Run {
            options: RefereeOptions { time: self.hosting.time, anonymous: self.anonymous },
            concurrency: workers,
            wants_text: true,
            keeps_stderr: true,
            refuses_failed_starts: false,
            // Its games are kept for good under the fingerprint, so they must all be that version's.
            stops_for_any_file: true,
            ..Run::new(table.header.clone(), schedule, entrants, self.hosting.clone())
        };
        // The file is made only once there is a game for it, so that a kill leaves none that is empty.
        let mut log = None;
        let played = play_chunks(&run, |chunk| {
            let mut text = Vec::new();
            if chunk.games.is_empty() {
                return Ok(ControlFlow::Continue(()));
            } else if games.count() == 0 {
                write_line(&mut text, &table.header);
            }
            text.extend(&chunk.text);
            let file = log.take().map_or_else(|| table.file.extend(&games), Ok)?;
            log.insert(file).append(&text)?;
            for game in &chunk.games {
                let parts = |it: &ForfeitReport| {
                    (it.seat, it.fault.reason, it.fault.detail.clone(), it.position.clone())
                };
                games.add(&game.record, game.diagnostics.forfeits.iter().map(parts));
            }
            progress(chunk.games.len() as u64);
            chunk
                .games
                .iter()
                .try_for_each(|game| self.keep_stderr(table, &run, game))
                .map(ControlFlow::Continue)
        });
        let saved = if log.is_some() { table.file.save(&mut games) } else { Ok(()) };
        played.and(saved).map(|()| run.warnings())
    }

    fn keep_stderr(&self, table: &Table, run: &Run, game: &PlayedGame) -> Result<()> {
        let (names, record) = (&table.header.names, &game.record);
        let place = |entrant: usize| {
            let rivals = record.present().filter(|&other| other != entrant).map(|other| &names[other]);
            let file = table.file.log.file_name().unwrap_or_default().to_string_lossy();
            format!("game {} against {} ({file})", record.game, list(rivals, "and"))
        };
        for (entrant, text) in &game.stderr {
            let others = if run.plays_in_batches(record.entrants) {
                ", or one that it played at the same time"
            } else {
                ""
            };
            self.private.add(
                &names[*entrant],
                Kind::Prints,
                &format!("stderr in {}{others}:", place(*entrant)),
                text,
            )?;
        }
        for report @ ForfeitReport { seat, fault, position, stderr, .. } in &game.diagnostics.forfeits {
            let entrant = record.entrants[seat.index()];
            let advice = report.advice(&run.entrants[entrant]).unwrap_or_default();
            let heading = format!("{} in {}, seat {seat}: {}", fault.reason, place(entrant), fault.detail);
            self.private.add(
                &names[entrant],
                Kind::Forfeit,
                &heading,
                format!("position: {position}\n{stderr}\n{advice}").trim_end(),
            )?;
        }
        Ok(())
    }
}
