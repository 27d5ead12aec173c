//! The text of `help`.

use super::command::Keyword;
use super::style::OutputStyle;
use crate::language::tr;

pub fn help(keywords: &[Keyword], style: OutputStyle) -> String {
    let width = 1 + keywords.iter().map(|it| it.word().chars().count()).max().unwrap_or(0);
    let row = |it: &Keyword| {
        style.hang(&format!("  {:<width$}", it.word()), &tr!(&format!("help-{it}")), 2 + width)
    };
    std::iter::once(style.wrap(&tr!("how-to-play")))
        .chain(keywords.iter().map(row))
        .collect::<Vec<_>>()
        .join("\n")
}
