//! The standings of any number of transcripts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::bracket::Bracket;
use super::repeats::OverlappingRuns;
use super::results::RunResults;
use super::stats::GameRecord;
use super::summary::Summary;
use super::warning::Warning;
use crate::bots::MoveTime;
use crate::game::GameStart;
use crate::protocol::BotOptions;
use crate::sys::{Error, Result, shown_path};
use crate::transcript::{Pairing, RunHeader, Transcript};

/// How much of a fingerprint tells a bot's versions apart in the standings.
const FINGERPRINT_CHARS: usize = 6;

struct Source<'a> {
    path: &'a Path,
    header: Option<RunHeader>,
    /// A pipe stays open once its header is read. A file is opened again, so that there may be any number.
    pipe: Option<Transcript>,
}

#[derive(Default)]
struct Report {
    results: RunResults,
    /// The fingerprints of each name.
    versions: BTreeMap<String, BTreeSet<String>>,
    /// By entrant.
    options: BTreeMap<usize, BotOptions>,
    /// By entrant: its own time in each log, or `None` where it had the others'.
    own_times: BTreeMap<usize, BTreeSet<Option<MoveTime>>>,
    /// Their games are counted last, once it is known which of them share deals.
    overlapping: OverlappingRuns,
    /// Of a single knockout's log, for as long as its games fit.
    bracket: Option<Bracket>,
    /// It keeps its seed only if every game has the same one.
    first: Option<GameStart>,
    warnings: Vec<Warning>,
}

/// Joins bots by name and version, and counts each game once.
pub fn report(files: &[PathBuf]) -> Result<Summary> {
    let mut sources = files.iter().map(|path| Source::open(path)).collect::<Result<Vec<_>>>()?;
    let headers: Vec<RunHeader> = sources.iter().filter_map(|source| source.header.clone()).collect();
    let mut report = Report::new(&headers);
    // A `--game` log is read last, so that its run keeps its sets whole.
    sources.sort_by_key(|source| source.header.as_ref().is_some_and(|header| header.only_game.is_some()));
    for index in 0..sources.len() {
        // Remembering games takes memory, so it is done only where they can come again.
        let overlaps = |others: &[Source]| others.iter().any(|other| other.may_overlap(&sources[index]));
        let may_overlap =
            sources[index].header.is_none() || overlaps(&sources[..index]) || overlaps(&sources[index + 1..]);
        report.add(&mut sources[index], may_overlap)?;
    }
    report.finish(&headers)
}

impl<'a> Source<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let mut transcript = Transcript::open(path)?.even_without_games();
        let header = transcript.read_header()?.cloned();
        Ok(Self { path, header, pipe: (!path.is_file() || path == Path::new("-")).then_some(transcript) })
    }

    fn may_overlap(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.header, &other.header) else { return true };
        let are_other_shards = own.shard.zip(other.shard).is_some_and(|(a, b)| a.count == b.count && a != b);
        own.seed == other.seed && !(are_other_shards && own.duplicate == other.duplicate)
    }
}

impl Report {
    fn new(headers: &[RunHeader]) -> Self {
        let mut report = Self::default();
        if let [only] = headers {
            report.bracket = Bracket::of(only);
        }
        for header in headers {
            for (name, fingerprint) in header.names.iter().zip(header.bots.iter().flatten()) {
                report.versions.entry(name.clone()).or_default().insert(fingerprint.clone());
            }
        }
        for header in headers {
            for name in &header.names {
                let entrant = report.entrant(name, Some(header));
                report.options.entry(entrant).or_default().extend(header.options_of(name));
                report.own_times.entry(entrant).or_default().insert(header.own_time_of(name));
            }
        }
        report
    }

