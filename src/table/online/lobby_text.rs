//! What a server says outside a game, in the player's language.

use std::time::Duration;

use crate::language::{Language, decimal, listed, tr};
use crate::sys::Error;
use crate::table::lobby::{OnlinePlayer, Place, QueueLength, Refusal, RefusalCode, Standing};
use crate::table::terminal::OutputStyle;
use crate::text::shortened;

/// In English, the server's own words, which are the most exact.
pub fn refusal_text(refusal: &Refusal) -> String {
    match Language::current() {
        Language::English => tr!("server-says", detail = shortened(&refusal.detail, 300)),
        _ => refusal_sentence(refusal),
    }
}

/// Our words for its code, with the server's English after them if the code says too little.
pub fn refusal_sentence(refusal: &Refusal) -> String {
    let detail = shortened(&refusal.detail, 300);
    let id = match refusal.code {
        RefusalCode::BadName => "bad-name",
        RefusalCode::NameTaken => "refusal-name-taken",
        RefusalCode::WrongCode => "refusal-wrong-code",
        RefusalCode::SeatTaken => "refusal-seat-taken",
        RefusalCode::InGame => "refusal-in-game",
        RefusalCode::Abandoned => "refusal-abandoned",
        RefusalCode::ClockTooLong => "refusal-clock-too-long",
        RefusalCode::TooFast => "refusal-too-fast",
        RefusalCode::Idle => "refusal-idle",
        RefusalCode::Replaced => "refusal-replaced",
        RefusalCode::Limit => "refusal-limit",
        RefusalCode::ServerFailed => "refusal-server-failed",
        RefusalCode::BadRequest | RefusalCode::Unknown(_) => "server-says",
    };
    tr!(id, detail)
}

pub fn refusal_error(refusal: &Refusal) -> Error {
    match refusal.code {
        RefusalCode::ServerFailed | RefusalCode::Limit | RefusalCode::Idle | RefusalCode::Replaced => {
            Error::Host(refusal_text(refusal))
        }
        _ => Error::Input(refusal_text(refusal)),
    }
}

/// In whole seconds, or from two minutes in whole minutes.
pub fn time_text(time: Duration) -> String {
    match time.as_secs_f64().round() as u64 {
        count @ ..120 => tr!("seconds", count),
        seconds => tr!("minutes", count = seconds / 60),
    }
}

/// A table for each mode, with at most `most` rows.
pub fn ladder_text(standings: &[Standing], most: usize, style: OutputStyle) -> String {
    if standings.is_empty() {
        return style.wrap(&tr!("ladder-is-empty")) + "\n";
    }
    let row = |(rank, it): (usize, &Standing)| {
        let who =
            [format!("{rank}. {}", shortened(&it.name, 24)), tr!(if it.bot { "a-bot" } else { "a-person" })];
        let figures = [it.games, it.wins, it.dekabes, it.best_streak].map(|figure| figure.to_string());
        [&who[..], &[rating_text(it)], &figures].concat()
    };
    let table = |standings: &[Standing]| {
        let figures =
            ["column-rating", "column-games", "column-wins", "column-dekabes", "column-best-streak"];
        let titles =
            [vec![standings[0].mode.to_string(), String::new()], figures.map(|id| tr!(id)).to_vec()].concat();
        let rows = std::iter::once(titles).chain((1..=most).zip(standings).map(row));
        style.table(&rows.collect::<Vec<_>>(), 2, &[6, 5, 1, 4, 3])
    };
    standings.chunk_by(|a, b| a.mode == b.mode).map(table).collect::<Vec<_>>().join("\n")
}

/// The ratings of the `players` at a table.
pub fn ratings_text(players: &[String], standings: &[Standing]) -> String {
    let rated = |name: &String| {
        let rating = standings.iter().find(|it| it.name == *name).map_or_else(|| tr!("unrated"), rating_text);
        format!("{} {rating}", shortened(name, 24))
    };
    tr!("ratings", ratings = players.iter().map(rated).collect::<Vec<_>>().join(" | "))
}

fn rating_text(standing: &Standing) -> String {
    format!("{} ±{}", decimal(standing.rating, 1), decimal(standing.uncertainty, 1))
}

pub fn who_text(players: &[OnlinePlayer], online: usize) -> String {
    let group = |(place, id): (Place, &str)| {
        let name = |it: &OnlinePlayer| {
            let name = shortened(&it.name, 24);
            if it.bot { format!("{name} ({})", tr!("a-bot")) } else { name }
        };
        let names: Vec<String> = players.iter().filter(|it| it.place == place).map(name).collect();
        (!names.is_empty()).then(|| format!("\n  {}", tr!(id, names = listed(names, "and"))))
    };
    let places =
        [(Place::Lobby, "who-waiting"), (Place::PrivateTable, "who-at-tables"), (Place::Game, "who-playing")];
    format!(
        "{}{}",
        tr!("who-online", count = online),
        places.into_iter().filter_map(group).collect::<String>()
    )
}

pub fn queues_text(queues: &[QueueLength]) -> String {
    let row = |&QueueLength { mode, waiting }: &QueueLength| {
        format!("\n  {}", tr!("queue-length", mode, waiting, seats = mode.seat_count()))
    };
    format!("{}{}", tr!("queues"), queues.iter().map(row).collect::<String>())
}
