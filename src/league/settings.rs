//! `league.json`: what a league remembers.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bots::{Conditions, Limits};
use crate::game::{Mode, Rules, Seed};
use crate::sys::versioned::too_new;
use crate::sys::{Error, Result, checksum, folders, read_text, shown_path};
use crate::text::json_problem;

pub const FILE: &str = "league.json";
/// Of `league.json` and `history.jsonl`.
pub const FORMAT: u64 = 2;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LeagueSettings {
    pub mode: Mode,
    pub rules: Rules,
    /// The secret that every table's deals come from.
    pub seed: Seed,
    /// At each table.
    pub games: u64,
    pub tables: Option<u32>,
    /// `None` only as format 1 is read, which did not remember them.
    pub limits: Option<Limits>,
    /// Format 1's transcripts do not say what their conditions were. They are taken to be those of the next run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assumed_conditions: Option<Conditions>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    #[serde(flatten)]
    settings: LeagueSettings,
    checksum: Option<String>,
}

impl LeagueSettings {
    /// `None` if the folder is no league.
    pub fn read(league: &Path) -> Result<Option<Self>> {
        let (path, spare) = (league.join(FILE), spare_in(league));
        if !path.exists() && !spare.exists() {
            return Ok(None);
        }
        let json = json_in(&path);
        let format = json.as_ref().ok().and_then(|json| json["format"].as_u64());
        if let Some(newer) = format.filter(|&format| format > FORMAT) {
            let problem = too_new("league", newer, FORMAT);
            return Err(Error::Input(format!("{}: {problem}", shown_path(&path))));
        }
        json.and_then(Self::checked).map(Some).map_err(|problem| {
            let remedy = match json_in(&spare).and_then(Self::checked) {
                Ok(_) => format!("Copy {} over it, which the last run left for this", shown_path(&spare)),
                Err(_) => {
                    "Restore it from a backup. Without its seed this league cannot go on, so otherwise start \
                           another in a new folder; `dekabes report` still reads the transcripts in `games`"
                        .to_owned()
                }
            };
            Error::Input(format!("{} is damaged: {problem}\n{remedy}", shown_path(&path)))
        })
    }

    fn checked(json: Value) -> Result<Self, String> {
        let stored = Stored::deserialize(json).map_err(|error| json_problem(&error))?;
        let is_format_1 = stored.format == 1 && stored.checksum.is_none();
        if is_format_1 || stored.checksum == Some(checksum(&stored.settings)) {
            Ok(stored.settings)
        } else {
            Err("it is not as dekabes wrote it (settings are changed by flags)".to_owned())
        }
    }

    /// Nothing else holds the seed, so there is a spare copy too.
    pub(super) fn write(&self, league: &Path) -> Result<()> {
        let stored = Stored { format: FORMAT, settings: self.clone(), checksum: Some(checksum(self)) };
        let text = serde_json::to_vec(&stored).expect("they are valid JSON");
        for path in [league.join(FILE), spare_in(league)] {
            if !std::fs::read(&path).is_ok_and(|old| old == text) {
                folders::replace(&path, &text)?;
            }
        }
        Ok(())
    }
}

pub(super) fn spare_in(league: &Path) -> PathBuf {
    league.join("cache").join(FILE)
}

fn json_in(path: &Path) -> Result<Value, String> {
    let text = read_text(path).map_err(|error| error.to_string())?;
    serde_json::from_str(&text).map_err(|error| error.to_string())
}
