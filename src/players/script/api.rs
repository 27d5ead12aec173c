//! The types that a script sees: `Turn`, `Move` and `Tile`.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, FuncRegistration, INT, ImmutableString, Map};

use super::convert::{Fallible, array, attempt, ends, message, number, pip, pips, tile_from, tiles};
use crate::ai::PossibleDeal;
use crate::ai::sampler::Sampler;
use crate::game::{End, Move, Tile, Turn};
use crate::protocol::turn_text;

/// Getters convert only the fields that a script reads, which is twice as fast as building a map.
#[derive(Clone)]
pub struct ScriptTurn {
    pub shared: Rc<SharedTurn>,
}

pub struct SharedTurn {
    pub turn: Turn<'static>,
    /// Worked out when first asked for, and boxed so that a turn stays quick to allocate.
    pub sampler: OnceCell<Option<Box<Sampler>>>,
    pub chances: OnceCell<Box<[[f64; 28]; 4]>>,
    /// Fields that the script has changed, as by `turn.legal.sort(..)`.
    changed: RefCell<Vec<(&'static str, Dynamic)>>,
}

pub fn turn(turn: &Turn) -> Dynamic {
    let (sampler, chances, changed) = Default::default();
    Dynamic::from(ScriptTurn {
        shared: Rc::new(SharedTurn { turn: turn.to_owned(), sampler, chances, changed }),
    })
}

pub type Field = (&'static str, fn(&Turn) -> Dynamic);

/// Registers each field with a getter and a setter, so that it behaves like a map's.
pub fn register_fields(engine: &mut Engine, fields: &[Field]) {
    for &(name, get) in fields {
        engine.register_get(name, move |turn: &mut ScriptTurn| {
            let changed = turn.shared.changed.borrow();
            let found = changed.iter().find(|(field, _)| *field == name);
            found.map_or_else(|| get(&turn.shared.turn), |(_, value)| value.clone())
        });
        // Marked pure so that it also works on the read-only handle that closures get.
        let setter = FuncRegistration::new_setter(name).with_purity(true);
        setter.register_into_engine(engine, move |turn: &mut ScriptTurn, value: Dynamic| {
            let mut changed = turn.shared.changed.borrow_mut();
            changed.retain(|(field, _)| *field != name);
            changed.push((name, value));
        });
    }
}

pub fn register(engine: &mut Engine) {
    register_tile(engine);
    register_move(engine);
    register_turn(engine);
    forbid_ordering::<Tile>(engine, "a tile has no order; compare its `weight`, `high` or `low`");
    forbid_ordering::<Move>(engine, "a move has no order; compare its `tile.weight`, or a score");
    forbid_ordering::<PossibleDeal>(engine, "a deal has no order; compare its `playout()` or `solve()`");
}

fn register_tile(engine: &mut Engine) {
    engine
        .register_type_with_name::<Tile>("Tile")
        .register_get("high", |tile: &mut Tile| INT::from(tile.high().number()))
        .register_get("low", |tile: &mut Tile| INT::from(tile.low().number()))
        .register_get("weight", |tile: &mut Tile| INT::from(tile.weight()))
        .register_get("is_double", |tile: &mut Tile| tile.is_double())
        .register_indexer_get(|tile: &mut Tile, index: INT| -> Fallible<INT> {
            match index {
                0 => Ok(tile.high().number().into()),
                1 => Ok(tile.low().number().into()),
                _ => Err(format!("a tile has [0] and [1], but no [{index}]").into()),
            }
        })
        .register_fn("contains", |tile: &mut Tile, number: INT| {
            pip(number).is_ok_and(|pip| tile.carries(pip))
        })
        .register_fn("tile", |a: INT, b: INT| -> Fallible<Tile> { Ok(Tile::new(pip(a)?, pip(b)?)) });
    let is_written = |tile: Tile, written: &Dynamic| tile_from(written) == Some(tile);
    register_equality::<Tile, Array>(engine, is_written);
    register_equality::<Tile, ImmutableString>(engine, is_written);
    register_value::<Tile>(engine);
}

/// Lets a value be compared with another way of writing it, such as `"6-3"`. Rhai would silently say false.
fn register_equality<T: Copy + 'static, Written: Clone + 'static>(
    engine: &mut Engine,
    is_written: fn(T, &Dynamic) -> bool,
) {
    for (operator, when_equal) in [("==", true), ("!=", false)] {
        let compare =
            move |value: T, written: Written| is_written(value, &Dynamic::from(written)) == when_equal;
        engine
            .register_fn(operator, compare)
            .register_fn(operator, move |written: Written, value: T| compare(value, written));
    }
}

/// Rhai would silently say false to `tile > 6`, as it does for any two types.
fn forbid_ordering<T: Clone + 'static>(engine: &mut Engine, problem: &'static str) {
    for operator in ["<", "<=", ">", ">="] {
        engine
            .register_fn(operator, move |_: T, _: Dynamic| -> Fallible<bool> { Err(problem.into()) })
            .register_fn(operator, move |_: Dynamic, _: T| -> Fallible<bool> { Err(problem.into()) });
    }
}

fn register_move(engine: &mut Engine) {
    let ends = [End::Left, End::Right].map(|end| ImmutableString::from(end.name()));
    engine
        .register_type_with_name::<Move>("Move")
        .register_get("tile", |it: &mut Move| it.tile)
        .register_get("end", move |it: &mut Move| ends[it.end as usize].clone());
    let is_written = |it: Move, written: &Dynamic| {
        attempt(written)
            .is_some_and(|named| named.tile == it.tile && named.end.is_none_or(|end| end == it.end))
    };
    register_equality::<Move, Tile>(engine, is_written);
    register_equality::<Move, Array>(engine, is_written);
    register_equality::<Move, ImmutableString>(engine, is_written);
    register_equality::<Move, Map>(engine, is_written);
    register_value::<Move>(engine);
}

/// Lets a type be compared and printed.
fn register_value<T: Copy + PartialEq + ToString + 'static>(engine: &mut Engine) {
    engine
        .register_fn("==", |a: T, b: T| a == b)
        .register_fn("!=", |a: T, b: T| a != b)
        .register_fn("to_string", |it: &mut T| it.to_string())
        .register_fn("to_debug", |it: &mut T| it.to_string());
}

