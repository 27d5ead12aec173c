//! The standings for a spreadsheet.

use std::fmt::Write;

use super::text::NAME_CHARS;
use crate::arena::bracket::Bracket;
use crate::arena::summary::Summary;

const COLUMNS: &str = "name,games,wins,win_rate,win_rate_low,win_rate_high,elo,elo_low,elo_high,rounds_won,\
                              points_per_round,points_low,points_high,dekabes_rate,block_rate,pass_rate,forfeits";
/// They come last, so that every other column is in the same place in any file.
const KNOCKOUT_COLUMNS: &str = "place,reached";
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The first line of a run's file, and of a knockout's.
pub fn csv_headers() -> [String; 2] {
    [COLUMNS.to_owned(), format!("{COLUMNS},{KNOCKOUT_COLUMNS}")]
}

impl Summary {
    pub fn csv(&self) -> String {
        let progress = self.bracket.as_ref().map(Bracket::progress);
        let [usual, of_knockout] = csv_headers();
        let mut csv = format!("{}\n", if progress.is_some() { of_knockout } else { usual });
        let names = self.names(NAME_CHARS);
        for (index, it) in self.ranked() {
            let figure = |value: f64| if it.games == 0 { String::new() } else { format!("{value:.4}") };
            let with_interval = |value, [low, high]: [f64; 2]| [value, low, high].map(figure).join(",");
            let mut cells = vec![
                as_text(&names[index]),
                it.games.to_string(),
                it.wins.to_string(),
                with_interval(it.win_rate, it.interval),
                with_interval(it.elo, it.elo_interval),
                it.rounds_won.to_string(),
                with_interval(it.points_per_round, it.points_interval),
                [it.dekabes_rate, it.block_rate, it.pass_rate].map(figure).join(","),
                it.forfeits.to_string(),
            ];
            if let Some(progress) = &progress {
                cells.push(progress[index].place().map(|place| place.to_string()).unwrap_or_default());
                cells.push(progress[index].reached());
            }
            let _ = writeln!(csv, "{}", cells.join(","));
        }
        csv
    }
}

/// Quotes alone do not keep a spreadsheet from taking a name for a formula, a number, a boolean or a date.
fn as_text(name: &str) -> String {
    let plain = name.trim_end().to_lowercase();
    let is_date = MONTHS.iter().any(|month| plain.starts_with(month)) && plain.ends_with(char::is_numeric);
    let is_safe = plain.starts_with(char::is_alphabetic) && !is_date && plain.parse::<bool>().is_err();
    format!("\"{}{}\"", if is_safe { "" } else { "'" }, name.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_name_that_could_be_misread_is_guarded() {
        for name in ["=1+1", "007", "1-2", "TRUE", "Jan 5", "sept2", " x"] {
            assert_eq!(super::as_text(name), format!("\"'{name}\""));
        }
        for name in ["Marie", "bot2", "Dédé", "truer"] {
            assert_eq!(super::as_text(name), format!("\"{name}\""));
        }
    }
}
