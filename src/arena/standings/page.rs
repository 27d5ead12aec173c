//! The standings as a page with a chart.

use maud::{Markup, Render, html};

use super::text::{CROSS_TABLE_NOTE, HeadToHead, NAME_CHARS, Rows, signed, sprt_sentence};
use super::verdict;
use crate::arena::stats::{ELO_LIMIT, Entrant};
use crate::arena::summary::Summary;
use crate::html::{document, style};
use crate::language::Language;
use crate::text::{count, list};

/// Gives the address of an entrant's own page, if it has one.
pub type Link<'a> = &'a dyn Fn(usize) -> Option<String>;

/// A whole page in the style of the standings.
pub fn page(title: &str, body: Markup) -> String {
    document(Language::English, title, style(include_str!("page.css")), html! { main { (body) } })
}

/// A table whose first column stays in view when it is scrolled.
pub fn table(class: &str, titles: &[impl Render], rows: &[Vec<Markup>]) -> Markup {
    html! {
        .scroll tabindex="0" {
            table class=(class) {
                tr { @for title in titles { th scope="col" { (title) } } }
                @for cells in rows {
                    tr {
                        th scope="row" { span { (cells[0]) } }
                        @for cell in &cells[1..] { td { (cell) } }
                    }
                }
            }
        }
    }
}

impl Summary {
    pub fn html(&self) -> String {
        let no_link = &|_| None;
        let body = html! {
            (self.heading_html())
            @if let Some(sprt) = self.sprt { p { (sprt_sentence(sprt)) } }
            @for options in self.option_lines() { p { (options) } }
            @for warning in self.warning_sentences() { p { "Warning: " (warning) } }
            @if let Some(bracket) = &self.bracket { (self.bracket_html(bracket)) }
            (self.standings_html(no_link))
            (self.details_html(no_link))
        };
        page("Dekabès standings", body)
    }

    pub fn heading_html(&self) -> Markup {
        html! {
            h1 { (verdict::sentence(self)) }
            p { (self.title()) }
        }
    }

    /// The chart and the main table.
    pub fn standings_html(&self, link: Link) -> Markup {
        html! {
            h2 { "Elo, with 95% intervals" }
            (self.charts(link))
            h2 { "Standings" }
            (self.ranked_table("", self.results(NAME_CHARS), link))
            p.note {
                b { "Elo" } " is a bot's strength over "
                @if self.cross_table.is_some() {
                    "the average of the bots that it is rated with"
                } @else {
                    "its rivals"
                }
                ": 100 more wins about 64% of games between two sides. "
                "The true value is probably within the " b { "95% interval" } ". "
                b { "LOS" } ", the likelihood of superiority, is the chance that its true Elo is above 0."
            }
        }
    }

    /// The forfeits, the figures by round, and the cross table.
    pub fn details_html(&self, link: Link) -> Markup {
        html! {
            (self.forfeits_html(link))
            h2 { "Rounds" }
            (self.ranked_table("", self.style(NAME_CHARS), link))
            @if let Some(head_to_head) = self.head_to_head() {
                h2 { "Cross table" }
                p { (CROSS_TABLE_NOTE) }
                @match head_to_head {
                    HeadToHead::Grid(rows) => (self.ranked_table("cross", rows, link)),
                    HeadToHead::Lists(rows) => (self.ranked_table("rivals", rows, link)),
                }
            }
        }
    }

    /// `text` has the titles, and then a row for each of [`Summary::ranked`].
    fn ranked_table(&self, class: &str, text: Rows, link: Link) -> Markup {
        let mut rows = Vec::new();
        for (cells, (entrant, _)) in text[1..].iter().zip(self.ranked()) {
            let mut row = vec![linked(&cells[0], link(entrant))];
            row.extend(cells[1..].iter().map(Render::render));
            rows.push(row);
        }
        table(class, &text[0], &rows)
    }

