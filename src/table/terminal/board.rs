//! The table as a seat sees it, in the room that the output has.

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use super::style::OutputStyle;
use super::tile_drawing::{Block, Mark, TileSize, band_rows, band_width, bands, held_tile, laid_tile};
use crate::game::{End, Mode, Move, PublicState, Seat, SeatState, Tile, TileSet};
use crate::language::tr;
use crate::table::narration::Narrator;

const TITLE: Style = Style::new().dimmed();
const OPEN_END: Style = AnsiColor::Yellow.on_default();
const HINTED_END: Style = AnsiColor::Green.on_default().bold();
const SEATS: [AnsiColor; 4] = [AnsiColor::Cyan, AnsiColor::Red, AnsiColor::Green, AnsiColor::Magenta];
const BANNER: Style = AnsiColor::Yellow.on_default().bold();
/// The sizes of the line's tiles and of the hand's, in the order in which they are tried.
const SIZES: [(TileSize, TileSize); 4] = [
    (TileSize::Wide, TileSize::Wide),
    (TileSize::Narrow, TileSize::Narrow),
    (TileSize::Small, TileSize::Narrow),
    (TileSize::Small, TileSize::Flat),
];
/// In less than this, the names of the ends go under the line instead of beside it.
const WIDTH_FOR_END_NAMES: usize = 60;
/// A wider table would put the side seats far from the tiles.
const MAX_WIDTH: usize = 120;

/// The whole table, with the largest tiles that fit a terminal. Play goes counterclockwise: from this seat at the
/// bottom to the right, the top and the left.
pub fn board(narrator: &Narrator, playable: TileSet, style: OutputStyle) -> String {
    let state = narrator.state();
    let style = narrowed(style);
    let above = [title(state, style), other_seats(narrator, style)].concat();
    let own_label = centred_label(narrator, state.seat, style);
    let with_sizes = |(line_size, hand_size): (TileSize, TileSize)| {
        let gap = if line_size == TileSize::Flat { vec![String::new()] } else { Vec::new() };
        let line = line(state, line_size, None, style);
        let hand = hand_rows(state.hand, playable, hand_size, style);
        [&above[..], &gap, &line, &gap, &own_label, &hand].concat()
    };
    // Two rows are left for the prompt and a line above it.
    let fitting =
        style.height.and_then(|height| SIZES.into_iter().map(with_sizes).find(|it| it.len() + 2 <= height));
    joined(&fitting.unwrap_or_else(|| with_sizes((TileSize::Flat, TileSize::Flat))))
}

/// A hand, with a star on each tile that can be played.
pub fn hand(tiles: TileSet, playable: TileSet, style: OutputStyle) -> String {
    let size = if style.height.is_some() { TileSize::Narrow } else { TileSize::Flat };
    joined(&hand_rows(tiles, playable, size, narrowed(style)))
}

/// The line and the hand, with a star on the move's tile and on its end.
pub fn marked_move(state: &SeatState, marked: Move, style: OutputStyle) -> String {
    let style = narrowed(style);
    let line = line(state, TileSize::Flat, Some(marked.end), style);
    joined(&[line, hand_rows(state.hand, marked.tile.into(), TileSize::Flat, style)].concat())
}

pub fn banner(cry: &str, style: OutputStyle) -> String {
    let style = narrowed(style);
    let letters: Vec<String> = cry.to_uppercase().replace(' ', "").chars().map(String::from).collect();
    let cry = format!("  ★  {}  ★  ", letters.join(" "));
    let edge = "━".repeat(display_width(&cry));
    let rows = [format!("┏{edge}┓"), format!("┃{cry}┃"), format!("┗{edge}┛")];
    joined(&rows.map(|row| centred(&style.paint(BANNER, &row), style)))
}

fn narrowed(style: OutputStyle) -> OutputStyle {
    OutputStyle { width: style.width.min(MAX_WIDTH), ..style }
}