fn register_turn(engine: &mut Engine) {
    let fields: [Field; 20] = [
        ("type", |_| "turn".into()),
        ("id", |turn| number(turn.own.id)),
        ("mode", |turn| turn.mode().name().into()),
        ("rules", |turn| message(turn.rules())),
        ("game", |turn| number(turn.game())),
        ("round", |turn| number(turn.round())),
        ("seat", |turn| number(turn.seat().index())),
        ("side", |turn| number(turn.side().index())),
        ("forfeited", |turn| {
            array(
                turn.mode().seats().filter(|&seat| turn.has_forfeited(seat)).map(|seat| number(seat.index())),
            )
        }),
        ("hand", |turn| tiles(turn.hand())),
        ("ends", |turn| ends(turn.ends())),
        ("legal", |turn| array(turn.legal().iter().map(Dynamic::from))),
        ("history", |turn| array(turn.history().map(|action| message(&action)))),
        ("hand_sizes", |turn| array(turn.mode().seats().map(|seat| number(turn.hand_size(seat))))),
        ("lacks", |turn| array(turn.mode().seats().map(|seat| pips(turn.lacks(seat).iter())))),
        ("boneyard", |turn| number(turn.boneyard())),
        ("streaks", |turn| array(turn.mode().sides().map(|side| number(turn.streak(side))))),
        ("stake", |turn| number(turn.stake())),
        ("time_ms", |turn| number(turn.time_ms())),
        ("seed", |turn| number(turn.seed())),
    ];
    engine.register_type_with_name::<ScriptTurn>("Turn");
    register_fields(engine, &fields);
    for printer in ["to_string", "to_debug"] {
        engine.register_fn(printer, |turn: &mut ScriptTurn| turn_text(&turn.shared.turn));
    }
}
