//! The site's page for each entrant.

use maud::{Markup, Render, html};

use super::history_chart::{history_chart, shown_time};
use crate::arena::standings::page::{page, table};
use crate::arena::standings::{NAME_CHARS, signed};
use crate::game::Seat;
use crate::league::folder::file_stem;
use crate::league::history::{History, Standing, Update};
use crate::league::results::{BrokenBot, Highlight, HighlightKind, LeagueResults};
use crate::text::columns::percent;
use crate::text::count;

/// How much of a fingerprint is shown.
const VERSION_CHARS: usize = 8;
const ASK_FOR_STDERR: &str =
    "The rest of its stderr and build output is not published. The organiser has it.";

pub struct EntrantPages<'a> {
    results: &'a LeagueResults,
    history: &'a History,
    /// The entrants, best first.
    order: Vec<usize>,
    places: Vec<String>,
    /// The main table's titles, and then its rows in that order.
    rows: Vec<Vec<String>>,
    /// By entrant: its name as a link.
    links: Vec<Markup>,
}

impl<'a> EntrantPages<'a> {
    pub fn new(results: &'a LeagueResults, history: &'a History) -> Self {
        let summary = &results.summary;
        let link = |name: &str| html! { a href={ "./" (file_stem(name)) ".html" } { (name) } };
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
        let entrant = &self.results.summary.entrants[index];
        let rank = self.order.iter().position(|&it| it == index).unwrap_or(0);
        let version = shown_version(&self.results.entrants[index].fingerprint);
        let body = html! {
            @if entrant.games == 0 {
                p { "Version " (version) " is ready, and waits for rivals." }
            } @else {
                p { "Playing as version " (version) ", in place " (self.places[rank]) "." }
                (self.figures(rank))
                (self.replays(index))
                (self.rivals(index))
                (self.forfeits(index))
            }
        };
        self.page(&entrant.name, body)
    }

    pub fn of_broken(&self, bot: &BrokenBot) -> String {
        let body = html! {
            p { b { "It could not play:" } " " (bot.reason) }
            p { "To see more, run " code { "dekabes check FOLDER" } " on what you handed in." }
            p.note { (ASK_FOR_STDERR) }
        };
        self.page(&bot.name, body)
    }

    fn page(&self, name: &str, body: Markup) -> String {
        let body = html! {
            p { a href="../index.html" { "All standings" } }
            h1 { (name) }
            (body)
            h2 { "Versions" }
            (self.versions(name))
            h2 { "Rating over time" }
            (history_chart(self.history, &[name]))
        };
        page(name, body)
    }

    /// The entrant's row of the main table, with one figure to a line so that a phone shows them all.
    fn figures(&self, rank: usize) -> Markup {
        let titled = self.rows[0].iter().zip(&self.rows[rank + 1]).skip(1);
        let lines: Vec<_> = titled.map(|(title, figure)| vec![title.render(), figure.render()]).collect();
        table("", &lines[0], &lines[1..])
    }

    fn replays(&self, index: usize) -> Markup {
        let highlights = &self.results.entrants[index].highlights;
        html! {
            @if !highlights.is_empty() {
                h2 { "Replays" }
                ul {
                    @for (nth, Highlight { kind, game, rivals, forfeited_by, .. }) in highlights.iter().enumerate() {
                        li {
                            a href=(self.replay_address(index, nth, *forfeited_by)) {
                                @match kind {
                                    HighlightKind::Forfeit => "A forfeit",
                                    HighlightKind::Loss => "A loss",
                                    HighlightKind::Win => "A win",
                                }
                            }
                            ", in game " (game) " against " (self.named(rivals))
                        }
                    }
                }
            }
        }
    }

    /// The entrant's `nth` replay, opened where the seat forfeits if one is given.
    fn replay_address(&self, index: usize, nth: usize, forfeited_by: Option<Seat>) -> String {
        let stem = file_stem(&self.results.summary.entrants[index].name);
        let place = forfeited_by.map(|seat| format!("#forfeit={seat}")).unwrap_or_default();
        format!("../replays/{stem}/{}.html{place}", nth + 1)
    }

    fn rivals(&self, index: usize) -> Markup {
        let Some(cross_table) = &self.results.summary.cross_table else { return Markup::default() };
        let mut rows = Vec::new();
        for &rival in &self.order {
            let Some(games) = self.results.entrants[index].meetings.get(&rival) else { continue };
            let won = cross_table.wins(index, rival);
            let lost = cross_table.wins(rival, index);
            let share =
                if won + lost == 0 { "-".to_owned() } else { percent(won as f64 / (won + lost) as f64) };
            rows.push(vec![
                self.links[rival].clone(),
                games.render(),
                won.render(),
                lost.render(),
                share.render(),
            ]);
        }
        html! {
            h2 { "Results by rival" }
            (table("", &["rival", "games", "won", "rival won", "share"], &rows))
        }
    }

    fn forfeits(&self, index: usize) -> Markup {
        let all = self.results.summary.entrants[index].forfeits;
        let listed = &self.results.entrants[index].forfeits;
        let highlights = &self.results.entrants[index].highlights;
        html! {
            @if all > 0 {
                h2 { "Forfeits" }
                p {
                    (count(all, "forfeit"))
                    @if all > listed.len() as u64 { ", of which the first " (listed.len()) " are here" }
                    ". To try a position, run " code { r#"dekabes ask BOT "POSITION""# } "."
                }
                p.note { (ASK_FOR_STDERR) }
                ul {
                    @for (forfeit, rivals) in listed {
                        @let is_its_game = |it: &Highlight| it.game == forfeit.game && it.rivals == *rivals;
                        li {
                            @if let Some(nth) = highlights.iter().position(is_its_game) {
                                a href=(self.replay_address(index, nth, Some(forfeit.seat))) { "Game " (forfeit.game) }
                            } @else {
                                "Game " (forfeit.game)
                            }
                            " against " (self.named(rivals)) ": "
                            b { (forfeit.reason.name()) } ", " (forfeit.detail)
                            br;
                            code { (forfeit.position) }
                        }
                    }
                }
            }
        }
    }

    /// Newest first, each with the last rating that it had.
    fn versions(&self, name: &str) -> Markup {
        let with_standing = |update| Some((update, self.history.standing_at(update, name)?));
        let entered: Vec<(&Update, &Standing)> =
            self.history.updates.iter().filter_map(with_standing).collect();
        let mut rows = Vec::new();
        for spell in entered.chunk_by(|(_, a), (_, b)| a.version == b.version).rev() {
            let (first_update, _) = spell[0];
            let (_, last) = spell[spell.len() - 1];
            rows.push(vec![
                last.version.as_deref().map_or("could not play".render(), shown_version),
                last.elo().map_or("-".to_owned(), signed).render(),
                last.games.render(),
                shown_time(first_update).render(),
            ]);
        }
        table("", &["version", "Elo", "games", "since"], &rows)
    }

    /// Like `a, b and c`, with links.
    fn named(&self, entrants: &[usize]) -> Markup {
        html! {
            @for (nth, &entrant) in entrants.iter().enumerate() {
                @if nth > 0 { @if nth + 1 == entrants.len() { " and " } @else { ", " } }
                (self.links[entrant])
            }
        }
    }
}

fn shown_version(fingerprint: &str) -> Markup {
    html! { code { (fingerprint.chars().take(VERSION_CHARS).collect::<String>()) } }
}
