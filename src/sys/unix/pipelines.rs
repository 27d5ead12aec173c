//! Finds where a pipe's text ends up, as in `--log - | tee games.jsonl` or `--log >(gzip >games.gz)`.
//!
//! It reads `/proc`, and finds nothing on a system that has none.

use std::fs::Metadata;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::getpid;

use super::{FileId, platform};
use crate::sys::entries_of;

/// The other commands of a pipeline start when we do, and need a moment to open their files.
const TIME_TO_OPEN: Duration = Duration::from_millis(50);

struct OpenFile {
    /// In `/proc`.
    link: PathBuf,
    file: Metadata,
    is_for_writing: bool,
}

/// The files that our stdout and stderr are redirected or piped to.
pub fn own_output_files() -> Vec<PathBuf> {
    let streams = ["/dev/stdout", "/dev/stderr"].map(PathBuf::from);
    [streams.to_vec(), files_fed_by(&streams)].concat()
}

pub fn own_input_file() -> Option<PathBuf> {
    Some("/dev/stdin".into())
}

/// The files that are being written by whoever reads the pipes among `paths`, or a pipe that those write in turn.
pub fn files_fed_by(paths: &[PathBuf]) -> Vec<PathBuf> {
    let found = paths.iter().filter_map(|path| path.metadata().ok());
    let mut pipes: Vec<FileId> = found.filter(is_pipe).map(|pipe| FileId::of(&pipe)).collect();
    if pipes.is_empty() {
        return Vec::new();
    }
    std::thread::sleep(TIME_TO_OPEN);
    let mut processes: Vec<Vec<OpenFile>> = other_processes().map(|folder| open_files(&folder)).collect();
    let mut files = Vec::new();
    while let Some(pipe) = pipes.pop() {
        let reads_it = |open: &OpenFile| !open.is_for_writing && FileId::of(&open.file) == pipe;
        let readers = processes.extract_if(.., |process| process.iter().any(reads_it));
        for output in readers.flatten().filter(|open| open.is_for_writing) {
            if is_pipe(&output.file) {
                pipes.push(FileId::of(&output.file));
            } else {
                files.push(output.link);
            }
        }
    }
    files
}

pub fn is_pipe(file: &Metadata) -> bool {
    file.file_type().is_fifo()
}

/// Their folders in `/proc`. Our ancestors are left out: a program that starts us and reads our output has files of
/// its own.
fn other_processes() -> impl Iterator<Item = PathBuf> {
    let ancestors = std::iter::successors(Some(getpid()), |&process| platform::parent_of(process));
    let ancestors: Vec<i32> = ancestors.map(|process| process.as_raw_nonzero().get()).collect();
    entries_of(Path::new("/proc")).filter(move |folder| {
        let id = folder.file_name().and_then(|name| name.to_str()?.parse().ok());
        id.is_some_and(|id| !ancestors.contains(&id))
    })
}

fn open_files(process: &Path) -> Vec<OpenFile> {
    let describe = |link: PathBuf| {
        // The link's own permissions tell how the file was opened.
        let is_for_writing = link.symlink_metadata().ok()?.mode() & 0o200 != 0;
        Some(OpenFile { file: link.metadata().ok()?, is_for_writing, link })
    };
    entries_of(&process.join("fd")).filter_map(describe).collect()
}
