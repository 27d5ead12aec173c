//! Text in aligned columns.

use unicode_width::UnicodeWidthStr;

/// The first `left_columns` are flush left, the rest flush right.
pub fn columns(rows: &[Vec<String>], left_columns: usize) -> String {
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let widths: Vec<usize> = (0..count).filter_map(widest).collect();
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let gap = " ".repeat(widths[column] - cell.width());
            line += &if column < left_columns { format!("{cell}{gap}  ") } else { format!("{gap}{cell}  ") };
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
