//! `dekabes league`: plays the tables that a folder lacks, and rates the bots' current versions.

mod field;
mod private;
mod table;
mod tables;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};

pub use self::field::Listed;
use self::field::{Entry, start_field};
use self::private::{Kind, PrivateFiles};
use self::table::{LeagueRun, Table};
use self::tables::league_tables;
use super::entrants::ReadyEntrant;
use super::threads::spawn_worker;
use crate::players::{FileChange, FileRole, Hosting, Setting};
use crate::records::Warning;
use crate::records::league::{
    BrokenBot, History, LeagueFolder, LeagueResults, LeagueSettings, ResultsFold, TableFile,
};
use crate::sys::{Error, Result, interrupt, lock};
use crate::text::printable;

pub struct LeaguePlan {
    pub settings: LeagueSettings,
    pub entrants: Vec<Listed>,
    pub options: Vec<Setting>,
    pub concurrency: usize,
    /// Whether new transcripts are compressed.
    pub compresses: bool,
    pub anonymous: bool,
}

/// Brings the folder's games and its `history` up to date. `progress` is told the games played, and those due.
pub fn play_league(
    plan: LeaguePlan,
    folder: &LeagueFolder,
    history: &mut History,
    hosting: &Hosting,
    mut progress: impl FnMut(u64, u64),
) -> Result<LeagueResults> {
    let LeaguePlan { ref settings, entrants, options, concurrency, compresses, anonymous } = plan;
    let private = &PrivateFiles::new(folder);
    TableFile::repair_all(&folder.path)?;
    let (entrants, mut broken) = sort_field(start_field(entrants, &options, hosting)?, history, private)?;
    let run = LeagueRun { folder, settings, hosting, private, entrants: &entrants, compresses, anonymous };
    let names: Vec<&str> = entrants.iter().map(|entrant| entrant.name.as_str()).collect();
    let seatings = league_tables(settings, &names).map_err(Error::Input)?;

    let (mut due, mut total, mut played) = (Vec::new(), 0, 0);
    for table in seatings.iter().map(|&seating| run.table(seating)) {
        interrupt::check()?;
        let missing = settings.games.saturating_sub(table.file.games(&table.header)?.count());
        total = missing.saturating_add(total);
        due.extend((missing > 0).then_some(table));
    }
    progress(0, total);
    let changes = Changes(Mutex::new(vec![None; entrants.len()]));
    let warnings = play_tables(&run, &due, &changes, concurrency, |games| {
        played += games;
        progress(played, total);
    })?;

    // A bot that changed under us has missed tables, and is rated by the next run.
    let mut kept = Vec::new();
    for (index, (entrant, change)) in entrants.iter().zip(std::mem::take(&mut *lock(&changes.0))).enumerate()
    {
        let Some(FileChange { path, .. }) = change else {
            kept.push(index);
            continue;
        };
        let file = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let error = format!(
            "its {file} changed during the run; the next will play it, unless it writes that file itself"
        );
        broken.push(BrokenBot::new(entrant.name.clone(), error));
    }
    let bots = kept
        .iter()
        .map(|&index| (entrants[index].name.clone(), entrants[index].identity.fingerprint.clone()));
    let mut fold = ResultsFold::new(settings, bots.collect());
    for table in seatings.into_iter().map(|seating| run.table(seating)) {
        interrupt::check()?;
        if let Some(places) =
            table.entrants.iter().map(|it| kept.binary_search(it).ok()).collect::<Option<Vec<_>>>()
        {
            fold.add_table(&table.file.log, &places, &table.file.games(&table.header)?);
        }
    }
    let mut results = fold.finish(broken, played);
    results.summary.warnings.extend(warnings);
    results
        .summary
        .entrants
        .iter_mut()
        .zip(kept)
        .for_each(|(it, index)| it.options = entrants[index].spec.options.clone());
    history.add(results.standings())?;
    Ok(results)
}

/// Parts the bots that can play from the broken, and keeps what each has said that is new since the last run.
fn sort_field(
    field: Vec<Entry>,
    history: &History,
    private: &PrivateFiles,
) -> Result<(Vec<ReadyEntrant>, Vec<BrokenBot>)> {
    let (mut ready, mut broken) = (Vec::new(), Vec::new());
    for Entry { name, build_output, started } in field {
        let (last, started) =
            (history.latest(&name), started.map_err(|error| BrokenBot::new(name.clone(), error)));
        let is_new = match &started {
            Ok(entrant) => last.and_then(|it| it.version.as_ref()) != Some(&entrant.identity.fingerprint),
            Err(bot) => last.and_then(|it| it.failure.as_ref()) != Some(&bot.failure()),
        };
        if is_new {
            match &started {
                Ok(entrant) => {
                    private.add(&name, Kind::Start, &format!("version {}", entrant.identity.fingerprint), "")
                }
                Err(bot) => private.add(&name, Kind::Start, "it could not play:", &bot.error),
            }?;
            build_output
                .map_or(Ok(()), |output| private.add(&name, Kind::Start, "its build printed:", &output))?;
        }
        started.map_or_else(|bot| broken.push(bot), |entrant| ready.push(entrant));
    }
    Ok((ready, broken))
}

/// Per entrant: the first of its files that was seen to change. It counts even if it is then put back.
struct Changes(Mutex<Vec<Option<FileChange>>>);

impl Changes {
    /// Looks for changes at the table, and returns whether it has had any.
    fn are_at(&self, table: &Table, entrants: &[ReadyEntrant]) -> bool {
        let mut changes = lock(&self.0);
        for &entrant in &table.entrants {
            let look = |role| entrants[entrant].identity.changed_file(role);
            changes[entrant] =
                changes[entrant].take().or_else(|| look(FileRole::Program)).or_else(|| look(FileRole::Data));
        }
        table.entrants.iter().any(|&entrant| changes[entrant].is_some())
    }
}

/// Plays several tables at once. `progress` is told how many more games have been played.
fn play_tables(
    run: &LeagueRun,
    tables: &[Table],
    changes: &Changes,
    concurrency: usize,
    mut progress: impl FnMut(u64),
) -> Result<Vec<Warning>> {
    let threads = concurrency.min(tables.len());
    let (waiting, outcome, has_failed) =
        (Mutex::new(tables.iter()), Mutex::new(Ok(Vec::new())), AtomicBool::new(false));
    let (games, played) = mpsc::channel();
    let work = |games: mpsc::Sender<u64>| {
        let next = || lock(&waiting).next().filter(|_| !has_failed.load(Ordering::Relaxed));
        while let Some(table) = next() {
            let has_changed = || changes.are_at(table, run.entrants);
            if has_changed() {
                continue;
            }
            match (
                run.play(table, concurrency / threads, |count| _ = games.send(count)),
                &mut *lock(&outcome),
            ) {
                (Err(Error::Stopped(_)), _) if has_changed() => {}
                (Ok(warnings), Ok(all)) => warnings.into_iter().for_each(|warning| warning.add_to(all)),
                (Err(error), outcome @ Ok(_)) => {
                    has_failed.store(true, Ordering::Relaxed);
                    *outcome = Err(error);
                }
                (_, Err(_)) => {}
            }
        }
    };
    std::thread::scope(|scope| {
        for games in std::iter::repeat_n(games, threads) {
            spawn_worker(scope, || work(games))?;
        }
        played.into_iter().for_each(&mut progress);
        Ok::<_, Error>(())
    })?;
    std::mem::replace(&mut *lock(&outcome), Ok(Vec::new()))
}
