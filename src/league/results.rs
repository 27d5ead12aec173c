//! A league's standings, and what each entrant's page tells.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::history::Standing;
use super::lineage::Known;
use super::settings::LeagueSettings;
use super::table_games::{CachedForfeit, TableGames};
use crate::arena::stats::{GameRecord, Standings};
use crate::arena::{RunResults, Summary, public_reason};
use crate::bots::publishable;
use crate::game::{Fault, Seat};
use crate::sys::{checksum, shown_path};

/// The most forfeits that are listed for one entrant.
const MAX_FORFEITS: usize = 1000;
/// A longer game would make a large page.
const MAX_REPLAY_ROUNDS: u32 = 200;

pub struct LeagueResults {
    pub summary: Summary,
    /// In the order of the summary's.
    pub entrants: Vec<LeagueEntrant>,
    pub broken: Vec<BrokenBot>,
    /// The games that this run played.
    pub played: u64,
}

#[derive(Default)]
pub struct LeagueEntrant {
    pub fingerprint: String,
    /// By rival: the games at which both sat.
    pub meetings: BTreeMap<usize, u64>,
    /// The first of them, each with its rivals.
    pub forfeits: Vec<(CachedForfeit, Vec<usize>)>,
    pub highlights: Vec<Highlight>,
}

#[derive(Serialize)]
pub struct BrokenBot {
    pub name: String,
    /// It may be published, so it has no stderr and no folder names.
    pub reason: String,
    /// The whole error, with any stderr.
    #[serde(skip)]
    pub error: String,
}

impl BrokenBot {
    /// The way to the bot's own `folder` is left out of the reason, even if it is relative or has spaces.
    pub fn new(name: String, folder: Option<&Path>, error: String) -> Self {
        let own_name =
            folder.and_then(|folder| Some((shown_path(folder), shown_path(folder.file_name()?.as_ref()))));
        let reason = match own_name {
            Some((path, own_name)) => {
                public_reason(&error.replace(path.trim_end_matches(std::path::is_separator), &own_name))
            }
            None => public_reason(&error),
        };
        Self { name, reason, error }
    }

    pub fn failure(&self) -> String {
        // A traceback names the temporary folder, which is another in each run.
        let stderr = self.error.lines().skip(1).filter_map(|line| line.rsplit(['/', '\\']).next());
        checksum(&(&self.reason, stderr.collect::<Vec<_>>()))
    }
}

/// A game that is worth a replay.
pub struct Highlight {
    pub kind: HighlightKind,
    pub log: PathBuf,
    pub game: u64,
    /// The first of the entrant's seats to forfeit.
    pub forfeited_by: Option<Seat>,
    pub rivals: Vec<usize>,
}

/// In the order that they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum HighlightKind {
    Forfeit,
    Loss,
    Win,
}

impl HighlightKind {
    /// How many of this kind an entrant gets, each from a different table.
    fn most(self) -> usize {
        if self == Self::Win { 1 } else { 2 }
    }
}

/// Gathers the results a table at a time.
pub struct ResultsFold<'a> {
    settings: &'a LeagueSettings,
    results: RunResults,
    entrants: Vec<LeagueEntrant>,
}

impl<'a> ResultsFold<'a> {
    /// Each bot is given by its name and fingerprint.
    pub fn new(settings: &'a LeagueSettings, bots: Vec<(String, String)>) -> Self {
        let (names, fingerprints): (Vec<_>, Vec<_>) = bots.into_iter().unzip();
        let entrants = fingerprints
            .into_iter()
            .map(|fingerprint| LeagueEntrant { fingerprint, ..LeagueEntrant::default() });
        Self {
            settings,
            results: RunResults { standings: Standings::new(&names), ..RunResults::default() },
            entrants: entrants.collect(),
        }
    }

