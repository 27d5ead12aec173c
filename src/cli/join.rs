//! `dekabes join`.

use super::flags::{HostFlags, Limit, LogFlags, OptionFlags, ScreenFlags, TableFlags, parse_limit};
use super::output;
use super::server_flags::ServerFlags;
use crate::ai::Builtin;
use crate::arena::with_settings;
use crate::bots::BotSpec;
use crate::game::Seat;
use crate::language::tr;
use crate::sys::{Error, Result, folders};
use crate::table::lobby::{Login, Request, Start, tidy_name};
use crate::table::online::{
    GameRequest, LocalBot, OnlineTable, ServerAddress, Visit, begin_transfer, check_table,
};
use crate::table::stored::builtin_at_level;
use crate::table::terminal::{Console, play_online};
use crate::text::shortened;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: ServerFlags,
    /// Your name on the server; the first player to use a name owns it [default: the last one that you used]
    #[arg(long)]
    name: Option<String>,
    /// Instead of playing, print a short-lived code with which a second device can use your name
    #[arg(long, conflicts_with_all = ["among_friends", "transfer_code"])]
    transfer: bool,
    /// Use the name on this device too, with a code from --transfer on the other, or from the server's organiser
    #[arg(long = "code", value_name = "CODE", requires = "name")]
    transfer_code: Option<String>,
    /// Receive no chat
    #[arg(long)]
    mute: bool,
    /// Let this bot play instead of you; it runs on your machine
    #[arg(long)]
    bot: Option<String>,
    /// How many games the bot plays [default: 100, or 1 at a private table]
    #[arg(long, value_name = "N", requires = "bot", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Host an unrated table for friends, and print its code
    #[arg(long, group = "among_friends")]
    private: bool,
    /// Join a friend's private table by its code or its link
    #[arg(long = "table", value_name = "CODE", group = "among_friends", conflicts_with_all = ["mode", "rules"])]
    code: Option<String>,
    /// Follow that table's games and chat, without a seat
    #[arg(long, requires = "code", conflicts_with_all = ["seat", "partner", "bot"])]
    watch: bool,
    /// Your seat at a private table; in teams, 0 and 2 are partners, and so are 1 and 3
    #[arg(long, value_name = "S", requires = "among_friends", value_parser = parse_seat)]
    seat: Option<Seat>,
    /// In teams, sit as this player's partner
    #[arg(long, value_name = "NAME", requires = "code", conflicts_with = "seat")]
    partner: Option<String>,
    /// Give a seat at your private table to a built-in; repeat for more seats
    #[arg(long, value_name = "[S=]BOT", requires = "private")]
    fill: Vec<String>,
    /// The time for each move at your private table, or `none`; without --bot, --move-time does the same
    /// [default: the server's]
    #[arg(long, value_name = "TIME", requires = "private", value_parser = parse_limit)]
    clock: Option<Limit>,
    /// At your private table, let whoever is slow or gone forfeit, instead of having a built-in cover for them
    #[arg(long, requires = "private")]
    no_cover: bool,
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
    let is_bot = args.bot.is_some();
    // What a bot's author reads stays in English, unless they ask.
    if !is_bot || args.screen.text.lang.is_some() {
        args.screen.text.use_language();
    }
    let address = args.server.address(is_bot)?;
    let wanted = game_request(args)?;
    if args.log.is_stdout() {
        return Err(Error::Input(tr!("log-needs-a-file")));
    }
    if args.host.move_time().is_some() && !is_bot && !args.private {
        output::warn(tr!("clock-is-not-yours"));
    }
    let spec = args.bot.as_deref().map(BotSpec::parse).transpose()?;
    let log = args.log.claim(&spec.as_ref().map(BotSpec::files).unwrap_or_default())?;
    // Bots can be kept from the tokens' folder only if it exists. An error here is reported when a token is saved.
    let _ = folders::make_private(&folders::config());
    let hosting = args.host.prepare(&[&[folders::config()], args.log.log.as_slice()].concat())?;
    let mut console = args.screen.console();
    let name = name(args, &address, &mut console)?;
    if args.transfer {
        let transfer = begin_transfer(&address, &name)?;
        return output::print(format!(
            "{}\n  {}\n",
            console.style().wrap(&transfer.explanation),
            transfer.command
        ));
    }
    let code = args.transfer_code.clone();
    let login = Login { name, code, chat: args.mute.then_some(false), ..Login::default() };
    let Some(spec) = with_settings(Vec::from_iter(spec), &args.options.settings, &hosting)?.pop() else {
        let mut table = OnlineTable::connect(address, Login { person: true, ..login }, wanted, log)?;
        play_online(&mut console, &mut table)?;
        table.close();
        return Ok(());
    };
    let games = args.games.unwrap_or(if matches!(wanted.request, Request::Queue { .. }) { 100 } else { 1 });
    let mut bot = LocalBot::new(spec, hosting);
    let login = Login { skip_forced: bot.prepare()?.skip_forced, ..login };
    bot.play(OnlineTable::connect(address, login, wanted, log)?, games, &mut console)
}

