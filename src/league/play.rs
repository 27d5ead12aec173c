//! Plays the games that a league's tables lack, and adds them to each table's transcript.

use std::collections::BTreeMap;

use super::private::{Kind, PrivateFiles};
use super::table::{League, Table};
use super::table_games::{CachedForfeit, TableGames};
use crate::arena::{Lane, PlannedGame, PlayedGame, Run, Schedule, most_kept, with_workers};
use crate::bots::ForfeitReport;
use crate::protocol::write_line;
use crate::sys::{Error, Result, interrupt};
use crate::text::list;

/// A worker that is given more games than this in one lane saves little more by keeping its processes.
const GAMES_PER_LANE: u64 = 512;
/// With at least this many lanes for each worker, they all finish at about the same time.
const LANES_PER_WORKER: usize = 4;

/// A table that lacks games.
struct DueTable<'t> {
    /// Its place among those that do.
    index: usize,
    table: &'t Table<'t>,
    schedule: Schedule,
}

/// `progress` is told how many more games are in the transcripts.
pub fn play_tables(
    league: &League,
    private: &PrivateFiles,
    tables: &[Table],
    progress: &mut dyn FnMut(u64),
) -> Result<()> {
    let mut due = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        interrupt::check()?;
        // The cache is not enough here, since games that were added after damage could never be read.
        let had = table.file.read(&table.header)?.count();
        let schedule = Schedule::of(&table.header, league.settings.games).map_err(Error::Input)?.after(had);
        due.push(DueTable { index, table, schedule });
    }
    let games = due.iter().map(|it| it.schedule.game_count()).sum();
    let mut writer = Writer { league, private, tables, unfinished: BTreeMap::new() };
    let played = with_workers(league.run, games, |pool| {
        pool.submit(lanes(league, due));
        while let Some(results) = pool.next()? {
            // A game fails only if a bot has dropped out, which the run remembers.
            let mut games: Vec<PlayedGame> = results.flatten().collect();
            games.sort_by_key(|game| game.plan.table);
            for games in games.chunk_by(|a, b| a.plan.table == b.plan.table) {
                progress(writer.add(games)?);
            }
        }
        Ok(())
    });
    played.and(writer.finish())
}

/// Orders the tables so that workers seldom start a process. A block of entrants stays running while the others take
/// turns to meet them all, a lane each.
fn lanes<'a>(league: &League<'a>, mut due: Vec<DueTable<'a>>) -> Vec<Lane<'a, PlannedGame>> {
    let run = league.run;
    // Half are left for those that take turns, since each stays until its longest game has ended.
    let block = (most_kept(run) / 2 / run.setup.mode.seat_count()).max(1);
    let group_of = |due: &DueTable| {
        let entrants = due.table.entrants;
        let keeps_processes = entrants.iter().all(|&entrant| run.entrants[entrant].batching.is_stateless());
        keeps_processes.then(|| (entrants[0] / block, entrants[1..].to_vec()))
    };
    due.sort_by_cached_key(group_of);
    let has_idle_workers = 2 * due.len() <= run.workers();
    let even_share = due.len() / (LANES_PER_WORKER * run.workers());
    let most_tables = even_share.min((GAMES_PER_LANE / league.settings.games) as usize);
    let mut lanes = Vec::new();
    let mut due = due.into_iter().peekable();
    while let Some(first) = due.next() {
        let group = group_of(&first);
        let mut tables = vec![first];
        while let Some(next) =
            due.next_if(|next| tables.len() < most_tables && group.is_some() && group_of(next) == group)
        {
            tables.push(next);
        }
        let count = tables.iter().map(|it| it.schedule.game_count()).sum();
        let games = tables.into_iter().flat_map(move |due| games_of(run, due));
        // Were a table shared, the moves of a bot that keeps state would depend on which worker took which game.
        let is_shared = has_idle_workers && group.is_some();
        lanes.push(if is_shared { Lane::shared(count, games) } else { Lane::for_one_worker(games) });
    }
    lanes
}

