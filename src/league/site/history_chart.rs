//! Ratings over time, with a point for each update of the league.

use maud::{Markup, html};

use crate::arena::standings::page::EloAxis;
use crate::league::history::{History, Update};
use crate::text::printable;

const COLOURS: [&str; 8] =
    ["#d1495b", "#3a8f6b", "#3b82c4", "#d98e04", "#9b5de5", "#00a5b5", "#a0662d", "#888888"];
/// A longer history is thinned to about this many points.
const MAX_POINTS: usize = 120;
/// Where the first and the last update are, in percent of the width. The axis's labels are on the left.
const LEFT: f64 = 14.0;
const RIGHT: f64 = 98.0;

/// Like `2026-01-31 12:00 UTC`.
pub fn shown_time(update: &Update) -> String {
    let minute: String = update.time.replace('T', " ").chars().take("2026-01-31 12:00".len()).collect();
    format!("{} UTC", printable(&minute))
}

/// It is drawn in percentages, so that its text keeps its size on any screen.
pub fn history_chart(history: &History, names: &[&str]) -> Markup {
    let every = history.updates.len().div_ceil(MAX_POINTS).max(1);
    let updates: Vec<&Update> = history.updates.iter().rev().step_by(every).rev().collect();
    let elos_of =
        |name: &&str| updates.iter().map(|update| history.standing_at(update, name)?.elo()).collect();
    let series: Vec<Vec<Option<f64>>> = names.iter().map(elos_of).collect();
    let all_elos = || series.iter().flatten().flatten().copied();
    if all_elos().next().is_none() {
        return html! { p { "There is no rating yet." } };
    }
    let axis = EloAxis::spanning(all_elos());
    let last = updates.len() - 1;
    let x = |nth: usize| format!("{:.1}%", LEFT + (RIGHT - LEFT) * nth as f64 / last.max(1) as f64);
    let y = |elo: f64| format!("{:.1}%", 100.0 - axis.percent(elo));
    html! {
        svg.history role="img" aria-label="Elo at each update" {
            @for elo in axis.ticks() {
                line.grid x2="100%" y1=(y(elo)) y2=(y(elo)) {}
                text y=(y(elo)) { (elo) }
            }
            @for ((name, elos), colour) in names.iter().zip(&series).zip(COLOURS) {
                g style={ "--colour:" (colour) } {
                    title { (name) }
                    @for (nth, pair) in elos.windows(2).enumerate() {
                        @if let &[Some(from), Some(to)] = pair {
                            line x1=(x(nth)) y1=(y(from)) x2=(x(nth + 1)) y2=(y(to)) {}
                        }
                    }
                    @for (nth, &elo) in elos.iter().enumerate() {
                        @if let Some(elo) = elo { circle cx=(x(nth)) cy=(y(elo)) r="3" {} }
                    }
                }
            }
        }
        p.dates.note {
            span { (shown_time(updates[0])) }
            span { @if last > 0 { (shown_time(updates[last])) } }
        }
        @if names.len() > 1 {
            ul.legend {
                @for (name, colour) in names.iter().zip(COLOURS) { li style={ "--colour:" (colour) } { (name) } }
            }
        }
        p.note { "Elo at each update, over the average of the field as it was then." }
    }
}
