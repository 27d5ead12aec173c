//! Decides which of a table's games still count, and plays those that it lacks.

use std::ops::ControlFlow;

use super::absences::Absences;
use super::folder::LeagueFolder;
use super::private::{Kind, PrivateFiles};
use super::results::ResultsFold;
use super::settings::LeagueSettings;
use super::table_file::{OnDamage, TableFile};
use super::table_games::TableGames;
use crate::arena::entrants::{ReadyEntrant, exposure_of, with_versions};
use crate::arena::seating::Seating;
use crate::arena::{PlayedGame, Run, Schedule, Terms, Warning, play_chunks};
use crate::bots::{Clock, Conditions, Exposure, ForfeitReport, Hosting};
use crate::game::Reason;
use crate::protocol::write_line;
use crate::sys::{Error, Result};
use crate::text::list;
use crate::transcript::RunHeader;

/// What every table of a league shares.
pub struct LeagueRun<'a> {
    pub folder: &'a LeagueFolder,
    pub settings: &'a LeagueSettings,
    pub hosting: &'a Hosting,
    pub private: &'a PrivateFiles<'a>,
    pub entrants: &'a [ReadyEntrant],
    pub compresses: bool,
    pub conditions: &'a Conditions,
    pub has_given_clock: bool,
    pub absences: &'a Absences,
    pub on_damage: OnDamage<'a>,
}

/// A table is an ordinary match, with a seed of its own.
pub struct Table<'a> {
    pub entrants: Seating,
    pub file: TableFile<'a>,
    pub header: RunHeader,
    exposure: Exposure,
}

/// What a table has before a run plays.
#[derive(Default)]
pub struct Stock {
    /// Those that count under the run's conditions.
    pub games: TableGames,
    /// Whether it had games that do not, and that are to be played again.
    pub is_outdated: bool,
}

impl<'a> LeagueRun<'a> {
    pub fn table(&self, entrants: Seating) -> Table<'a> {
        let seated = || entrants.iter().map(|&entrant| &self.entrants[entrant]);
        let bots: Vec<(&str, &str)> = seated().map(|it| (&*it.name, &*it.identity.fingerprint)).collect();
        let (file, seed) =
            TableFile::of(&self.folder.path, self.settings, &bots, self.compresses, self.on_damage);
        let names = seated().map(|it| it.name.clone()).collect();
        let exposure = exposure_of(seated());
        let header = RunHeader {
            conditions: self.conditions.felt_by(exposure),
            ..RunHeader::of_match(self.settings.mode, self.settings.rules, seed, names)
        };
        Table { entrants, file, header: with_versions(header, seated()), exposure }
    }

    /// For the results of these entrants.
    pub fn new_fold(&self, entrants: impl Iterator<Item = usize>) -> ResultsFold<'a> {
        let bots = entrants.map(|index| &self.entrants[index]);
        ResultsFold::new(
            self.settings,
            bots.map(|it| (it.name.clone(), it.identity.fingerprint.clone())).collect(),
        )
    }

    /// Leaves the table with only games that this run's conditions would give, and sets any others aside.
    pub fn take_stock(&self, Table { file, header, exposure, .. }: &mut Table) -> Result<Stock> {
        let games = file.games(header)?;
        let wanted = header.conditions.as_ref();
        let mut stock = Stock::default();
        let mut carried_over = None;
        if games.count() > 0 {
            let had = games.conditions.clone().or_else(|| self.assumed_conditions(&games, *exposure));
            let forfeits: Vec<_> = games.forfeits.iter().map(|forfeit| forfeit.reason).collect();
            let holds = had
                .as_ref()
                .zip(wanted)
                .is_some_and(|(had, wanted)| had.hold_under(wanted, *exposure, &forfeits));
            if had.as_ref() == wanted || (holds && games.count() >= self.settings.games) {
                return Ok(Stock { games, is_outdated: false });
            }
            // A transcript names one set of conditions. So games that hold are copied to a new one before more are added.
            carried_over = Some(file.set_aside(had.as_ref())?).filter(|_| holds);
            stock.is_outdated = !holds;
        }
        if file.bring_back(wanted)? {
            stock = Stock { games: file.games(header)?, is_outdated: false };
        } else if let Some(earlier) = carried_over {
            file.copy_from(&earlier, Some(header))?;
            stock.games = file.games(header)?;
        }
        Ok(stock)
    }

    /// For games of format 1, which did not record theirs. A timeout shows the clock that it was ruled by, and that
    /// counts once the organiser asks for a clock.
    fn assumed_conditions(&self, games: &TableGames, exposure: Exposure) -> Option<Conditions> {
        let assumed = self.settings.assumed_conditions.as_ref()?.felt_by(exposure)?;
        let timeouts =
            games.forfeits.iter().filter(|it| it.reason == Reason::Timeout && self.has_given_clock);
        let allowances = timeouts.filter_map(|timeout| Clock::allowance_in(&timeout.detail));
        Some(allowances.fold(assumed, Conditions::with_at_most))
    }

    /// `progress` is told how many more games are in the transcript.
    pub fn play(&self, table: &Table, workers: usize, mut progress: impl FnMut(u64)) -> Result<Vec<Warning>> {
        // The cache is not enough here, since games that were added after damage could never be read.
        let mut games = table.file.read(&table.header)?;
        let schedule =
            Schedule::of(&table.header, self.settings.games).map_err(Error::Input)?.after(games.count());
        let entrants = table.entrants.iter().map(|&entrant| self.entrants[entrant].clone()).collect();
        let run = Run {
            options: Terms { time: self.hosting.time, anonymous: self.conditions.anonymous },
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
                games.conditions.clone_from(&table.header.conditions);
            }
            text.extend(&chunk.text);
            let file = log.take().map_or_else(|| table.file.extend(), Ok)?;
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
        let saved = if log.is_some() { table.file.save(&table.header, &games) } else { Ok(()) };
        for (place, &entrant) in table.entrants.iter().enumerate() {
            if let Some(problem) = run.failed_start(place) {
                self.private.add(
                    &table.header.names[place],
                    Kind::Start,
                    "it could not start again:",
                    &problem,
                )?;
                self.absences.add(entrant, problem);
            }
        }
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