/// They end once a bot at the table has dropped out.
fn games_of(
    run: &Run,
    DueTable { index, table, schedule }: DueTable,
) -> impl Iterator<Item = PlannedGame> + Send {
    let entrants = table.entrants;
    let in_league = move |game: PlannedGame| PlannedGame {
        table: index,
        seating: game.seating.iter().map(|&place| entrants[place]).collect(),
        ..game
    };
    let is_whole =
        move |_: &PlannedGame| entrants.iter().all(|&entrant| !run.troubles.has_dropped_out(entrant));
    schedule.games(&table.header).take_while(is_whole).map(in_league)
}

struct Writer<'a> {
    league: &'a League<'a>,
    private: &'a PrivateFiles<'a>,
    tables: &'a [Table<'a>],
    /// The results of each table whose transcript has grown since they were cached.
    unfinished: BTreeMap<usize, TableGames>,
}

impl Writer<'_> {
    /// Takes games of one table, in order, and returns how many it kept. It keeps none that follow a gap.
    fn add(&mut self, games: &[PlayedGame]) -> Result<u64> {
        let index = games[0].plan.table;
        let table = &self.tables[index];
        let mut results =
            self.unfinished.remove(&index).map_or_else(|| table.file.games(&table.header), Ok)?;
        let in_sequence =
            games.iter().zip(results.count() + 1..).take_while(|(game, due)| game.plan.number == *due);
        let games = &games[..in_sequence.count()];
        if !games.is_empty() {
            append(table, &mut results, games)?;
        }
        if results.count() >= self.league.settings.games {
            table.file.save(&table.header, &results)?;
        } else if results.count() > 0 {
            self.unfinished.insert(index, results);
        }
        games.iter().try_for_each(|game| self.keep_stderr(table, game))?;
        Ok(games.len() as u64)
    }

    fn finish(self) -> Result<()> {
        for (&index, results) in &self.unfinished {
            let table = &self.tables[index];
            table.file.save(&table.header, results)?;
        }
        Ok(())
    }

    fn keep_stderr(&self, table: &Table, game: &PlayedGame) -> Result<()> {
        let run = self.league.run;
        let record = &game.record;
        let place = |entrant: usize| {
            let rivals =
                record.present().filter(|&other| other != entrant).map(|other| &run.entrants[other].name);
            let file = table.file.log.file_name().unwrap_or_default().to_string_lossy();
            format!("game {} against {} ({file})", record.game, list(rivals, "and"))
        };
        let others = if run.plays_in_batches(record.entrants) {
            ", or one that it played at the same time"
        } else {
            ""
        };
        for (entrant, text) in &game.stderr {
            let heading = format!("stderr in {}{others}:", place(*entrant));
            self.private.add(&run.entrants[*entrant].name, Kind::Prints, &heading, text)?;
        }
        for report @ ForfeitReport { seat, fault, position, stderr, .. } in &game.diagnostics.forfeits {
            let entrant = record.entrants[seat.index()];
            let bot = &run.entrants[entrant];
            let heading = format!("{} in {}, seat {seat}: {}", fault.reason, place(entrant), fault.detail);
            let text =
                format!("position: {position}\n{stderr}\n{}", report.advice(&bot.spec).unwrap_or_default());
            self.private.add(&bot.name, Kind::Forfeit, &heading, text.trim_end())?;
        }
        Ok(())
    }
}

/// Adds the games to the table's transcript, and to its `results`.
fn append(table: &Table, results: &mut TableGames, games: &[PlayedGame]) -> Result<()> {
    let mut text = Vec::new();
    // The file is made only with its first game, so that a kill leaves none that is empty.
    if results.count() == 0 {
        write_line(&mut text, &table.header);
        results.conditions.clone_from(&table.header.conditions);
    }
    games.iter().for_each(|game| text.extend_from_slice(&game.text));
    table.file.extend()?.append(&text)?;
    let place_of =
        |entrant: &usize| table.entrants.iter().position(|it| it == entrant).expect("it is at the table");
    for PlayedGame { record, diagnostics, .. } in games {
        let mut record = record.clone();
        record.entrants = record.entrants.iter().map(place_of).collect();
        let cached = |it: &ForfeitReport| {
            CachedForfeit::new(record.game, it.seat, it.fault.clone(), it.position.clone())
        };
        results.add(&record, diagnostics.forfeits.iter().map(cached));
    }
    Ok(())
}
