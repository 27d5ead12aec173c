//! Deduction, sampling and search for scripts. All of it uses only the turn, never the real deal.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, FLOAT, INT, NativeCallContext, Position};

use super::api::{self, Field, ScriptTurn};
use super::convert::{self, Fallible, array, changing, number, tiles};
use super::limits::Limits;
use super::locator::{Block, Locator};
use crate::ai::{Builtin, PossibleDeal, SampleError, Sampler};
use crate::bots::borrowing::borrow;
use crate::game::{Attempt, Move, Random, Turn};

pub fn register(engine: &mut Engine, rng: &ScriptRng, locator: &Rc<Locator>, is_expert_barred: bool) {
    register_deductions(engine);
    register_rand(engine, rng);
    register_deal(engine, rng);
    register_solve(engine, Rc::clone(locator));
    register_choice_of(engine, Rc::clone(locator), is_expert_barred);
}

fn register_deductions(engine: &mut Engine) {
    let fields: [Field<Turn>; 7] = [
        ("position", |turn| turn.position().into()),
        ("unseen", |turn| tiles(turn.unseen())),
        ("hand_counts", |turn| array(turn.hand_counts().map(number))),
        ("unseen_counts", |turn| array(turn.unseen_counts().map(number))),
        ("next", |turn| number(turn.next().index())),
        ("partner", |turn| turn.partner().map_or(Dynamic::UNIT, |seat| number(seat.index()))),
        ("rivals", |turn| array(turn.rivals().map(|seat| number(seat.index())))),
    ];
    api::register_fields(engine, &fields);
    engine
        .register_fn("ends_after", |it: &mut ScriptTurn, candidate: Dynamic| -> Fallible<Dynamic> {
            Ok(convert::ends(it.shared.turn.ends_after(it.legal(&candidate)?)))
        })
        .register_fn("is_dekabes", |it: &mut ScriptTurn, candidate: Dynamic| -> Fallible<bool> {
            Ok(it.shared.turn.is_dekabes(it.legal(&candidate)?))
        })
        .register_fn("value", |it: &mut ScriptTurn, points: INT| {
            it.shared.turn.value(points.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
        })
        .register_fn("value", |_: &mut ScriptTurn, (): ()| -> Fallible<FLOAT> {
            Err("`value` needs points, and `solve` gives () when it gives up; try `deal.solve() ?? deal.playout()`".into())
        })
        .register_fn("chance", |it: &mut ScriptTurn, seat: INT, tile: Dynamic| -> Fallible<FLOAT> {
            let seat = usize::try_from(seat).map_err(|_| "seats are numbered from 0")?;
            let seat = it.shared.turn.mode().seat(seat)?;
            let tile = convert::tile_from(&tile).ok_or("`chance` takes a seat and a tile")?;
            Ok(it.sampler()?.chance(seat, tile))
        });
}

fn register_rand(engine: &mut Engine, rng: &ScriptRng) {
    let (for_fractions, for_numbers) = (rng.clone(), rng.clone());
    engine.register_fn("rand", move || FLOAT::from(for_fractions.with(Random::fraction)));
    engine.register_fn("rand", move |bound: INT| -> Fallible<INT> {
        let bound = u32::try_from(bound)
            .ok()
            .filter(|&bound| bound > 0)
            .ok_or("rand(n) needs n from 1 to 4294967295")?;
        Ok(for_numbers.with(|stream| stream.below(bound)).into())
    });
}

fn register_deal(engine: &mut Engine, rng: &ScriptRng) {
    let [for_samples, for_likely, for_playouts] = [rng; 3].map(ScriptRng::clone);
    let fields: [Field<PossibleDeal>; 5] = [
        ("seat", |deal| number(deal.seat().index())),
        ("hands", |deal| array(deal.hands().map(tiles))),
        ("ends", |deal| convert::ends(deal.ends())),
        ("is_over", |deal| deal.is_over().into()),
        ("legal", |deal| array(deal.legal().iter().map(Dynamic::from))),
    ];
    for (name, get) in fields {
        api::register_fixed_field(engine, name, get);
    }
    api::register_printing::<PossibleDeal>(engine);
    changing("play")
        .register_into_engine(engine, |deal: &mut PossibleDeal, chosen: Dynamic| play(deal, &chosen));
    engine
        .register_type_with_name::<PossibleDeal>("Deal")
        .register_fn("sample", move |it: &mut ScriptTurn| -> Fallible<PossibleDeal> {
            let sampler = it.sampler()?;
            Ok(for_samples.with(|stream| sampler.sample_using(stream)))
        })
        .register_fn("sample_likely", move |it: &mut ScriptTurn| -> Fallible<PossibleDeal> {
            let sampler = it.sampler()?;
            Ok(for_likely.with(|stream| sampler.sample_likely_using(stream)))
        })
        .register_fn("after", |deal: &mut PossibleDeal, chosen: Dynamic| -> Fallible<PossibleDeal> {
            let mut next = deal.clone();
            play(&mut next, &chosen).map(|()| next)
        })
        .register_fn("playout", move |deal: &mut PossibleDeal| {
            INT::from(for_playouts.with(|stream| deal.playout_using(stream)))
        });
}

fn register_solve(engine: &mut Engine, locator: Rc<Locator>) {
    let solve = move |context: NativeCallContext, deal: &mut PossibleDeal, nodes: INT| {
        locator.watch(Block::Whole(context.call_position()), || {
            let points = deal.solve_until(nodes.try_into().unwrap_or(0), &|| locator.limits.check());
            unless_stopped(points.map_or(Dynamic::UNIT, number), &locator.limits)
        })
    };
    engine.register_fn("solve", solve.clone()).register_fn(
        "solve",
        move |context: NativeCallContext, deal: &mut PossibleDeal| {
            solve(context, deal, PossibleDeal::DEFAULT_NODES as INT)
        },
    );
}

fn register_choice_of(engine: &mut Engine, locator: Rc<Locator>, is_expert_barred: bool) {
    engine.register_fn("choice_of", move |context: NativeCallContext, it: &mut ScriptTurn, name: &str| {
        let builtin = borrow(Builtin::named(name)?, is_expert_barred).map_err(|barred| barred.to_string())?;
        locator.watch(Block::Whole(context.call_position()), || {
            let chosen = builtin.choose(&it.shared.turn, &|| locator.limits.check());
            unless_stopped(Dynamic::from(chosen), &locator.limits)
        })
    });
}

/// A search that was cut short has no answer.
fn unless_stopped(answer: Dynamic, limits: &Limits) -> Fallible<Dynamic> {
    if limits.check() {
        return Err(EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into());
    }
    Ok(answer)
}

fn attempt(value: &Dynamic) -> Fallible<Attempt> {
    Ok(convert::attempt(value).ok_or("this takes a move, such as an entry of `legal`")?)
}

impl ScriptTurn {
    fn legal(&self, candidate: &Dynamic) -> Fallible<Move> {
        Ok(self.shared.turn.judge(attempt(candidate)?).map_err(|rule| rule.to_string())?)
    }

    fn sampler(&self) -> Fallible<&Sampler> {
        let sampler = self.shared.sampler.get_or_init(|| Sampler::new(&self.shared.turn).ok().map(Box::new));
        Ok(sampler.as_deref().ok_or_else(|| SampleError.to_string())?)
    }
}

fn play(deal: &mut PossibleDeal, chosen: &Dynamic) -> Fallible<()> {
    deal.check_not_over().map_err(|error| error.to_string())?;
    Ok(deal.play_attempt(attempt(chosen)?).map_err(|error| error.to_string())?)
}

/// A script's random numbers. Each turn reseeds them, so that seeded games repeat. The generator is built only if the script uses it.
#[derive(Clone, Default)]
pub struct ScriptRng(Rc<RefCell<(u32, Option<Random>)>>);

impl ScriptRng {
    pub fn seed(&self, seed: u32) {
        *self.0.borrow_mut() = (seed, None);
    }

    pub fn with<T>(&self, draw: impl FnOnce(&mut Random) -> T) -> T {
        let (seed, stream) = &mut *self.0.borrow_mut();
        draw(stream.get_or_insert_with(|| Random::for_strategy(*seed)))
    }
}
