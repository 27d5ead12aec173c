//! `dekabes join`.

use std::path::PathBuf;

use super::flags::{HostFlags, LogFlags, OptionFlags, ScreenFlags, TableFlags};
use crate::arena::with_settings;
use crate::game::Seat;
use crate::players::BotSpec;
use crate::protocol::lobby::{Request, name_key};
use crate::sys::{Error, Result};
use crate::ui::online::{GameRequest, LocalBot, LocalPlayer, OnlineClient, Security, ServerAddress};
use crate::ui::terminal::Human;

#[derive(clap::Args)]
pub struct ServerFlags {
    /// The server, as HOST or HOST:PORT
    address: String,
    /// Use TLS even for a server on this machine; for any other it is the default
    #[arg(long)]
    tls: bool,
    /// Use TLS, and trust this certificate instead of the system's
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// Do not use TLS; anyone who can watch the network sees your hand and your token
    #[arg(long, conflicts_with_all = ["tls", "tls_ca"])]
    insecure: bool,
}

impl ServerFlags {
    pub fn address(&self) -> Result<ServerAddress> {
        let security = match self {
            Self { insecure: true, .. } => Security::None,
            Self { tls: false, tls_ca: None, .. } => Security::Default,
            _ => Security::Tls(self.tls_ca.clone()),
        };
        ServerAddress::new(&self.address, security)
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: ServerFlags,
    /// Your name on the server; the first player to use a name owns it
    #[arg(long)]
    name: String,
    /// Let this bot play instead of you; it runs on your machine
    #[arg(long)]
    bot: Option<String>,
    /// How many games the bot plays [default: 100, or 1 at a private table]
    #[arg(long, value_name = "N", requires = "bot", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Host an unrated table for friends, and print its code
    #[arg(long, group = "among_friends")]
    private: bool,
    /// Join a friend's private table by its code
    #[arg(long = "table", value_name = "CODE", group = "among_friends", conflicts_with_all = ["mode", "rules"])]
    code: Option<String>,
    /// Your seat at a private table; in teams, 0 and 2 are partners, and so are 1 and 3
    #[arg(long, value_name = "S", requires = "among_friends", value_parser = parse_seat)]
    seat: Option<Seat>,
    /// In teams, sit as this player's partner
    #[arg(long, value_name = "NAME", requires = "code", conflicts_with = "seat")]
    partner: Option<String>,
    /// Give a seat at your private table to a built-in; repeat for more seats
    #[arg(long, value_name = "[S=]BOT", requires = "private")]
    fill: Vec<String>,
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
    name_key(&args.name).map_err(Error::input)?;
    let (address, wanted) = (args.server.address()?, game_request(args)?);
    if args.log.is_stdout() {
        return Err(Error::input("stdout shows the games, so --log needs a file here"));
    }
    let spec = args.bot.as_deref().map(BotSpec::parse).transpose()?;
    let log = args.log.claim(&spec.as_ref().map(BotSpec::files).unwrap_or_default())?;
    // The sandbox can hide the tokens' folder only if it exists. An error here is reported when a token is saved.
    let _ = crate::sys::folders::make_private(&crate::sys::folders::config());
    let hosting = args.host.prepare(&[crate::sys::folders::config()])?;
    let games = args.games.unwrap_or(if matches!(wanted.request, Request::Queue { .. }) { 100 } else { 1 });
    let player = match with_settings(Vec::from_iter(spec), &args.options.settings, &hosting)?.pop() {
        Some(spec) => LocalPlayer::Bot(Box::new(LocalBot::new(spec, hosting, games))),
        None => LocalPlayer::Person(Box::new(Human::online())),
    };
    OnlineClient::connect(address, &args.name, player, wanted, args.screen.console()?, log)?.run()
}

fn game_request(args: &Args) -> Result<GameRequest> {
    let (mode, rules, seat) = (args.table.mode(), args.table.rules()?.changes(), args.seat);
    let request = match args.code.clone() {
        Some(code) => Request::Join { code, seat, partner: args.partner.clone() },
        None if args.private => Request::Host { mode, rules, seat },
        None if rules.is_empty() => Request::Queue { mode },
        None => {
            return Err(Error::input(
                "public tables play by the usual rules; for house rules, add --private",
            ));
        }
    };
    if args.fill.len() >= mode.seat_count() {
        return Err(Error::Input(format!("{mode} has only {} seats, and one is yours", mode.seat_count())));
    }
    let fill = |text: &String| {
        let (seat, bot) = text.split_once('=').map_or((None, &**text), |(seat, bot)| (Some(seat), bot));
        Ok(Request::Fill {
            bot: bot.to_owned(),
            seat: seat.map(parse_seat).transpose().map_err(Error::Input)?,
        })
    };
    Ok(GameRequest { request, fills: args.fill.iter().map(fill).collect::<Result<_>>()? })
}

fn parse_seat(text: &str) -> Result<Seat, String> {
    text.parse().ok().and_then(Seat::new).ok_or_else(|| "a seat is 0, 1, 2 or 3".to_owned())
}
