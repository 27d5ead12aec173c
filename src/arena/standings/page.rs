//! The standings as a page with a chart.

use super::text::{CROSS_TABLE_NOTE, HeadToHead, NAME_CHARS, Rows, signed, sprt_sentence};
use super::verdict;
use crate::arena::stats::{ELO_LIMIT, Entrant};
use crate::arena::summary::Summary;
use crate::html::{PAGE_MARK, escaped};
use crate::text::{count, list};

/// A whole page in the style of the standings. `body` is HTML.
pub fn page(title: &str, body: &str) -> String {
    format!(
        "{PAGE_MARK}\n<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{}</title><style>{}</style>\n<main>{body}</main></html>\n",
        escaped(title),
        include_str!("page.css"),
    )
}

/// A table whose first column stays in view when it is scrolled. The cells are HTML.
pub fn table(class: &str, rows: &[Vec<String>]) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let cell = |(column, html): (usize, &String)| match (index, column) {
            (0, _) => format!("<th scope=\"col\">{html}</th>"),
            (_, 0) => format!("<th scope=\"row\"><span>{html}</span></th>"),
            _ => format!("<td>{html}</td>"),
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let rows: String = rows.iter().enumerate().map(row).collect();
    format!("<div class=\"scroll\" tabindex=\"0\"><table class=\"{class}\">{rows}</table></div>\n")
}

/// Gives the address of an entrant's own page, if it has one.
pub type Link<'a> = &'a dyn Fn(usize) -> Option<String>;

impl Summary {
    pub fn html(&self) -> String {
        let warnings = self.warning_sentences().into_iter().map(|warning| format!("Warning: {warning}"));
        let notes = self.sprt.map(sprt_sentence).into_iter().chain(self.option_lines()).chain(warnings);
        let notes: String = notes.map(|note| format!("<p>{}</p>", escaped(&note))).collect();
        let bracket = self.bracket.as_ref().map(|bracket| self.bracket_html(bracket)).unwrap_or_default();
        let link = &|_| None;
        page(
            "Dekabès standings",
            &[self.heading_html(), notes, bracket, self.standings_html(link), self.details_html(link)]
                .concat(),
        )
    }

    pub fn heading_html(&self) -> String {
        format!("<h1>{}</h1><p>{}</p>\n", escaped(&verdict::sentence(self)), escaped(&self.title()))
    }

    /// The chart and the main table.
    pub fn standings_html(&self, link: Link) -> String {
        let rivals = if self.cross_table.is_some() {
            "the average of the bots that it is rated with"
        } else {
            "its rivals"
        };
        format!(
            "<h2>Elo, with 95% intervals</h2>{}\n<h2>Standings</h2>{}\
             <p class=\"note\"><b>Elo</b> is a bot's strength over {rivals}: 100 more wins about 64% of games between two sides. \
             The true value is probably within the <b>95% interval</b>. <b>LOS</b>, the likelihood of superiority, is the chance \
             that its true Elo is above 0.</p>\n",
            self.charts(link),
            self.ranked_table("", self.results(NAME_CHARS), link),
        )
    }

    /// The forfeits, the figures by round, and the cross table.
    pub fn details_html(&self, link: Link) -> String {
        let cross = self.head_to_head().map(|head_to_head| {
            let table = match head_to_head {
                HeadToHead::Grid(rows) => self.ranked_table("cross", rows, link),
                HeadToHead::Lists(rows) => self.ranked_table("rivals", rows, link),
            };
            format!("<h2>Cross table</h2><p>{CROSS_TABLE_NOTE}</p>{table}")
        });
        let rounds = self.ranked_table("", self.style(NAME_CHARS), link);
        format!("{}<h2>Rounds</h2>{rounds}{}", self.forfeits_html(link), cross.unwrap_or_default())
    }

    /// `rows` has a heading, and then a row of text for each of [`Summary::ranked`].
    fn ranked_table(&self, class: &str, rows: Rows, link: Link) -> String {
        let mut rows: Rows = rows.iter().map(|row| row.iter().map(|cell| escaped(cell)).collect()).collect();
        for (row, (entrant, _)) in rows[1..].iter_mut().zip(self.ranked()) {
            row[0] = linked(&row[0], link(entrant));
        }
        table(class, &rows)
    }

