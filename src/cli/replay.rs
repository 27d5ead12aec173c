//! `dekabes replay`.

use std::path::{Path, PathBuf};

use super::output;
use crate::game::Viewer;
use crate::records::last_finished_game;
use crate::records::transcript::{RecordedGame, Transcript};
use crate::sys::{Error, Result};
use crate::ui::replay;
use crate::ui::terminal::{OutputStyle, story};

#[derive(clap::Args)]
pub struct Args {
    /// A transcript; `-` is stdin [default: your last game of `play`]
    file: Option<PathBuf>,
    /// The game to show [default: the file's first]
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// Show only this round
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Show only what this seat knew
    #[arg(long, value_name = "S")]
    seat: Option<usize>,
    /// Write a page that plays the games back in a browser
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// How many games the page holds, unless --game or --round picks one
    #[arg(long, value_name = "N", default_value_t = 20, requires = "html")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Replace OUT even if dekabes did not write it
    #[arg(long, requires = "html")]
    force: bool,
    /// Limit output to ASCII
    #[arg(long)]
    ascii: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let file = args.file.clone().map_or_else(last_finished_game, Ok)?;
    let (games, note) = match args.html {
        Some(_) if args.game.is_none() && args.round.is_none() => first_games(&file, args.games as usize)?,
        _ => (vec![RecordedGame::find(&file, args.game)?], None),
    };
    let mut seat = None;
    for game in &games {
        game.check_round(args.round)?;
        seat = args.seat.map(|seat| game.start.mode.seat(seat)).transpose().map_err(Error::Input)?;
    }
    let viewer = seat.map_or(Viewer::Referee, Viewer::Seat);
    let Some(out) = &args.html else {
        let style = OutputStyle { is_ascii: args.ascii, has_colour: false };
        return output::print(style.transliterate(&story::story(&games[0], args.round, viewer)));
    };
    output::write_file(out, &replay::page(&games, args.round, viewer, note.clone()), args.force, &[file])?;
    note.into_iter().for_each(output::note);
    Ok(())
}

/// The first games of a file, and a note if it has more.
fn first_games(file: &Path, limit: usize) -> Result<(Vec<RecordedGame>, Option<String>)> {
    let mut transcript = Transcript::open(file)?;
    let games =
        std::iter::from_fn(|| transcript.next_game().transpose()).take(limit).collect::<Result<Vec<_>>>()?;
    if let Err(error) = transcript.read_to_end() {
        output::warn(error);
    }
    let all = transcript.games();
    Ok((
        games,
        (all > limit as u64).then(|| format!("This page holds the first {limit} of the log's {all} games.")),
    ))
}
