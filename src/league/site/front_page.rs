//! The site's `index.html`.

use maud::html;

use super::history_chart::{history_chart, shown_time};
use crate::arena::standings::page::page;
use crate::league::folder::file_stem;
use crate::league::history::History;
use crate::league::results::LeagueResults;

/// More lines than this cannot be told apart. Each entrant's own page has its line.
const CHARTED_ENTRANTS: usize = 8;

pub fn front_page(results: &LeagueResults, history: &History) -> String {
    let summary = &results.summary;
    let address = |name: &str| format!("bots/{}.html", file_stem(name));
    let link = &|entrant: usize| Some(address(&summary.entrants[entrant].name));
    let leaders: Vec<&str> =
        summary.ranked().iter().take(CHARTED_ENTRANTS).map(|(_, it)| &*it.name).collect();
    let body = html! {
        (summary.heading_html())
        @for time in summary.time_lines() { p { (time) } }
        @if let Some(last) = history.updates.last() { p.note { "Last changed " (shown_time(last)) "." } }
        @if !summary.entrants.is_empty() { (summary.standings_html(link)) }
        @if !results.broken.is_empty() {
            h2 { "Could not play" }
            ul {
                @for bot in &results.broken { li { a href=(address(&bot.name)) { (bot.name) } ": " (bot.reason) } }
            }
        }
        @if summary.games > 0 {
            h2 { "Ratings over time" }
            @if leaders.len() < summary.entrants.len() { p { "For the leaders. Each bot's page has its own." } }
            (history_chart(history, &leaders))
            (summary.details_html(link))
        }
    };
    page("Dekabès league", body)
}
