//! `dekabes review`.

use std::path::PathBuf;

use super::output;
use crate::records::transcript::RecordedGame;
use crate::records::{Review, last_finished_game};
use crate::sys::{Error, Result};
use crate::ui::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A transcript; `-` is stdin [default: your last game of `play`]
    file: Option<PathBuf>,
    /// The game to review [default: the file's first]
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The seat to review, from 0
    #[arg(long, value_name = "S", default_value_t = 0)]
    seat: usize,
    /// Only this round
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// How hard to search each choice, as a percentage of `expert`'s usual work
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u32).range(10..=1_000_000))]
    effort: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let game = RecordedGame::find(&args.file.clone().map_or_else(last_finished_game, Ok)?, args.game)?;
    let seat = game.start.mode.seat(args.seat).map_err(Error::Input)?;
    game.check_round(args.round)?;
    let review = Review::of(&game, seat, args.round, args.effort);
    output::print(if args.json { output::json_line(&review) } else { terminal::review::review(&review) })
}
