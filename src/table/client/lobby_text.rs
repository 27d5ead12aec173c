//! What a server says besides a game's events, in the player's language.

use std::time::Duration;

use super::messages::Screen;
use crate::ai::Builtin;
use crate::game::{Mode, Seat, Side};
use crate::language::{Language, decimal, listed, tr};
use crate::table::lobby::{
    OnlinePlayer, Place, QueueLength, Refusal, RefusalCode, Standing, Start, StoredGame, TableState,
};
use crate::table::stored::{PlayerOutcome, own_game};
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
        RefusalCode::NotReady => "refusal-not-ready",
        RefusalCode::Unseated => "refusal-unseated",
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

/// Why the server would not take a move.
pub fn rejection_text(detail: &str) -> String {
    shortened(detail, 400)
}

/// In whole seconds, or from two minutes in whole minutes.
pub fn time_text(time: Duration) -> String {
    match time.as_secs_f64().round() as u64 {
        count @ ..120 => tr!("seconds", count),
        seconds => tr!("minutes", count = seconds / 60),
    }
}

/// What has changed at a private table, or all about it if it is not the one from `before`.
pub fn table_changes(before: Option<&TableState>, table: &TableState, own_name: &str) -> Vec<String> {
    let before = before.filter(|before| before.code == table.code);
    let mut lines = Vec::new();
    match before.map(|before| table.leavers_since(before)) {
        None => lines.extend([clock_text(table)].into_iter().chain(table_tally(table))),
        Some(leavers) if leavers.is_empty() => {}
        // The seats that follow say enough of a built-in.
        Some(leavers) if leavers.iter().all(|name| Builtin::name_within(name).is_some()) => {}
        Some(leavers) => {
            lines.push(tr!("left-the-table", names = seated_names(&leavers), count = leavers.len()))
        }
    }
    for name in table.seats.iter().flatten() {
        let was_gone = before.is_some_and(|before| before.gone.contains(name));
        match (was_gone, table.gone.contains(name)) {
            (false, true) => lines.push(tr!("is-gone", name = seated_name(name))),
            (true, false) if name != own_name => lines.push(tr!("is-back", name = seated_name(name))),
            _ => {}
        }
    }
    if before.is_none_or(|before| before.seats != table.seats) {
        lines.push(seats_text(table));
    }
    let is_new_watcher = |name: &&String| before.is_none_or(|before| !before.watchers.contains(name));
    for name in table.watchers.iter().filter(is_new_watcher) {
        lines.push(tr!(
            if name == own_name { "is-watching.you" } else { "is-watching" },
            name = seated_name(name)
        ));
    }
    if before.is_some_and(|before| before.host != table.host) && !table.host.is_empty() {
        let id = if table.host == own_name { "is-the-host.you" } else { "is-the-host" };
        lines.push(tr!(id, name = seated_name(&table.host)));
    }
    if !table.playing && table.undecided.iter().all(|name| name != own_name) {
        lines.extend(next_step(table, own_name));
    }
    lines
}

/// What a full table is waiting for.
fn next_step(table: &TableState, own_name: &str) -> Option<String> {
    if !table.undecided.is_empty() {
        return Some(tr!("waiting-for-rematch", names = seated_names(&table.undecided)));
    }
    let id = if table.host == own_name { "host-can-start.you" } else { "host-can-start" };
    table.waits_for_host().then(|| tr!(id, name = seated_name(&table.host)))
}

/// Why its host cannot start a game yet, if they cannot.
pub fn what_is_missing(table: &TableState) -> Option<String> {
    if table.has_room() {
        return Some(tr!("seats-are-free"));
    }
    let would_forfeit = |name| !table.cover && table.start == Start::Host && table.gone.contains(name);
    let awaited: Vec<String> = (table.seats.iter().flatten())
        .filter(|&name| *name != table.host && (table.undecided.contains(name) || would_forfeit(name)))
        .cloned()
        .collect();
    (!awaited.is_empty()).then(|| tr!("waiting-for-rematch", names = seated_names(&awaited)))
}

/// `None` until these players have finished a game.
pub fn table_tally(table: &TableState) -> Option<String> {
    let name_at = |seat: Seat| Some(seated_name(table.seats.get(seat.index())?.as_ref()?));
    let side_name = |side| listed(table.mode.seats_of(side).filter_map(name_at), "and");
    Some(tally_text(table.tally.as_ref()?, table.mode, side_name))
}

