//! The file from which a tuning resumes: a `tune` line, then a line of scores for each step.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::param::Param;
use crate::bots::Conditions;
use crate::game::{Mode, Rules, Seed};
use crate::protocol::{parse_object, write_line};
use crate::sys::versioned::too_new;
use crate::sys::{Codec, Error, Result, checksum, read_lines, shown_path};
use crate::text::json_problem;
use crate::transcript::Log;

/// The steps are replayed through the search, so a change to that needs a new format too.
const FORMAT: u64 = 2;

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
    /// Format 1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StepScores {
    /// For each trial: how much better its first values scored than its second.
    pub scores: Vec<i64>,
    pub forfeits: u64,
}

#[derive(Serialize, Deserialize)]
struct StepLine {
    #[serde(flatten)]
    step: StepScores,
    /// Of this step and every line before it. Format 1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
}

pub struct TuningLog {
    file: Log,
    /// What an earlier run left, if it is to be resumed.
    pub header: Option<TuningHeader>,
    pub steps: Vec<StepScores>,
    /// How much of the file those take.
    length: u64,
    /// Of the lines so far, if the file's format has checksums.
    checksum: Option<String>,
}

impl TuningHeader {
    pub fn new(
        mode: Mode,
        rules: Rules,
        seed: Seed,
        games: u64,
        params: Vec<Param>,
        bots: [String; 2],
        conditions: Option<Conditions>,
    ) -> Self {
        Self { format: FORMAT, mode, rules, seed, games, params, bots, conditions }
    }

    /// A tuning goes on by the method that it began with.
    pub fn is_first_format(&self) -> bool {
        self.format == 1
    }

    fn checksum(&self) -> Option<String> {
        (!self.is_first_format()).then(|| checksum(self))
    }

    fn difference_from(&self, other: &Self) -> Option<String> {
        let differences = [
            (self.mode != other.mode, "another --mode"),
            (self.rules != other.rules, "other house rules"),
            (self.seed != other.seed, "another --seed"),
            (self.games != other.games, "another number of --games"),
            (self.params != other.params, "other --param ranges or starting values"),
            (self.bots[0] != other.bots[0], "another version of the bot"),
            (self.bots[1] != other.bots[1], "another rival"),
        ];
        match differences.into_iter().find(|&(differs, _)| differs) {
            Some((_, words)) => Some(words.to_owned()),
            None => Conditions::difference(self.conditions.as_ref(), other.conditions.as_ref()),
        }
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
            checksum: None,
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
            let length = match (lines.complete_bytes(), &self.header) {
                (Some(length), _) => length,
                (None, None) => 0,
                (None, Some(_)) => return Ok(()),
            };
            if let Err(problem) = parsed.and_then(|line| self.take(line)) {
                let remedy = match self.header {
                    Some(_) => {
                        ". Restore the file, or delete that line and all after it to play those steps again"
                    }
                    None => "",
                };
                let file = shown_path(path);
                return Err(Error::Input(format!(
                    "cannot resume {file}: line {}: {problem}{remedy}",
                    lines.number()
                )));
            }
            self.length = length;
        }
    }

    fn take(&mut self, line: serde_json::Value) -> Result<(), String> {
        if self.header.is_some() {
            let StepLine { step, checksum } = serde_json::from_value(line).map_err(|it| json_problem(&it))?;
            if self.add_to_checksum(&step) != checksum {
                return Err(
                    "the log is damaged: this line was changed, or one before it is missing or changed"
                        .to_owned(),
                );
            }
            self.steps.push(step);
            return Ok(());
        }
        if line["type"] != "tune" {
            return Err("this is not a log of `dekabes tune`".to_owned());
        }
        if let Some(format) = line["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(too_new("tuning", format, FORMAT));
        }
        let header: TuningHeader = serde_json::from_value(line).map_err(|it| json_problem(&it))?;
        self.checksum = header.checksum();
        self.header = Some(header);
        Ok(())
    }

    fn add_to_checksum(&mut self, step: &StepScores) -> Option<String> {
        self.checksum = self.checksum.as_deref().map(|before| checksum(&(before, step)));
        self.checksum.clone()
    }

    /// Starts the file with `header`, or checks that an earlier run started it so and gives `header` its format.
    pub fn begin(&mut self, header: &mut TuningHeader) -> Result<()> {
        header.format = self.header.as_ref().map_or(FORMAT, |earlier| earlier.format);
        let mut line = Vec::new();
        write_line(&mut line, header);
        // Reading a float back can change its last bit, so both headers are compared as they are read.
        let own = parse_object(&line).expect("it was just written");
        if let Some(difference) = self.header.as_ref().and_then(|earlier| earlier.difference_from(&own)) {
            return Err(Error::Input(format!("cannot resume: the earlier tuning had {difference}")));
        }
        if self.steps.is_empty() {
            self.checksum = own.checksum();
        }
        if self.length == 0 { self.file.append(&line) } else { self.file.keep(self.length) }
    }

    pub fn append(&mut self, step: &StepScores) -> Result<()> {
        let mut line = Vec::new();
        write_line(&mut line, &StepLine { step: step.clone(), checksum: self.add_to_checksum(step) });
        self.file.append(&line)
    }
}
