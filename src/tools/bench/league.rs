//! A new league, beside a logged match of as many games. Both run as whole commands, since a league's cost is in
//! starting its bots and keeping its files.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::sys::{Error, Result, confine, interrupt, own_binary};

const GAMES_PER_TABLE: usize = 20;

pub fn league(bots: &[PathBuf]) -> Result<f64> {
    games_per_second(bots, |command, folder| {
        command.arg("league").arg(folder.join("league")).args(bots);
        command.args(["--games", &GAMES_PER_TABLE.to_string()]);
        // The scripts are ours.
        command.args(confine::obstacle().map(|_| "--no-sandbox"));
    })
}

pub fn logged_match(bots: &[PathBuf]) -> Result<f64> {
    games_per_second(bots, |command, folder| {
        command.arg("match").args(&bots[..2]).arg("--log").arg(folder.join("games.jsonl"));
        command.args(["--games", &game_count(bots).to_string()]);
    })
}

fn game_count(bots: &[PathBuf]) -> usize {
    let tables = bots.len() * (bots.len() - 1) / 2;
    tables * GAMES_PER_TABLE
}

fn games_per_second(bots: &[PathBuf], add_arguments: impl Fn(&mut Command, &Path)) -> Result<f64> {
    let folder = tempfile::tempdir().map_err(|cause| Error::host("make a temporary folder", &cause))?;
    let (dekabes, first_words) = own_binary::words().map_err(|cause| Error::host("find dekabes", &cause))?;
    let mut command = Command::new(dekabes);
    add_arguments(command.args(first_words).stdout(Stdio::null()), folder.path());
    let start = Instant::now();
    let output =
        command.args(["--seed", "1"]).output().map_err(|cause| Error::host("run dekabes", &cause))?;
    let seconds = start.elapsed().as_secs_f64();
    interrupt::check()?;
    if !output.status.success() {
        return Err(Error::input(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(game_count(bots) as f64 / seconds)
}