    /// Counts as many of the table's games as the league asks for.
    pub fn add_table(&mut self, log: &Path, entrants: &[usize], games: &TableGames) {
        let mode = self.settings.mode;
        let count = games.count().min(self.settings.games);
        let in_whole_sets = count - count % mode.side_count() as u64;
        let known_forfeits = self.results.first_forfeits.len();
        for (record, forfeits) in games.records(mode, entrants).take(count as usize) {
            for forfeit in forfeits {
                self.add_forfeit(&record, forfeit);
            }
            // The rest of an unfinished set will have the same deals, so it is not shown.
            if record.game <= in_whole_sets && record.rounds <= MAX_REPLAY_ROUNDS {
                entrants.iter().for_each(|&entrant| self.consider_highlight(log, &record, forfeits, entrant));
            }
            self.results.standings.add(&record);
        }
        self.results.standings.close_set();
        for first in &mut self.results.first_forfeits[known_forfeits..] {
            first.log = Some(shown_path(log));
        }
        for &entrant in entrants {
            for &rival in entrants.iter().filter(|&&rival| rival != entrant) {
                *self.entrants[entrant].meetings.entry(rival).or_default() += count;
            }
        }
    }

    pub fn finish(mut self, broken: Vec<BrokenBot>, played: u64) -> LeagueResults {
        for entrant in &mut self.entrants {
            entrant.highlights.sort_by_key(|highlight| highlight.kind);
        }
        let RunResults { standings, first_forfeits } = self.results;
        // The seed is left out, since it is the league's secret.
        let summary = Summary::new(self.settings.mode, self.settings.rules, None, standings, true);
        LeagueResults {
            summary: Summary { first_forfeits, ..summary },
            entrants: self.entrants,
            broken,
            played,
        }
    }

    fn add_forfeit(&mut self, record: &GameRecord, forfeit: &CachedForfeit) {
        let forfeit = CachedForfeit { detail: publishable(&forfeit.detail), ..forfeit.clone() };
        let fault = Fault::new(forfeit.reason, &forfeit.detail);
        self.results.note_forfeit(record, forfeit.seat, &fault, || forfeit.position.clone(), || None);
        let entrant = record.entrants[forfeit.seat.index()];
        if self.entrants[entrant].forfeits.len() < MAX_FORFEITS {
            self.entrants[entrant].forfeits.push((forfeit, rivals_of(record, entrant)));
        }
    }

    fn consider_highlight(
        &mut self,
        log: &Path,
        record: &GameRecord,
        forfeits: &[CachedForfeit],
        entrant: usize,
    ) {
        let forfeit = forfeits.iter().find(|forfeit| record.entrants[forfeit.seat.index()] == entrant);
        let kind = match record.winner {
            _ if forfeit.is_some() => HighlightKind::Forfeit,
            Some(winner) if record.sides_of(entrant).any(|side| side == winner) => HighlightKind::Win,
            Some(_) => HighlightKind::Loss,
            None => return,
        };
        let highlights = &mut self.entrants[entrant].highlights;
        let alike = || highlights.iter().filter(|highlight| highlight.kind == kind);
        if alike().count() < kind.most() && alike().all(|highlight| highlight.log != log) {
            highlights.push(Highlight {
                kind,
                log: log.to_owned(),
                game: record.game,
                forfeited_by: forfeit.map(|it| it.seat),
                rivals: rivals_of(record, entrant),
            });
        }
    }
}

fn rivals_of(record: &GameRecord, entrant: usize) -> Vec<usize> {
    record.present().filter(|&other| other != entrant).collect()
}

impl LeagueResults {
    /// Everyone's line for the history.
    pub fn standings(&self, field: &[Known]) -> Vec<Standing> {
        let folders: BTreeMap<_, _> = field.iter().map(|known| (&known.name, &known.folder)).collect();
        let playing = self.summary.entrants.iter().zip(&self.entrants).map(|(figures, entrant)| Standing {
            name: figures.name.clone(),
            folder: folders[&figures.name].clone(),
            version: Some(entrant.fingerprint.clone()),
            failure: None,
            games: figures.games,
            rating: figures.has_decided_games.then(|| (10.0 * figures.elo).round() as i64),
        });
        let broken = self.broken.iter().map(|bot| Standing {
            name: bot.name.clone(),
            folder: folders[&bot.name].clone(),
            version: None,
            failure: Some(bot.failure()),
            games: 0,
            rating: None,
        });
        playing.chain(broken).collect()
    }
}
