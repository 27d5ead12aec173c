//! Reads a log that may have been cut off at any byte, to go on from its last whole game.

use std::fs::File;
use std::path::Path;

use super::{RecordedGame, RunHeader, Transcript};
use crate::sys::{Codec, Error, Result, WholeFrames, length_without_zeros, read_lines, shell};

pub struct ResumableLog {
    pub header: RunHeader,
    transcript: Transcript,
    /// For a compressed log.
    frames: Option<WholeFrames>,
    /// How much of the text is the `run` line and the games given out so far.
    kept: u64,
    /// For a plain log: where the zeros begin that a power cut left at its end, or else its length.
    zeros_start: Option<u64>,
}

impl ResumableLog {
    /// `None` if the run was killed before it had written a whole line.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let refuse = |why: &str| Error::Input(format!("cannot resume {}: {why}", path.display()));
        let unreadable = |cause| Error::path(format_args!("resume {}", path.display()), &cause);
        let mut head = Vec::new();
        File::open(path).and_then(|file| Codec::read_first_bytes(file, &mut head)).map_err(unreadable)?;
        let codec = Codec::for_name(path);
        if head.len() < 2 && (codec.is_some() || b"{".starts_with(&head)) {
            return Ok(None);
        }
        if Codec::for_first_bytes(&head) != codec {
            return Err(refuse("its name does not match how it is compressed"));
        }
        if head.contains(&0) || head.contains(&0xff) {
            return Err(refuse("it is not UTF-8, as dekabes writes it"));
        }
        let mut file = File::open(path).map_err(unreadable)?;
        let (frames, zeros_start) = match codec {
            Some(codec) => (Some(codec.whole_frames(file).map_err(unreadable)?), None),
            None => (None, Some(length_without_zeros(&mut file).map_err(unreadable)?)),
        };
        let mut transcript = Transcript::open(path)?.even_without_games();
        match transcript.read_header().map(|header| header.cloned()) {
            Ok(Some(header)) => {
                let mut log = Self { header, transcript, frames, kept: 0, zeros_start };
                log.kept =
                    log.transcript.complete_bytes().filter(|&end| log.is_in_whole_frames(end)).unwrap_or(0);
                Ok(Some(log))
            }
            Err(_) if transcript.is_torn() && begins_like_a_run(path)? => Ok(None),
            Err(flaw) => Err(refuse(&flaw.to_string())),
            Ok(None) => Err(refuse("it has no `run` line")),
        }
    }

    /// The next whole game. Damage anywhere but at the very end is an error.
    pub fn next_game(&mut self) -> Result<Option<RecordedGame>> {
        if self.frames.is_some_and(|frames| frames.text_bytes == self.kept) {
            return Ok(None);
        }
        match (self.transcript.next_game(), self.transcript.complete_bytes()) {
            (Ok(Some(game)), Some(end)) if self.is_in_whole_frames(end) => {
                self.kept = end;
                Ok(Some(game))
            }
            (Err(flaw), Some(end)) if self.zeros_start.is_none_or(|zeros| end <= zeros) => {
                let first = if self.frames.is_some() { "decompress it, then " } else { "" };
                Err(Error::Input(format!(
                    "cannot resume a damaged log: {flaw}\nTo play on from the last game before that, {first}copy its \
                     sound part{}, and resume the copy",
                    shell::how_to_cut(self.kept)
                )))
            }
            _ => Ok(None),
        }
    }

    fn is_in_whole_frames(&self, text_end: u64) -> bool {
        self.frames.is_none_or(|frames| text_end <= frames.text_bytes)
    }

    /// How many bytes of the file to keep, once every game has been read.
    pub fn length(&self) -> Result<u64> {
        match self.frames {
            None => Ok(self.kept),
            Some(frames) if frames.text_bytes == self.kept => Ok(frames.file_bytes),
            Some(_) => Err(Error::input(
                "cannot resume: this log was compressed with a torn game in it; decompress it first",
            )),
        }
    }
}

fn begins_like_a_run(path: &Path) -> Result<bool> {
    const START: &[u8] = br#"{"type":"run""#;
    Ok(match read_lines(path)?.next_line() {
        Ok(Some(line)) => line.starts_with(START) || START.starts_with(line),
        // A compressed frame that was cut off before its first whole line.
        _ => path.metadata().is_ok_and(|file| file.len() < 1 << 16),
    })
}
