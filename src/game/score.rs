//! Streaks and the stake.

use super::{Finish, Mode, Outcome, PerSeat, Rules, Side, TiesRule};

/// The stake, the streaks and the forfeits, which carry over from round to round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub stake: u32,
    /// Per side.
    pub streaks: PerSeat<u32>,
    /// Per side.
    pub forfeited: [bool; 4],
}

impl Score {
    pub fn new(mode: Mode) -> Self {
        Self { stake: 1, streaks: mode.sides().map(|_| 0).collect(), forfeited: [false; 4] }
    }

    /// Scores a finished round, and returns the points that it was worth.
    pub fn settle(&mut self, mode: Mode, rules: &Rules, outcome: Outcome) -> u32 {
        let Some(seat) = outcome.winner else {
            self.stake = Self::stake_after_a_tie(rules, self.stake);
            return 0;
        };
        let winner = mode.side_of(seat).index();
        let points = match outcome.finish {
            _ if self.forfeited[winner] => 0,
            Finish::Dekabes => 2 * self.stake,
            _ => self.stake,
        };
        for (side, streak) in self.streaks.iter_mut().enumerate() {
            *streak = if side == winner { *streak + points } else { 0 };
        }
        self.stake = 1;
        points
    }

    pub fn stake_after_a_tie(rules: &Rules, stake: u32) -> u32 {
        match rules.ties {
            TiesRule::Double => 2,
            TiesRule::Stack => stake.saturating_add(1),
        }
    }

    pub fn forfeit(&mut self, side: Side) {
        self.forfeited[side.index()] = true;
        self.streaks[side.index()] = 0;
    }

    /// The side whose streak has won the game.
    pub fn champion(&self, rules: &Rules) -> Option<Side> {
        self.streaks.iter().position(|&streak| streak >= rules.target).and_then(Side::new)
    }

    /// The side that is left when every other has forfeited.
    pub fn survivor(&self, mode: Mode) -> Option<Side> {
        let mut standing = mode.sides().filter(|side| !self.forfeited[side.index()]);
        match (standing.next(), standing.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }
}
