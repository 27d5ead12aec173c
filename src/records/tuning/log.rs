//! The file from which a tuning resumes: a `tune` line, then a line of scores for each step.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Param;
use crate::game::{Mode, Rules, Seed};
use crate::protocol::{parse_object, write_line};
use crate::records::transcript::Log;
use crate::records::versioned::too_new;
use crate::sys::{Codec, Error, Result, read_lines, shown_path};

/// The steps are replayed through the search, so a change to that needs a new format too.
const FORMAT: u64 = 1;

/// All that decides a tuning's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename = "tune")]
pub struct TuningHeader {
    format: u64,
    pub mode: Mode,
    pub rules: Rules,
    pub seed: Seed,
    /// The whole budget.
    pub games: u64,
    pub params: Vec<Param>,
    /// The fingerprints of the bot with its starting values, and of its rival.
    pub bots: [String; 2],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StepScores {
    /// For each trial: how much better its first values scored than its second.
    pub scores: Vec<i64>,
    pub forfeits: u64,
}

pub struct TuningLog {
    file: Log,
    /// What an earlier run left, if it is to be resumed.
    pub header: Option<TuningHeader>,
    pub steps: Vec<StepScores>,
    /// How much of the file those take.
    length: u64,
}

impl TuningHeader {
    pub fn new(
        mode: Mode,
        rules: Rules,
        seed: Seed,
        games: u64,
        params: Vec<Param>,
        bots: [String; 2],
    ) -> Self {
        Self { format: FORMAT, mode, rules, seed, games, params, bots }
    }

    fn difference_from(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.mode != other.mode, "another --mode"),
            (self.rules != other.rules, "other house rules"),
            (self.seed != other.seed, "another --seed"),
            (self.games != other.games, "another number of --games"),
            (self.params != other.params, "other --param ranges or starting values"),
            (self.bots[0] != other.bots[0], "another version of the bot"),
            (self.bots[1] != other.bots[1], "another rival"),
        ];
        differences.into_iter().find_map(|(differs, words)| differs.then_some(words))
    }
}

impl TuningLog {
    /// Opens and locks the file, and if it `resumes`, reads it up to any half-written last line.
    pub fn open(path: &Path, resumes: bool, may_replace: bool) -> Result<Self> {
        if path == Path::new("-") || Codec::for_name(path).is_some() || path.exists() && !path.is_file() {
            return Err(Error::input("a tuning's --log must be a plain file, so that it can be resumed"));
        }
        let mut log = Self {
            file: Log::claim(path, resumes || may_replace)?,
            header: None,
            steps: Vec::new(),
            length: 0,
        };
        if resumes {
            log.read(path)?;
        }
        Ok(log)
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        let mut lines = read_lines(path)?;
        loop {
            let parsed = match lines.next_line() {
                Ok(None) => return Ok(()),
                Ok(Some(line)) => {
                    parse_object::<serde_json::Value>(line).map_err(|problem| problem.to_string())
                }
                Err(cause) => Err(cause.to_string()),
            };
            // A first line that is cut short may be someone else's file, which must not be replaced.
            let Some(length) = lines.complete_bytes().or(self.header.is_none().then_some(0)) else {
                return Ok(());
            };
            parsed.and_then(|line| self.take(line)).map_err(|problem| {
                Error::Input(format!(
                    "cannot resume {}: line {}: {problem}",
                    shown_path(path),
                    lines.number()
                ))
            })?;
            self.length = length;
        }
    }

    fn take(&mut self, line: serde_json::Value) -> Result<(), String> {
        let taken = match (&self.header, line["format"].as_u64()) {
            (Some(_), _) => serde_json::from_value(line).map(|step| self.steps.push(step)),
            (None, _) if line["type"] != "tune" => {
                return Err("this is not a log of `dekabes tune`".to_owned());
            }
            (None, Some(format)) if format > FORMAT => {
                return Err(too_new("tuning", format, FORMAT));
            }
            (None, _) => serde_json::from_value(line).map(|header| self.header = Some(header)),
        };
        taken.map_err(|error| crate::text::json_problem(&error))
    }

    /// Starts the file with `header`, or checks that an earlier run started it so.
    pub fn begin(&mut self, header: &TuningHeader) -> Result<()> {
        let mut line = Vec::new();
        write_line(&mut line, header);
        // Reading a float back can change its last bit, so both headers are compared as they are read.
        let own = parse_object(&line).expect("it was just written");
        if let Some(difference) = self.header.as_ref().and_then(|earlier| earlier.difference_from(&own)) {
            return Err(Error::Input(format!("cannot resume: the earlier tuning had {difference}")));
        }
        if self.length == 0 { self.file.append(&line) } else { self.file.keep(self.length) }
    }

    pub fn append(&mut self, step: &StepScores) -> Result<()> {
        let mut line = Vec::new();
        write_line(&mut line, step);
        self.file.append(&line)
    }
}
