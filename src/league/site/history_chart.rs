//! Ratings over time, with a point for each update of the league.

use std::fmt::Write;

use crate::arena::standings::page::round_step;
use crate::html::escaped;
use crate::league::history::{History, Update};
use crate::text::shortened;

const COLOURS: [&str; 8] =
    ["#d1495b", "#3a8f6b", "#3b82c4", "#d98e04", "#9b5de5", "#00a5b5", "#a0662d", "#888888"];
/// A longer history is thinned to about this many points.
const MAX_POINTS: usize = 120;

/// As `2026-01-31 12:00 UTC`, in HTML.
pub fn shown_time(update: &Update) -> String {
    let minute: String = update.time.replace('T', " ").chars().take("2026-01-31 12:00".len()).collect();
    format!("{} UTC", escaped(&shortened(&minute, 20)))
}

/// It is drawn in percentages, so that its text keeps its size on any screen.
pub fn history_chart(history: &History, names: &[&str]) -> String {
    let every = history.updates.len().div_ceil(MAX_POINTS).max(1);
    let updates: Vec<&Update> = history.updates.iter().rev().step_by(every).rev().collect();
    let elo = |update: &Update, name: &str| history.standing_at(update, name)?.elo();
    let elos = updates.iter().flat_map(|update| names.iter().filter_map(|name| elo(update, name)));
    let (Some(reach), Some(first), Some(last)) =
        (elos.map(f64::abs).reduce(f64::max), updates.first(), updates.last())
    else {
        return "<p>There is no rating yet.</p>".to_owned();
    };
    let (reach, steps) = (1.1 * reach.max(10.0), (updates.len() - 1).max(1) as f64);
    let y = |elo: f64| 50.0 - 50.0 * elo / reach;
    let mut svg = String::new();
    for elo in [-1.0, 0.0, 1.0].map(|sign| sign * round_step(reach)) {
        let _ = write!(
            svg,
            r#"<line class="grid" x2="100%" y1="{0:.1}%" y2="{0:.1}%"/><text y="{0:.1}%">{elo}</text>"#,
            y(elo)
        );
    }
    let mut legend = String::new();
    for (name, colour) in names.iter().zip(COLOURS) {
        let point = |(nth, update): (usize, &&Update)| {
            Some((14.0 + 84.0 * nth as f64 / steps, y(elo(update, name)?)))
        };
        let points: Vec<Option<(f64, f64)>> = updates.iter().enumerate().map(point).collect();
        let _ = write!(svg, r#"<g style="--colour:{colour}"><title>{}</title>"#, escaped(name));
        for ((x1, y1), (x2, y2)) in points.windows(2).filter_map(|pair| pair[0].zip(pair[1])) {
            let _ = write!(svg, r#"<line x1="{x1:.1}%" y1="{y1:.1}%" x2="{x2:.1}%" y2="{y2:.1}%"/>"#);
        }
        for (x, y) in points.into_iter().flatten() {
            let _ = write!(svg, r#"<circle cx="{x:.1}%" cy="{y:.1}%" r="3"/>"#);
        }
        svg.push_str("</g>\n");
        let _ = write!(legend, r#"<li style="--colour:{colour}">{}</li>"#, escaped(name));
    }
    format!(
        "<svg class=\"history\" role=\"img\" aria-label=\"Elo at each update\">{svg}</svg>\
         <p class=\"dates note\"><span>{}</span><span>{}</span></p>{}\
         <p class=\"note\">Elo at each update, over the average of the field as it was then.</p>\n",
        shown_time(first),
        if updates.len() > 1 { shown_time(last) } else { String::new() },
        if names.len() > 1 { format!("<ul class=\"legend\">{legend}</ul>") } else { String::new() },
    )
}
