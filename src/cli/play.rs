//! `dekabes play`.

use std::path::{Path, PathBuf};

use super::flags::{HostFlags, LogFlags, OptionFlags, ScreenFlags, TableFlags};
use super::output;
use crate::arena::{fresh_seed, with_settings};
use crate::bots::{BotSpec, Hosting, Setting};
use crate::game::{Mode, Seed};
use crate::language::{is_word_for, tr};
use crate::protocol::BotOptions;
use crate::sys::{Error, Result, folders, shown_path};
use crate::table::offline::{OfflineGame, OfflineTable};
use crate::table::stored::{
    OwnRecord, Save, SaveSlot, SeatHolder, StartPosition, TableSetup, is_own_save, kept_games, newest_saves,
    remember_lineup, saves_folder,
};
use crate::table::terminal::{Console, play_offline, stats};
use crate::text::printable;
use crate::transcript::GivenDeals;

#[derive(clap::Args)]
pub struct Args {
    /// The players after you, in order: bots, or `easy`, `medium` or `hard`. `smart` fills the other seats. Put `human` in the list to choose your
    /// seat. Each `human` is a person, so two of them share the keyboard
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    /// Continue the last unfinished game, or the one saved in FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    #[arg(conflicts_with_all = ["bots", "mode", "rules", "seed", "deals", "save_defaults", "settings"])]
    resume: Option<Option<PathBuf>>,
    /// Make this mode, these house rules and these bots the defaults
    #[arg(long, conflicts_with = "settings")]
    save_defaults: bool,
    /// Play in a browser: this prints the address to open
    #[cfg(feature = "online")]
    #[arg(long, conflicts_with = "stats")]
    web: bool,
    /// Show your finished games, your record and your accuracy, instead of playing
    #[arg(long, conflicts_with_all = ["bots", "resume", "save_defaults", "position", "mode", "rules", "log"])]
    stats: bool,
    /// The seed for the deals; the same seed gives the same deals [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// Start every game with these deals: JSON lines with `hands`, or a transcript
    #[arg(long, value_name = "FILE")]
    deals: Option<PathBuf>,
    /// Start from this position, in the seat that must play. The unseen tiles are dealt to fit
    #[arg(long, value_name = "LINE", conflicts_with_all = ["resume", "deals", "save_defaults"])]
    position: Option<String>,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    screen: ScreenFlags,
    #[command(flatten)]
    options: OptionFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    log: LogFlags,
}

pub fn run(args: &Args) -> Result<()> {
    args.screen.text.use_language();
    if args.stats {
        return print_stats(args);
    }
    if args.log.is_stdout() {
        return Err(Error::Input(tr!("log-needs-a-file")));
    }
    let (source, older_save) = match &args.resume {
        Some(None) => newest_saves().map(|(newest, older)| (Some(newest), older))?,
        named => (named.clone().flatten(), None),
    };
    let older_save = older_save.map(|path| tr!("older-save", file = path.display()));
    let slot = source.as_deref().map_or(Ok(None), SaveSlot::resume)?;
    let game = match &source {
        Some(path) => saved_game(path),
        None => new_game(args),
    };
    let (mut save, mut seats) = game.map_err(|error| match (error, &older_save) {
        (Error::Input(problem), Some(advice)) => Error::Input(format!("{problem}\n{advice}")),
        (error, _) => error,
    })?;
    if save.position().is_some() && args.log.log.is_some() {
        return Err(Error::Input(tr!("no-log-from-position")));
    }
    let bot_files = seats.iter().filter_map(|seat| seat.bot()).flat_map(|bot| bot.files());
    let inputs: Vec<PathBuf> = bot_files.chain(source.clone()).chain(args.deals.clone()).collect();
    let log = args.log.claim(&inputs)?;
    // Bots can be kept from the folder only if it exists. If making it fails, the first autosave reports that.
    let _ = folders::make_private(&folders::data());
    let secrets =
        [&[folders::data()], source.as_slice(), args.deals.as_slice(), args.log.log.as_slice()].concat();
    let hosting = args.host.prepare(&secrets)?;
    let mut console = args.screen.console();
    let programs = programs_at(&seats);
    if let Some(path) = &source
        && !programs.is_empty()
        && slot.is_none()
        && !is_own_save(path, &save)
    {
        confirm_programs(path, &save, &programs, &mut console)?;
    }
    set_options(&mut save, &mut seats, &args.options.settings, &hosting)?;
    if !programs.is_empty() {
        remember_lineup(&save);
    }
    if args.save_defaults {
        save.setup.save_as_defaults()?;
        console.say(&tr!("defaults-saved", file = TableSetup::defaults_file().display()));
    }
    if let Some(advice) = older_save {
        console.show(&advice);
    }
    let table = OfflineTable::new(OfflineGame::start(save, slot, seats, hosting)?, log);
    #[cfg(feature = "online")]
    if args.web {
        return crate::table::web::play_in_browser(&mut console, table, args.screen.pace);
    }
    play_offline(&mut console, table)
}

