//! The standings as a page with a chart.

use std::fmt::Write;

use super::text::{CROSS_TABLE_NOTE, Rows, signed};
use super::verdict;
use crate::records::Summary;
use crate::records::stats::ELO_LIMIT;
use crate::ui::{PAGE_MARK, escaped};

const ROW_PIXELS: usize = 26;
const NAME_CHARS: usize = 26;

impl Summary {
    pub fn html(&self) -> String {
        let cross = self
            .cross_rows(NAME_CHARS)
            .map(|rows| format!("<h2>Cross table</h2><p>{CROSS_TABLE_NOTE}</p>{}", table(&rows)));
        let warnings = self.warning_sentences().into_iter().map(|warning| format!("Warning: {warning}"));
        let notes = self.option_lines().chain(warnings);
        format!(
            "{PAGE_MARK}\n<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>Dekabès standings</title><style>{}</style>\n<h1>{}</h1><p>{}</p>{}\n\
             <h2>Elo, with 95% intervals</h2>{}\n<h2>Standings</h2>{}\n<h2>Rounds</h2>{}\n{}</html>\n",
            include_str!("page.css"),
            escaped(&verdict::sentence(self)),
            escaped(&self.title()),
            notes.map(|note| format!("<p>{}</p>", escaped(&note))).collect::<String>(),
            self.chart(),
            table(&self.results(NAME_CHARS)),
            table(&self.style(NAME_CHARS)),
            cross.unwrap_or_default(),
        )
    }

    fn chart(&self) -> String {
        let rated: Vec<_> = self.ranked().into_iter().filter(|(_, it)| it.has_decided_games).collect();
        let names = self.names(NAME_CHARS);
        let elos =
            rated.iter().flat_map(|(_, it)| [it.elo, it.elo_interval[0], it.elo_interval[1]]).map(f64::abs);
        let reach = 1.1 * elos.filter(|&elo| elo < ELO_LIMIT).fold(10.0, f64::max);
        let x = |elo: f64| 440.0 + 200.0 * (elo / reach).clamp(-1.0, 1.0);
        let height = ROW_PIXELS * (rated.len() + 1);
        let mut svg = format!(r#"<svg viewBox="0 0 710 {height}" role="img" aria-label="Ratings">"#);
        let steps = [5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];
        let step = steps.into_iter().find(|step| 4.0 * step > reach).unwrap_or(2000.0);
        for elo in (-3..=3).map(|nth| f64::from(nth) * step).filter(|elo| elo.abs() <= reach) {
            let (x, class) = (x(elo), if elo == 0.0 { "zero" } else { "" });
            let _ = write!(svg, r#"<g class="axis {class}"><text x="{x:.1}" y="10">{elo}</text>"#);
            let _ = write!(svg, r#"<path d="M{x:.1} 22V{height}"/></g>"#);
        }
        for (rank, (index, it)) in rated.into_iter().enumerate() {
            let (y, [low, high]) = (ROW_PIXELS * (rank + 1) + ROW_PIXELS / 2, it.elo_interval.map(x));
            let (name, middle, elo) = (escaped(&names[index]), x(it.elo), signed(it.elo));
            let _ = write!(svg, r#"<text x="230" y="{y}">{name}</text><path d="M{low:.1} {y}H{high:.1}"/>"#);
            let _ =
                write!(svg, r#"<circle cx="{middle:.1}" cy="{y}" r="5"/><text x="700" y="{y}">{elo}</text>"#);
        }
        svg + "</svg>"
    }
}

fn table(rows: &Rows) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cells: String = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    format!("<div><table>{}</table></div>", rows.iter().enumerate().map(row).collect::<String>())
}
