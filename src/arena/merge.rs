//! Joins shards into the log that the unsharded run would have written.

use std::path::PathBuf;

use super::Schedule;
use crate::error::{Error, Result};
use crate::protocol::{write_event, write_line};
use crate::text::{list, shown_path};
use crate::transcript::{RunHeader, Shard, Transcript};

const FLUSH_BYTES: usize = 1 << 20;

struct Part {
    file: String,
    header: RunHeader,
    shard: Shard,
    transcript: Transcript,
}

/// Hands the merged text to `write`, whole games at a time, and returns how many games it has.
pub fn merge(files: &[PathBuf], mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<u64> {
    let mut parts = open_all(files)?;
    let games = parts[0].header.games.unwrap_or_default();
    let whole = RunHeader { shard: None, games: None, ..parts[0].header.clone() };
    let schedule = Schedule::of(&whole, games).map_err(Error::Input)?;
    let (mut text, mut problems) = (Vec::new(), std::collections::BTreeMap::new());
    write_line(&mut text, &whole);
    for set in (0..schedule.set_count()).map(|nth| schedule.set(nth)) {
        let index = (set.number - 1) as usize % parts.len();
        for number in set.games {
            if let std::collections::btree_map::Entry::Vacant(problem) = problems.entry(index)
                && let Err(found) = parts[index].copy_game(number, &mut text)
            {
                problem.insert(found);
            }
        }
        if problems.len() == parts.len() {
            break;
        }
        if text.len() >= FLUSH_BYTES {
            if problems.is_empty() {
                write(&text)?;
            }
            text.clear();
        }
    }
    for (index, part) in parts.iter_mut().enumerate() {
        if !problems.contains_key(&index) && !matches!(part.transcript.next_game(), Ok(None)) {
            problems
                .insert(index, format!("{} (shard {}) goes on past its last game", part.file, part.shard));
        }
    }
    Error::all(problems.into_values().collect())?;
    write(&text).map(|()| schedule.game_count())
}

impl Part {
    fn open(path: &std::path::Path) -> Result<Self> {
        let (file, mut transcript) = (shown_path(path), Transcript::open(path)?.even_without_games());
        let header = transcript.read_header()?.cloned();
        match header.as_ref().and_then(|header| header.games.and(header.shard)).zip(header) {
            Some((shard, header)) => Ok(Self { file, header, shard, transcript }),
            None => Err(Error::Input(format!(
                "{file} is not a shard, or is one that has not begun: it has no `run` line with `shard`"
            ))),
        }
    }

    fn copy_game(&mut self, number: u64, text: &mut Vec<u8>) -> Result<(), String> {
        let unfinished = format!("{} (shard {}) is unfinished", self.file, self.shard);
        match self.transcript.next_game() {
            Ok(Some(game)) if game.start.game == number => {
                game.events.iter().for_each(|event| write_event(text, event));
                Ok(())
            }
            Ok(_) => Err(format!("{unfinished}: it lacks game {number}; run it again with --resume")),
            Err(flaw) => Err(format!("{unfinished} or damaged: {flaw}")),
        }
    }
}

/// One part for each shard, in order.
fn open_all(files: &[PathBuf]) -> Result<Vec<Part>> {
    let (mut opened, mut problems) = (Vec::new(), Vec::new());
    for file in files {
        Part::open(file)
            .map(|part| opened.push(part))
            .unwrap_or_else(|error| problems.push(error.to_string()));
    }
    // The run is the one that most of the files belong to.
    let run_of =
        |part: &Part| RunHeader { shard: Some(Shard { index: 1, ..part.shard }), ..part.header.clone() };
    let runs: Vec<RunHeader> = opened.iter().map(run_of).collect();
    let Some(run) = runs.iter().rev().max_by_key(|&run| runs.iter().filter(|&other| other == run).count())
    else {
        return Error::all(problems).map(|()| opened);
    };
    let mut parts: Vec<Part> = Vec::new();
    for part in opened {
        if let Some(difference) = run_of(&part).difference_from(run) {
            problems.push(format!("{} is a foreign shard: {difference}", part.file));
        } else if let Some(twin) = parts.iter().find(|twin| twin.shard == part.shard) {
            problems.push(format!("shard {} is repeated: {} and {}", part.shard, twin.file, part.file));
        } else {
            parts.push(part);
        }
    }
    let count = parts[0].shard.count;
    let missing = (1..=count)
        .map(|index| Shard { index, count })
        .filter(|&shard| parts.iter().all(|part| part.shard != shard));
    if parts.len() < count as usize {
        problems.push(format!("missing: shard {}", list(missing.take(100), "and")));
    }
    parts.sort_by_key(|part| part.shard.index);
    Error::all(problems).map(|()| parts)
}
