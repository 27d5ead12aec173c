//! The value to one side of each way that the round can end.

use crate::game::{DekabesRule, Finish, Mode, Outcome, PublicState, Round, Rules, Score, Seat, Side, Turn};

/// The approximate share of won rounds that end in a dekabès.
const DEKABES_SHARE: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
pub struct Payoffs {
    pub rules: Rules,
    pub side: Side,
    /// Per winning seat: a plain win, and a dekabès.
    wins: [[f64; 2]; 4],
    tie: f64,
}

impl Payoffs {
    /// The round's points: ours count for us, and anyone else's against.
    pub fn in_points(mode: Mode, rules: Rules, side: Side, stake: u32) -> Self {
        Self::new(mode, rules, side, |outcome| {
            let points = Score { stake, ..Score::new(mode) }.settle(mode, &rules, outcome);
            let is_ours = outcome.winner.is_some_and(|seat| mode.side_of(seat) == side);
            if is_ours { f64::from(points) } else { -f64::from(points) }
        })
    }

    /// The chance of winning the game, if the later rounds are between equals.
    pub fn in_win_chance(public: &PublicState, side: Side) -> Self {
        let PublicState { mode, rules, round, score, .. } = *public;
        let win_chance = WinChance::new(mode, rules, score, side);
        // A tiny share of the points breaks ties, so that it still tries to win a round that cannot affect the game.
        let points = Self::in_points(mode, rules, side, 1);
        Self::new(mode, rules, side, |outcome| {
            let mut score = score;
            score.settle(mode, &rules, outcome);
            win_chance.after(score, rules.max_rounds.saturating_sub(round)) + 1e-12 * points.of(outcome)
        })
    }

    /// How much of the chance to win the game lies between winning and losing its first round.
    pub fn worth_of_first_round(mode: Mode, rules: Rules) -> f64 {
        let rules = Rules { max_rounds: u32::MAX, ..rules };
        let payoffs = Self::in_win_chance(&PublicState::new(mode, rules, 1), Side::default());
        let (ours, rival) = (Seat::default(), mode.after(Seat::default()));
        payoffs.of(won(ours, Finish::Domino)) - payoffs.of(won(rival, Finish::Domino))
    }

    fn new(mode: Mode, rules: Rules, side: Side, value: impl Fn(Outcome) -> f64) -> Self {
        let mut wins = [[0.0; 2]; 4];
        for seat in mode.seats() {
            wins[seat.index()] = [Finish::Domino, Finish::Dekabes].map(|finish| value(won(seat, finish)));
        }
        Self { rules, side, wins, tie: value(TIE) }
    }

    #[inline]
    pub fn of(&self, outcome: Outcome) -> f64 {
        match outcome.winner {
            Some(seat) => self.wins[seat.index()][usize::from(outcome.finish == Finish::Dekabes)],
            None => self.tie,
        }
    }

    /// The payoff of a round that is over.
    #[inline]
    pub fn of_round(&self, round: &Round) -> f64 {
        self.of(round.outcome(&self.rules).expect("the round is over"))
    }

    /// Whether `payoff` is that of a round won by our side. No tie or loss has the payoff of a win.
    pub fn is_a_win(&self, mode: Mode, payoff: f64) -> bool {
        mode.seats_of(self.side).any(|seat| self.wins[seat.index()].contains(&payoff))
    }

    /// Every payoff that a round can have, ascending.
    pub fn distinct_values(&self, mode: Mode) -> Vec<f64> {
        let mut values: Vec<f64> =
            self.wins[..mode.seat_count()].iter().flatten().copied().chain([self.tie]).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    }
}

