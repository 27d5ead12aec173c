//! Deduction, sampling and search for scripts. All of it uses only the turn, never the real deal.

use rhai::{Dynamic, Engine, EvalAltResult, FLOAT, INT, Position};

use super::api::{self, Field, ScriptTurn};
use super::convert::{self, Fallible, array, number, tiles};
use super::engine::Deadline;
use super::rng::ScriptRng;
use crate::ai::payoffs::Payoffs;
use crate::ai::policy;
use crate::ai::policy::Policy;
use crate::ai::sampler::Sampler;
use crate::ai::solver::Solver;
use crate::ai::world::{Tally, World};
use crate::game::{Attempt, Move, Pip, Random, TileSet};

/// How many positions `solve` may search by default.
const DEFAULT_NODES: INT = 100_000;

/// A state of the round that fits the turn, with every hand filled in.
#[derive(Clone)]
struct PossibleDeal {
    world: World,
    payoffs: Payoffs,
}

pub fn register(engine: &mut Engine, rng: &ScriptRng, deadline: &Deadline) {
    register_deductions(engine);
    register_rand(engine, rng);
    register_deal(engine, rng, deadline);
}

fn register_deductions(engine: &mut Engine) {
    fn counts(tiles: TileSet) -> Dynamic {
        let tally = Tally::of_all(tiles);
        array(Pip::all().map(|pip| number(tally.carrying(pip))))
    }
    let fields: [Field; 6] = [
        ("unseen", |turn| tiles(turn.unseen())),
        ("hand_counts", |turn| counts(turn.hand())),
        ("unseen_counts", |turn| counts(turn.unseen())),
        ("next", |turn| number(turn.mode().after(turn.seat()).index())),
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
        .register_fn("chance", |it: &mut ScriptTurn, seat: INT, tile: Dynamic| -> Fallible<FLOAT> {
            let seat = it
                .shared
                .turn
                .mode()
                .seat(usize::try_from(seat).map_err(|_| "seats are numbered from 0")?)?;
            let tile = convert::tile_from(&tile).ok_or("`chance` takes a seat and a tile")?;
            let sampler = it.sampler()?;
            Ok(it.shared.chances.get_or_init(|| sampler.chances().into())[seat.index()][tile.index()])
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

fn register_deal(engine: &mut Engine, rng: &ScriptRng, deadline: &Deadline) {
    let (for_samples, for_playouts) = (rng.clone(), rng.clone());
    let (for_default, for_given) = (deadline.clone(), deadline.clone());
    engine
        .register_type_with_name::<PossibleDeal>("Deal")
        .register_fn("sample", move |it: &mut ScriptTurn| -> Fallible<PossibleDeal> {
            let (turn, sampler) = (&it.shared.turn, it.sampler()?);
            let world = for_samples.with(|stream| sampler.world(stream)).ok_or(NO_DEAL_FITS)?;
            Ok(PossibleDeal {
                world,
                payoffs: Payoffs::in_points(turn.mode(), *turn.rules(), turn.side(), turn.stake()),
            })
        })
        .register_get("seat", |deal: &mut PossibleDeal| number(deal.world.round.to_move().index()))
        .register_get("hands", |deal: &mut PossibleDeal| {
            array(deal.world.round.hands().into_iter().map(tiles))
        })
        .register_get("ends", |deal: &mut PossibleDeal| convert::ends(deal.world.round.ends()))
        .register_get("is_over", |deal: &mut PossibleDeal| deal.world.round.is_over())
        .register_get("legal", |deal: &mut PossibleDeal| {
            let round = &deal.world.round;
            array(round.legal().iter().filter(|_| !round.is_over()).map(Dynamic::from))
        })
        .register_fn("play", |deal: &mut PossibleDeal, chosen: Dynamic| deal.play(&chosen))
        .register_fn("after", |deal: &mut PossibleDeal, chosen: Dynamic| -> Fallible<PossibleDeal> {
            let mut next = deal.clone();
            next.play(&chosen).map(|()| next)
        })
        .register_fn("playout", move |deal: &mut PossibleDeal| {
            for_playouts.with(|stream| deal.playout(stream))
        })
        .register_fn("solve", move |deal: &mut PossibleDeal| deal.solve(DEFAULT_NODES, &for_default))
        .register_fn("solve", move |deal: &mut PossibleDeal, nodes: INT| deal.solve(nodes, &for_given));
}

const NO_DEAL_FITS: &str = "no deal fits this turn's history";

fn attempt(value: &Dynamic) -> Fallible<Attempt> {
    Ok(convert::attempt(value).ok_or("this takes a move, such as an entry of `legal`")?)
}

impl ScriptTurn {
    fn legal(&self, candidate: &Dynamic) -> Fallible<Move> {
        Ok(self.shared.turn.judge(attempt(candidate)?).map_err(|rule| rule.to_string())?)
    }

    fn sampler(&self) -> Fallible<&Sampler> {
        Ok(self
            .shared
            .sampler
            .get_or_init(|| Sampler::new(&self.shared.turn).map(Box::new))
            .as_deref()
            .ok_or(NO_DEAL_FITS)?)
    }
}

impl PossibleDeal {
    fn play(&mut self, chosen: &Dynamic) -> Fallible<()> {
        let round = self.world.round;
        if round.is_over() {
            return Err("this deal's round is over".into());
        }
        let ruling = round.legal().judge(attempt(chosen)?, round.hand(round.to_move()), round.ends());
        self.world.play(ruling.map_err(|rule| format!("seat {} is to play, and {rule}", round.to_move()))?);
        self.world.advance();
        Ok(())
    }

    fn playout(&self, random: &mut Random) -> INT {
        let (mut world, policy) = (self.world, Policy::tuned(self.world.known.mode));
        world.play_out(|world| policy::pick(&policy.appeals_in(world, &self.payoffs.rules), random));
        self.payoffs.of_round(&world.round) as INT
    }

    fn solve(&self, nodes: INT, deadline: &Deadline) -> Fallible<Dynamic> {
        let mut nodes = u64::try_from(nodes).unwrap_or(0);
        let points = Solver::new(&self.world.round, self.payoffs, &|| deadline.has_passed())
            .solve(&self.world.round, &mut nodes);
        if deadline.has_passed() {
            return Err(EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into());
        }
        Ok(points.map_or(Dynamic::UNIT, |points| (points as INT).into()))
    }
}
