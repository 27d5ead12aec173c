//! A tuning's result as a page, with a chart of each value over time.

use maud::{Markup, html};

use super::param::Param;
use super::result::TuningResult;
use crate::html::{document, style};
use crate::language::Language;
use crate::text::printable;

/// The plot's area, in a picture of 340 by 170.
const LEFT: f64 = 52.0;
const RIGHT: f64 = 330.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 142.0;

impl TuningResult {
    pub fn html(&self) -> String {
        let body = html! {
            h1 { (self.title()) }
            p { (self.check_sentence()) }
            @for warning in self.warnings() { p { "Warning: " (warning) } }
            p { (self.verdict()) }
            pre { (printable(&self.flags())) }
            h2 { "Each value, by games played" }
            p { "The dashed line is the value that was chosen." }
            main { @for (index, param) in self.searched() { (self.chart(index, param)) } }
        };
        document(Language::English, "Dekabès tuning", style(include_str!("page.css")), body)
    }

    fn chart(&self, index: usize, param: &Param) -> Markup {
        let tuned = &self.tuned[&param.key];
        let all_games = self.path.last().map_or(1, |&(games, _)| games);
        let x = |games| LEFT + (RIGHT - LEFT) * games as f64 / all_games as f64;
        let y = |share: f64| TOP + (BOTTOM - TOP) * (1.0 - share);
        let points: Vec<String> = self
            .path
            .iter()
            .map(|(games, shares)| format!("{:.1},{:.1}", x(*games), y(shares[index])))
            .collect();
        let caption = printable(&format!("{}: from {} to {tuned}", param.key, param.start));
        html! {
            figure {
                figcaption { (caption) }
                svg viewBox="0 0 340 170" role="img" {
                    title { (caption) }
                    rect x=(LEFT) y=(TOP) width=(RIGHT - LEFT) height=(BOTTOM - TOP) {}
                    text x=(LEFT - 6.0) y=(TOP) { (param.high) }
                    text x=(LEFT - 6.0) y=(BOTTOM) { (param.low) }
                    text x=(RIGHT) y=(BOTTOM + 16.0) { (all_games) " games" }
                    path d=(format!("M{LEFT} {:.1}H{RIGHT}", y(param.share_of(tuned)))) {}
                    polyline points=(points.join(" ")) {}
                }
            }
        }
    }
}
