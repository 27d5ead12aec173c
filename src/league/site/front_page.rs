//! The site's `index.html`.

use super::history_chart::{history_chart, shown_time};
use crate::arena::standings::page::{linked, page};
use crate::html::escaped;
use crate::league::folder::file_stem;
use crate::league::history::History;
use crate::league::results::LeagueResults;

/// More lines than this cannot be told apart. Each entrant's own page has its line.
const CHARTED_ENTRANTS: usize = 8;

pub fn front_page(results: &LeagueResults, history: &History) -> String {
    let summary = &results.summary;
    let address = |name: &str| Some(format!("bots/{}.html", file_stem(name)));
    let link = &|entrant: usize| address(&summary.entrants[entrant].name);
    let mut body = summary.heading_html();
    body.extend(
        history
            .updates
            .last()
            .map(|last| format!("<p class=\"note\">Last changed {}.</p>\n", shown_time(last))),
    );
    if !summary.entrants.is_empty() {
        body.push_str(&summary.standings_html(link));
    }
    if !results.broken.is_empty() {
        let items = results.broken.iter().map(|bot| {
            format!(
                "<li>{}: {}</li>\n",
                linked(&escaped(&bot.name), address(&bot.name)),
                escaped(&bot.reason)
            )
        });
        body.push_str(&format!("<h2>Could not play</h2><ul>{}</ul>", items.collect::<String>()));
    }
    if summary.games > 0 {
        let leaders: Vec<&str> =
            summary.ranked().iter().take(CHARTED_ENTRANTS).map(|(_, it)| &*it.name).collect();
        let note = if leaders.len() < summary.entrants.len() {
            "<p>For the leaders. Each bot's page has its own.</p>"
        } else {
            ""
        };
        body.push_str(&format!("<h2>Ratings over time</h2>{note}{}", history_chart(history, &leaders)));
        body.push_str(&summary.details_html(link));
    }
    page("Dekabès league", &body)
}
