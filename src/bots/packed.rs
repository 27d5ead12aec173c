//! A batch for a script's own process, in a tenth of the bytes of JSON. Only our own referee writes it.
//!
//! It is a line of numbers. Each is written five bits to a character, lowest first, so that it holds no white space.

use std::borrow::Cow;

use crate::game::{
    DekabesRule, Mode, Move, OpenerRule, PrivateState, PublicAction, PublicState, Rules, Seat, TeamBlockRule,
    TiesRule, Tile, Turn,
};

const MARK: u8 = b'#';
/// A number's last five bits are added to this, and any before them to this plus 32.
const ZERO: u8 = b'0';

pub fn write_packed(out: &mut Vec<u8>, turns: &[Turn]) {
    out.push(MARK);
    for Turn { public, own } in turns {
        let PublicState { mode, rules, game, round, score, history } = &**public;
        let Rules { target, opener, dekabes, team_block, ties, max_rounds } = *rules;
        let named = [*mode as u32, opener as u32, dekabes as u32, team_block as u32, ties as u32];
        let numbers =
            [target, max_rounds, *round, score.stake, own.seat.index() as u32, own.id, own.time_ms, own.seed];
        named.into_iter().chain(numbers).for_each(|number| push(out, number.into()));
        push(out, *game);
        for (&streak, &has_forfeited) in score.streaks.iter().zip(&score.forfeited) {
            push(out, 2 * u64::from(streak) + u64::from(has_forfeited));
        }
        push_list(out, history.steps.iter().map(|step| step.0.into()));
        push_list(out, own.hand.iter().map(|tile| tile.index() as u64));
        push_list(out, own.drawn.iter().map(|tile| tile.index() as u64));
        push_list(out, own.legal.iter().map(|legal| legal.index() as u64));
    }
    out.push(b'\n');
}

/// `None` if the line is of another kind.
pub fn read_packed(line: &[u8], turns: &mut Vec<Turn<'static>>) -> Option<()> {
    let mut numbers = Numbers(line.strip_prefix(&[MARK])?);
    turns.clear();
    while !numbers.0.is_empty() {
        turns.push(read_turn(&mut numbers)?);
    }
    Some(())
}

fn read_turn(numbers: &mut Numbers) -> Option<Turn<'static>> {
    let mode = numbers.one_of(Mode::ALL)?;
    let opener = numbers.one_of(OpenerRule::ALL)?;
    let dekabes = numbers.one_of(DekabesRule::ALL)?;
    let team_block = numbers.one_of(TeamBlockRule::ALL)?;
    let ties = numbers.one_of(TiesRule::ALL)?;
    let [target, max_rounds, round, stake, seat, id, time_ms, seed] =
        [(); 8].map(|()| numbers.next().unwrap_or(0) as u32);
    let mut public = PublicState::new(
        mode,
        Rules { target, opener, dekabes, team_block, ties, max_rounds },
        numbers.next()?,
    );
    public.round = round;
    public.score.stake = stake;
    for (streak, has_forfeited) in public.score.streaks.iter_mut().zip(&mut public.score.forfeited) {
        let number = numbers.next()?;
        *streak = (number / 2) as u32;
        *has_forfeited = number % 2 == 1;
    }
    // The ends, the hands' sizes and what each seat lacks all follow from the actions.
    for number in numbers.list() {
        public.history.record(PublicAction(number as u8).action());
    }
    let tile = |number: u64| Tile::from_index(number as usize);
    let hand = numbers.list().map(tile).collect();
    let drawn = numbers.list().map(tile).collect();
    let own = PrivateState {
        seat: Seat::new(seat as usize)?,
        hand,
        drawn,
        legal: numbers.list().map(|number| Move::from_index(number as usize)).collect(),
        id,
        time_ms,
        seed,
    };
    Some(Turn { public: Cow::Owned(public), own })
}

#[inline]
fn push(out: &mut Vec<u8>, mut number: u64) {
    while number >= 32 {
        out.push(ZERO + 32 + (number % 32) as u8);
        number /= 32;
    }
    out.push(ZERO + number as u8);
}

/// Each item plus one, and then a zero.
fn push_list(out: &mut Vec<u8>, items: impl Iterator<Item = u64>) {
    items.for_each(|item| push(out, item + 1));
    push(out, 0);
}

struct Numbers<'a>(&'a [u8]);

impl Numbers<'_> {
    #[inline]
    fn next(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(5) {
            let digit = self.0.split_off_first()?.wrapping_sub(ZERO);
            number |= u64::from(digit % 32) << shift;
            if digit < 32 {
                break;
            }
        }
        Some(number)
    }

    fn one_of<T: Copy>(&mut self, all: &[T]) -> Option<T> {
        all.get(self.next()? as usize).copied()
    }

    fn list(&mut self) -> impl Iterator<Item = u64> {
        std::iter::from_fn(|| self.next()?.checked_sub(1))
    }
}
