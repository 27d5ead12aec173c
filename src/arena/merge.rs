//! Joins shards into the log that the unsharded run would have written.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Schedule;
use crate::protocol::{write_event, write_line};
use crate::sys::{Error, Result, shown_path};
use crate::text::list;
use crate::transcript::{RunHeader, Shard, Transcript};

const FLUSH_BYTES: usize = 1 << 20;

struct ShardFile {
    file: String,
    header: RunHeader,
    shard: Shard,
    transcript: Transcript,
}

#[derive(Default)]
pub struct Merged {
    pub games: u64,
    /// The bots that played in more than one version, and the conditions if those differed.
    pub changed: BTreeSet<String>,
}

/// Hands the merged text to `write`, whole games at a time.
pub fn merge(
    files: &[PathBuf],
    allows_changed: bool,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<Merged> {
    let (mut shard_files, mut problems) = open_all(files);
    let Some(ShardFile { header, shard: Shard { count, .. }, .. }) = shard_files.values().next() else {
        return Error::all(problems).map(|()| Merged::default());
    };
    let shards = u64::from(*count);
    let whole = header_of_whole(header, &shard_files);
    let schedule = Schedule::of(&whole, header.games.unwrap_or_default()).map_err(Error::Input)?;
    let (changed, complaints) = changes_among(&shard_files);
    if !allows_changed {
        problems.extend(complaints);
    }
    let mut text = Vec::new();
    write_line(&mut text, &whole);
    for set in (0..schedule.set_count()).map(|nth| schedule.set(nth)) {
        let index = ((set.number - 1) % shards + 1) as u32;
        // A shard that fails is set aside and the rest are still read, so that every problem is named at once.
        if let Some(shard_file) = shard_files.get_mut(&index)
            && let Err(problem) =
                set.games.into_iter().try_for_each(|number| shard_file.copy_game(number, &mut text))
        {
            problems.push(problem);
            shard_files.remove(&index);
        }
        if shard_files.is_empty() {
            break;
        }
        if text.len() >= FLUSH_BYTES {
            if problems.is_empty() {
                write(&text)?;
            }
            text.clear();
        }
    }
    for ShardFile { file, shard, mut transcript, .. } in shard_files.into_values() {
        if !matches!(transcript.next_game(), Ok(None)) {
            problems.push(format!("{file} (shard {shard}) goes on past its last game"));
        }
    }
    Error::all(problems)?;
    write(&text)?;
    Ok(Merged { games: schedule.game_count(), changed })
}

/// It records versions and conditions only if every shard has the same.
fn header_of_whole(first: &RunHeader, shard_files: &BTreeMap<u32, ShardFile>) -> RunHeader {
    let mut whole = first.unsharded();
    if shard_files.values().any(|other| other.header.bots != whole.bots) {
        whole = whole.without_fingerprints();
    }
    if shard_files.values().any(|other| other.header.conditions != whole.conditions) {
        whole.conditions = None;
    }
    whole
}

/// What differs between the shards, as in [`Merged::changed`], and a complaint about each shard that differs.
fn changes_among(shard_files: &BTreeMap<u32, ShardFile>) -> (BTreeSet<String>, Vec<String>) {
    let mut changed = BTreeSet::new();
    let mut complaints = Vec::new();
    for (shard_file, usual, names) in other_versions(shard_files) {
        complaints.push(format!(
            "{} was played by another version of {} than {} was; run it again, or add --allow-changed",
            shard_file.file,
            list(&names, "and"),
            usual.file
        ));
        changed.extend(names);
    }
    for complaint in other_conditions(shard_files) {
        complaints.push(complaint);
        changed.insert("the conditions".to_owned());
    }
    (changed, complaints)
}

/// Each shard with bots that differ from those of most shards, one of the latter, and the bots' names.
fn other_versions(shard_files: &BTreeMap<u32, ShardFile>) -> Vec<(&ShardFile, &ShardFile, Vec<String>)> {
    let mut by_versions: BTreeMap<&[String], Vec<&ShardFile>> = BTreeMap::new();
    for shard_file in shard_files.values() {
        shard_file.header.bots.iter().for_each(|bots| by_versions.entry(bots).or_default().push(shard_file));
    }
    let most =
        by_versions.values().max_by_key(|alike| (alike.len(), std::cmp::Reverse(alike[0].shard.index)));
    let Some(usual) = most.map(|alike| alike[0]) else { return Vec::new() };
    let compared = shard_files.values().map(|it| (it, usual, it.header.changed_bots(&usual.header)));
    compared.filter(|(_, _, names)| !names.is_empty()).collect()
}

/// What is wrong with each shard whose conditions differ from those of the first that records any.
fn other_conditions(shard_files: &BTreeMap<u32, ShardFile>) -> Vec<String> {
    let Some(first) = shard_files.values().find(|it| it.header.conditions.is_some()) else {
        return Vec::new();
    };
    let problem = |other: &ShardFile| {
        Some(format!(
            "{} was played with {}, and {} with {}; run one again, or add --allow-changed",
            other.file,
            other.header.other_conditions(&first.header)?,
            first.file,
            first.header.other_conditions(&other.header)?
        ))
    };
    shard_files.values().filter_map(problem).collect()
}

impl ShardFile {
    fn open(path: &std::path::Path) -> Result<Self> {
        let file = shown_path(path);
        let mut transcript = Transcript::open(path)?.even_without_games();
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

/// The run's shards by their index, and what is wrong with the files as a whole.
fn open_all(files: &[PathBuf]) -> (BTreeMap<u32, ShardFile>, Vec<String>) {
    let (mut opened, mut problems) = (Vec::new(), Vec::new());
    for file in files {
        match ShardFile::open(file) {
            Ok(shard_file) => opened.push(shard_file),
            Err(error) => problems.push(error.to_string()),
        }
    }
    // The run is the one that most of the files belong to.
    let run_of = |shard_file: &ShardFile| RunHeader {
        shard: Some(Shard { index: 1, ..shard_file.shard }),
        ..shard_file.header.only_its_games()
    };
    let runs: Vec<RunHeader> = opened.iter().map(run_of).collect();
    let Some(run) = runs.iter().rev().max_by_key(|&run| runs.iter().filter(|&other| other == run).count())
    else {
        return (BTreeMap::new(), problems);
    };
    let mut shard_files = BTreeMap::<u32, ShardFile>::new();
    for shard_file in opened {
        if let Some(difference) = run_of(&shard_file).difference_from(run) {
            problems.push(format!("{} is a foreign shard: {difference}", shard_file.file));
        } else if let Some(repeated) = shard_files.get(&shard_file.shard.index) {
            problems.push(format!(
                "shard {} is repeated: {} and {}",
                shard_file.shard, repeated.file, shard_file.file
            ));
        } else {
            shard_files.insert(shard_file.shard.index, shard_file);
        }
    }
    let count = run.shard.map_or(0, |shard| shard.count);
    let missing = (1..=count).filter(|index| !shard_files.contains_key(index)).take(100);
    problems.extend(missing.map(|index| format!("shard {} is missing", Shard { index, count })));
    (shard_files, problems)
}
