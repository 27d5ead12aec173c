//! `dekabes play`.

use std::path::PathBuf;

use super::flags::{HostFlags, LogFlags, ScreenFlags, TableFlags};
use crate::game::{Mode, Seed};
use crate::records::transcript::GivenDeals;
use crate::records::{Save, TableSetup, fresh_seed};
use crate::sys::{Error, Result, folders};
use crate::ui::terminal::PlaySession;

#[derive(clap::Args)]
pub struct Args {
    /// Who sits after you; `smart` fills the other seats. List `human` to place yourself, twice for two people
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    /// Go on with the last unfinished game, or with a save
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    #[arg(conflicts_with_all = ["bots", "mode", "rules", "seed", "deals", "save_defaults"])]
    resume: Option<Option<PathBuf>>,
    /// Remember this mode, these house rules and these bots
    #[arg(long)]
    save_defaults: bool,
    /// What the deals come from [default: drawn from the OS]
    #[arg(long, value_name = "N")]
    seed: Option<Seed>,
    /// Start every game with these deals: JSON lines with `hands`, or a transcript
    #[arg(long, value_name = "FILE")]
    deals: Option<PathBuf>,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    screen: ScreenFlags,
    #[command(flatten)]
    host: HostFlags,
    #[command(flatten)]
    log: LogFlags,
}

pub fn run(args: &Args) -> Result<()> {
    if args.log.is_stdout() {
        return Err(Error::input("stdout shows the table, so --log needs a file here"));
    }
    let (source, older_save) = match &args.resume {
        Some(None) => Save::newest().map(|(newest, older)| (Some(newest), older))?,
        named => (named.clone().flatten(), None),
    };
    let save = source.as_deref().map_or_else(|| new_game(args), Save::read)?;
    let seats = save.lineup.seats()?;
    let bot_files = seats.iter().filter_map(|seat| seat.bot()).flat_map(|bot| bot.files());
    let inputs: Vec<PathBuf> = bot_files.chain(source.clone()).chain(args.deals.clone()).collect();
    let log = args.log.claim(&inputs)?;
    // The sandbox can hide only what exists. If this fails, so will saving, which says so.
    let _ = folders::make_private(&folders::data());
    let secrets =
        [&[folders::data()], source.as_slice(), args.deals.as_slice(), args.log.log.as_slice()].concat();
    let (hosting, mut console) = (args.host.prepare(&secrets)?, args.screen.console()?);
    if args.save_defaults {
        save.lineup.save_as_defaults()?;
        console.show(&format!("The defaults are saved in {}", TableSetup::defaults_file().display()));
    }
    if let Some(path) = older_save {
        console.show(&format!("For the unfinished game before this one: --resume {}", path.display()));
    }
    PlaySession::run(console, save, source.as_deref(), &hosting, log)
}

fn new_game(args: &Args) -> Result<Save> {
    // What is saved is what is typed, so that old defaults can be got rid of.
    let mut lineup = if args.save_defaults { TableSetup::default() } else { TableSetup::defaults()? };
    lineup.mode = args.table.mode.unwrap_or(lineup.mode);
    lineup.rules = args.table.rules_over(lineup.rules)?;
    if !args.bots.is_empty() || lineup.bots.is_empty() {
        (lineup.bots, lineup.folder) = (args.bots.clone(), std::env::current_dir().unwrap_or_default());
    } else {
        // The remembered bots may be too many for another mode.
        while lineup.bots.len() >= lineup.mode.seat_count() && lineup.seats().is_err() {
            lineup.bots.pop();
        }
    }
    if args.table.mode.is_none() && lineup.mode != Mode::default() {
        lineup.seats().map_err(|error| Error::Input(format!("{error} (the mode is your saved default)")))?;
    }
    let deals = args.deals.as_deref().map(|path| GivenDeals::read(path, lineup.mode)).transpose()?;
    Ok(Save::new(
        lineup,
        args.seed.map_or_else(fresh_seed, Ok)?,
        deals.as_ref().map_or(&[], |given| &given.deals),
    ))
}
