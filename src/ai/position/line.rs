//! Prints a position as the shortest line that reads back the same.

use std::fmt;
use std::num::NonZeroU32;

use super::Position;
use super::score::earliest_round;
use crate::game::{Action, End, Ends, Move, Moves, Turn};

/// The line for `turn`. It leaves out each part that has its default, and each `l` or `r` that is the only choice.
pub fn position_line(turn: &Turn) -> String {
    let (mode, score, opener) = (turn.mode(), turn.public.score, turn.first_play().0);
    let has_streak = score.streaks.iter().any(|&streak| streak > 0);
    let is_earliest_round = turn.round() == earliest_round(turn.rules(), &score);
    let parts = [
        part("hand", turn.hand().iter()),
        part("moves", steps(turn)),
        part("opener", (opener.index() != 0).then_some(opener)),
        part("streaks", score.streaks.iter().filter(|_| has_streak)),
        part("stake", (score.stake != 1).then_some(score.stake)),
        part("round", (!is_earliest_round).then_some(turn.round())),
        part("forfeited", mode.seats().filter(|&seat| turn.has_forfeited(seat))),
        turn.rules().changes().iter().map(|rule| part("rule", [rule])).collect(),
    ];
    format!("{mode}{}", parts.concat())
}

/// A move as a position has it: `6-3`, or `6-3l` if the tile could go on either of `ends`.
fn move_word(Move { tile, end }: Move, ends: Ends) -> String {
    let fits_both = ends.is_some_and(|ends| Moves::fitting(ends).within(tile.into()).len() == 2);
    match end {
        _ if !fits_both => tile.to_string(),
        End::Left => format!("{tile}l"),
        End::Right => format!("{tile}r"),
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |moves: Moves| moves.iter().map(|it| move_word(it, self.turn.ends()));
        let (best, avoid) = (part("best", words(self.best)), part("avoid", words(self.avoid)));
        let seed = part("seed", NonZeroU32::new(self.turn.seed()));
        write!(f, "{}{seed}{best}{avoid}", position_line(&self.turn))
    }
}

/// `; NAME VALUE...`, or nothing if there is no value.
fn part(name: &str, values: impl IntoIterator<Item: fmt::Display>) -> String {
    let values: String = values.into_iter().map(|value| format!(" {value}")).collect();
    if values.is_empty() { values } else { format!("; {name}{values}") }
}

fn steps(turn: &Turn) -> impl Iterator<Item = String> {
    let mut ends = None;
    turn.history().map(move |action| match action {
        Action::Play { tile, end, .. } => {
            let (played, before) = (Move { tile, end }, ends);
            ends = Some(played.leaves(before));
            move_word(played, before)
        }
        Action::Draw { tile: Some(tile), .. } => format!("draw:{tile}"),
        Action::Draw { tile: None, .. } => "draw".to_owned(),
        Action::Pass { .. } => "pass".to_owned(),
    })
}
