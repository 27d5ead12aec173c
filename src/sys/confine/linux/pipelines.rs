//! Finds where a pipe's text ends up, as in `--log - | tee games.jsonl` or `--log >(gzip >games.gz)`.

use std::fs::Metadata;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::sys::confine::secrets::FileId;
use crate::sys::platform;

/// The other commands of a pipeline start when we do, and need a moment to open their files.
const TIME_TO_OPEN: Duration = Duration::from_millis(50);

struct OpenFile {
    /// In `/proc`.
    link: PathBuf,
    file: Metadata,
    is_for_writing: bool,
}

/// The files that are being written by whoever reads `pipe`, or a pipe that those write in turn. Our ancestors are left
/// out: a program that starts us and reads our output has files of its own.
pub fn files_fed_by(pipe: &Path) -> Vec<PathBuf> {
    let Some(pipe) = pipe.metadata().ok().filter(|file| file.file_type().is_fifo()) else {
        return Vec::new();
    };
    std::thread::sleep(TIME_TO_OPEN);
    let ours =
        std::iter::successors(Some(rustix::process::getpid()), |&process| platform::parent_of(process));
    let ours: Vec<PathBuf> =
        ours.map(|process| format!("/proc/{}", process.as_raw_nonzero()).into()).collect();
    let is_a_process = |folder: &PathBuf| folder.to_string_lossy().ends_with(|c: char| c.is_ascii_digit());
    let others = entries_of("/proc".as_ref()).filter(|folder| is_a_process(folder) && !ours.contains(folder));
    let mut processes: Vec<Vec<OpenFile>> = others.map(|folder| open_files(&folder)).collect();

    let (mut pipes, mut files) = (vec![FileId::of(&pipe)], Vec::new());
    while let Some(pipe) = pipes.pop() {
        let reads_it = |open: &OpenFile| !open.is_for_writing && FileId::of(&open.file) == pipe;
        let readers = processes.extract_if(.., |process| process.iter().any(reads_it));
        for output in readers.flatten().filter(|open| open.is_for_writing) {
            if output.file.file_type().is_fifo() {
                pipes.push(FileId::of(&output.file));
            } else {
                files.push(output.link);
            }
        }
    }
    files
}

fn open_files(process: &Path) -> Vec<OpenFile> {
    let describe = |link: PathBuf| {
        // The link's own permissions tell how the file was opened.
        let is_for_writing = link.symlink_metadata().ok()?.mode() & 0o200 != 0;
        Some(OpenFile { file: link.metadata().ok()?, is_for_writing, link })
    };
    entries_of(&process.join("fd")).filter_map(describe).collect()
}

fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