    /// A chart for each group, since ratings compare only within one.
    fn charts(&self, link: Link) -> Markup {
        let names = self.names(NAME_CHARS);
        let mut bars = Vec::new();
        for ((index, entrant), place) in self.ranked().into_iter().zip(self.places()) {
            if entrant.has_decided_games {
                bars.push(Bar { name: linked(&names[index], link(index)), place, entrant });
            }
        }
        let groups: Vec<&[Bar]> = bars.chunk_by(|a, b| a.entrant.group == b.entrant.group).collect();
        html! {
            @for group in &groups {
                @if groups.len() > 1 {
                    h3 { "Group " (group[0].place.trim_end_matches(char::is_numeric)) ", which met no other" }
                }
                (chart(group))
            }
        }
    }

    fn forfeits_html(&self, link: Link) -> Markup {
        let names = self.names(NAME_CHARS);
        let mut forfeiters = self.ranked();
        forfeiters.retain(|(_, entrant)| entrant.forfeits > 0);
        html! {
            @if !forfeiters.is_empty() { h2 { "Forfeits" } }
            @for (index, entrant) in forfeiters {
                @let reasons = entrant.forfeits_by_reason.iter().map(|(reason, times)| format!("{times} {reason}"));
                p {
                    (linked(&names[index], link(index)))
                    " forfeited " (count(entrant.forfeits, "time")) ": " (list(reasons, "and")) "."
                }
                ul {
                    @for first in self.first_forfeits.iter().filter(|first| first.name == entrant.name) {
                        li {
                            "First " (first.reason.name()) ", in game " (first.game) ": " (first.detail)
                            br;
                            code { (first.position) }
                        }
                    }
                }
            }
        }
    }
}

/// One entrant in a chart.
struct Bar<'a> {
    name: Markup,
    /// Like `3`, or `B3` where there are groups.
    place: String,
    entrant: &'a Entrant,
}

/// Only the bars are drawn, in percentages, so that the text keeps its size on any screen.
fn chart(bars: &[Bar]) -> Markup {
    let elos =
        bars.iter().flat_map(|Bar { entrant, .. }| entrant.elo_interval.into_iter().chain([entrant.elo]));
    let furthest = elos.map(f64::abs).filter(|&elo| elo < ELO_LIMIT).fold(0.0, f64::max);
    let axis = EloAxis::reaching(furthest);
    let x = |elo: f64| format!("{:.1}%", axis.percent(elo));
    html! {
        .chart {
            span {}
            svg aria-hidden="true" { @for elo in axis.ticks() { text x=(x(elo)) y="50%" { (elo) } } }
            b {}
            @for Bar { name, entrant, .. } in bars {
                @let [low, high] = entrant.elo_interval;
                span { (name) }
                svg aria-hidden="true" {
                    @for elo in axis.ticks() { line.grid x1=(x(elo)) x2=(x(elo)) y2="100%" {} }
                    line x1=(x(low)) x2=(x(high)) y1="50%" y2="50%" {}
                    circle cx=(x(entrant.elo)) cy="50%" r="5" {}
                }
                b { (signed(entrant.elo)) }
            }
        }
    }
}

/// An axis with 0 in its middle.
#[derive(Clone, Copy)]
pub struct EloAxis {
    end: f64,
}

impl EloAxis {
    /// It goes a little beyond `elo` on both sides.
    pub fn reaching(elo: f64) -> Self {
        Self { end: 1.1 * elo.max(10.0) }
    }

    /// How far along the axis `elo` is.
    pub fn percent(self, elo: f64) -> f64 {
        50.0 + 50.0 * (elo / self.end).clamp(-1.0, 1.0)
    }

    /// 0, and on each side the largest round number that is well within the axis.
    pub fn ticks(self) -> [f64; 3] {
        let round_numbers = [2000.0, 1000.0, 500.0, 200.0, 100.0, 50.0, 20.0, 10.0];
        let tick = round_numbers.into_iter().find(|&tick| tick <= 0.85 * self.end).unwrap_or(5.0);
        [-tick, 0.0, tick]
    }
}

fn linked(text: &str, address: Option<String>) -> Markup {
    match address {
        Some(address) => html! { a href=(address) { (text) } },
        None => text.render(),
    }
}
