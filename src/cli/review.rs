//! `dekabes review`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::value_parser;

use super::flags::{HostFlags, OptionFlags, TextFlags, parse_concurrency, seat_in};
use super::output::{self, with_progress};
use crate::ai::Choice;
use crate::ai::position::position_line;
use crate::arena::with_settings;
use crate::bots::{BotSpec, HandedIn};
use crate::game::{Seat, SeatEvent, Seed};
use crate::language::tr;
use crate::review::{
    BotReview, Comparison, GameSample, SampleOptions, bot_review, start_bots, versus_review,
};
use crate::sys::confine::Secrets;
use crate::sys::{Error, Result, core_count};
use crate::table::narration::Narrator;
use crate::table::stored::{last_finished_game, own_seat};
use crate::table::terminal::coach;
use crate::table::terminal::coach::RetryBy;
use crate::table::{PLAYERS_EFFORT, Review};
use crate::transcript::RecordedGame;

const WHOLE_LOG_EFFORT: u32 = 50;
const CHOICES_BAR: &str = "{wide_bar} {pos}/{len} choices, {eta} left";
/// The first line of a `--save-mistakes` file, by which an older one is known.
const MISTAKES_HEADING: &str =
    "# Mistakes found by `dekabes review`, costliest first. It replaces this file.";

#[derive(clap::Args)]
pub struct Args {
    /// A transcript, or with --bot any number; `-` is stdin [default: your last game]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Review all the seats and games of the player with this name
    #[arg(long, value_name = "NAME", conflicts_with_all = ["seat", "round"])]
    bot: Option<String>,
    /// Show what this bot would gain at that one's choices
    #[arg(long, value_name = "BOT", requires = "bot", conflicts_with = "save_mistakes")]
    versus: Option<String>,
    /// The game to review [default: the file's first]
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The seat to review, from 0 [default: that of the one person in the game, or else 0]
    #[arg(long, value_name = "S")]
    seat: Option<usize>,
    /// Only this round
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// How many of the bot's games to sample [default: enough for about 2,500 choices]
    #[arg(long, value_name = "N", requires = "bot", value_parser = value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The seed that picks the sample [default: 0]
    #[arg(long, value_name = "N", requires = "bot")]
    seed: Option<Seed>,
    /// How many of the bot's choices to grade at once [default: auto, one for each core]
    #[arg(long, value_name = "N", requires = "bot", value_parser = parse_concurrency)]
    concurrency: Option<usize>,
    /// How hard to search each choice, as a percentage of `expert`'s usual work [default: 200, or 50 with --bot]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(10..=1_000_000))]
    effort: Option<u32>,
    /// Write the mistakes here, for `check --positions`
    #[arg(long, value_name = "FILE")]
    save_mistakes: Option<PathBuf>,
    /// Replace that file even if `review` did not write it
    #[arg(long, requires = "save_mistakes")]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    text: TextFlags,
    #[command(flatten)]
    options: OptionFlags,
    #[command(flatten)]
    host: HostFlags,
}

/// What to print, and the mistakes to save.
struct Findings {
    text: String,
    mistakes: Vec<FoundMistake>,
}

struct FoundMistake {
    game: u64,
    seat: Seat,
    choice: Choice,
}

pub fn run(args: &Args) -> Result<()> {
    // A bot's review is for its author, and stays in English.
    if args.bot.is_none() {
        args.text.use_language();
    }
    let files = if args.files.is_empty() { vec![last_finished_game()?] } else { args.files.clone() };
    if let Some((bot, other)) = args.bot.as_ref().zip(args.versus.as_ref()) {
        return compare_bots(args, bot, other, &files);
    }
    if !args.options.settings.is_empty() {
        return Err(Error::input("--set is for the bot of --versus"));
    }
    if args.save_mistakes.as_deref() == Some(Path::new("-")) {
        return Err(Error::input("stdout has the review, so --save-mistakes needs a file"));
    }
    let claim = |path| output::claim_file(path, MISTAKES_HEADING, args.force, &files);
    let mistakes_file = args.save_mistakes.as_deref().map(claim).transpose()?;
    let findings = match (&args.bot, &files[..]) {
        (Some(bot), _) => review_bot(args, bot, &files)?,
        (None, [file]) => review_game(args, file)?,
        (None, _) => return Err(Error::Input(tr!("several-logs-need-bot"))),
    };
    let saved = mistakes_file.map(|mut file| {
        let tests = tests(&findings.mistakes);
        file.append(format!("{MISTAKES_HEADING}\n{}", tests.concat()).as_bytes()).map(|()| tests.len())
    });
    output::print(findings.text)?;
    if let Some((positions, path)) = saved.transpose()?.zip(args.save_mistakes.as_ref()) {
        output::note(tr!("wrote-positions", count = positions, file = path.display()));
    }
    Ok(())
}

