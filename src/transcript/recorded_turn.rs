//! One turn out of a recorded game, found by the numbers that `review` prints.

use std::borrow::Borrow;

use super::{Checker, RecordedGame};
use crate::game::{Event, GameRng, GameStart, Move, NextStep, Seat, Turn};
use crate::sys::{Error, Result};

pub struct RecordedTurn {
    /// It has the seed that the seat was sent, if the game's seed is on record.
    pub turn: Turn<'static>,
    /// `None` if the seat forfeited instead.
    pub played: Option<Move>,
}

impl RecordedTurn {
    /// The turns with this `id`, in order of seat. Each seat counts its own turns, so without a `seat` there may be
    /// several. It is an error if there is none.
    pub fn find(game: &RecordedGame, seat: Option<Seat>, round: Option<u32>, id: u32) -> Result<Vec<Self>> {
        game.check_round(round)?;
        let is_in_scope = |Self { turn, .. }: &Self| {
            seat.is_none_or(|seat| seat == turn.seat()) && round.is_none_or(|round| round == turn.round())
        };
        let mut turns: Vec<Self> = Self::all(game).filter(is_in_scope).collect();
        let ids = || turns.iter().map(|it| it.turn.own.id);
        if !ids().any(|it| it == id) {
            let round = round.map(|round| format!("round {round} of ")).unwrap_or_default();
            let seat = seat.map(|seat| format!(" for seat {seat}")).unwrap_or_default();
            let range = match ids().min().zip(ids().max()) {
                Some((first, last)) => format!("those run from {first} to {last}"),
                None => "it has none".to_owned(),
            };
            return Err(Error::Input(format!(
                "{round}game {} has no turn {id}{seat}: {range}",
                game.start.game
            )));
        }
        turns.retain(|it| it.turn.own.id == id);
        turns.sort_by_key(|it| it.turn.seat().index());
        Ok(turns)
    }

    /// Each turn that a player was asked, in order.
    pub fn all(game: &RecordedGame) -> impl Iterator<Item = Self> {
        Self::among(&game.start, &game.events)
    }

    /// The same, given the game's events or references to them.
    pub fn among<E>(start: &GameStart, events: E) -> impl Iterator<Item = Self> + use<E>
    where
        E: IntoIterator<Item: Borrow<Event>>,
    {
        let number = start.game;
        let mut rng = start.seed.map(|seed| GameRng::new(seed.into(), number, number, None));
        let mut next_seed = move || rng.as_mut().map_or(0, GameRng::next_turn_seed);
        let mut seed = next_seed();
        let mut checker = Checker::default();
        events.into_iter().filter_map(move |event| {
            let event: &Event = event.borrow();
            let before = checker.game().filter(|game| matches!(game.next_step(), NextStep::Play(_))).cloned();
            checker.accept(event).ok()?;
            let before = before?;
            let mut turn = Turn::of(&before, 0).to_owned();
            turn.own.seed = seed;
            let played =
                if let Event::Play { tile, end, .. } = *event { Some(Move { tile, end }) } else { None };
            // Every play uses up one seed, even a play that the referee makes for a seat that has forfeited.
            if played.is_some() {
                seed = next_seed();
            }
            before.stand_in_move().is_none().then_some(Self { turn, played })
        })
    }
}

/// The plays that the players chose, each with the turn that it answered, seed and all.
pub fn plays_in(game: &RecordedGame) -> impl Iterator<Item = (Turn<'static>, Move)> {
    let is_for_a_stand_in = |turn: &Turn| {
        game.start.covered.get(turn.seat().index()).is_some_and(|ids| ids.contains(&turn.own.id))
    };
    let plays = RecordedTurn::all(game).filter_map(|RecordedTurn { turn, played }| Some((turn, played?)));
    plays.filter(move |(turn, _)| !is_for_a_stand_in(turn))
}
