//! The types that a script sees: `Turn`, `Move` and `Tile`.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rhai::{Dynamic, Engine, FuncRegistration, INT, ImmutableString, Scope};

use super::convert::{Fallible, array, ends, message, number, pip, pips, tiles};
use crate::ai::sampler::Sampler;
use crate::game::{End, Move, Tile, Turn};
use crate::protocol::turn_text;

/// Getters convert only the fields that a script reads, which is twice as fast as building a map.
pub struct ScriptTurn {
    pub shared: Rc<SharedTurn>,
    /// The fields that the script has changed in this copy, as by `turn.legal.sort(..)`.
    changed: OnceCell<Rc<RefCell<Vec<ChangedField>>>>,
}

type ChangedField = (&'static str, Rc<Dynamic>);

pub struct SharedTurn {
    pub turn: Turn<'static>,
    /// Worked out when first asked for, and boxed so that a turn stays quick to allocate.
    pub sampler: OnceCell<Option<Box<Sampler>>>,
}

/// A copy changes apart from its original, as a map's does.
impl Clone for ScriptTurn {
    fn clone(&self) -> Self {
        let changed = match self.changed.get().filter(|fields| !fields.borrow().is_empty()) {
            Some(fields) => OnceCell::from(Rc::new(RefCell::clone(fields))),
            None => OnceCell::new(),
        };
        Self { shared: Rc::clone(&self.shared), changed }
    }
}

impl ScriptTurn {
    fn changed_field(&self, name: &str) -> Option<Dynamic> {
        let fields = self.changed.get()?.borrow();
        fields.iter().find(|(field, _)| *field == name).map(|(_, value)| Dynamic::clone(value))
    }
}

pub fn turn(turn: &Turn) -> Dynamic {
    let shared = SharedTurn { turn: turn.to_owned(), sampler: OnceCell::new() };
    Dynamic::from(ScriptTurn { shared: Rc::new(shared), changed: OnceCell::new() })
}

/// What a closure gets for the variable, if that holds a turn: a second handle on the same fields.
///
/// Rhai would share the variable itself, and then find it locked in `turn.legal.map(|m| score(turn, m))`.
pub fn capture_turn(scope: &mut Scope, name: &str) -> Option<Dynamic> {
    let handle = {
        let turn = scope.get(name)?.read_lock::<ScriptTurn>()?;
        let changed = Rc::clone(turn.changed.get_or_init(Rc::default));
        ScriptTurn { shared: Rc::clone(&turn.shared), changed: changed.into() }
    };
    // Neither may now be given another value, which the other would not see.
    if let Some(variable) = scope.get_mut(name) {
        *variable = variable.take().into_read_only();
    }
    Some(Dynamic::from(handle).into_read_only().into_shared())
}

pub type Field<T> = (&'static str, fn(&T) -> Dynamic);

/// Registers each field with a getter and a setter, so that it behaves like a map's.
pub fn register_fields(engine: &mut Engine, fields: &[Field<Turn<'static>>]) {
    for &(name, get) in fields {
        engine.register_get(name, move |turn: &mut ScriptTurn| {
            turn.changed_field(name).unwrap_or_else(|| get(&turn.shared.turn))
        });
        // Marked pure so that it also works on a turn that a closure has captured.
        let setter = FuncRegistration::new_setter(name).with_purity(true);
        setter.register_into_engine(engine, move |turn: &mut ScriptTurn, value: Dynamic| {
            let mut changed = turn.changed.get_or_init(Rc::default).borrow_mut();
            changed.retain(|(field, _)| *field != name);
            changed.push((name, Rc::new(value)));
        });
    }
}

/// Registers a field that cannot be changed. With no setter, Rhai would let `deal.legal.clear()` change a copy.
pub fn register_fixed_field<T: Clone + 'static>(
    engine: &mut Engine,
    name: &'static str,
    get: impl Fn(&T) -> Dynamic + Clone + 'static,
) {
    let getter = get.clone();
    engine.register_get(name, move |owner: &mut T| getter(owner));
    // Rhai calls it after any method, even `len`, so it must look for a change.
    let setter = FuncRegistration::new_setter(name).with_purity(true);
    setter.register_into_engine(engine, move |owner: &mut T, value: Dynamic| -> Fallible<()> {
        if is_unchanged(&get(owner), &value) {
            return Ok(());
        }
        Err(format!("`{name}` cannot be changed; copy it into a variable, and change that").into())
    });
}

fn is_unchanged(field: &Dynamic, value: &Dynamic) -> bool {
    fn same<T: Clone + PartialEq + 'static>(a: &Dynamic, b: &Dynamic) -> bool {
        a.read_lock::<T>().is_some_and(|a| b.read_lock::<T>().is_some_and(|b| *a == *b))
    }
    if let (Ok(fields), Ok(values)) = (field.as_array_ref(), value.as_array_ref()) {
        return fields.len() == values.len() && fields.iter().zip(&*values).all(|(a, b)| is_unchanged(a, b));
    }
    let kinds = [same::<Move>, same::<Tile>, same::<INT>, same::<ImmutableString>, same::<bool>, same::<()>];
    kinds.iter().any(|are_same| are_same(field, value))
}

pub fn register(engine: &mut Engine) {
    register_tile(engine);
    register_move(engine);
    register_turn(engine);
}

fn register_tile(engine: &mut Engine) {
    engine
        .register_type_with_name::<Tile>("Tile")
        .register_get("high", |tile: &mut Tile| INT::from(tile.high().number()))
        .register_get("low", |tile: &mut Tile| INT::from(tile.low().number()))
        .register_get("weight", |tile: &mut Tile| INT::from(tile.weight()))
        .register_get("index", |tile: &mut Tile| number(tile.index()))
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
    register_printing::<Tile>(engine);
}

fn register_move(engine: &mut Engine) {
    let ends = [End::Left, End::Right].map(|end| ImmutableString::from(end.name()));
    engine.register_type_with_name::<Move>("Move").register_get("tile", |it: &mut Move| it.tile);
    register_fixed_field(engine, "end", move |it: &Move| ends[it.end as usize].clone().into());
    let note_setter = FuncRegistration::new_setter("note").with_purity(true);
    note_setter.register_into_engine(engine, |_: &mut Move, _: Dynamic| -> Fallible<()> {
        Err("a move has no `note`; return #{ tile: m.tile, end: m.end, note: \"...\" }".into())
    });
    register_printing::<Move>(engine);
}

pub fn register_printing<T: Clone + ToString + 'static>(engine: &mut Engine) {
    engine
        .register_fn("to_string", |it: &mut T| it.to_string())
        .register_fn("to_debug", |it: &mut T| it.to_string());
}

fn register_turn(engine: &mut Engine) {
    let fields: [Field<Turn>; 20] = [
        ("type", |_| "turn".into()),
        ("id", |turn| number(turn.own.id)),
        ("mode", |turn| turn.mode().name().into()),
        ("rules", |turn| message(turn.rules())),
        ("game", |turn| number(turn.game())),
        ("round", |turn| number(turn.round())),
        ("seat", |turn| number(turn.seat().index())),
        ("side", |turn| number(turn.side().index())),
        ("forfeited", |turn| {
            let forfeited = turn.mode().seats().filter(|&seat| turn.has_forfeited(seat));
            array(forfeited.map(|seat| number(seat.index())))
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