    /// A chart for each group, since ratings compare only within one.
    fn charts(&self, link: Link) -> String {
        let rated: Vec<_> = self
            .ranked()
            .into_iter()
            .zip(self.places())
            .filter(|((_, it), _)| it.has_decided_games)
            .collect();
        let groups: Vec<_> = rated.chunk_by(|((_, a), _), ((_, b), _)| a.group == b.group).collect();
        let names = self.names(NAME_CHARS);
        let chart = |members: &&[((usize, &Entrant), String)]| {
            let letters = members[0].1.trim_end_matches(char::is_numeric);
            let title = format!("<h3>Group {letters}, which met no other</h3>");
            let members: Vec<_> = members.iter().map(|&(member, _)| member).collect();
            [if groups.len() > 1 { title } else { String::new() }, Self::chart(&members, &names, link)]
                .concat()
        };
        groups.iter().map(chart).collect()
    }

    /// Only the bars are drawn, in percentages, so that the text keeps its size on any screen.
    fn chart(members: &[(usize, &Entrant)], names: &[String], link: Link) -> String {
        let elos =
            members.iter().flat_map(|(_, it)| [it.elo, it.elo_interval[0], it.elo_interval[1]]).map(f64::abs);
        let reach = 1.1 * elos.filter(|&elo| elo < ELO_LIMIT).fold(10.0, f64::max);
        let x = |elo: f64| format!("{:.1}%", 50.0 + 50.0 * (elo / reach).clamp(-1.0, 1.0));
        let tick = round_step(reach);
        let ticks = [-tick, 0.0, tick];
        let grid: String =
            ticks.map(|elo| format!(r#"<line class="grid" x1="{0}" x2="{0}" y2="100%"/>"#, x(elo))).concat();
        let axis: String = ticks.map(|elo| format!(r#"<text x="{}" y="50%">{elo}</text>"#, x(elo))).concat();
        let row = |&(index, it): &(usize, &Entrant)| {
            let ([low, high], middle) = (it.elo_interval.map(x), x(it.elo));
            format!(
                r#"<span>{}</span><svg aria-hidden="true">{grid}<line x1="{low}" x2="{high}" y1="50%" y2="50%"/><circle cx="{middle}" cy="50%" r="5"/></svg><b>{}</b>"#,
                linked(&escaped(&names[index]), link(index)),
                signed(it.elo)
            )
        };
        let rows = members.iter().map(row).collect::<Vec<_>>().join("\n");
        format!(
            "<div class=\"chart\"><span></span><svg aria-hidden=\"true\">{axis}</svg><b></b>\n{rows}</div>"
        )
    }

    fn forfeits_html(&self, link: Link) -> String {
        let names = self.names(NAME_CHARS);
        let item = |(index, entrant): (usize, &Entrant)| {
            let reasons =
                entrant.forfeits_by_reason.iter().map(|(reason, times)| format!("{times} {reason}"));
            let firsts = self.first_forfeits.iter().filter(|first| first.name == entrant.name).map(|first| {
                let (detail, position) = (escaped(&first.detail), escaped(&first.position));
                format!(
                    "<li>First {}, in game {}: {detail}<br><code>{position}</code></li>",
                    first.reason, first.game
                )
            });
            format!(
                "<p>{} forfeited {}: {}.</p><ul>{}</ul>\n",
                linked(&escaped(&names[index]), link(index)),
                count(entrant.forfeits, "time"),
                list(reasons, "and"),
                firsts.collect::<String>()
            )
        };
        let items: String = self.ranked().into_iter().filter(|(_, it)| it.forfeits > 0).map(item).collect();
        if items.is_empty() { items } else { format!("<h2>Forfeits</h2>{items}") }
    }
}

/// The largest of 5, 10, 20, 50, 100 and so on that is well within `reach`.
pub fn round_step(reach: f64) -> f64 {
    [2000.0, 1000.0, 500.0, 200.0, 100.0, 50.0, 20.0, 10.0]
        .into_iter()
        .find(|&step| step <= 0.85 * reach)
        .unwrap_or(5.0)
}

pub fn linked(html: &str, address: Option<String>) -> String {
    address.map_or_else(|| html.to_owned(), |address| format!("<a href=\"{address}\">{html}</a>"))
}
