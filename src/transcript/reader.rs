//! Streams a transcript. Every event that it gives out has been checked against the rules.

use std::fmt::Display;
use std::path::Path;

use serde_json::Value;

use super::RunHeader;
use super::checker::Checker;
use crate::game::{Event, FORMAT, GameStart};
use crate::protocol::{Object, common_event, from_object};
use crate::sys::versioned::too_new;
use crate::sys::{Error, Result, read_lines};
use crate::text::{LineReader, closest, excerpt, json_problem};

/// The first thing wrong with a transcript.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}:{line}: {problem}")]
pub struct TranscriptError {
    pub file: String,
    pub line: u64,
    pub problem: String,
}

impl From<TranscriptError> for Error {
    fn from(error: TranscriptError) -> Self {
        Self::input(error)
    }
}

pub struct Transcript {
    lines: LineReader,
    checker: Checker,
    header: Option<RunHeader>,
    games: u64,
    last_game: u64,
    may_be_empty: bool,
    /// The first event, if looking for the `run` line found that instead.
    peeked: Option<Event>,
}

impl Transcript {
    pub fn open(path: &Path) -> Result<Self> {
        read_lines(path).map(Self::new)
    }

    pub fn new(lines: LineReader) -> Self {
        Self {
            lines,
            checker: Checker::default(),
            header: None,
            games: 0,
            last_game: 0,
            may_be_empty: false,
            peeked: None,
        }
    }

    /// Accepts a file that has only its `run` line, as a shard with no set of its own does.
    pub fn even_without_games(self) -> Self {
        Self { may_be_empty: true, ..self }
    }

    /// The `run` line, if the file opens with one. It must be asked for first.
    pub fn read_header(&mut self) -> Result<Option<&RunHeader>, TranscriptError> {
        if let Some(Line::Event(event)) = self.next_line().map_err(|problem| self.error_here(problem))? {
            self.peeked = Some(event);
        }
        Ok(self.header.as_ref())
    }

    /// Whether a `run` line has been read.
    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// How much text has been read, unless the last line lacks its newline.
    pub fn complete_bytes(&self) -> Option<u64> {
        self.lines.complete_bytes()
    }

    /// Whether the last error was that the file ends in the middle of a line or a game.
    pub fn is_torn(&self) -> bool {
        self.complete_bytes().is_none()
    }

    /// How many games have begun.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The next event, or `None` at the end of a valid file.
    pub fn next_event(&mut self) -> Result<Option<Event>, TranscriptError> {
        if self.peeked.is_some() {
            return Ok(self.peeked.take());
        }
        loop {
            match self.next_line().map_err(|problem| self.error_here(problem))? {
                Some(Line::Run(_)) => {}
                Some(Line::Event(event)) => return Ok(Some(event)),
                None => return Ok(None),
            }
        }
    }

    pub fn read_to_end(&mut self) -> Result<(), TranscriptError> {
        while self.next_event()?.is_some() {}
        Ok(())
    }

    /// An error at the line last read.
    fn error_here(&self, problem: impl Display) -> TranscriptError {
        TranscriptError {
            file: self.lines.name().to_owned(),
            line: self.lines.number().max(1),
            problem: problem.to_string(),
        }
    }

    fn next_line(&mut self) -> Result<Option<Line>, String> {
        let Some(line) = self.lines.next_line().map_err(|cause| cause.to_string())? else {
            self.checker.finish()?;
            let is_valid = self.games > 0 || (self.may_be_empty && self.header.is_some());
            return if is_valid { Ok(None) } else { Err("there is no game in this file".to_owned()) };
        };
        let event = match parse(line)? {
            Line::Event(event) => event,
            Line::Run(_) if self.games > 0 || self.header.is_some() => {
                return Err("a `run` line may only open a file".to_owned());
            }
            Line::Run(header)
                if header.bots.as_ref().is_some_and(|bots| bots.len() != header.names.len()) =>
            {
                return Err("`bots` must have a fingerprint for each of `names`".to_owned());
            }
            Line::Run(header) => {
                self.header = Some((*header).clone());
                return Ok(Some(Line::Run(header)));
            }
        };
        self.checker.accept(&event)?;
        if let Event::GameStart(start) = &event {
            self.check_against_header(start)?;
            self.games += 1;
            self.last_game = start.game;
        }
        Ok(Some(Line::Event(event)))
    }

    fn check_against_header(&self, start: &GameStart) -> Result<(), String> {
        let Some(header) = &self.header else { return Ok(()) };
        if start.game <= self.last_game {
            return Err(format!(
                "games come in order, but game {} follows game {}",
                start.game, self.last_game
            ));
        }
        let agreements = [
            ("mode", start.mode == header.mode),
            ("rules", start.rules == header.rules),
            ("seed", start.seed.is_none_or(|seed| seed == header.seed)),
            ("players", start.players.iter().all(|name| header.names.contains(name))),
        ];
        match agreements.iter().find(|(_, agrees)| !agrees) {
            Some((field, _)) => Err(format!("this game's `{field}` does not agree with the `run` line")),
            None => Ok(()),
        }
    }
}

enum Line {
    Run(Box<RunHeader>),
    Event(Event),
}

fn parse(line: &[u8]) -> Result<Line, String> {
    if let Some(event) = common_event(line) {
        return Ok(Line::Event(event));
    }
    if !line.starts_with(b"{") {
        return Err(format!("each line must be one JSON object, but this is {}", excerpt(line)));
    }
    let problem = match serde_json::from_slice(line) {
        Ok(Event::GameStart(start)) if start.format != FORMAT => {
            return Err(wrong_format(start.format.into()));
        }
        Ok(event) => return Ok(Line::Event(event)),
        Err(error) => json_problem(&error),
    };
    // Reading it as an event stopped at an unknown `type`, before any bad JSON after that.
    let fields: Object = serde_json::from_slice(line).map_err(|error| json_problem(&error))?;
    let kind = fields.get("type").and_then(Value::as_str);
    // Every format, later ones included, will have `type` and `format`.
    match (kind, fields.get("format").and_then(Value::as_u64)) {
        (Some(_), Some(format)) if format != u64::from(FORMAT) => Err(wrong_format(format)),
        (Some("run"), _) => {
            from_object(&fields).map(Line::Run).map_err(|error| format!("in the `run` line, {error}"))
        }
        (Some(kind), _) if closest(kind, ["run"]).is_some() => {
            Err(format!("unknown type {}. Did you mean `run`?", excerpt(kind.as_bytes())))
        }
        // These tell a save of `dekabes play` from a transcript.
        _ if fields.contains_key("lineup") && fields.contains_key("position") => {
            Err("this game started from a position, so only `dekabes play --resume` opens it".to_owned())
        }
        _ if fields.contains_key("lineup") && fields.contains_key("events") => {
            Err("this is an unfinished game, for `dekabes play --resume`".to_owned())
        }
        _ => Err(problem),
    }
}

fn wrong_format(format: u64) -> String {
    match format {
        0 => "there is no format 0".to_owned(),
        _ => too_new("transcript", format, FORMAT),
    }
}
