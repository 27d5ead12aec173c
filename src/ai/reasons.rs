//! Things that are plainly true of a move, from what its seat knows, and that speak for it.

use std::mem::discriminant;

use crate::game::{Move, Pip, PipSet, Seat, TileSet, Turn};

/// The weightiest come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveReason {
    /// One tile is left, and going out with it on these ends would be a dekabès.
    KeepsDekabes,
    /// The next seat is known to lack every number that is left open.
    StopsNextSeat(PipSet),
    /// One tile is left, and it fits an end.
    KeepsLastTilePlayable,
    /// This seat holds all the other tiles with this open number.
    OwnsEnd(Pip),
    /// The next seat is known to lack this open number.
    NextSeatLacks(Pip),
    /// The partner is known to lack this number, which was open and no longer is.
    CoversForPartner(Pip),
    /// The rest of the hand has a tile for each of two different ends.
    KeepsBothEnds,
    ShedsDouble,
    /// It weighs more than any other tile in the hand.
    ShedsHeaviest,
}

/// The weightiest thing that is true of `better` and not of `worse`, if there is one.
pub fn reason_to_prefer(turn: &Turn, better: Move, worse: Move) -> Option<MoveReason> {
    let of_worse = reasons(turn, worse);
    // Two of a kind do not tell moves apart, even if they are about different numbers.
    let is_shared = |reason: &MoveReason| of_worse.iter().any(|it| discriminant(it) == discriminant(reason));
    reasons(turn, better).into_iter().find(|reason| !is_shared(reason))
}

fn reasons(turn: &Turn, candidate: Move) -> Vec<MoveReason> {
    let rest = turn.hand().without(candidate.tile);
    let ends @ [left, right] = candidate.leaves(turn.ends());
    let open = PipSet::from_iter(ends);
    let next_lacks = turn.lacks(turn.next());
    let holds = |tiles: TileSet, pip: Pip| !(tiles & TileSet::carrying(pip)).is_empty();

    let last_tile = rest.first().filter(|_| rest.len() == 1);
    let keeps_dekabes = last_tile.is_some_and(|tile| turn.rules().dekabes.rewards(tile, Some(ends)));
    let last_tile_fits = last_tile.is_some_and(|tile| tile.carries(left) || tile.carries(right));
    let stops_next_seat = next_lacks.contains(left) && next_lacks.contains(right);
    let keeps_both_ends = left != right && holds(rest, left) && holds(rest, right);
    let is_heaviest = !rest.is_empty() && rest.iter().all(|tile| tile.weight() < candidate.tile.weight());
    let covered_for = |partner: Seat| {
        turn.ends()?.into_iter().find(|&pip| turn.lacks(partner).contains(pip) && !open.contains(pip))
    };
    let reasons = [
        keeps_dekabes.then_some(MoveReason::KeepsDekabes),
        stops_next_seat.then_some(MoveReason::StopsNextSeat(open)),
        last_tile_fits.then_some(MoveReason::KeepsLastTilePlayable),
        open.iter().find(|&pip| holds(rest, pip) && !holds(turn.unseen(), pip)).map(MoveReason::OwnsEnd),
        open.iter().find(|&pip| next_lacks.contains(pip)).map(MoveReason::NextSeatLacks),
        turn.partner().and_then(covered_for).map(MoveReason::CoversForPartner),
        keeps_both_ends.then_some(MoveReason::KeepsBothEnds),
        candidate.tile.is_double().then_some(MoveReason::ShedsDouble),
        is_heaviest.then_some(MoveReason::ShedsHeaviest),
    ];
    reasons.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::{Game, GameRng, Mode, Rules, Seed};

    /// Whether the `reason` holds in the real `game`, hidden tiles included, once `candidate` is played.
    fn is_true(reason: MoveReason, game: &Game, candidate: Move) -> bool {
        let (mode, seat, before) = (game.public().mode, game.to_move(), Turn::of(game, 0));
        let (rest, [left, right]) =
            (game.hand(seat).without(candidate.tile), candidate.leaves(before.ends()));
        let has = |hand: TileSet, pip: Pip| hand.iter().any(|tile| tile.carries(pip));
        let (next, is_open) = (game.hand(mode.after(seat)), |pip: Pip| pip == left || pip == right);
        match reason {
            MoveReason::KeepsDekabes => {
                rest.len() == 1
                    && rest.iter().all(|it| !it.is_double() && it.carries(left) && it.carries(right))
            }
            MoveReason::StopsNextSeat(pips) => {
                pips.iter().all(is_open) && !has(next, left) && !has(next, right)
            }
            MoveReason::KeepsLastTilePlayable => rest.len() == 1 && (has(rest, left) || has(rest, right)),
            MoveReason::OwnsEnd(pip) => {
                is_open(pip)
                    && mode.seats().all(|it| has(game.hand(it).without(candidate.tile), pip) == (it == seat))
            }
            MoveReason::NextSeatLacks(pip) => is_open(pip) && !has(next, pip),
            MoveReason::CoversForPartner(pip) => {
                let partner = game.hand(mode.after(mode.after(seat)));
                mode == Mode::Teams
                    && before.ends().unwrap().contains(&pip)
                    && !is_open(pip)
                    && !has(partner, pip)
            }
            MoveReason::KeepsBothEnds => left != right && has(rest, left) && has(rest, right),
            MoveReason::ShedsDouble => candidate.tile.high() == candidate.tile.low(),
            MoveReason::ShedsHeaviest => {
                rest.iter().map(|it| it.weight()).max() < Some(candidate.tile.weight())
            }
        }
    }

    #[test]
    fn every_kind_of_reason_is_given_and_is_true_of_the_real_hands() {
        let mut kinds = HashSet::new();
        for &mode in Mode::ALL {
            let mut game = Game::new(mode, Rules { target: 20, max_rounds: 60, ..Rules::default() }, 1);
            let mut rng = GameRng::new(Seed(9).into(), 1, 1, None);
            while game.advance(&mut rng, |_| {}).is_some() {
                let (turn, legal) = (Turn::of(&game, 0), game.legal());
                for (better, worse) in legal.iter().flat_map(|a| legal.iter().map(move |b| (a, b))) {
                    let Some(reason) = reason_to_prefer(&turn, better, worse) else { continue };
                    assert!(
                        better != worse && is_true(reason, &game, better),
                        "{reason:?}: {}",
                        turn.position()
                    );
                    kinds.insert(discriminant(&reason));
                }
                game.play(legal.pick(game.turn_seed()).into(), |_| {}).unwrap();
            }
        }
        assert_eq!(kinds.len(), 9);
    }

    #[test]
    fn a_reason_that_fits_both_moves_is_not_given() {
        let between_first_two = |line: &str| {
            let turn = Turn::from_position(line).unwrap();
            let moves: Vec<Move> = turn.legal().iter().collect();
            reason_to_prefer(&turn, moves[0], moves[1])
        };
        let five_and_six = [5, 6].map(|number| Pip::new(number).unwrap()).into_iter().collect();
        let blocked = "block7; hand 55 52 41 11 10; moves 66 pass 65 pass";
        assert_eq!(between_first_two(blocked), Some(MoveReason::StopsNextSeat(five_and_six)));
        assert_eq!(between_first_two("teams; hand 33 22 54 41 40 51 10; moves 66 63 62"), None);
    }
}
