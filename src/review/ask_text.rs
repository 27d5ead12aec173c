//! A position and the bots' answers to it, as text.

use super::ask::{Answer, Question};
pub use super::bot_text::note_lines;
use super::bot_text::ranking;
use crate::ai::Graded;
use crate::table::narration::Narrator;
use crate::table::terminal::board::board;
use crate::table::terminal::style::OutputStyle;

/// The board, and the position's line.
pub fn question(question: &Question) -> String {
    let turn = &question.turn;
    let mut narrator = Narrator::default();
    // The first event has the seats' names.
    narrator.observe(&question.events()[0]);
    let narrator = narrator.at(turn);
    format!("{}\n\n{}\n", board(&narrator, turn.legal().tiles(), OutputStyle::default()), turn.position())
}

/// What a bot did, as the rest of a sentence that starts with its name.
pub fn deed(answer: &Answer) -> String {
    let played = answer.chosen.map(|chosen| format!("plays {chosen}"));
    let forfeit = answer.forfeit.as_ref().map(|it| format!("forfeits ({}): {}", it.reason, it.detail));
    played.or(forfeit).unwrap_or_default()
}

/// A bot's note, its prints and any advice on its forfeit, as lines that start with `indent`.
pub fn details(answer: &Answer, indent: &str) -> String {
    let prints = answer.prints.lines().map(|line| format!("{indent}| {line}\n"));
    let advice = answer.forfeit.iter().filter_map(|it| Some(format!("{indent}{}\n", it.advice.as_ref()?)));
    [note_lines(answer.note.as_ref(), indent)].into_iter().chain(prints).chain(advice).collect()
}

/// The expert's ranking, with each bot's name beside its move.
pub fn ranking_with_bots(moves: &[Graded], answers: &[(&str, Answer)]) -> String {
    let with_names = |(row, graded): (&str, &Graded)| {
        let choosers = answers.iter().filter(|(_, answer)| answer.chosen == Some(graded.candidate));
        let names: Vec<&str> = choosers.map(|&(name, _)| name).collect();
        if names.is_empty() { format!("{row}\n") } else { format!("{row}  <- {}\n", names.join(", ")) }
    };
    let rows: String = ranking(moves, None).lines().zip(moves).map(with_names).collect();
    format!("The expert's ranking, by the chance to win the game:\n{rows}")
}
