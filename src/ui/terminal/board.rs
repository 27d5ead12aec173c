//! The table as a seat sees it, in 80 columns.

use unicode_width::UnicodeWidthStr;

use crate::game::{Mode, Pip, Seat, TileSet};
use crate::text::count;
use crate::ui::narration::Narrator;

pub const WIDTH: usize = 80;
const TILES_PER_ROW: usize = 12;
const HAND_TILES_PER_ROW: usize = 9;

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub has_colour: bool,
    pub is_ascii: bool,
}

#[derive(Clone, Copy)]
pub enum Ink {
    Bold = 1,
    Faint = 2,
    Green = 32,
    Yellow = 33,
}

impl Look {
    pub fn paint(self, ink: Ink, text: &str) -> String {
        if self.has_colour { format!("\x1b[{}m{text}\x1b[0m", ink as u8) } else { text.to_owned() }
    }

    /// `text` as it should go to the screen.
    pub fn spell(self, text: &str) -> String {
        let plain = |c: char| match c {
            'è' => 'e',
            '─' => '-',
            '◀' => '<',
            '▶' => '>',
            _ if c.is_ascii() => c,
            _ => '?',
        };
        if self.is_ascii { text.chars().map(plain).collect() } else { text.to_owned() }
    }
}

/// The whole table. Play goes counterclockwise: from us at the bottom to the right, the top and the left.
pub fn board(table: &Narrator, playable: TileSet, look: Look) -> String {
    let others: Vec<Seat> = table.mode.seats_from(table.seat).skip(1).collect();
    let (top, flanks) = match others[..] {
        [right, top, left] => (Some(top), Some((left, right))),
        [right, left] => (None, Some((left, right))),
        _ => (others.first().copied(), None),
    };
    let boneyard =
        if table.mode == Mode::Draw { format!(", boneyard {}", table.boneyard) } else { String::new() };
    let title = format!(
        " Round {}, stake {}{boneyard}, a streak of {} wins ",
        table.round, table.stake, table.rules.target
    );
    let mut rows = vec![look.paint(Ink::Faint, &format!("{title:─^WIDTH$}"))];
    rows.extend(top.into_iter().flat_map(|seat| nameplate(table, seat)).map(|row| centred(&row)));
    if let Some((left, right)) = flanks {
        let apart = |(left, right): (String, String)| {
            format!("{left}{}{right}", " ".repeat(WIDTH.saturating_sub(left.width() + right.width())))
        };
        rows.extend(nameplate(table, left).into_iter().zip(nameplate(table, right)).map(apart));
    }
    rows.retain(|row| !row.trim().is_empty());
    rows.extend([String::new(), line(table, look), String::new()]);
    rows.extend(nameplate(table, table.seat).iter().filter(|row| !row.is_empty()).map(|row| centred(row)));
    rows.push(hand(table.hand, playable, look));
    rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
}

fn nameplate(table: &Narrator, seat: Seat) -> [String; 3] {
    let side = table.mode.side_of(seat);
    let role = match seat {
        _ if table.has_forfeited[seat.index()] => " (forfeited)",
        _ if seat == table.seat => "",
        _ if side == table.mode.side_of(table.seat) => " (partner)",
        _ if seat == table.mode.after(table.seat) && table.mode.seat_count() > 2 => " (next)",
        _ => "",
    };
    let numbers: Vec<String> = table.stuck_on[seat.index()].iter().map(|pip| pip.to_string()).collect();
    let verb = if table.mode == Mode::Draw { "was stuck on" } else { "passed on" };
    [
        format!("{}{role}", table.name(seat)),
        format!("{}, streak {}", count(table.hand_sizes[seat.index()], "tile"), table.streaks[side.index()]),
        if numbers.is_empty() { String::new() } else { format!("{verb} {}", numbers.join(" ")) },
    ]
}

/// The line of play, read like text, with its open ends marked.
fn line(table: &Narrator, look: Look) -> String {
    let Some([left, right]) = table.ends() else { return centred("(the table is empty)") };
    let laid: Vec<String> = table.line.iter().map(|&halves| domino(halves)).collect();
    let rows: Vec<String> = laid.chunks(TILES_PER_ROW).map(<[String]>::concat).collect();
    let (opening, closing) = (format!("left {left} ◀ "), format!(" ▶ {right} right"));
    let margin = WIDTH.saturating_sub(opening.width() + rows[0].width() + closing.width()) / 2;
    let body = rows.join(&format!("\n{}", " ".repeat(margin + opening.width())));
    format!(
        "{}{}{body}{}",
        " ".repeat(margin),
        look.paint(Ink::Yellow, &opening),
        look.paint(Ink::Yellow, &closing)
    )
}

/// A hand, with a star on each tile that can be played.
pub fn hand(tiles: TileSet, playable: TileSet, look: Look) -> String {
    let shown: Vec<String> = (tiles.iter())
        .map(|tile| match domino([tile.high(), tile.low()]) {
            face if playable.contains(tile) => look.paint(Ink::Green, &format!("*{face}")),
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

/// Each line of `text`, broken at spaces to fit the screen.
pub fn wrapped(text: &str) -> String {
    let mut rows: Vec<String> = Vec::new();
    for line in text.split('\n') {
        let mut row = String::new();
        for word in line.split_inclusive(' ') {
            if row.width() + word.trim_end().width() > WIDTH && !row.trim().is_empty() {
                rows.push(std::mem::replace(&mut row, "  ".to_owned()).trim_end().to_owned());
            }
            row += word;
        }
        rows.push(row);
    }
    rows.join("\n")
}
