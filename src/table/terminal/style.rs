//! The size of the output, colour, ASCII and word wrap.

use anstyle::Style;
use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use crate::game::Note;
use crate::sys::terminal;
use crate::text::columns::columns;

const USUAL_WIDTH: usize = 80;
const MIN_WIDTH: usize = 40;
/// French puts a space before these, and a line must not break there.
const SPACED_MARKS: [&str; 5] = [":", ";", "?", "!", "%"];

/// What the output may contain, and how much room it has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct OutputStyle {
    pub has_colour: bool,
    pub is_ascii: bool,
    pub width: usize,
    /// `None` unless the output is a terminal.
    pub height: Option<usize>,
}

impl Default for OutputStyle {
    fn default() -> Self {
        Self { has_colour: false, is_ascii: false, width: USUAL_WIDTH, height: None }
    }
}

impl OutputStyle {
    /// That of stdout at this moment. A pipe is as wide as `COLUMNS` says.
    pub fn of_stdout(is_ascii: bool) -> Self {
        let size = terminal::size();
        let width = size.map(|(width, _)| width).or_else(|| std::env::var("COLUMNS").ok()?.parse().ok());
        Self {
            has_colour: terminal::is_screen() && !terminal::is_dumb() && !anstyle_query::no_color(),
            is_ascii,
            width: width.unwrap_or(USUAL_WIDTH).clamp(MIN_WIDTH, 1000),
            height: terminal::is_screen().then(|| size.map_or(24, |(_, height)| height)),
        }
    }

    pub fn paint(self, style: Style, text: &str) -> String {
        if self.has_colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    /// `text`, with anything outside ASCII replaced if the output is limited to that.
    pub fn transliterate(self, text: &str) -> String {
        if !self.is_ascii {
            return text.to_owned();
        }
        let mut ascii = String::new();
        for c in text.chars() {
            match c {
                _ if c.is_ascii() => ascii.push(c),
                // These are parts of drawings, so each must stay one column wide.
                '─' => ascii.push('-'),
                '━' => ascii.push('='),
                '│' => ascii.push('|'),
                '┃' | '█' => ascii.push('#'),
                '┌'..='╋' => ascii.push('+'),
                '●' => ascii.push('o'),
                '★' => ascii.push('*'),
                '◀' => ascii.push('<'),
                '▶' => ascii.push('>'),
                _ => {
                    ascii.push_str(deunicode::deunicode_char(c).unwrap_or("?").trim_matches(char::is_control))
                }
            }
        }
        ascii
    }

    /// Each line of `text`, broken at spaces to fit.
    pub fn wrap(self, text: &str) -> String {
        let wrap_line = |line: &str| {
            let (indent, words) = line.split_at(line.len() - line.trim_start_matches(' ').len());
            self.hang(indent, words, 2)
        };
        text.split('\n').map(wrap_line).collect::<Vec<_>>().join("\n")
    }

    /// `words` after `lead`, broken at spaces, with the later lines indented by `indent`.
    pub fn hang(self, lead: &str, words: &str, indent: usize) -> String {
        let (lead, indent) = (self.transliterate(lead), " ".repeat(indent));
        let options = Options::new(self.width)
            .initial_indent(&lead)
            .subsequent_indent(&indent)
            .break_words(false)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(WrapAlgorithm::FirstFit);
        let tie = |text: String, mark: &&str| text.replace(&format!(" {mark}"), &format!("\u{a0}{mark}"));
        textwrap::fill(&SPACED_MARKS.iter().fold(self.transliterate(words), tie), options)
            .replace('\u{a0}', " ")
    }

    /// A bot's note, wrapped. Every line is marked, so that none can pass for one of ours.
    pub fn quote(self, note: &Note, indent: &str) -> String {
        let mark = format!("{indent}> ");
        let narrower = Self { width: self.width - mark.len(), ..self };
        let wrapped: Vec<String> = note.text().lines().map(|line| narrower.hang("", line, 0)).collect();
        let marked = |line: &str| format!("{mark}{line}").trim_end().to_owned();
        wrapped.join("\n").lines().map(marked).collect::<Vec<_>>().join("\n")
    }

    /// Aligned columns. If they are too wide, those numbered in `optional` are left out, first to last, until they fit.
    pub fn table(self, rows: &[Vec<String>], left_columns: usize, optional: &[usize]) -> String {
        let without = |dropped: &[usize]| {
            let kept = |row: &Vec<String>| {
                let cells = row.iter().enumerate().filter(|(column, _)| !dropped.contains(column));
                cells.map(|(_, cell)| self.transliterate(cell)).collect()
            };
            let left_columns = left_columns - dropped.iter().filter(|&&column| column < left_columns).count();
            columns(&rows.iter().map(kept).collect::<Vec<_>>(), left_columns)
        };
        let mut narrower = (0..optional.len()).map(|count| without(&optional[..count]));
        narrower.find(|text| self.fits(text)).unwrap_or_else(|| without(optional))
    }

    pub fn fits(self, text: &str) -> bool {
        text.lines().all(|line| display_width(line) <= self.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spaces_break_a_line_and_colour_takes_no_room() {
        let (style, start, long_word) = (OutputStyle::default(), "x".repeat(77), "x".repeat(80));
        assert_eq!(style.wrap(&format!("\n{start} 6-3\nnext")), format!("\n{start}\n  6-3\nnext"));
        assert_eq!(style.wrap(&format!("  {long_word} end")), format!("  {long_word}\n  end"));
        assert_eq!(style.wrap(&format!("{start} où ?")), format!("{start}\n  où ?"));
        let bold = format!("\x1b[1m{start}\x1b[0m\x07 ok");
        assert_eq!(style.wrap(&bold), bold);
    }

    #[test]
    fn ascii_keeps_the_letters() {
        let style = OutputStyle { is_ascii: true, ..OutputStyle::default() };
        assert_eq!(style.transliterate("Dédé, Sœur Françoise ┌●┐"), "Dede, Soeur Francoise +o+");
    }
}
