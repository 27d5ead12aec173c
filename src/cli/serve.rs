//! `dekabes serve`.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;

use super::flags::parse_duration;
use super::output;
use crate::server::{Limits, Settings, reissue, serve};
use crate::sys::net::tls;
use crate::sys::{Error, Result};
use crate::table::web::WebListener;

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on, as HOST:PORT; port 0 picks a free port
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:1804", value_parser = parse_address)]
    listen: SocketAddr,
    /// Also serve the table to browsers at this address, as HOST:PORT; port 0 picks a free port
    #[arg(long, value_name = "ADDRESS", value_parser = parse_address)]
    web: Option<SocketAddr>,
    /// The IP address of a reverse proxy in front of --web, whose X-Forwarded-For names the client; repeat for more
    #[arg(long, value_name = "IP", requires = "web")]
    proxy: Vec<IpAddr>,
    /// The page's address for other machines, which a host in the terminal passes on to friends [default: that of
    /// --web, or with --proxy, https:// and the name by which the terminal reached this server]
    #[arg(long, value_name = "URL", requires = "web", value_parser = parse_url)]
    web_url: Option<String>,
    /// Instead of serving, print a code that gives this name back to a player who has lost it
    #[arg(long, value_name = "NAME")]
    reissue: Option<String>,
    /// The folder for accounts, games and ratings [default: dekabes/server in ~/.local/share, or in %APPDATA%]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The TLS certificate chain, in PEM form
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM form
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Accept other machines without TLS; anyone who can watch the network sees hands and tokens
    #[arg(long, conflicts_with = "tls_cert")]
    insecure: bool,
    /// Fill a public table's empty seats with built-ins once a player has waited this long [default: never]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    fill_after: Option<Duration>,
    /// The time limit for each move, unless the host of a private table picks another
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    move_time: Duration,
    /// The most that a host may pick, and the longest that a move may take at a table with no clock
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = parse_duration)]
    max_move_time: Duration,
    /// How long a seat is kept after its connection drops
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    grace: Duration,
    /// How long a client may stay silent, unless it is playing or waiting for a game
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = parse_duration)]
    idle_time: Duration,
    /// How many connections one IP address may have at once
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u32).range(1..))]
    max_connections: u32,
    /// How many new names one IP address may register in an hour
    #[arg(long, value_name = "N", default_value_t = 40)]
    max_new_accounts: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let data = args.data.clone().unwrap_or_else(|| crate::sys::folders::data().join("server"));
    if let Some(name) = &args.reissue {
        return print_reissued(&data, name);
    }
    let Args { listen, fill_after, move_time, grace, idle_time, .. } = *args;
    let tls = match (&args.tls_cert, &args.tls_key) {
        (Some(chain), Some(key)) => Some(tls::acceptor(chain, key)?),
        _ => None,
    };
    let is_local = |address: &SocketAddr| address.ip().to_canonical().is_loopback();
    let exposed = [listen].into_iter().chain(args.web).find(|address| !is_local(address));
    if let Some(address) = exposed.filter(|_| tls.is_none() && !args.insecure) {
        return Err(Error::Input(format!(
            "{address} can be reached from other machines, so it needs --tls-cert and --tls-key, or --insecure"
        )));
    }
    if move_time.is_zero() || idle_time.is_zero() {
        return Err(Error::input("--move-time and --idle-time must be more than 0"));
    }
    crate::sys::raise_file_limit();
    crate::sys::interrupt::watch()?;
    let limits = Limits { connections: args.max_connections, accounts_per_hour: args.max_new_accounts };
    let max_move_time = args.max_move_time.max(move_time);
    // A proxy on this machine does the TLS for the page itself.
    let has_local_proxy = !args.proxy.is_empty() && args.web.as_ref().is_some_and(is_local);
    let web_tls = if has_local_proxy { None } else { tls.clone() };
    let settings =
        Settings { listen, data, tls, fill_after, move_time, max_move_time, grace, idle_time, limits };
    serve(settings, |address, server| {
        let mut addresses = format!("listening on {address}\n");
        if let Some(web) = args.web {
            let listener = WebListener::open(web, web_tls, &args.proxy)?;
            addresses += &format!("open {}\n", listener.url());
            server.announce_page(args.web_url.clone().unwrap_or_else(|| listener.url_for_others()));
            tokio::spawn(listener.run(Box::new(server)));
        }
        output::print(addresses)
    })
}

fn print_reissued(data: &Path, name: &str) -> Result<()> {
    let reissued = reissue(data, name)?;
    output::note(format!(
        "Give this code to {}, for \"Another device\" in the page, or `dekabes join --code`.\n\
         It works once, within {} hours. The name's other devices then need a code from that one.",
        reissued.name, reissued.hours
    ));
    output::print(format!("{}\n", reissued.code))
}

fn parse_url(text: &str) -> Result<String, String> {
    let is_url = ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme))
        && !text.contains(|c: char| c.is_whitespace() || c == '#');
    is_url.then(|| text.to_owned()).ok_or_else(|| "a URL is like https://club.example/".to_owned())
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "an address is HOST:PORT, like 127.0.0.1:1804".to_owned())
}
