//! Steps a game through recorded events, and says which rule the first bad one breaks.

use serde_json::Value;

use crate::game::{
    Attempt, Deal, Event, Fault, Finish, Game, GameEnd, GameStart, Illegal, Move, NextStep, Opening,
    RoundStart, Seat,
};
use crate::text::count;

#[derive(Default)]
pub struct Checker {
    game: Option<Game>,
}

impl Checker {
    /// Goes on from `game`, whose `game_start` has passed.
    pub fn continuing(game: Game) -> Self {
        Self { game: Some(game) }
    }

    /// The game in progress, if there is one.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref().filter(|game| game.next_step() != NextStep::Nothing)
    }

    pub fn accept(&mut self, event: &Event) -> Result<(), String> {
        let Some(game) = self.game.as_mut().filter(|game| game.next_step() != NextStep::Nothing) else {
            let Event::GameStart(start) = event else {
                return Err("no game is in progress here, so `game_start` must come next".to_owned());
            };
            self.game = Some(begin(start)?);
            return Ok(());
        };
        match (game.next_step(), event) {
            (_, Event::GameStart(_)) => Err(cut_short(game)),
            (NextStep::Deal, Event::RoundStart(start)) => check_deal(game, start),
            (NextStep::Play(seat), _) => check_choice(game, seat, event),
            (NextStep::Automatic, _) => check_step(game, event),
            (NextStep::Deal | NextStep::Nothing, _) => Err(format!(
                "no side has reached a streak of {} and the last round is over, so `round_start` must come next",
                game.public().rules.target
            )),
        }
    }

    pub fn finish(&self) -> Result<(), String> {
        self.game().map_or(Ok(()), |game| Err(cut_short(game)))
    }
}

fn cut_short(game: &Game) -> String {
    format!("game {} is cut short: it has no `game_end`", game.public().game)
}

fn begin(start: &GameStart) -> Result<Game, String> {
    let seats = start.mode.seat_count();
    if start.players.len() != seats {
        return Err(format!(
            "`players` has {}, but {} has {seats} seats",
            count(start.players.len(), "name"),
            start.mode
        ));
    }
    if start.game == 0 || start.set == Some(0) {
        return Err("games and sets are numbered from 1".to_owned());
    }
    Ok(Game::new(start.mode, start.rules, start.game))
}

fn check_deal(game: &mut Game, found: &RoundStart) -> Result<(), String> {
    let due = game.deal(&Deal::from_sets(game.public().mode, found.hands, found.boneyard)?);
    if found.round != due.round {
        return Err(format!("this is round {}, not {}", due.round, found.round));
    }
    if found.stake != due.stake {
        let rule = if due.stake == 1 { "only a tie raises it" } else { "the last round was a tie" };
        return Err(format!("the stake is {}, not {}: {rule}", due.stake, found.stake));
    }
    if found.opener != due.opener {
        let tile = game.legal().tiles().first().unwrap_or_default();
        let rule = match game.opening() {
            Opening::Heaviest(None) => {
                format!("it holds {tile}, and the heaviest double, or else tile, opens")
            }
            Opening::Heaviest(Some(_)) => format!("after a tie the same side opens again, here with {tile}"),
            Opening::Free(_) => "the last round's winner opens, or after a tie its opener".to_owned(),
        };
        return Err(format!("seat {} opens, not seat {}: {rule}", due.opener, found.opener));
    }
    Ok(())
}

fn check_choice(game: &mut Game, due: Seat, event: &Event) -> Result<(), String> {
    let legal = game.legal();
    let broke = |rule: Illegal| format!("seat {due}: {rule}; legal: {legal}");
    let stand_in = game.stand_in_move();
    match *event {
        Event::Play { seat, .. }
        | Event::Draw { seat, .. }
        | Event::Pass { seat }
        | Event::Forfeit { seat, .. }
            if seat != due =>
        {
            Err(format!("seat {seat} is out of turn: seat {due} must play"))
        }
        Event::Play { tile, end, .. } => {
            let found = Move { tile, end };
            game.play(Attempt::from(found), |_| {}).map_err(broke)?;
            match stand_in {
                _ if !legal.contains(found) => {
                    Err(format!("{tile} must be logged as `left`, as it is for an opening and on equal ends"))
                }
                Some(first) if first != found => Err(format!(
                    "seat {due} has forfeited, so its move is the first legal one: {first}, not {found}"
                )),
                _ => Ok(()),
            }
        }
        Event::Forfeit { .. } if stand_in.is_some() => Err(format!("seat {due} has forfeited already")),
        Event::Forfeit { reason, .. } => {
            game.forfeit(Fault { reason, detail: String::new() }, |_| {});
            Ok(())
        }
        Event::Pass { .. } => Err(broke(Illegal::Pass)),
        Event::Draw { .. } => Err(broke(Illegal::Draw)),
        _ => Err(format!("the round is not over: seat {due} must play {legal}")),
    }
}

fn check_step(game: &mut Game, found: &Event) -> Result<(), String> {
    let mut problem = None;
    game.step(|due| problem = (due != found).then(|| wrong_step(due, found)));
    problem.map_or(Ok(()), Err)
}

/// The rule by which `due` had to come where the transcript has `found`.
fn wrong_step(due: &Event, found: &Event) -> String {
    let rule = match (due, found) {
        (Event::Draw { seat, tile }, Event::Draw { seat: drawer, tile: drawn }) if seat == drawer => {
            return format!("tiles are drawn in order: the boneyard's next is {tile}, not {drawn}");
        }
        (Event::Draw { seat, .. }, _) => {
            return format!("seat {seat} cannot play and the boneyard has tiles, so it must draw");
        }
        (Event::Pass { seat }, _) => {
            return format!("seat {seat} can neither play nor draw, so it must pass");
        }
        (Event::RoundEnd(end), _) => {
            let seat = end.seat.unwrap_or_default();
            match end.result {
                Finish::Domino => format!("seat {seat} played its last tile, which wins the stake"),
                Finish::Dekabes => format!("seat {seat} went out with a dekabès, which counts double"),
                Finish::Blocked => format!("every seat passed, and seat {seat} wins as the lightest"),
                Finish::Tie => {
                    "every seat passed and sides share the lightest weight, which is a tie".to_owned()
                }
            }
        }
        (Event::GameEnd(GameEnd { winner: Some(side), reason, .. }), _) => {
            format!("side {side} has won the game by {reason}")
        }
        _ => "the game has reached max_rounds with no winner".to_owned(),
    };
    format!("{rule}, so {}", first_difference(due, found))
}

fn first_difference(due: &Event, found: &Event) -> String {
    let [due, found] = [due, found].map(|event| serde_json::to_value(event).unwrap_or(Value::Null));
    let mut fields = due.as_object().into_iter().flatten();
    match fields.find(|&(name, value)| found[name] != *value) {
        Some((name, value)) => format!("`{name}` must be {value}, not {}", found[name]),
        None => format!("the line must be {due}"),
    }
}
