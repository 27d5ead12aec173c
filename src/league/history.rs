//! `history.jsonl`: a line for each time that a league's field or results changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::lineage::{Known, Lineages};
use super::settings::FORMAT;
use crate::protocol::{parse_object, write_line};
use crate::sys::versioned::too_new;
use crate::sys::{Error, Result, checksum, folders, read_lines, shown_path};

pub const FILE: &str = "history.jsonl";

#[derive(Default)]
pub struct History {
    path: PathBuf,
    /// Oldest first.
    pub updates: Vec<Update>,
    pub lineages: Lineages,
}

#[derive(Deserialize, Serialize)]
pub struct Update {
    format: u64,
    /// In UTC, as `2026-01-31T12:00:00Z`.
    pub time: String,
    /// Sorted by name.
    entrants: Vec<Standing>,
    /// Of the time and the entrants. Format 1 had none.
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
    /// The number of each entrant's lineage.
    #[serde(skip)]
    numbers: Vec<usize>,
    /// By that number: the entrant's place here.
    #[serde(skip)]
    places: BTreeMap<usize, usize>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Standing {
    pub name: String,
    /// If it is a folder: where that is, from the nearest folder that holds the league too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Its fingerprint; `None` if it was broken.
    pub version: Option<String>,
    /// If it was broken: a hash of its error, which tells a new failure from the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    pub games: u64,
    /// In tenths of an Elo point; `None` if it was unrated.
    pub rating: Option<i64>,
}

impl Standing {
    pub fn elo(&self) -> Option<f64> {
        self.rating.map(|tenths| tenths as f64 / 10.0)
    }
}

impl History {
    /// A half-written last line is left out.
    pub fn read(league: &Path) -> Result<Self> {
        let mut history = Self { path: league.join(FILE), ..Self::default() };
        if !history.path.exists() {
            return Ok(history);
        }
        let file = shown_path(&history.path);
        let mut lines = read_lines(&history.path)?;
        while let Some(line) = lines.next_line().transpose() {
            let format = line.as_ref().ok().and_then(|line| format_of(line));
            let update = line.map_err(|cause| cause.to_string()).and_then(Update::parse);
            if update.is_err() && lines.complete_bytes().is_none() {
                break;
            }
            let number = lines.number();
            if let Some(format) = format.filter(|&format| format > FORMAT) {
                return Err(Error::Input(format!("{file}:{number}: {}", too_new("league", format, FORMAT))));
            }
            let update = update.map_err(|problem| {
                Error::Input(format!(
                    "{file}:{number}: this line is damaged: {problem}\nRestore the file from a backup, or delete that \
                     line. It is one point of the ratings over time; no game and no standing depends on it"
                ))
            })?;
            history.push(update);
        }
        Ok(history)
    }

    /// The entrant as it stood at the last update.
    pub fn latest(&self, name: &str) -> Option<&Standing> {
        let last = self.updates.last()?;
        Some(&last.entrants[last.place_of(name)?])
    }

    /// How the entrant that is now called `name` stood at this `update`, whatever it was called then.
    pub fn standing_at<'a>(&self, update: &'a Update, name: &str) -> Option<&'a Standing> {
        let last = self.updates.last()?;
        let number = last.numbers[last.place_of(name)?];
        Some(&update.entrants[*update.places.get(&number)?])
    }

    /// The names at the last update, best first, and then the unrated. `None` if no game had been played.
    pub fn ranking(&self) -> Option<Vec<String>> {
        let mut entrants = Vec::from_iter(&self.updates.last()?.entrants);
        entrants.sort_by_key(|standing| std::cmp::Reverse(standing.rating));
        let has_games = entrants.iter().any(|standing| standing.games > 0);
        has_games.then(|| entrants.into_iter().map(|standing| standing.name.clone()).collect())
    }

    /// Adds a line, unless it would say what the last one does.
    pub fn add(&mut self, mut entrants: Vec<Standing>) -> Result<()> {
        entrants.sort_by(|a, b| a.name.cmp(&b.name));
        if self.updates.last().is_some_and(|last| last.entrants == entrants) {
            return Ok(());
        }
        // A line of format 1 that lacks only the folders is written again with them.
        let without_folders = entrants.iter().map(|it| Standing { folder: None, ..it.clone() });
        let is_outdated = |last: &mut Update| last.format == 1 && without_folders.eq(last.entrants.clone());
        let time = match self.updates.pop_if(is_outdated) {
            Some(outdated) => outdated.time,
            None => humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        };
        self.push(Update {
            format: FORMAT,
            checksum: Some(checksum(&(&time, &entrants))),
            time,
            entrants,
            numbers: Vec::new(),
            places: BTreeMap::new(),
        });
        // It is written whole, since an editor that mended it may have changed its encoding or its line ends.
        let mut text = Vec::new();
        self.updates.iter().for_each(|update| write_line(&mut text, update));
        folders::replace(&self.path, &text)
    }

    fn push(&mut self, mut update: Update) {
        let known = |it: &Standing| Known { name: it.name.clone(), folder: it.folder.clone() };
        update.numbers = self.lineages.follow(update.entrants.iter().map(known).collect());
        update.places = update.numbers.iter().copied().zip(0..).collect();
        self.updates.push(update);
    }
}

impl Update {
    fn place_of(&self, name: &str) -> Option<usize> {
        self.entrants.binary_search_by(|standing| (*standing.name).cmp(name)).ok()
    }

    fn parse(line: &[u8]) -> Result<Self, String> {
        let update: Self = parse_object(line)?;
        match &update.checksum {
            Some(sum) if *sum != checksum(&(&update.time, &update.entrants)) => {
                Err("it is not as dekabes wrote it".to_owned())
            }
            _ => Ok(update),
        }
    }
}

fn format_of(line: &[u8]) -> Option<u64> {
    parse_object::<serde_json::Value>(line).ok()?["format"].as_u64()
}
