//! Tiles as blocks of characters, and rows of such blocks.

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use super::style::OutputStyle;
use crate::game::Pip;

const LAST_PLAY: Style = AnsiColor::Cyan.on_default().bold();
const PLAYABLE: Style = AnsiColor::Green.on_default();
/// Where each number's pips are on a half that lies flat, as cells of a 3 by 3 grid in reading order.
const PIPS: [&[usize]; 7] =
    [&[], &[4], &[2, 6], &[2, 4, 6], &[0, 2, 6, 8], &[0, 2, 4, 6, 8], &[0, 1, 2, 6, 7, 8]];

const LIGHT: Frame =
    Frame {
        edge: "─", side: "│", top: ["┌", "┬", "┐"], middle: ["├", "┤"], bottom: ["└", "┴", "┘"]
    };
const HEAVY: Frame =
    Frame {
        edge: "━", side: "┃", top: ["┏", "┳", "┓"], middle: ["┣", "┫"], bottom: ["┗", "┻", "┛"]
    };

/// The characters of a tile's outline.
struct Frame {
    edge: &'static str,
    side: &'static str,
    top: [&'static str; 3],
    middle: [&'static str; 2],
    bottom: [&'static str; 3],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TileSize {
    /// Pips with a space between them.
    Wide,
    /// Pips.
    Narrow,
    /// `[6|3]`, with doubles crosswise.
    Small,
    /// `[6|3]`, on one row.
    Flat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    None,
    LastPlay,
    Playable,
}

/// Rows that are all as wide as each other.
#[derive(Clone)]
pub struct Block(Vec<String>);

impl Block {
    pub fn of_text(text: String) -> Self {
        Self(vec![text])
    }

    pub fn width(&self) -> usize {
        display_width(&self.0[0])
    }

    /// Row `row` of a band that is `height` rows high, with this block in the middle of it.
    fn row_in(&self, row: usize, height: usize) -> String {
        let own = row.checked_sub((height - self.0.len()) / 2).and_then(|row| self.0.get(row));
        own.cloned().unwrap_or_else(|| " ".repeat(self.width()))
    }
}

/// A tile of the line, with its left half first.
pub fn laid_tile([a, b]: [Pip; 2], size: TileSize, mark: Mark, style: OutputStyle) -> Block {
    let is_heavy = mark == Mark::LastPlay;
    let rows = match size {
        TileSize::Wide | TileSize::Narrow => with_pips([a, b], size, a == b, is_heavy),
        TileSize::Small if a == b && is_heavy => vec![format!("┏{a}┓"), "┣━┫".to_owned(), format!("┗{a}┛")],
        TileSize::Small if a == b => vec![format!("┌{a}┐"), "├─┤".to_owned(), format!("└{a}┘")],
        _ if is_heavy => vec![format!("{{{a}|{b}}}")],
        _ => vec![format!("[{a}|{b}]")],
    };
    painted(rows, mark, style)
}

/// A tile of a hand, with a star if it can be played.
pub fn held_tile([a, b]: [Pip; 2], size: TileSize, mark: Mark, style: OutputStyle) -> Block {
    let star = if mark == Mark::Playable { '*' } else { ' ' };
    if matches!(size, TileSize::Small | TileSize::Flat) {
        return painted(vec![format!("{star}[{a}|{b}]")], mark, style);
    }
    let mut rows = with_pips([a, b], size, false, false);
    let width = display_width(&rows[0]);
    rows.push(format!("{:^width$}", format!("{star}{a}-{b} ")));
    painted(rows, mark, style)
}

fn painted(rows: Vec<String>, mark: Mark, style: OutputStyle) -> Block {
    let paint = |row: String| match mark {
        Mark::None => row,
        Mark::LastPlay => style.paint(LAST_PLAY, &row),
        Mark::Playable => style.paint(PLAYABLE, &row),
    };
    Block(rows.into_iter().map(paint).collect())
}

fn with_pips([a, b]: [Pip; 2], size: TileSize, is_crosswise: bool, is_heavy: bool) -> Vec<String> {
    let half = |pip: Pip, row: usize| {
        let cell = |column: usize| if is_crosswise { 3 * column + 2 - row } else { 3 * row + column };
        let dots = [0, 1, 2].map(|column| if PIPS[pip.index()].contains(&cell(column)) { "●" } else { " " });
        dots.join(if size == TileSize::Wide { " " } else { "" })
    };
    let frame = if is_heavy { &HEAVY } else { &LIGHT };
    let side = frame.side;
    let edge = frame.edge.repeat(half(a, 0).chars().count());
    let [top_left, top_middle, top_right] = frame.top;
    let [bottom_left, bottom_middle, bottom_right] = frame.bottom;
    let mut rows = Vec::new();
    if is_crosswise {
        let upright = |pip: Pip| [0, 1, 2].map(|row| format!("{side}{}{side}", half(pip, row)));
        rows.push([top_left, top_right].join(&edge));
        rows.extend(upright(a));
        rows.push(frame.middle.join(&edge));
        rows.extend(upright(b));
        rows.push([bottom_left, bottom_right].join(&edge));
    } else {
        rows.push([top_left, top_middle, top_right].join(&edge));
        rows.extend([0, 1, 2].map(|row| format!("{side}{}{side}{}{side}", half(a, row), half(b, row))));
        rows.push([bottom_left, bottom_middle, bottom_right].join(&edge));
    }
    rows
}

/// The blocks in order, cut into bands that are at most `width` wide with `gap` between neighbours.
pub fn bands(blocks: impl IntoIterator<Item = Block>, width: usize, gap: usize) -> Vec<Vec<Block>> {
    let mut bands: Vec<Vec<Block>> = Vec::new();
    for block in blocks {
        match bands.last_mut() {
            Some(band) if band_width(band, gap) + gap + block.width() <= width => band.push(block),
            _ => bands.push(vec![block]),
        }
    }
    bands
}

pub fn band_width(band: &[Block], gap: usize) -> usize {
    band.iter().map(|block| block.width() + gap).sum::<usize>().saturating_sub(gap)
}

/// The rows of one band, after a `margin`.
pub fn band_rows(band: &[Block], margin: usize, gap: usize) -> Vec<String> {
    let height = band.iter().map(|block| block.0.len()).max().unwrap_or(0);
    let row = |row: usize| {
        band.iter().map(|block| block.row_in(row, height)).collect::<Vec<_>>().join(&" ".repeat(gap))
    };
    (0..height).map(|number| format!("{}{}", " ".repeat(margin), row(number))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_half_has_as_many_pips_as_its_number_and_only_a_double_is_crosswise() {
        for halves @ [a, b] in Pip::all().flat_map(|a| Pip::all().map(move |b| [a, b])) {
            for size in [TileSize::Wide, TileSize::Narrow] {
                let Block(rows) = laid_tile(halves, size, Mark::None, OutputStyle::default());
                let pips_in = |cell: usize| -> usize {
                    rows.iter().filter_map(|row| Some(row.split('│').nth(cell)?.matches('●').count())).sum()
                };
                let expected = if a == b { (9, 2 * a.index(), 0) } else { (5, a.index(), b.index()) };
                assert_eq!((rows.len(), pips_in(1), pips_in(2)), expected);
            }
        }
    }
}