fn title(state: &SeatState, style: OutputStyle) -> Vec<String> {
    let PublicState { mode, rules, round, score, .. } = state.public;
    let mut parts = vec![tr!("board-round", round, stake = score.stake)];
    parts.extend((mode == Mode::Draw).then(|| tr!("board-boneyard", boneyard = state.boneyard())));
    let whole = format!("─ {}, {} ─", parts.join(", "), tr!("board-target", target = rules.target));
    let title =
        style.transliterate(&if style.fits(&whole) { whole } else { format!(" {} ", parts.join(", ")) });
    vec![style.paint(TITLE, &format!("{title:─^0$}", style.width))]
}

fn other_seats(narrator: &Narrator, style: OutputStyle) -> Vec<String> {
    let state = narrator.state();
    let others: Vec<Seat> = state.public.mode.seats_from(state.seat).skip(1).collect();
    let (top, left_and_right) = match others[..] {
        [right, top, left] => (Some(top), Some([left, right])),
        [right, left] => (None, Some([left, right])),
        _ => (others.first().copied(), None),
    };
    let mut rows: Vec<String> =
        top.into_iter().flat_map(|seat| centred_label(narrator, seat, style)).collect();
    if let Some(seats) = left_and_right {
        rows.extend(facing_labels(seats.map(|seat| seat_label(narrator, seat, style)), style));
    }
    rows.retain(|row| !row.trim().is_empty());
    rows
}

/// One at each edge: side by side if they fit, or else the right one under the left.
fn facing_labels([left, right]: [[String; 3]; 2], style: OutputStyle) -> Vec<String> {
    let room =
        |left: &str, right: &str| style.width.saturating_sub(display_width(left) + display_width(right));
    let at_edges = |left: &str, right: &str| format!("{left}{}{right}", " ".repeat(room(left, right)));
    if left.iter().zip(&right).all(|(left, right)| room(left, right) >= 2) {
        return left.iter().zip(&right).map(|(left, right)| at_edges(left, right)).collect();
    }
    let [left, right] = [left, right].map(|label| style.hang("", &label.join("\n"), 0));
    left.lines().map(String::from).chain(right.lines().map(|row| at_edges("", row))).collect()
}

/// A terminal's rows are better spent on tiles, so there it takes one row if it can.
fn centred_label(narrator: &Narrator, seat: Seat, style: OutputStyle) -> Vec<String> {
    let parts: Vec<String> =
        seat_label(narrator, seat, style).into_iter().filter(|it| !it.is_empty()).collect();
    let one_row = parts.join(", ");
    let text = if style.height.is_some() && style.fits(&one_row) { one_row } else { parts.join("\n") };
    style.hang("", &text, 0).lines().map(|row| centred(row, style)).collect()
}

/// A seat's name, its tile count and streak, and the numbers that it was stuck on.
fn seat_label(narrator: &Narrator, seat: Seat, style: OutputStyle) -> [String; 3] {
    let state = narrator.state();
    let mode = state.public.mode;
    let side = mode.side_of(seat);
    let role = match seat {
        _ if state.has_forfeited(seat) => Some("role-forfeited"),
        _ if seat == state.seat || narrator.own_seat().is_none() => None,
        _ if side == mode.side_of(state.seat) => Some("role-partner"),
        _ if seat == mode.after(state.seat) && mode.seat_count() > 2 => Some("role-next"),
        _ => None,
    };
    let mut notes = Vec::from_iter(narrator.bot_at(seat).map(String::from));
    notes.extend(role.map(|id| tr!(id)));
    let mut name = narrator.name(seat);
    if !notes.is_empty() {
        name += &format!(" ({})", notes.join(", "));
    }
    let tiles = tr!("tile-count", count = state.hand_size(seat));
    let status = tr!("seat-status", tiles, streak = state.streak(side));
    let [name, status, stuck_on] =
        [name, status, narrator.stuck_on(seat)].map(|row| style.transliterate(&row));
    [style.paint(SEATS[seat.index()].on_default(), &name), status, stuck_on]
}