impl Turn<'_> {
    /// The chance, from 0 to 1, that this seat's side wins the game if this round gives it `points`, as a
    /// [`PossibleDeal`](crate::PossibleDeal) counts them. Later rounds are taken to be between equals, and a loss is as
    /// likely to be to one rival as to another.
    ///
    /// ```
    /// use dekabes::Turn;
    ///
    /// let turn = Turn::from_position("block7; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6; streaks 0 2")?;
    /// assert_eq!(turn.value(2), 1.0);
    /// assert!(turn.value(-1) < 0.5 && turn.value(1) > 0.5);
    /// # Ok::<(), dekabes::PositionError>(())
    /// ```
    pub fn value(&self, points: i32) -> f64 {
        let PublicState { mode, rules, round, score, .. } = *self.public;
        let win_chance = WinChance::new(mode, rules, score, self.side());
        let after = |stake, outcome| {
            let mut score = Score { stake, ..score };
            score.settle(mode, &rules, outcome);
            win_chance.after(score, rules.max_rounds.saturating_sub(round))
        };
        let if_won_by = |seat| after(points.unsigned_abs(), won(seat, Finish::Domino));
        match points {
            0 => after(score.stake, TIE),
            1.. => if_won_by(self.seat()),
            _ => {
                // A side that has forfeited scores nothing.
                let rivals = || self.rivals().filter(|&seat| !self.has_forfeited(seat));
                rivals().map(if_won_by).sum::<f64>() / rivals().count().max(1) as f64
            }
        }
    }
}

const TIE: Outcome = Outcome { finish: Finish::Tie, winner: None };

fn won(seat: Seat, finish: Finish) -> Outcome {
    Outcome { finish, winner: Some(seat) }
}

/// A side's chance of winning the game, from a Markov chain. Only one side has a streak at a time, so that
/// streak is the chain's state.
struct WinChance {
    mode: Mode,
    rules: Rules,
    side: Side,
    /// How many sides have not forfeited.
    sides_left: f64,
    dekabes_share: f64,
    /// By streak: the chance of going on to the target without losing a round.
    unbeaten_chance: [f64; 22],
    /// A side's chance just after it has lost its streak.
    after_losing_streak: f64,
}

impl WinChance {
    fn new(mode: Mode, rules: Rules, score: Score, side: Side) -> Self {
        let sides = mode.side_count() as f64;
        let sides_left = mode.sides().filter(|side| !score.forfeited[side.index()]).count().max(2) as f64;
        let dekabes_share = if rules.dekabes == DekabesRule::Off { 0.0 } else { DEKABES_SHARE };
        let after_a_win =
            |by_streak: &[f64]| (1.0 - dekabes_share) * by_streak[1] + dekabes_share * by_streak[2];
        let mut unbeaten_chance = [1.0; 22];
        for streak in (0..rules.target as usize).rev() {
            unbeaten_chance[streak] = after_a_win(&unbeaten_chance[streak..]) / sides;
        }
        // A side with a new streak has a chance of `fair + edge`, and each rival has `fair - edge / (sides - 1)`.
        // A side that loses its streak becomes such a rival, which gives one linear equation for `edge`.
        let fair = 1.0 / sides_left;
        let unbeaten_from_a_win = after_a_win(&unbeaten_chance);
        let edge = unbeaten_from_a_win * (1.0 - fair) / (1.0 + (1.0 - unbeaten_from_a_win) / (sides - 1.0));
        Self {
            mode,
            rules,
            side,
            sides_left,
            dekabes_share,
            unbeaten_chance,
            after_losing_streak: fair - edge / (sides - 1.0),
        }
    }

    /// The chance once a round has left this score.
    fn after(&self, score: Score, rounds_left: u32) -> f64 {
        let fair = 1.0 / self.sides_left;
        if let Some(champion) = score.champion(&self.rules) {
            return f64::from(champion == self.side);
        }
        if rounds_left == 0 {
            return fair;
        }
        if score.stake > 1 {
            let next_round = |seat, finish| {
                let mut score = score;
                score.settle(self.mode, &self.rules, won(seat, finish));
                self.after(score, rounds_left - 1)
            };
            let if_won_by = |seat| {
                (1.0 - self.dekabes_share) * next_round(seat, Finish::Domino)
                    + self.dekabes_share * next_round(seat, Finish::Dekabes)
            };
            return self.mode.seats().map(if_won_by).sum::<f64>() / self.mode.seat_count() as f64;
        }
        let Some(holder) = score.streaks.iter().position(|&streak| streak > 0) else { return fair };
        let unbeaten = self.unbeaten_chance[score.streaks[holder] as usize];
        let holders_chance = unbeaten + (1.0 - unbeaten) * self.after_losing_streak;
        if holder == self.side.index() {
            holders_chance
        } else {
            (1.0 - holders_chance) / (self.sides_left - 1.0)
        }
    }
}