    /// A log without fingerprints joins a name's only version, and stays apart from several.
    fn entrant(&mut self, name: &str, header: Option<&RunHeader>) -> usize {
        let has_versions = self.versions.get(name).is_some_and(|versions| versions.len() > 1);
        match header.filter(|_| has_versions).and_then(|header| header.fingerprint_of(name)) {
            Some(fingerprint) => {
                let start: String = fingerprint.chars().take(FINGERPRINT_CHARS).collect();
                self.results.standings.entrant(&format!("{name}@{start}"))
            }
            None => self.results.standings.entrant(name),
        }
    }

    fn add(&mut self, source: &mut Source, may_overlap: bool) -> Result<()> {
        let file = shown_path(source.path);
        let header = source.header.as_ref();
        let reopen = || Transcript::open(source.path).map(Transcript::even_without_games);
        let mut transcript = source.pipe.take().map_or_else(reopen, Ok)?;
        while let Some(game) = transcript.next_game().map_err(|error| with_advice(error, &transcript))? {
            self.check_table(&game.start, &file)?;
            let entrants = game.start.players.iter().map(|name| self.entrant(name, header)).collect();
            let record = self.results.note_forfeits(&game, entrants);
            if may_overlap {
                self.overlapping.add(&game, record);
            } else {
                self.follow_bracket(&record);
                self.results.standings.add(&record);
            }
        }
        self.results.standings.close_set();
        if let games @ 1.. = self.overlapping.close_file() {
            self.warnings.push(Warning::RepeatedGames { file, games });
        }
        Ok(())
    }

    fn follow_bracket(&mut self, record: &GameRecord) {
        self.bracket.take_if(|bracket| !bracket.expects(record));
        if let Some(bracket) = &mut self.bracket {
            bracket.add(record);
        }
    }

    /// Fails unless the game has the mode and rules of all those before it.
    fn check_table(&mut self, start: &GameStart, file: &str) -> Result<()> {
        let first = self.first.get_or_insert_with(|| start.clone());
        first.seed = first.seed.filter(|&seed| start.seed == Some(seed));
        if (first.mode, first.rules) == (start.mode, start.rules) {
            return Ok(());
        }
        let [this, others] = [start, first].map(|start| start.rules.describe(start.mode).join(" "));
        let game = start.game;
        Err(Error::Input(format!(
            "{file}: game {game} is {this}, but earlier games are {others}; report them apart"
        )))
    }

    fn finish(mut self, headers: &[RunHeader]) -> Result<Summary> {
        for set in std::mem::take(&mut self.overlapping).into_sets() {
            set.iter().for_each(|record| self.follow_bracket(record));
            self.results.standings.add_set(&set);
        }
        let RunResults { standings, first_forfeits } = self.results;
        let GameStart { mode, rules, seed, .. } =
            self.first.ok_or_else(|| Error::input("there is no game to report on"))?;
        let has_everyone_played_all = standings.entrants.iter().all(|totals| totals.games == standings.games);
        let is_tournament =
            !has_everyone_played_all || headers.iter().any(|run| run.schedule != Pairing::Match);
        let mut summary = Summary::new(mode, rules, seed, standings, is_tournament);
        self.options.into_iter().for_each(|(entrant, options)| summary.entrants[entrant].options = options);
        for (entrant, mut times) in self.own_times {
            let entrant = &mut summary.entrants[entrant];
            match times.len() {
                1 => entrant.move_ms = times.pop_first().flatten(),
                _ => summary.warnings.push(Warning::MixedTimes(entrant.name.clone())),
            }
        }
        let changed = self.versions.into_iter().filter(|(_, versions)| versions.len() > 1);
        summary
            .warnings
            .extend(changed.map(|(name, versions)| Warning::Versions { name, versions: versions.len() }));
        summary.warnings.extend(self.warnings);
        Ok(Summary {
            first_forfeits,
            bracket: self.bracket,
            has_given_deals: headers.iter().any(|run| run.deals.is_some()),
            ..summary
        })
    }
}

fn with_advice(error: Error, transcript: &Transcript) -> Error {
    let advice =
        if transcript.is_torn() { "; if the run was cut off, its --resume repairs the log" } else { "" };
    Error::Input(format!("{error}{advice}"))
}
