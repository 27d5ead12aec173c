//! `dekabes replay`.

use std::path::{Path, PathBuf};

use super::flags::{TextFlags, seat_in};
use super::output;
use crate::game::{GameStart, Mode, Viewer};
use crate::language::tr;
use crate::records::transcript::{Transcript, check_round};
use crate::records::{last_finished_game, own_seat};
use crate::sys::{Codec, Error, Result, folders, interrupt};
use crate::text::printable;
use crate::ui::PAGE_MARK;
use crate::ui::narration::Narrator;
use crate::ui::replay::ReplayPage;
use crate::ui::terminal::story;

#[derive(clap::Args)]
pub struct Args {
    /// A transcript; `-` is stdin [default: your last game]
    file: Option<PathBuf>,
    /// The game to show [default: the file's first]
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// Show the games of the bot or player with this name
    #[arg(long, value_name = "NAME", conflicts_with = "game")]
    bot: Option<String>,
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
    #[command(flatten)]
    text: TextFlags,
}

pub fn run(args: &Args) -> Result<()> {
    args.text.use_language();
    let file = args.file.clone().map_or_else(last_finished_game, Ok)?;
    let Some(out) = &args.html else {
        let (mut transcript, start) = open_at_first(args, &file)?;
        let game = transcript.read_game(start)?;
        game.check_round(args.round)?;
        let viewer = viewer(args, game.start.mode)?;
        // A run's names are those of its results, so they stay as they are.
        let south = (!game.is_of_a_run).then(|| viewer.seat().or(own_seat(&file, &game)).unwrap_or_default());
        return output::print(story::story(
            &game,
            args.round,
            viewer,
            Narrator::with_south(south),
            args.text.style(),
        ));
    };
    let (page, note) = build_page(args, &file)?;
    write_page(out, &page, args.force, &[file])?;
    note.into_iter().for_each(output::note);
    Ok(())
}

fn open_at_first(args: &Args, file: &Path) -> Result<(Transcript, GameStart)> {
    args.bot
        .as_ref()
        .map_or_else(|| Transcript::open_at(file, args.game), |name| Transcript::open_at_player(file, name))
}

fn viewer(args: &Args, mode: Mode) -> Result<Viewer> {
    args.seat.map_or(Ok(Viewer::Referee), |seat| seat_in(mode, seat).map(Viewer::Seat))
}

/// The page, and a note if the file has more games than that holds.
fn build_page(args: &Args, file: &Path) -> Result<(String, Option<String>)> {
    let (mut transcript, first) = open_at_first(args, file)?;
    let (number, mut page) = (first.game, ReplayPage::new(args.round, viewer(args, first.mode)?));
    if !transcript.has_header() {
        page.use_easy_names();
    }
    let rounds = page.add_game(first, transcript.rest_of_game())?;
    if args.game.is_some() || args.round.is_some() {
        check_round(args.round, number, rounds)?;
        return Ok((page.finish(None)?, None));
    }
    let (limit, mut all) = (u64::from(args.games), 1);
    loop {
        let start = match transcript.next_start() {
            Ok(Some(start)) => start,
            Ok(None) => break,
            // The page has all the games that it can hold.
            Err(error) if all >= limit => break output::warn(error),
            Err(error) => return Err(error),
        };
        if args.bot.as_ref().is_none_or(|name| start.players.contains(name)) {
            all += 1;
            if all <= limit {
                // A file with no `run` line may mix modes, and this one may lack the seat.
                viewer(args, start.mode)?;
                page.add_game(start, transcript.rest_of_game())?;
            }
        }
    }
    let note = (all > limit).then(|| match &args.bot {
        Some(name) => tr!("first-games-of-player", limit, all, name = printable(name)),
        None => tr!("first-games-of-log", limit, all),
    });
    Ok((page.finish(note.as_deref())?, note))
}

/// An ordinary file gets the whole page or stays as it was. Stdout, a pipe or a link is written through.
fn write_page(out: &Path, page: &str, force: bool, inputs: &[PathBuf]) -> Result<()> {
    if out == Path::new("-") || out.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return output::write_file(out, page, force, inputs);
    }
    // Otherwise Ctrl-C or a file-size limit would kill us with the draft still there.
    interrupt::watch()?;
    let claim = output::claim_file(out, PAGE_MARK, force, inputs)?;
    let replace = || {
        let permissions = out.metadata()?.permissions();
        // This removes the file if the claim created it.
        drop(claim);
        let frame = Codec::for_name(out).map(|codec| codec.frame(page.as_bytes())).transpose()?;
        folders::replace_with_permissions(out, frame.as_deref().unwrap_or(page.as_bytes()), permissions)
    };
    replace().map_err(|cause| Error::host(format_args!("write {}", out.display()), &cause))
}
