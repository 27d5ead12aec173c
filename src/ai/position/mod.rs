//! A position: one line of text that says what a seat knows when it must play.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use self::parts::Parts;
use self::score::earliest_round;
use crate::game::{Action, Attempt, End, Ends, Move, Moves, Turn, with_ends};

mod hidden;
mod moves;
mod parts;
mod score;

/// A position that some deal could give. It prints as its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// Its seed is 0 unless the line gives one.
    pub turn: Turn<'static>,
    /// If there are any, a bot under test must play one of these.
    pub best: Moves,
    /// A bot under test must play none of these.
    pub avoid: Moves,
}

impl Position {
    /// Whether it has moves to play or to avoid. Without them, it tests only that a bot does not forfeit.
    pub fn judges_moves(&self) -> bool {
        !self.best.is_empty() || !self.avoid.is_empty()
    }

    /// Whether `chosen` passes the test that `best` and `avoid` make.
    pub fn accepts(&self, chosen: Move) -> bool {
        (self.best.is_empty() || self.best.contains(chosen)) && !self.avoid.contains(chosen)
    }
}

/// Why a position was refused. It prints as the reason.
///
/// ```
/// use dekabes::Turn;
///
/// let error = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 5-4").unwrap_err();
/// assert_eq!(error.to_string(), "move 2 (seat 1): 5-4 matches neither end: they show 6 and 6");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct PositionError {
    reason: String,
}

impl Turn<'_> {
    /// The turn that a one-line position describes, for testing a bot.
    ///
    /// Parts are separated by `;`. Letter case, spacing, commas between entries, and the order of a tile's numbers are free.
    ///
    /// | part | meaning |
    /// |---|---|
    /// | the mode | First, and required. |
    /// | `hand` | Required. The tiles held now, by the seat whose turn it is after `moves`. |
    /// | `moves` | The round so far: a tile, with `l` or `r` if it fits both ends; `pass`; `draw` for a rival's draw; `draw:5-3` for one's own. |
    /// | `opener N` | The seat that made the first move (0). |
    /// | `streaks N N` | One for each side (all 0). |
    /// | `stake N` | Above 1 after a tie (1). |
    /// | `rule KEY=VALUE` | A house rule, as for `--rule`. Repeatable. |
    /// | `round N` | The round's number (the earliest that could have these streaks and this stake). |
    /// | `forfeited N` | The seats that have forfeited (none). |
    /// | `seed N` | The turn's [seed](Turn::seed) (0). |
    /// | `best`, `avoid` | Lists of legal moves. They are checked, and are no part of the turn. |
    ///
    /// As in a game, the opening tile's higher number is the left end, and a play on two equal ends goes on the
    /// left. The turn is in game 1, with no clock.
    ///
    /// ```
    /// use dekabes::Turn;
    ///
    /// let turn = Turn::from_position(
    ///     "draw; hand 5-4 4-0 3-1 2-2 2-1 0-0; moves 6-6 6-1l draw draw 6-5r; opener 1; streaks 0 2",
    /// )?;
    /// assert_eq!(turn.legal().to_string(), "5-4 right, 3-1 left or 2-1 left");
    /// assert_eq!((turn.hand_size(turn.next()), turn.boneyard()), (7, 12));
    /// # Ok::<(), dekabes::PositionError>(())
    /// ```
    ///
    /// # Errors
    /// If the line cannot be read, if no deal could give it, or if the seat has no move to choose.
    pub fn from_position(line: &str) -> Result<Turn<'static>, PositionError> {
        line.parse().map(|position: Position| position.turn)
    }

    /// This turn as the shortest line that [`Turn::from_position`] reads. It has only what the seat knows, and no seed.
    ///
    /// ```
    /// let turn = dekabes::Turn::from_position("Teams; moves 6-6 2-6 left pass; hand 0-1 1-1 2-0 3-2 4-1 5-5 6-3")?;
    /// assert_eq!(turn.position(), "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2 pass");
    /// # Ok::<(), dekabes::PositionError>(())
    /// ```
    pub fn position(&self) -> String {
        position_line(self)
    }
}

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(line: &str) -> Result<Self, PositionError> {
        read(line).map_err(|reason| PositionError { reason })
    }
}

fn read(line: &str) -> Result<Position, String> {
    let parts = Parts::parse(line)?;
    let mut turn = moves::replay(&parts, score::state_at_deal(&parts)?)?;
    turn.own.seed = parts.seed;
    hidden::check_some_deal_fits(&turn)?;
    let best = legal_moves(&turn, "best", &parts.best)?;
    let avoid = legal_moves(&turn, "avoid", &parts.avoid)?;
    match best.iter().find(|&it| avoid.contains(it)) {
        Some(both) => Err(format!("{both} is in both `best` and `avoid`")),
        None => Ok(Position { turn, best, avoid }),
    }
}

fn legal_moves(turn: &Turn, part: &str, attempts: &[Attempt]) -> Result<Moves, String> {
    let judged =
        attempts.iter().map(|&attempt| turn.judge(attempt).map_err(|rule| format!("`{part}`: {rule}")));
    let moves: Moves = judged.collect::<Result<_, _>>()?;
    // A last tile ends the round in the same way on either end.
    Ok(if turn.hand().len() == 1 && !moves.is_empty() { turn.legal() } else { moves })
}

/// The line for `turn`. It leaves out each part that has its default, and each `l` or `r` that is the only choice.
pub fn position_line(turn: &Turn) -> String {
    let mode = turn.mode();
    let score = turn.public.score;
    let (opener, _) = turn.first_play();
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
    with_ends(turn.history()).map(|(action, ends)| match action {
        Action::Play { tile, end, .. } => move_word(Move { tile, end }, ends),
        Action::Draw { tile: Some(tile), .. } => format!("draw:{tile}"),
        Action::Draw { tile: None, .. } => "draw".to_owned(),
        Action::Pass { .. } => "pass".to_owned(),
    })
}
