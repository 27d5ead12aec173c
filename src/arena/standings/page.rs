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
            @if self.bracket.is_none() {
                h2 { "Elo, with 95% intervals" }
                (self.charts(link))
            }
            h2 { "Standings" }
            @if self.bracket.is_some() {
                p { "Bots are placed by how far they got, not by Elo. Those that lost in the same round share a place." }
            }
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
                    HeadToHead::Grid(rows) => (self.cross_table_html(&rows, link)),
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

    /// A phone wraps each row, so each cell has its column's title to show there.
    fn cross_table_html(&self, text: &Rows, link: Link) -> Markup {
        let outcome = |percentage: &str| match percentage.parse::<u8>().ok()? {
            ..50 => Some("lost"),
            50 => None,
            _ => Some("won"),
        };
        html! {
            .scroll tabindex="0" {
                table.cross {
                    tr { @for title in &text[0] { th scope="col" { (title) } } }
                    @for (cells, (entrant, _)) in text[1..].iter().zip(self.ranked()) {
                        tr {
                            th scope="row" { span { (linked(&cells[0], link(entrant))) } }
                            @for (cell, rival) in cells.iter().zip(&text[0]).skip(1) {
                                td data-v=(rival) class=[outcome(cell)] { (cell) }
                            }
                        }
                    }
                }
            }
        }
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
    let axis = EloAxis::spanning(elos.filter(|elo| elo.abs() < ELO_LIMIT));
    let x = |elo: f64| format!("{:.1}%", axis.percent(elo));
    html! {
        .chart {
            svg.axis aria-hidden="true" { @for elo in axis.ticks() { text x=(x(elo)) y="50%" { (elo) } } }
            @for Bar { name, entrant, .. } in bars {
                @let [low, high] = entrant.elo_interval;
                span { (name) }
                b { (signed(entrant.elo)) }
                svg aria-hidden="true" {
                    @for elo in axis.ticks() { line.grid x1=(x(elo)) x2=(x(elo)) y2="100%" {} }
                    line x1=(x(low)) x2=(x(high)) y1="50%" y2="50%" {}
                    circle cx=(x(entrant.elo)) cy="50%" r="5" {}
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct EloAxis {
    low: f64,
    high: f64,
}

impl EloAxis {
    /// It has 0 and all the `elos`, and goes a little beyond them.
    pub fn spanning(elos: impl Iterator<Item = f64>) -> Self {
        let (low, high) = elos.fold((-10.0, 10.0), |(low, high), elo| (elo.min(low), elo.max(high)));
        let margin = 0.06 * (high - low);
        Self { low: low - margin, high: high + margin }
    }

    /// How far along the axis `elo` is.
    pub fn percent(self, elo: f64) -> f64 {
        100.0 * ((elo - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Round numbers, as many as a phone has room for, and none so near an end that its label would stick out.
    pub fn ticks(self) -> impl Iterator<Item = f64> {
        let steps = [5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];
        let step = steps.into_iter().find(|step| 6.0 * step >= self.high - self.low).unwrap_or(2000.0);
        let multiples = (self.low / step) as i32..=(self.high / step) as i32;
        multiples
            .map(move |nth| f64::from(nth) * step)
            .filter(move |&elo| (5.0..=95.0).contains(&self.percent(elo)))
    }
}

fn linked(text: &str, address: Option<String>) -> Markup {
    match address {
        Some(address) => html! { a href=(address) { (text) } },
        None => text.render(),
    }
}