/// As they were typed. A built-in or a script can do nothing but play, so those are left out.
fn programs_at(seats: &[SeatHolder]) -> Vec<String> {
    let bots = seats.iter().filter_map(SeatHolder::bot);
    bots.filter(|bot| bot.needs_build || !bot.is_builtin_or_script()).map(BotSpec::typed).collect()
}

/// Fails unless the person agrees to run the `programs` of someone else's save.
fn confirm_programs(path: &Path, save: &Save, programs: &[String], console: &mut Console) -> Result<()> {
    let folder = printable(&save.setup.folder.to_string_lossy());
    let mut warning = tr!("save-runs-programs", file = shown_path(path), folder);
    for program in programs {
        warning += &format!("\n  {}", printable(program));
    }
    if !console.has_keyboard() {
        let advice = tr!("how-to-trust-a-save", folder = saves_folder().display());
        return Err(Error::Input(format!("{warning}\n{advice}")));
    }
    console.drop_early_typing();
    console.show(&warning);
    let answer = console.ask_line(&tr!("run-the-programs"))?;
    match answer.is_some_and(|typed| is_word_for("word-yes", typed.trim())) {
        true => Ok(()),
        false => Err(Error::Input(tr!("nothing-was-run"))),
    }
}

fn print_stats(args: &Args) -> Result<()> {
    let games = kept_games();
    let record = output::with_progress("{wide_bar} {pos}/{len}", games.len(), |bar| {
        OwnRecord::read(&games, || bar.inc(1))
    })?;
    record.unreadable.iter().for_each(output::warn);
    output::print(stats::stats(&record, args.screen.text.style()))
}

fn set_options(
    save: &mut Save,
    seats: &mut [SeatHolder],
    settings: &[Setting],
    hosting: &Hosting,
) -> Result<()> {
    if settings.is_empty() && hosting.own_times.typed.is_empty() {
        return Ok(());
    }
    // A position has turned the table, so the first bot is the one after the person.
    let first = save.position().map_or(0, |position| position.turn().seat().index());
    let in_order = (first..seats.len()).chain(0..first);
    let (places, specs): (Vec<usize>, Vec<BotSpec>) =
        in_order.filter_map(|seat| Some((seat, seats[seat].bot()?.clone()))).unzip();
    save.options = vec![BotOptions::new(); seats.len()];
    for (seat, spec) in places.into_iter().zip(with_settings(specs, settings, hosting)?) {
        save.options[seat].clone_from(&spec.options);
        seats[seat] = SeatHolder::Bot(spec);
    }
    Ok(())
}

fn saved_game(path: &Path) -> Result<(Save, Vec<SeatHolder>)> {
    let save = Save::read(path)?;
    let seats = save.seats()?;
    Ok((save, seats))
}

fn new_game(args: &Args) -> Result<(Save, Vec<SeatHolder>)> {
    // --save-defaults ignores the old defaults, so that it can also clear them.
    let mut setup = if args.save_defaults { TableSetup::default() } else { TableSetup::defaults()? };
    let position = args.position.as_deref().map(|line| start_position(line, &args.table)).transpose()?;
    (setup.mode, setup.rules) = match &position {
        Some(position) => (position.turn().mode(), *position.turn().rules()),
        None => (args.table.mode.unwrap_or(setup.mode), args.table.rules_over(setup.rules)?),
    };
    if !args.bots.is_empty() || setup.bots.is_empty() {
        setup.set_players(&args.bots);
    } else {
        // The remembered bots may be too many for another mode.
        setup.drop_extra_players();
    }
    let seed = args.seed.map_or_else(fresh_seed, Ok)?;
    if let Some(position) = position {
        setup.move_person_to(position.turn().seat())?;
        let seats = setup.seats()?;
        return Ok((Save::at_position(setup, seed, position), seats));
    }
    let is_saved_mode = args.table.mode.is_none() && setup.mode != Mode::default();
    let seats = setup.seats().map_err(|error| {
        if is_saved_mode { Error::Input(tr!("mode-is-saved-default", error)) } else { error }
    })?;
    let deals = args.deals.as_deref().map(|path| GivenDeals::read(path, setup.mode)).transpose()?;
    Ok((Save::new(setup, seed, deals.as_ref().map_or(&[], |given| &given.deals)), seats))
}

fn start_position(line: &str, table: &TableFlags) -> Result<StartPosition> {
    let position: StartPosition =
        line.parse().map_err(|problem| Error::Input(format!("--position: {problem}")))?;
    let mode = position.turn().mode();
    let rules = *position.turn().rules();
    if let Some(other) = table.mode.filter(|&other| other != mode) {
        return Err(Error::Input(tr!("position-has-other-mode", mode, other)));
    }
    if table.rules_over(rules)? != rules {
        return Err(Error::Input(tr!("position-has-other-rules")));
    }
    Ok(position)
}
