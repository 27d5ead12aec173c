//! `dekabes league`: plays the tables that a folder lacks, and rates the bots' current versions.

pub use super::field::Listed;
use super::field::{Entry, start_field};
use super::folder::LeagueFolder;
use super::history::History;
use super::lineage::Known;
use super::play::play_tables;
use super::private::{Kind, PrivateFiles};
use super::results::{BrokenBot, LeagueResults, ResultsFold};
use super::settings::LeagueSettings;
use super::table::{League, Table};
use super::table_file::TableFile;
use super::tables::league_tables;
use crate::arena::{Keeps, ReadyEntrant, Run, Seating, Setup};
use crate::bots::Setting;
use crate::sys::{Error, Result, interrupt};
use crate::text::{count, printable};

pub struct LeaguePlan {
    pub setup: Setup,
    pub settings: LeagueSettings,
    pub entrants: Vec<Listed>,
    pub options: Vec<Setting>,
    /// Whether new transcripts are compressed.
    pub compresses: bool,
    /// Whether this run was given `--move-time`.
    pub has_given_clock: bool,
}

/// Brings the folder's games and its `history` up to date. `progress` is told the games played, and those due.
/// `warn` is told why games that had been played are played again.
pub fn play_league(
    plan: LeaguePlan,
    folder: &LeagueFolder,
    history: &mut History,
    warn: impl Fn(String) + Sync,
    mut progress: impl FnMut(u64, u64),
) -> Result<LeagueResults> {
    let LeaguePlan { setup, ref settings, entrants, options, compresses, has_given_clock } = plan;
    let private = &PrivateFiles::new(folder);
    TableFile::repair_all(&folder.path, &warn)?;
    let places: Vec<_> = entrants.iter().map(|it| folder.place_of(it.folder.as_ref()?)).collect();
    let field = start_field(entrants, &options, &setup.hosting)?;
    folder.save(settings)?;
    let known: Vec<Known> =
        field.iter().zip(places).map(|(entry, folder)| Known { name: entry.name.clone(), folder }).collect();
    let last_names = history.lineages.last_names(&known).into_iter().zip(&known);
    private.rename(last_names.filter_map(|(last, now)| Some((last?, &*now.name))))?;
    let (entrants, mut broken) = sort_field(field, history, private)?;
    let run = &Run {
        keeps: Keeps { text: true, stderr: true, rounds: false },
        // Its games are kept for good under the fingerprint, so they must all be that version's.
        stops_for_any_file: true,
        ..Run::new(setup, entrants)
    };
    let league = League { run, folder, settings, compresses, has_given_clock, on_damage: &warn };
    let names: Vec<&str> = run.entrants.iter().map(|entrant| entrant.name.as_str()).collect();
    let seatings = league_tables(settings, &names).map_err(Error::Input)?;

    let mut fold = league.new_fold(0..names.len());
    let (due, total) = due_tables(&league, &seatings, &mut fold, &warn)?;
    let mut played = 0;
    progress(0, total);
    play_tables(&league, private, &due, &mut |games| {
        played += games;
        progress(played, total);
    })?;

    let mut kept = Vec::new();
    for (index, entrant) in run.entrants.iter().enumerate() {
        match absence(run, private, index)? {
            Some(reason) => {
                broken.push(BrokenBot::new(entrant.name.clone(), entrant.spec.own_folder(), reason))
            }
            None => kept.push(index),
        }
    }
    if !due.is_empty() {
        fold = results_among(&league, &seatings, &kept)?;
    }
    let mut results = fold.finish(broken, played);
    results.summary.warnings.extend(run.exit_warnings().into_iter().chain(run.batch_warnings()));
    for (figures, index) in results.summary.entrants.iter_mut().zip(kept) {
        figures.options = run.entrants[index].spec.options.clone();
        figures.move_ms =
            run.entrants[index].spec.move_time.filter(|own| own.limit() != run.setup.hosting.time.per_move);
    }
    history.add(results.standings(&known))?;
    Ok(results)
}

/// The tables that lack games, and how many those are in all. If there are none, `fold` has the league's results,
/// so that a run with nothing to play reads each table once.
fn due_tables<'a>(
    league: &League<'a>,
    seatings: &[Seating],
    fold: &mut ResultsFold,
    warn: impl Fn(String),
) -> Result<(Vec<Table<'a>>, u64)> {
    let (mut due, mut total, mut outdated) = (Vec::new(), 0, 0);
    for mut table in seatings.iter().map(|&seating| league.table(seating)) {
        interrupt::check()?;
        let stock = league.take_stock(&mut table)?;
        let missing = league.settings.games.saturating_sub(stock.games.count());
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
            "{} will be played again, since a clock, a limit, the sandbox or another condition has changed",
            count(outdated, "table")
        ));
    }
    Ok((due, total))
}

/// The results of the tables that seat only the `kept` entrants.
fn results_among<'a>(league: &League<'a>, seatings: &[Seating], kept: &[usize]) -> Result<ResultsFold<'a>> {
    let mut fold = league.new_fold(kept.iter().copied());
    for &seating in seatings {
        interrupt::check()?;
        let places: Option<Vec<usize>> = seating.iter().map(|it| kept.binary_search(it).ok()).collect();
        if let Some(places) = places {
            let table = league.table(seating);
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
    for Entry { name, folder, build_output, started } in field {
        let last = history.latest(&name);
        let news = match started {
            Ok(entrant) => {
                let version = &entrant.identity.fingerprint;
                let is_new = last.and_then(|it| it.version.as_ref()) != Some(version);
                let news = is_new.then(|| (format!("version {version}"), String::new()));
                ready.push(entrant);
                news
            }
            Err(error) => {
                let bot = BrokenBot::new(name.clone(), folder.as_deref(), error);
                let is_new = last.and_then(|it| it.failure.as_ref()) != Some(&bot.failure());
                let news = is_new.then(|| ("it could not play:".to_owned(), bot.error.clone()));
                broken.push(bot);
                news
            }
        };
        let Some((heading, text)) = news else { continue };
        private.add(&name, Kind::Start, &heading, &text)?;
        if let Some(output) = build_output {
            private.add(&name, Kind::Start, "its build printed:", &output)?;
        }
    }
    Ok((ready, broken))
}

/// Why the entrant dropped out during the run, if it did. It is unrated until a later run has played all its games.
fn absence(run: &Run, private: &PrivateFiles, entrant: usize) -> Result<Option<String>> {
    if let Some(problem) = run.failed_start(entrant) {
        private.add(&run.entrants[entrant].name, Kind::Start, "it could not start again:", &problem)?;
        return Ok(Some(problem));
    }
    Ok(run.troubles.changed_file(entrant).map(|(change, _)| {
        let file = printable(&change.path.file_name().unwrap_or_default().to_string_lossy());
        format!("its {file} changed during the run; the next will play it, unless it writes that file itself")
    }))
}
