//! The table as a seat sees it, in 80 columns.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::style::{OutputStyle, WIDTH};
use crate::game::{Mode, Pip, PublicState, Seat, SeatState, TileSet};
use crate::text::count;
use crate::ui::narration::Narrator;

const TILES_PER_ROW: usize = 12;
const HAND_TILES_PER_ROW: usize = 9;

const TITLE: Style = Style::new().dimmed();
const OPEN_END: Style = AnsiColor::Yellow.on_default();
const PLAYABLE: Style = AnsiColor::Green.on_default();

/// The whole table. Play goes counterclockwise: from this seat at the bottom to the right, the top and the left.
pub fn board(narrator: &Narrator, playable: TileSet, style: OutputStyle) -> String {
    let state = narrator.state();
    let PublicState { mode, rules, round, score, .. } = state.public;
    let others: Vec<Seat> = mode.seats_from(state.seat).skip(1).collect();
    let (top, left_and_right) = match others[..] {
        [right, top, left] => (Some(top), Some((left, right))),
        [right, left] => (None, Some((left, right))),
        _ => (others.first().copied(), None),
    };
    let boneyard =
        if mode == Mode::Draw { format!(", boneyard {}", state.boneyard()) } else { String::new() };
    let title =
        format!(" Round {round}, stake {}{boneyard}, a streak of {} wins ", score.stake, rules.target);
    let mut rows = vec![style.paint(TITLE, &format!("{title:─^WIDTH$}"))];
    rows.extend(top.into_iter().flat_map(|seat| seat_label(narrator, seat)).map(|row| centred(&row)));
    if let Some((left, right)) = left_and_right {
        let at_both_edges = |(left, right): (String, String)| {
            format!("{left}{}{right}", " ".repeat(WIDTH.saturating_sub(left.width() + right.width())))
        };
        rows.extend(
            seat_label(narrator, left).into_iter().zip(seat_label(narrator, right)).map(at_both_edges),
        );
    }
    rows.retain(|row| !row.trim().is_empty());
    rows.extend([String::new(), line(state, style), String::new()]);
    rows.extend(
        seat_label(narrator, state.seat).iter().filter(|row| !row.is_empty()).map(|row| centred(row)),
    );
    rows.push(hand(state.hand, playable, style));
    rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
}

/// A seat's name, its tile count and streak, and the numbers that it was stuck on.
fn seat_label(narrator: &Narrator, seat: Seat) -> [String; 3] {
    let state = narrator.state();
    let mode = state.public.mode;
    let side = mode.side_of(seat);
    let role = match seat {
        _ if state.has_forfeited(seat) => " (forfeited)",
        _ if seat == state.seat => "",
        _ if side == mode.side_of(state.seat) => " (partner)",
        _ if seat == mode.after(state.seat) && mode.seat_count() > 2 => " (next)",
        _ => "",
    };
    let numbers: Vec<String> = state.stuck_on(seat).iter().map(|pip| pip.to_string()).collect();
    let verb = if mode == Mode::Draw { "was stuck on" } else { "passed on" };
    [
        format!("{}{role}", narrator.name(seat)),
        format!("{}, streak {}", count(state.hand_size(seat), "tile"), state.streak(side)),
        if numbers.is_empty() { String::new() } else { format!("{verb} {}", numbers.join(" ")) },
    ]
}

/// The line of play, in rows from left to right, with its open ends marked.
fn line(state: &SeatState, style: OutputStyle) -> String {
    let Some([left, right]) = state.ends() else { return centred("(the table is empty)") };
    let laid: Vec<String> = state.line().iter().map(|&halves| domino(halves)).collect();
    let rows: Vec<String> = laid.chunks(TILES_PER_ROW).map(<[String]>::concat).collect();
    let (left_mark, right_mark) = (format!("left {left} ◀ "), format!(" ▶ {right} right"));
    let margin = WIDTH.saturating_sub(left_mark.width() + rows[0].width() + right_mark.width()) / 2;
    let body = rows.join(&format!("\n{}", " ".repeat(margin + left_mark.width())));
    format!(
        "{}{}{body}{}",
        " ".repeat(margin),
        style.paint(OPEN_END, &left_mark),
        style.paint(OPEN_END, &right_mark)
    )
}

/// A hand, with a star on each tile that can be played.
pub fn hand(tiles: TileSet, playable: TileSet, style: OutputStyle) -> String {
    let shown: Vec<String> = (tiles.iter())
        .map(|tile| match domino([tile.high(), tile.low()]) {
            face if playable.contains(tile) => style.paint(PLAYABLE, &format!("*{face}")),
            face => format!(" {face}"),
        })
        .collect();
    let row = |tiles: &[String]| format!("{}{}", " ".repeat((WIDTH - 7 * tiles.len()) / 2), tiles.join(" "));
    shown.chunks(HAND_TILES_PER_ROW).map(row).collect::<Vec<_>>().join("\n")
}

fn domino([a, b]: [Pip; 2]) -> String {
    format!("[{a}|{b}]")
}

fn centred(text: &str) -> String {
    format!("{}{text}", " ".repeat(WIDTH.saturating_sub(text.width()) / 2))
}
