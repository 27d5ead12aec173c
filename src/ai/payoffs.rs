//! What each way of ending the round is worth to one side.

use crate::game::{DekabesRule, Finish, Mode, Outcome, PublicState, Round, Rules, Score, Seat, Side};

/// About how many won rounds are a dekabès.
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
    pub fn for_the_game(public: &PublicState, side: Side) -> Self {
        let PublicState { mode, rules, round, score, .. } = *public;
        let odds = Odds::new(mode, rules, score, side);
        // When no round could bring anyone nearer to winning, winning rounds is still the thing to do.
        let pride = Self::in_points(mode, rules, side, 1);
        Self::new(mode, rules, side, |outcome| {
            let mut score = score;
            score.settle(mode, &rules, outcome);
            odds.after(score, rules.max_rounds.saturating_sub(round)) + 1e-12 * pride.of(outcome)
        })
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
        outcome
            .winner
            .map_or(self.tie, |seat| self.wins[seat.index()][usize::from(outcome.finish == Finish::Dekabes)])
    }

    /// The worth of a round that is over.
    #[inline]
    pub fn of_round(&self, round: &Round) -> f64 {
        self.of(round.outcome(&self.rules).expect("the round is over"))
    }

    /// Every worth that a round can have, ascending.
    pub fn levels(&self, mode: Mode) -> Vec<f64> {
        let mut levels: Vec<f64> =
            self.wins[..mode.seat_count()].iter().flatten().copied().chain([self.tie]).collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        levels
    }
}

const TIE: Outcome = Outcome { finish: Finish::Tie, winner: None };

fn won(seat: Seat, finish: Finish) -> Outcome {
    Outcome { finish, winner: Some(seat) }
}

/// The game as a Markov chain. Only one side has a streak at a time, so that streak is its state.
struct Odds {
    mode: Mode,
    rules: Rules,
    side: Side,
    /// Sides that have not forfeited.
    standing: f64,
    dekabes_share: f64,
    /// By streak: the chance of going on to the target without losing a round.
    run_out: [f64; 22],
    /// A side's chance just after it has lost its streak.
    fallen: f64,
}

impl Odds {
    fn new(mode: Mode, rules: Rules, score: Score, side: Side) -> Self {
        let sides = mode.side_count() as f64;
        let standing = mode.sides().filter(|side| !score.forfeited[side.index()]).count().max(2) as f64;
        let dekabes_share = if rules.dekabes == DekabesRule::Off { 0.0 } else { DEKABES_SHARE };
        let after_a_win =
            |by_streak: &[f64]| (1.0 - dekabes_share) * by_streak[1] + dekabes_share * by_streak[2];
        let mut run_out = [1.0; 22];
        for streak in (0..rules.target as usize).rev() {
            run_out[streak] = after_a_win(&run_out[streak..]) / sides;
        }
        // A new streak's holder has `fair + edge`, and each of its rivals gives up a share of that edge.
        // Whoever loses a streak is such a rival, which makes one linear equation for `edge`.
        let (fair, straight) = (1.0 / standing, after_a_win(&run_out));
        let edge = straight * (1.0 - fair) / (1.0 + (1.0 - straight) / (sides - 1.0));
        Self { mode, rules, side, standing, dekabes_share, run_out, fallen: fair - edge / (sides - 1.0) }
    }

    fn after(&self, score: Score, rounds_left: u32) -> f64 {
        let fair = 1.0 / self.standing;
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
        let run_out = self.run_out[score.streaks[holder] as usize];
        let holders_chance = run_out + (1.0 - run_out) * self.fallen;
        if holder == self.side.index() {
            holders_chance
        } else {
            (1.0 - holders_chance) / (self.standing - 1.0)
        }
    }
}
