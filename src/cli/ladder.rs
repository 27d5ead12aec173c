//! `dekabes ladder`.

use super::flags::LogFlags;
use super::join::ServerFlags;
use super::output;
use crate::game::Mode;
use crate::protocol::lobby::Standing;
use crate::sys::Result;
use crate::text::{count, shortened};
use crate::ui::columns::columns;
use crate::ui::online::{fetch_games, fetch_ladder};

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
}

pub fn run(args: &Args) -> Result<()> {
    let address = args.server.address()?;
    if let Some(mut log) = args.log.claim(&[])? {
        let name = args
            .name
            .as_deref()
            .ok_or_else(|| crate::sys::Error::input("--log fetches one player's games; add --name"))?;
        let mut games = 0;
        fetch_games(&address, name, |transcript| log.append(transcript.as_bytes()).map(|()| games += 1))?;
        output::note(format_args!("fetched {}", count(games, "game")));
        return Ok(());
    }
    let standings = fetch_ladder(&address, args.mode)?;
    output::print(match standings.len() {
        _ if args.json => output::json_line(&serde_json::json!({"standings": standings})),
        0 => "No rated game has been played yet.\n".to_owned(),
        _ => standings.chunk_by(|a, b| a.mode == b.mode).map(ladder_text).collect::<Vec<_>>().join("\n"),
    })
}

fn ladder_text(standings: &[Standing]) -> String {
    let titles = [standings[0].mode.name(), "", "rating", "games", "wins", "dekabès", "best streak"]
        .map(String::from)
        .to_vec();
    let row = |(rank, it): (usize, &Standing)| {
        let who = [
            format!("{}. {}", rank + 1, shortened(&it.name, 24)),
            if it.bot { "bot" } else { "person" }.to_owned(),
        ];
        let figures = [it.games, it.wins, it.dekabes, it.best_streak].map(|figure| figure.to_string());
        [&who[..], &[format!("{:.1} ±{:.1}", it.rating, it.uncertainty)], &figures].concat()
    };
    columns(&[titles].into_iter().chain(standings.iter().enumerate().map(row)).collect::<Vec<_>>(), 2)
}