/// The line of play, in rows from left to right, with its open ends named.
fn line(state: &SeatState, size: TileSize, marked: Option<End>, style: OutputStyle) -> Vec<String> {
    let Some([left, right]) = state.ends() else { return vec![centred(&tr!("table-is-empty"), style)] };
    let last_played = state.last_played().filter(|_| style.height.is_some());
    let tiles = state.line().into_iter().map(|halves @ [a, b]| {
        let mark = if last_played == Some(Tile::new(a, b)) { Mark::LastPlay } else { Mark::None };
        laid_tile(halves, size, mark, style)
    });
    let name = |end: End, name: String| match marked == Some(end) {
        true => style.paint(HINTED_END, &format!("*{name}*")),
        false => style.paint(OPEN_END, &name),
    };
    let names = [
        [name(End::Left, format!("{} {left}", tr!("left"))), style.paint(OPEN_END, " ◀ ")].concat(),
        [style.paint(OPEN_END, " ▶ "), name(End::Right, format!("{right} {}", tr!("right")))].concat(),
    ];
    let are_beside = matches!(size, TileSize::Small | TileSize::Flat) && style.width >= WIDTH_FOR_END_NAMES;
    let [before, after] = if are_beside { names.clone() } else { Default::default() }.map(Block::of_text);
    let room = style.width - before.width() - after.width();
    let mut bands = bands(tiles, room, 0);
    let margin = (room - bands.iter().map(|band| band_width(band, 0)).max().unwrap_or(0)) / 2;
    let indent = before.width();
    bands[0].insert(0, before);
    bands.last_mut().expect("a tile has been played").push(after);
    let mut rows = band_rows(&bands[0], margin, 0);
    for band in &bands[1..] {
        rows.extend(band_rows(band, margin + indent, 0));
    }
    if !are_beside {
        rows.push(centred(&names.concat(), style));
    }
    rows
}

fn hand_rows(tiles: TileSet, playable: TileSet, size: TileSize, style: OutputStyle) -> Vec<String> {
    let blocks = tiles.iter().map(|tile| {
        let mark = if playable.contains(tile) { Mark::Playable } else { Mark::None };
        held_tile([tile.high(), tile.low()], size, mark, style)
    });
    let centred_band =
        |band: &Vec<Block>| band_rows(band, (style.width - band_width(band, 1)).saturating_sub(1) / 2, 1);
    bands(blocks, style.width, 1).iter().flat_map(centred_band).collect()
}

fn centred(text: &str, style: OutputStyle) -> String {
    format!("{}{text}", " ".repeat(style.width.saturating_sub(display_width(text)) / 2))
}

fn joined(rows: &[String]) -> String {
    rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, GameRng, GameStart, Rules, SeatEvent, Seed};
    use crate::language::Language;

    #[test]
    fn every_board_fits_its_width_and_splits_no_tile() {
        let names = ["ana", "Marie-Françoise_Sœurette", "smart (built-in)", "smart (built-in)"];
        for (number, &mode) in (1..).zip(Mode::ALL) {
            let players = names[..mode.seat_count()].iter().map(ToString::to_string).collect();
            let start = GameStart::new(1, mode, Rules { max_rounds: 2, ..Rules::default() }, players);
            let (mut rng, mut events) = (GameRng::new(Seed(number).into(), 1, 1, None), Vec::new());
            let mut game = Game::start(start, |event| events.push(event.clone()));
            while game.advance(&mut rng, |event| events.push(event.clone())).is_some() {
                game.play(game.legal().pick(game.turn_seed()).into(), |event| events.push(event.clone()))
                    .unwrap();
            }
            let mut narrator = Narrator::in_second_person();
            for (step, event) in events.iter().enumerate() {
                narrator.observe(&SeatEvent::of(event, Seat::default()));
                for (width, height) in [40, 50, 61, 80, 120]
                    .into_iter()
                    .zip([None, Some(24), Some(60)].repeat(3).split_off(step % 3))
                {
                    let style =
                        OutputStyle { width, height, is_ascii: step % 2 == 0, has_colour: step % 5 == 0 };
                    let drawn =
                        Language::ALL[step / 3 % 3].use_in(|| board(&narrator, narrator.state().hand, style));
                    assert!(style.fits(&style.transliterate(&drawn)), "{width}:\n{drawn}");
                    if height.is_none() {
                        let tiles = narrator.state().line().len() + narrator.state().hand.len();
                        assert_eq!(drawn.matches('|').count(), tiles, "{drawn}");
                    }
                }
            }
        }
    }
}
