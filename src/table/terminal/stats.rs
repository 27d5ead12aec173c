//! `play --stats`, as text.

use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

use super::style::OutputStyle;
use crate::language::{percentage, tr};
use crate::table::narration::outcome_name;
use crate::table::review::Accuracy;
use crate::table::stored::{OwnGame, OwnRecord, PlayerOutcome};
use crate::text::shortened;

/// The most rows of accuracy over time.
const PERIODS: usize = 10;
/// The length of the bar for 100%.
const BAR: f64 = 20.0;
/// The end of the year 9999. A later date cannot be written.
const LAST_MS: u64 = 253_402_300_799_000;

pub fn stats(record: &OwnRecord, style: OutputStyle) -> String {
    let games: Vec<&OwnGame> = record.games.iter().collect();
    let mut parts = Vec::new();
    if !games.is_empty() {
        let by_opponent =
            games.iter().flat_map(|&game| game.opponents.iter().map(move |name| (shortened(name, 24), game)));
        parts.extend([
            game_list(&games, style),
            records("column-opponent", by_opponent, style),
            records("column-mode", games.iter().map(|&game| (game.mode.to_string(), game)), style),
            over_time(&games, style),
        ]);
    }
    let mut summary = vec![match games.len() {
        0 => tr!("stats-none"),
        count => tr!("stats-total", count, won = wins(&games), accuracy = accuracy(&games)),
    }];
    summary.extend(
        (record.without_one_person > 0).then(|| tr!("stats-left-out", count = record.without_one_person)),
    );
    parts.push(style.wrap(&summary.join("\n")) + "\n");
    parts.join("\n")
}

fn game_list(games: &[&OwnGame], style: OutputStyle) -> String {
    let row = |game: &&OwnGame| {
        let opponents =
            shortened(&Vec::from_iter(game.opponents.iter().cloned()).join(", "), (style.width / 3).min(30));
        let file = shortened(&game.file.file_name().unwrap_or_default().to_string_lossy(), 60);
        vec![
            date(game),
            file,
            game.mode.to_string(),
            opponents,
            outcome_name(game.outcome),
            game.rounds_won.clone(),
            accuracy(&[game]),
        ]
    };
    let titles = [
        "column-date",
        "column-file",
        "column-mode",
        "column-opponent",
        "column-result",
        "column-rounds",
        "column-accuracy",
    ];
    table(&titles, games.iter().map(row), 5, &[1, 2, 0], style)
}

/// A row for each label, those with the most games first.
fn records<'a>(
    title: &str,
    labelled: impl Iterator<Item = (String, &'a OwnGame)>,
    style: OutputStyle,
) -> String {
    let mut groups: BTreeMap<String, Vec<&OwnGame>> = BTreeMap::new();
    labelled.for_each(|(label, game)| groups.entry(label).or_default().push(game));
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, games)| std::cmp::Reverse(games.len()));
    let row = |(label, games): (String, Vec<&OwnGame>)| {
        let share = percentage(wins(&games) as f64 / games.len() as f64, 0);
        vec![label, games.len().to_string(), wins(&games).to_string(), share, accuracy(&games)]
    };
    let titles = [title, "column-games", "column-won", "column-share", "column-accuracy"];
    table(&titles, groups.into_iter().map(row), 1, &[3, 4], style)
}

fn over_time(games: &[&OwnGame], style: OutputStyle) -> String {
    let row = |period: &[&OwnGame]| {
        let filled = (BAR * share(period).unwrap_or(0.0)).round() as usize;
        let bar = format!("{:<1$}", "█".repeat(filled), BAR as usize);
        vec![date(period[0]), period.len().to_string(), accuracy(period), bar]
    };
    let rows = games.chunks(games.len().div_ceil(PERIODS)).map(row);
    table(&["column-from", "column-games", "column-accuracy"], rows, 1, &[3], style)
}

fn table(
    titles: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
    left_columns: usize,
    optional: &[usize],
    style: OutputStyle,
) -> String {
    let titles = titles.iter().map(|id| tr!(id)).collect();
    style.table(&std::iter::once(titles).chain(rows).collect::<Vec<_>>(), left_columns, optional)
}

fn wins(games: &[&OwnGame]) -> usize {
    games.iter().filter(|game| game.outcome == PlayerOutcome::Won).count()
}

fn share(games: &[&OwnGame]) -> Option<f64> {
    games.iter().map(|game| game.accuracy).sum::<Accuracy>().share()
}

fn accuracy(games: &[&OwnGame]) -> String {
    share(games).map_or("-".to_owned(), |share| percentage(share, 0))
}

/// In UTC.
fn date(game: &OwnGame) -> String {
    let finished = UNIX_EPOCH + Duration::from_millis(game.finished_ms.min(LAST_MS));
    let time = humantime::format_rfc3339_seconds(finished);
    time.to_string().chars().take("2026-01-01".len()).collect()
}
