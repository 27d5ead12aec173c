//! `dekabes league`: plays the tables that a folder lacks, and rates the bots' current versions.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};

use super::absences::Absences;
pub use super::field::Listed;
use super::field::{Entry, start_field};
use super::folder::LeagueFolder;
use super::history::History;
use super::lineage::Known;
use super::private::{Kind, PrivateFiles};
use super::results::{BrokenBot, LeagueResults, ResultsFold};
use super::settings::LeagueSettings;
use super::table::{LeagueRun, Table};
use super::table_file::TableFile;
use super::tables::league_tables;
use crate::arena::{ReadyEntrant, Seating, Warning, spawn_worker};
use crate::bots::{Conditions, Hosting, Setting};
use crate::sys::{Error, Result, interrupt, lock};
use crate::text::count;

pub struct LeaguePlan {
    pub settings: LeagueSettings,
    pub entrants: Vec<Listed>,
    pub options: Vec<Setting>,
    pub concurrency: usize,
    /// Whether new transcripts are compressed.
    pub compresses: bool,
    pub conditions: Conditions,
    /// Whether this run was given `--move-time`.
    pub has_given_clock: bool,
}

/// Brings the folder's games and its `history` up to date. `progress` is told the games played, and those due.
/// `warn` is told why games that had been played are played again.
pub fn play_league(
    plan: LeaguePlan,
    folder: &LeagueFolder,
    history: &mut History,
    hosting: &Hosting,
    warn: impl Fn(String) + Sync,
    mut progress: impl FnMut(u64, u64),
) -> Result<LeagueResults> {
    let LeaguePlan {
        ref settings,
        entrants,
        options,
        concurrency,
        compresses,
        ref conditions,
        has_given_clock,
    } = plan;
    let private = &PrivateFiles::new(folder);
    TableFile::repair_all(&folder.path, &warn)?;
    let places: Vec<_> = entrants.iter().map(|it| folder.place_of(it.folder.as_ref()?)).collect();
    let field = start_field(entrants, &options, hosting)?;
    let known: Vec<Known> =
        field.iter().zip(places).map(|(entry, folder)| Known { name: entry.name.clone(), folder }).collect();
    let last_names = history.lineages.last_names(&known).into_iter().zip(&known);
    private.rename(last_names.filter_map(|(last, now)| Some((last?, &*now.name))))?;
    let (entrants, mut broken) = sort_field(field, history, private)?;
    let absences = &Absences::new(entrants.len());
    let run = LeagueRun {
        folder,
        settings,
        hosting,
        private,
        entrants: &entrants,
        compresses,
        conditions,
        has_given_clock,
        absences,
        on_damage: &warn,
    };
    let names: Vec<&str> = entrants.iter().map(|entrant| entrant.name.as_str()).collect();
    let seatings = league_tables(settings, &names).map_err(Error::Input)?;

    let mut fold = run.new_fold(0..entrants.len());
    let (due, total) = due_tables(&run, &seatings, &mut fold, &warn)?;
    let mut played = 0;
    progress(0, total);
    let warnings = play_tables(&run, &due, concurrency, |games| {
        played += games;
        progress(played, total);
    })?;

    let mut kept = Vec::new();
    for (index, entrant) in entrants.iter().enumerate() {
        match absences.reason(index) {
            Some(reason) => broken.push(BrokenBot::new(entrant.name.clone(), reason.clone())),
            None => kept.push(index),
        }
    }
    if !due.is_empty() {
        fold = results_among(&run, &seatings, &kept)?;
    }
    let mut results = fold.finish(broken, played);
    results.summary.warnings.extend(warnings);
    results
        .summary
        .entrants
        .iter_mut()
        .zip(kept)
        .for_each(|(it, index)| it.options = entrants[index].spec.options.clone());
    history.add(results.standings(&known))?;
    Ok(results)
}

/// The tables that lack games, and how many those are in all. If there are none, `fold` has the league's results,
/// so that a run with nothing to play reads each table once.
fn due_tables<'a>(
    run: &LeagueRun<'a>,
    seatings: &[Seating],
    fold: &mut ResultsFold,
    warn: impl Fn(String),
) -> Result<(Vec<Table<'a>>, u64)> {
    let (mut due, mut total, mut outdated) = (Vec::new(), 0, 0);
    for mut table in seatings.iter().map(|&seating| run.table(seating)) {
        interrupt::check()?;
        let stock = run.take_stock(&mut table)?;
        let missing = run.settings.games.saturating_sub(stock.games.count());
        total = missing.saturating_add(total);
        outdated += u64::from(stock.is_outdated);
        if missing > 0 {
            due.push(table);
        } else if due.is_empty() {
            fold.add_table(&table.file.log, &table.entrants, &stock.games);
        }
    }
    if outdated > 0 {
        warn(format!(
            "{} will be played again, since a clock, a limit or another condition has changed",
            count(outdated, "table")
        ));
    }
    Ok((due, total))
}

/// The results of the tables that seat only the `kept` entrants.
fn results_among<'a>(run: &LeagueRun<'a>, seatings: &[Seating], kept: &[usize]) -> Result<ResultsFold<'a>> {
    let mut fold = run.new_fold(kept.iter().copied());
    for &seating in seatings {
        interrupt::check()?;
        let places: Option<Vec<usize>> = seating.iter().map(|it| kept.binary_search(it).ok()).collect();
        if let Some(places) = places {
            let table = run.table(seating);
            fold.add_table(&table.file.log, &places, &table.file.games(&table.header)?);
        }
    }
    Ok(fold)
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

/// Plays several tables at once. `progress` is told how many more games have been played.
fn play_tables(
    run: &LeagueRun,
    tables: &[Table],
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
            let lacks_a_bot = || run.absences.are_at(table.entrants, run.entrants);
            if lacks_a_bot() {
                continue;
            }
            match (
                run.play(table, concurrency / threads, |count| _ = games.send(count)),
                &mut *lock(&outcome),
            ) {
                (Err(Error::Stopped(_)), _) if lacks_a_bot() => {}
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
