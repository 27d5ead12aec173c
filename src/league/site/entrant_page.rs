//! The site's page for each entrant.

use super::history_chart::{history_chart, shown_time};
use crate::arena::standings::page::{linked, page, table};
use crate::arena::standings::{NAME_CHARS, signed};
use crate::html::escaped;
use crate::league::folder::file_stem;
use crate::league::history::{History, Standing, Update};
use crate::league::results::{BrokenBot, Highlight, HighlightKind, LeagueResults};
use crate::text::columns::percent;
use crate::text::{count, list};

/// How much of a fingerprint is shown.
const VERSION_CHARS: usize = 8;
const ASK_FOR_STDERR: &str =
    "<p class=\"note\">Stderr and build output are not published. The organiser has them.</p>\n";

pub struct EntrantPages<'a> {
    results: &'a LeagueResults,
    history: &'a History,
    /// The entrants, best first.
    order: Vec<usize>,
    places: Vec<String>,
    /// The main table's heading, and then its rows in that order.
    rows: Vec<Vec<String>>,
    /// By entrant: its name as a link.
    links: Vec<String>,
}

impl<'a> EntrantPages<'a> {
    pub fn new(results: &'a LeagueResults, history: &'a History) -> Self {
        let summary = &results.summary;
        let link = |name: &str| linked(&escaped(name), Some(format!("./{}.html", file_stem(name))));
        Self {
            results,
            history,
            order: summary.ranked().into_iter().map(|(entrant, _)| entrant).collect(),
            places: summary.places(),
            rows: summary.results(NAME_CHARS),
            links: summary.entrants.iter().map(|entrant| link(&entrant.name)).collect(),
        }
    }

    pub fn of_entrant(&self, index: usize) -> String {
        let (figures, rank) = (
            &self.results.summary.entrants[index],
            self.order.iter().position(|&it| it == index).unwrap_or(0),
        );
        let version = shown_version(&self.results.entrants[index].fingerprint);
        if figures.games == 0 {
            return self
                .page(&figures.name, &format!("<p>Version {version} is ready, and waits for rivals.</p>"));
        }
        // One figure to a line, so that a phone shows them all.
        let row: Vec<_> = self.rows[0]
            .iter()
            .zip(&self.rows[rank + 1])
            .skip(1)
            .map(|(title, cell)| vec![escaped(title), escaped(cell)])
            .collect();
        let status = format!(
            "<p>Playing as version {version}, in place {}.</p>{}",
            self.places[rank],
            table("", &row)
        );
        self.page(
            &figures.name,
            &[status, self.replays(index), self.rivals(index), self.forfeits(index)].concat(),
        )
    }

    pub fn of_broken(&self, bot: &BrokenBot) -> String {
        self.page(
            &bot.name,
            &format!("<p><b>It could not play:</b> {}</p>{ASK_FOR_STDERR}", escaped(&bot.reason)),
        )
    }

    fn page(&self, name: &str, body: &str) -> String {
        let (chart, versions) = (history_chart(self.history, &[name]), self.versions(name));
        let top = format!("<p><a href=\"../index.html\">All standings</a></p><h1>{}</h1>", escaped(name));
        page(name, &format!("{top}{body}<h2>Versions</h2>{versions}<h2>Rating over time</h2>{chart}"))
    }

    fn replays(&self, index: usize) -> String {
        let stem = file_stem(&self.results.summary.entrants[index].name);
        let item = |(number, Highlight { kind, game, rivals, .. }): (usize, &Highlight)| {
            let what = match kind {
                HighlightKind::Forfeit => "A forfeit",
                HighlightKind::Loss => "A loss",
                HighlightKind::Win => "A win",
            };
            let replay = linked(what, Some(format!("../replays/{stem}/{number}.html")));
            format!("<li>{replay}, in game {game} against {}</li>\n", self.named(rivals))
        };
        let items: String = (1..).zip(&self.results.entrants[index].highlights).map(item).collect();
        if items.is_empty() { items } else { format!("<h2>Replays</h2><ul>{items}</ul>") }
    }

    fn rivals(&self, index: usize) -> String {
        let Some(beat) = &self.results.summary.cross_table else { return String::new() };
        let row = |&rival: &usize| {
            let (games, won, lost) = (
                self.results.entrants[index].meetings.get(&rival)?,
                beat.wins(index, rival),
                beat.wins(rival, index),
            );
            let share =
                if won + lost == 0 { "-".to_owned() } else { percent(won as f64 / (won + lost) as f64) };
            Some(vec![self.links[rival].clone(), games.to_string(), won.to_string(), lost.to_string(), share])
        };
        let heading = ["rival", "games", "won", "rival won", "share"].map(str::to_owned).to_vec();
        let rows: Vec<_> = [heading].into_iter().chain(self.order.iter().filter_map(row)).collect();
        format!("<h2>Results by rival</h2>{}", table("", &rows))
    }

    fn forfeits(&self, index: usize) -> String {
        let (listed, all) =
            (&self.results.entrants[index].forfeits, self.results.summary.entrants[index].forfeits);
        if all == 0 {
            return String::new();
        }
        let items = listed.iter().map(|(it, rivals)| {
            let (rivals, detail, position) = (self.named(rivals), escaped(&it.detail), escaped(&it.position));
            format!(
                "<li>Game {} against {rivals}: <b>{}</b>, {detail}<br><code>{position}</code></li>\n",
                it.game, it.reason
            )
        });
        let part = if all > listed.len() as u64 {
            format!(", of which the first {} are here", listed.len())
        } else {
            String::new()
        };
        format!(
            "<h2>Forfeits</h2><p>{}{part}. To try a position, run <code>dekabes ask BOT 'POSITION'</code>.</p>{ASK_FOR_STDERR}<ul>{}</ul>",
            count(all, "forfeit"),
            items.collect::<String>()
        )
    }

    /// Newest first, each with the last rating that it had.
    fn versions(&self, name: &str) -> String {
        let entered: Vec<(&Update, &Standing)> = self
            .history
            .updates
            .iter()
            .filter_map(|update| Some((update, self.history.standing_at(update, name)?)))
            .collect();
        let row = |spell: &[(&Update, &Standing)]| {
            let ((first, _), (_, last)) = (spell[0], spell[spell.len() - 1]);
            let version = last.version.as_deref().map_or("could not play".to_owned(), shown_version);
            vec![
                version,
                last.elo().map_or("-".to_owned(), signed),
                last.games.to_string(),
                shown_time(first),
            ]
        };
        let heading = ["version", "Elo", "games", "since"].map(str::to_owned).to_vec();
        let spells = entered.chunk_by(|(_, a), (_, b)| a.version == b.version).rev().map(row);
        table("", &[heading].into_iter().chain(spells).collect::<Vec<_>>())
    }

    fn named(&self, entrants: &[usize]) -> String {
        list(entrants.iter().map(|&entrant| &self.links[entrant]), "and")
    }
}

fn shown_version(fingerprint: &str) -> String {
    format!("<code>{}</code>", escaped(&fingerprint.chars().take(VERSION_CHARS).collect::<String>()))
}