/// The one given, or the last one used, or else the one that a person at the keyboard types.
fn name(args: &Args, address: &ServerAddress, console: &mut Console) -> Result<String> {
    let is_bot = args.bot.is_some();
    let known = match &args.name {
        Some(name) => Some(name.clone()),
        None => Visit::last(is_bot)?.map(|visit| visit.name),
    };
    if let Some(code) = args.code.as_ref().filter(|_| known.is_none()) {
        check_table(address, code)?;
    }
    if known.is_none() && !is_bot && console.has_keyboard() {
        while let Some(typed) = console.ask_line(&tr!("your-name"))? {
            match tidy_name(&typed) {
                Ok(name) => return Ok(name),
                Err(_) => console.say(&tr!("bad-name")),
            }
        }
    }
    let name = known.ok_or_else(|| Error::Input(tr!("name-is-needed")))?;
    tidy_name(&name).map_err(|_| Error::Input(tr!("bad-name")))
}

fn game_request(args: &Args) -> Result<GameRequest> {
    // A bot's `--move-time` is its own clock, and not the table's.
    let clock = args.clock.or(args.host.move_time().filter(|_| args.bot.is_none()));
    let move_ms = clock.map(|Limit(time)| time.map_or(0, |time| time.as_millis() as u64));
    let mode = args.table.mode();
    let rules = args.table.rules()?.changes();
    let seat = args.seat;
    let request = match args.code.clone() {
        Some(code) if args.watch => Request::Watch { code },
        Some(code) => Request::Join { code, seat, partner: args.partner.clone() },
        None if args.private => {
            let start = if args.bot.is_some() { Start::Full } else { Start::Host };
            Request::Host { mode, rules, seat, move_ms, cover: args.no_cover.then_some(false), start }
        }
        None if rules.is_empty() => Request::Queue { mode },
        None => return Err(Error::Input(tr!("house-rules-need-private"))),
    };
    if args.fill.len() >= mode.seat_count() {
        return Err(Error::Input(tr!("too-many-fills", mode, seats = mode.seat_count())));
    }
    let is_default =
        args.bot.is_none() && args.table.mode.is_none() && matches!(request, Request::Queue { .. });
    Ok(GameRequest {
        request,
        fills: args.fill.iter().map(|text| parse_fill(text)).collect::<Result<_>>()?,
        is_default,
    })
}

/// `BOT` or `SEAT=BOT`.
fn parse_fill(text: &str) -> Result<Request> {
    let (seat, bot) = match text.split_once('=') {
        Some((seat, bot)) => (Some(parse_seat(seat).map_err(Error::Input)?), bot),
        None => (None, text),
    };
    let bot = builtin_at_level(bot).unwrap_or(bot);
    if Builtin::parse(bot).is_none() {
        return Err(Error::Input(tr!("no-such-built-in", typed = shortened(bot, 40))));
    }
    Ok(Request::Fill { bot: bot.to_owned(), seat })
}

fn parse_seat(text: &str) -> Result<Seat, String> {
    text.parse().ok().and_then(Seat::new).ok_or_else(|| "a seat is 0, 1, 2 or 3".to_owned())
}