fn seats_text(table: &TableState) -> String {
    let describe = |(seat, name): (usize, &Option<String>)| match name {
        Some(name) => format!("{seat} {}", seated_name(name)),
        None => format!("{seat} {}", tr!("free-seat")),
    };
    let seats: Vec<String> = table.seats.iter().enumerate().map(describe).collect();
    tr!("seats", seats = seats.join(", "))
}

pub fn clock_text(table: &TableState) -> String {
    let time = time_text(Duration::from_millis(table.move_ms));
    let clock = tr!(if table.clock { "table-clock" } else { "table-has-no-clock" }, time);
    let cover = tr!(if table.cover { "table-has-cover" } else { "table-has-no-cover" });
    format!("{clock} {cover}")
}

pub fn seated_name(name: &str) -> String {
    match Builtin::name_within(name) {
        Some(builtin) => bot_name(builtin),
        None => shortened(name, 30),
    }
}

fn seated_names(names: &[String]) -> String {
    listed(names.iter().map(|name| seated_name(name)), "and")
}

fn bot_name(name: &str) -> String {
    format!("{} ({})", shortened(name, 30), tr!("a-bot"))
}

pub fn missed_game_text(missed: &StoredGame, own_name: &str) -> String {
    let outcome = own_game(own_name, &missed.transcript).map(|(game, seat)| PlayerOutcome::of(&game, seat));
    let id = match outcome {
        Some(PlayerOutcome::Won) => "missed-and-won",
        Some(PlayerOutcome::Forfeited) => "missed-and-forfeited",
        _ => "missed-and-did-not-win",
    };
    tr!(id, game = missed.game)
}

/// `wins` has an entry for each side.
pub fn tally_text(wins: &[u32], mode: Mode, side_name: impl Fn(Side) -> String) -> String {
    let parts: Vec<String> =
        mode.sides().zip(wins).map(|(side, wins)| format!("{} {wins}", side_name(side))).collect();
    tr!("tally", tally = parts.join(", "))
}

/// The rating, and what the game did to it.
pub fn new_rating_text(screen: Screen, standing: &Standing, change: Option<f64>) -> String {
    let id = screen.either("new-rating", "your-rating");
    let Standing { mode, rating, uncertainty, wins, games, .. } = *standing;
    let text = tr!(id, mode, rating = decimal(rating, 1), uncertainty = decimal(uncertainty, 1), wins, games);
    let Some(change) = change else { return text };
    let sign = if change < 0.0 { '-' } else { '+' };
    let change = format!("{sign}{}", decimal(change.abs(), 2));
    format!("{text} {}", tr!("rating-change", change))
}

/// The ratings of the `players` at a table.
pub fn ratings_text(players: &[String], standings: &[Standing]) -> String {
    let with_rating = |name: &String| {
        let standing = standings.iter().find(|standing| standing.name == *name);
        format!("{} {}", shortened(name, 24), standing.map_or_else(|| tr!("unrated"), rating_text))
    };
    let ratings: Vec<String> = players.iter().map(with_rating).collect();
    tr!("ratings", ratings = ratings.join(" | "))
}

pub fn rating_text(standing: &Standing) -> String {
    format!("{} ±{}", decimal(standing.rating, 1), decimal(standing.uncertainty, 1))
}

pub fn who_text(players: &[OnlinePlayer], online: usize) -> String {
    let groups =
        [(Place::Lobby, "who-waiting"), (Place::PrivateTable, "who-at-tables"), (Place::Game, "who-playing")];
    let name =
        |player: &OnlinePlayer| if player.bot { bot_name(&player.name) } else { shortened(&player.name, 24) };
    let mut text = tr!("who-online", count = online);
    for (place, id) in groups {
        let names: Vec<String> = players.iter().filter(|player| player.place == place).map(name).collect();
        if !names.is_empty() {
            text += &format!("\n  {}", tr!(id, names = listed(names, "and")));
        }
    }
    text
}

pub fn queues_text(queues: &[QueueLength]) -> String {
    let mut text = tr!("queues");
    for &QueueLength { mode, waiting } in queues {
        text += &format!("\n  {}", tr!("queue-length", mode, waiting, seats = mode.seat_count()));
    }
    text
}