fn review_game(args: &Args, file: &Path) -> Result<Findings> {
    let game = RecordedGame::find(file, args.game)?;
    let named = args.seat.map(|seat| seat_in(game.start.mode, seat)).transpose()?;
    let seat = named.or_else(|| own_seat(file, &game)).unwrap_or_default();
    game.check_round(args.round)?;
    let review = Review::of(&game, seat, args.round, args.effort.unwrap_or(PLAYERS_EFFORT));
    let style = args.text.style();
    let mut narrator = Narrator::with_south((!game.is_of_a_run).then_some(seat));
    narrator.observe(&SeatEvent::of(&game.events[0], seat));
    let text = match args.json {
        true => output::json_line(&review),
        false => style.transliterate(&coach::review(&review, &narrator, RetryBy::Shell, style)) + "\n",
    };
    let mistakes = review.choices.into_iter().filter(|choice| choice.mistake);
    Ok(Findings {
        text,
        mistakes: mistakes.map(|choice| FoundMistake { game: review.game, seat, choice }).collect(),
    })
}

fn read_sample(args: &Args, bot: &str, files: &[PathBuf]) -> Result<GameSample> {
    let games = args.games.map(|games| games as usize);
    let options = SampleOptions { bot, games, only_game: args.game, seed: args.seed.unwrap_or(Seed(0)) };
    let sample =
        with_progress("{pos} games read", 0, |bar| GameSample::read(files, &options, || bar.inc(1)))?;
    if sample.versions > 1 {
        output::warn(format_args!(
            "these logs hold {} versions of the bot, reviewed as one",
            sample.versions
        ));
    }
    Ok(sample)
}

fn compare_bots(args: &Args, bot: &str, other: &str, files: &[PathBuf]) -> Result<()> {
    let spec = BotSpec::parse(other)?;
    let hosting = &args.host.prepare_for(HandedIn::Folders, args.host.limits(), Secrets::of(files))?;
    let specs = with_settings(vec![spec], &args.options.settings, hosting)?;
    let other = &start_bots(&specs, hosting)?.remove(0).map_err(Error::Input)?;
    let sample = &read_sample(args, bot, files)?;
    let effort = args.effort.unwrap_or(WHOLE_LOG_EFFORT);
    let review = with_progress(CHOICES_BAR, sample.choices().count(), |bar| {
        let comparison = Comparison { sample, other, hosting, effort, on_choice: &|| bar.inc(1) };
        comparison.review(args.concurrency.unwrap_or_else(core_count))
    })?;
    output::print(match args.json {
        true => output::json_line(&review),
        false => args.text.style().transliterate(&versus_review(&review, files.len() > 1)),
    })
}

fn review_bot(args: &Args, bot: &str, files: &[PathBuf]) -> Result<Findings> {
    let sample = read_sample(args, bot, files)?;
    let effort = args.effort.unwrap_or(WHOLE_LOG_EFFORT);
    let workers = args.concurrency.unwrap_or_else(core_count);
    let review = with_progress(CHOICES_BAR, sample.choices().count(), |bar| {
        BotReview::of(&sample, effort, workers, || bar.inc(1))
    })?;
    let text = if args.json {
        output::json_line(&review)
    } else {
        args.text.style().transliterate(&bot_review(&review, files.len() > 1))
    };
    let mistakes =
        review.worst.into_iter().map(|it| FoundMistake { game: it.game, seat: it.seat, choice: it.choice });
    Ok(Findings { text, mistakes: mistakes.collect() })
}

/// A comment and a position for each mistake. A position that came up again is left out.
fn tests(mistakes: &[FoundMistake]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let test = |FoundMistake { game, seat, choice }: &FoundMistake| {
        let Choice { round, turn, .. } = choice;
        let loss = 100.0 * choice.loss;
        format!(
            "\n# game {game}, seat {seat}, round {round}, turn {turn}: {loss:.1} points lost\n{}\n",
            choice.to_test()
        )
    };
    mistakes.iter().filter(|it| seen.insert(position_line(&it.choice.position))).map(test).collect()
}
