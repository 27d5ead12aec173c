//! `history.jsonl`: a line for each time that a league's field or results changed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::protocol::{parse_object, write_line};
use crate::records::transcript::Log;
use crate::records::versioned::too_new;
use crate::sys::{Error, Result, read_lines, shown_path};

pub const FILE: &str = "history.jsonl";
const FORMAT: u64 = 1;

pub struct History {
    path: PathBuf,
    /// Oldest first.
    pub updates: Vec<Update>,
    /// How much of the file is whole lines.
    length: u64,
}

#[derive(Deserialize, Serialize)]
pub struct Update {
    format: u64,
    /// In UTC, as `2026-01-31T12:00:00Z`.
    pub time: String,
    pub entrants: Vec<Standing>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Standing {
    pub name: String,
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
        let mut history = Self { path: league.join(FILE), updates: Vec::new(), length: 0 };
        if !history.path.exists() {
            return Ok(history);
        }
        let mut lines = read_lines(&history.path)?;
        while let Some(line) = lines.next_line().transpose() {
            let update = line.map_err(|cause| cause.to_string()).and_then(Update::parse);
            let Some(length) = lines.complete_bytes() else { break };
            let place = format!("{}:{}", shown_path(&history.path), lines.number());
            history.updates.push(update.map_err(|problem| Error::Input(format!("{place}: {problem}")))?);
            history.length = length;
        }
        Ok(history)
    }

    /// The entrant as it stood at the last update.
    pub fn latest(&self, name: &str) -> Option<&Standing> {
        self.updates.last()?.standing_of(name)
    }

    /// Adds a line, unless it would say what the last one does.
    pub fn add(&mut self, mut entrants: Vec<Standing>) -> Result<()> {
        entrants.sort_by(|a, b| a.name.cmp(&b.name));
        if self.updates.last().is_some_and(|last| last.entrants == entrants) {
            return Ok(());
        }
        let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let (update, mut line, mut file) =
            (Update { format: FORMAT, time, entrants }, Vec::new(), Log::claim(&self.path, true)?);
        write_line(&mut line, &update);
        file.keep(self.length).and_then(|()| file.append(&line))?;
        self.updates.push(update);
        self.length += line.len() as u64;
        Ok(())
    }
}

impl Update {
    pub fn standing_of(&self, name: &str) -> Option<&Standing> {
        // They are sorted by name.
        Some(&self.entrants[self.entrants.binary_search_by(|standing| (*standing.name).cmp(name)).ok()?])
    }

    fn parse(line: &[u8]) -> Result<Self, String> {
        match parse_object::<serde_json::Value>(line)?["format"].as_u64() {
            Some(format) if format > FORMAT => Err(too_new("league", format, FORMAT)),
            _ => Ok(parse_object(line)?),
        }
    }
}

/// The names of a league's rated entrants, best first.
pub fn latest_ranking(league: &Path) -> Result<Vec<String>> {
    let latest = History::read(league)?.updates.pop();
    let mut entrants = latest
        .ok_or_else(|| Error::Input(format!("{} is no league with results", shown_path(league))))?
        .entrants;
    entrants.retain(|standing| standing.rating.is_some());
    entrants.sort_by_key(|standing| std::cmp::Reverse(standing.rating));
    Ok(entrants.into_iter().map(|standing| standing.name).collect())
}
