//! `dekabes replay`.

use std::path::{Path, PathBuf};

use super::flags::{TextFlags, seat_in};
use super::output;
use crate::game::{GameStart, Mode, Viewer};
use crate::html::PAGE_MARK;
use crate::language::tr;
use crate::sys::{Codec, Error, Result, folders, interrupt};
use crate::table::narration::Narrator;
use crate::table::replay::ReplayPage;
use crate::table::stored::{last_finished_game, own_seat, recorded_seat};
use crate::table::terminal::texts;
use crate::text::printable;
use crate::transcript::{Transcript, check_round};

const USUAL_GAMES: u32 = 20;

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
    /// How many games the page holds, from the first or from --game [default: 20, or 1 with --game or --round]
    #[arg(long, value_name = "N", requires = "html", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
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
        return output::print(texts::story(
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
    match &args.bot {
        Some(name) => Transcript::open_at_player(file, name),
        None => Transcript::open_at(file, args.game),
    }
}

fn viewer(args: &Args, mode: Mode) -> Result<Viewer> {
    args.seat.map_or(Ok(Viewer::Referee), |seat| seat_in(mode, seat).map(Viewer::Seat))
}

/// The page, and a note on any games of the file that it lacks.
fn build_page(args: &Args, file: &Path) -> Result<(String, Option<String>)> {
    let (mut transcript, first) = open_at_first(args, file)?;
    let number = first.game;
    let first_viewer = viewer(args, first.mode)?;
    let south =
        (!transcript.has_header()).then(|| first_viewer.seat().or(recorded_seat(file)).unwrap_or_default());
    let mut page = ReplayPage::new(args.round, first_viewer).with_south(south).with_notes();
    let mut most_rounds = page.add_game(first, transcript.rest_of_game()).map_err(|error| match error {
        Error::Input(cause) if transcript.is_torn() => {
            Error::Input(format!("{cause}; {}", tr!("only-game-is-torn")))
        }
        other => other,
    })?;
    let is_one_game = args.games.is_none() && (args.game.is_some() || args.round.is_some());
    let limit = u64::from(args.games.unwrap_or(USUAL_GAMES));
    let mut all = 1;
    let mut notes = Vec::new();
    let mut add_the_rest = || -> Result<()> {
        while !is_one_game && let Some(start) = transcript.next_start()? {
            if args.bot.as_ref().is_none_or(|name| start.players.contains(name)) {
                if all < limit {
                    // A file with no `run` line may mix modes, and this one may lack the seat.
                    viewer(args, start.mode)?;
                    most_rounds = most_rounds.max(page.add_game(start, transcript.rest_of_game())?);
                } else {
                    transcript.rest_of_game().try_for_each(|event| event.map(drop))?;
                }
                all += 1;
            }
        }
        Ok(())
    };
    match add_the_rest() {
        Err(_) if transcript.is_torn() => notes.push(tr!("last-game-is-torn")),
        // The page has all the games that it can hold.
        Err(error) if all >= limit => output::warn(error),
        added => added?,
    }
    check_round(args.round, number, most_rounds)?;
    if all > limit {
        notes.push(match (&args.bot, args.game) {
            (Some(name), _) => tr!("first-games-of-player", limit, all, name = printable(name)),
            (None, Some(game)) => tr!("games-from-one", limit, all, game),
            (None, None) => tr!("first-games-of-log", limit, all),
        });
        notes.push(tr!("how-to-get-more-games"));
    }
    let note = (!notes.is_empty()).then(|| notes.join(" "));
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
