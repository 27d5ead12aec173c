//! `dekabes ladder`.

use super::flags::{LogFlags, TextFlags};
use super::output;
use super::server_flags::ServerFlags;
use crate::game::Mode;
use crate::language::tr;
use crate::sys::{Error, Result};
use crate::table::online::{fetch_games, fetch_ladder};
use crate::table::terminal::{OutputStyle, texts};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: ServerFlags,
    /// Show only this mode's ratings [default: all]
    #[arg(long)]
    mode: Option<Mode>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Download your finished games, played under this name, to --log instead of showing ratings
    #[arg(long, requires = "log", conflicts_with_all = ["mode", "json"])]
    name: Option<String>,
    #[command(flatten)]
    log: LogFlags,
    #[command(flatten)]
    text: TextFlags,
}

pub fn run(args: &Args) -> Result<()> {
    args.text.use_language();
    let address = args.server.address(false)?;
    if let Some(mut log) = args.log.claim(&[])? {
        let name = args.name.as_deref().ok_or_else(|| Error::Input(tr!("log-needs-a-name")))?;
        let mut games = 0;
        fetch_games(&address, name, |transcript| log.append(transcript.as_bytes()).map(|()| games += 1))?;
        output::note(tr!("fetched-games", count = games));
        return Ok(());
    }
    let standings = fetch_ladder(&address, args.mode)?;
    output::print(match args.json {
        true => output::json_line(&serde_json::json!({"standings": standings})),
        // Only a terminal has columns left out to fit.
        false => {
            let style = args.text.style();
            let width = if style.height.is_some() { style.width } else { usize::MAX };
            texts::ladder(&standings, standings.len(), OutputStyle { width, ..style })
        }
    })
}
