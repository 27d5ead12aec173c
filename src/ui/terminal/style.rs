//! Colour, ASCII and word wrap.

use anstyle::Style;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

pub const WIDTH: usize = 80;

/// What the output may contain.
#[derive(Clone, Copy, Default)]
pub struct OutputStyle {
    pub has_colour: bool,
    pub is_ascii: bool,
}

impl OutputStyle {
    pub fn paint(self, style: Style, text: &str) -> String {
        if self.has_colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    /// `text`, with anything outside ASCII replaced if the output is limited to that.
    pub fn transliterate(self, text: &str) -> String {
        let ascii = |c: char| match c {
            'è' => 'e',
            '─' => '-',
            '◀' => '<',
            '▶' => '>',
            _ if c.is_ascii() => c,
            _ => '?',
        };
        if self.is_ascii { text.chars().map(ascii).collect() } else { text.to_owned() }
    }
}

/// Each line of `text`, broken at spaces to fit the screen.
pub fn wrapped(text: &str) -> String {
    let options = Options::new(WIDTH)
        .subsequent_indent("  ")
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    let wrap_line = |line: &str| {
        let (indent, words) = line.split_at(line.len() - line.trim_start_matches(' ').len());
        textwrap::fill(words, options.clone().initial_indent(indent))
    };
    text.split('\n').map(wrap_line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spaces_break_a_line_and_colour_takes_no_room() {
        let (start, long_word) = ("x".repeat(WIDTH - 3), "x".repeat(WIDTH));
        assert_eq!(wrapped(&format!("\n{start} 6-3\nnext")), format!("\n{start}\n  6-3\nnext"));
        assert_eq!(wrapped(&format!("  {long_word} end")), format!("  {long_word}\n  end"));
        let bold = format!("\x1b[1m{start}\x1b[0m\x07 ok");
        assert_eq!(wrapped(&bold), bold);
    }
}
