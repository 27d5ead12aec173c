//! A sampled deal that a bot can search, and the random numbers to do it with.

use std::fmt;

use super::payoffs::Payoffs;
use super::play_style::PlayStyles;
use super::simulation::Simulation;
use super::solver::Solver;
use super::{NEVER_STOP, StopCheck};
use crate::game::{Attempt, Illegal, Move, Moves, Pip, Random, Seat, TileSet};

/// One way that the round may stand, with every hand filled in. [`Sampler::sample`](crate::Sampler::sample) makes it.
///
/// Draws and passes are made for you, so it is always either over or waiting for a move. Its **points** are the
/// round's, for the side whose turn was sampled: positive if that side wins, negative if another does, and 0 for
/// a tie.
///
/// ```
/// use dekabes::{BotRng, Sampler, Turn};
///
/// let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass")?;
/// let mut deal = Sampler::new(&turn)?.sample(&mut BotRng::new(1));
/// assert_eq!((deal.seat(), deal.legal(), deal.ends()), (turn.seat(), turn.legal(), turn.ends()));
/// while let Some(first) = deal.legal().iter().next() {
///     deal.play(first)?;
/// }
/// assert!(deal.is_over());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct PossibleDeal {
    simulation: Simulation,
    points: Payoffs,
    styles: PlayStyles,
}

/// Why a move cannot be played on a [`PossibleDeal`].
///
/// ```
/// use dekabes::{BotRng, End, Move, Sampler, Turn};
///
/// let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass")?;
/// let deal = Sampler::new(&turn)?.sample(&mut BotRng::new(1));
/// let error = deal.after(Move { tile: "5-5".parse()?, end: End::Left }).unwrap_err();
/// assert_eq!(error.to_string(), "seat 3 is to play, and 5-5 matches neither end: they show 2 and 6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
#[non_exhaustive]
pub struct MoveError(MoveProblem);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum MoveProblem {
    #[error("this deal's round is over")]
    RoundOver,
    #[error("seat {seat} is to play, and {rule}")]
    Illegal { seat: Seat, rule: Illegal },
}

impl PossibleDeal {
    /// How many positions [`PossibleDeal::solve`] may search.
    pub(crate) const DEFAULT_NODES: u64 = 100_000;

    pub(super) fn new(simulation: Simulation, points: Payoffs, styles: PlayStyles) -> Self {
        Self { simulation, points, styles }
    }

    /// The seat that must play, while the round is not over.
    pub fn seat(&self) -> Seat {
        self.simulation.round.to_move()
    }

    /// That seat's moves. There is none once the round is over.
    pub fn legal(&self) -> Moves {
        if self.is_over() { Moves::default() } else { self.simulation.round.legal() }
    }

    /// The tiles that `seat` holds.
    pub fn hand(&self, seat: Seat) -> TileSet {
        self.simulation.round.hand(seat)
    }

    /// Every seat's tiles, from seat 0.
    pub fn hands(&self) -> impl Iterator<Item = TileSet> + use<> {
        self.simulation.round.hands().into_iter()
    }

    /// The open numbers, `[left, right]`; `None` before the opening.
    pub fn ends(&self) -> Option<[Pip; 2]> {
        self.simulation.round.ends()
    }

    /// Whether a seat has gone out, or the round is blocked.
    pub fn is_over(&self) -> bool {
        self.simulation.round.is_over()
    }

    /// Plays `chosen`, and then any draws and passes that follow.
    ///
    /// # Errors
    /// If the move is illegal or the round is over. The deal is then unchanged.
    pub fn play(&mut self, chosen: Move) -> Result<(), MoveError> {
        self.play_attempt(chosen.into())
    }

    /// A copy of this deal with `chosen` played.
    ///
    /// # Errors
    /// If the move is illegal or the round is over.
    pub fn after(&self, chosen: Move) -> Result<Self, MoveError> {
        let mut next = self.clone();
        next.play(chosen).map(|()| next)
    }

    /// The points after everyone plays on much as `smart` would, none seeing another's hand.
    ///
    /// ```
    /// use dekabes::{BotRng, Sampler, Turn};
    ///
    /// let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass")?;
    /// let (sampler, mut rng) = (Sampler::new(&turn)?, BotRng::new(turn.seed()));
    /// for candidate in turn.legal().iter() {
    ///     let points = sampler.sample(&mut rng).after(candidate)?.playout(&mut rng);
    ///     assert!((-2..=2).contains(&points));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn playout(&self, rng: &mut BotRng) -> i32 {
        self.playout_using(&mut rng.0)
    }

    pub(crate) fn playout_using(&self, random: &mut Random) -> i32 {
        let mut simulation = self.simulation;
        self.styles.play_out(&mut simulation, &self.points.rules, random);
        self.points.of_round(&simulation.round) as i32
    }

    /// The points with open hands and perfect play, when every other side plays against ours. `None` if that
    /// takes a search of more than 100,000 positions.
    ///
    /// ```
    /// use dekabes::{BotRng, Sampler, Turn};
    ///
    /// let turn = Turn::from_position("block7; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6")?;
    /// let deal = Sampler::new(&turn)?.sample(&mut BotRng::new(1));
    /// let best = turn.legal().iter().filter_map(|it| deal.after(it).ok()?.solve()).max();
    /// assert!(best.is_some() && best == deal.solve());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&self) -> Option<i32> {
        self.solve_within(Self::DEFAULT_NODES)
    }

    /// [`PossibleDeal::solve`] with a limit of `nodes` positions.
    pub fn solve_within(&self, nodes: u64) -> Option<i32> {
        self.solve_until(nodes, NEVER_STOP)
    }

    /// Also `None` if `should_stop` cancels the search.
    pub(crate) fn solve_until(&self, mut nodes: u64, should_stop: StopCheck) -> Option<i32> {
        let round = &self.simulation.round;
        Solver::new(round, self.points, should_stop).solve(round, &mut nodes).map(|points| points as i32)
    }

    pub(crate) fn check_not_over(&self) -> Result<(), MoveError> {
        if self.is_over() { Err(MoveError(MoveProblem::RoundOver)) } else { Ok(()) }
    }

    /// [`PossibleDeal::play`] for a move whose end may be left out.
    pub(crate) fn play_attempt(&mut self, attempt: Attempt) -> Result<(), MoveError> {
        self.check_not_over()?;
        let seat = self.seat();
        let ruling = self.legal().judge(attempt, self.hand(seat), self.ends());
        self.simulation.play(ruling.map_err(|rule| MoveError(MoveProblem::Illegal { seat, rule }))?);
        self.simulation.advance();
        Ok(())
    }
}

/// As `seat 2 to play on 6 and 3; seat 0 has 6-5 4-1; seat 1 has 3-3; ...`.
impl fmt::Display for PossibleDeal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ends() {
            _ if self.is_over() => write!(f, "the round is over")?,
            Some([left, right]) => write!(f, "seat {} to play on {left} and {right}", self.seat())?,
            None => write!(f, "seat {} to open", self.seat())?,
        }
        for (seat, hand) in self.hands().enumerate() {
            write!(f, "; seat {seat} has")?;
            if hand.is_empty() {
                write!(f, " nothing")?;
            }
            hand.iter().try_for_each(|tile| write!(f, " {tile}"))?;
        }
        Ok(())
    }
}

impl fmt::Debug for PossibleDeal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PossibleDeal")
            .field("seat", &self.seat())
            .field("hands", &self.simulation.round.hands())
            .field("ends", &self.ends())
            .finish_non_exhaustive()
    }
}

/// Random numbers for a bot. Seed it with [`Turn::seed`](crate::Turn::seed), and seeded games repeat exactly.
///
/// ```
/// use dekabes::{BotRng, Turn};
///
/// let turn = Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass")?;
/// let mut rng = BotRng::new(turn.seed());
/// let index = rng.rand_below(turn.legal().len() as u32);
/// assert!(turn.legal().iter().nth(index as usize).is_some());
/// assert!((0.0..1.0).contains(&rng.rand()));
/// # Ok::<(), dekabes::PositionError>(())
/// ```
#[derive(Clone)]
pub struct BotRng(pub(super) Random);

impl BotRng {
    /// The same seed always gives the same numbers.
    pub fn new(seed: u32) -> Self {
        Self(Random::for_strategy(seed))
    }

    /// A number from 0.0 up to, but not including, 1.0.
    pub fn rand(&mut self) -> f64 {
        self.0.fraction().into()
    }

    /// A whole number from 0 up to, but not including, `bound`. A `bound` of 0 gives 0.
    pub fn rand_below(&mut self, bound: u32) -> u32 {
        self.0.below(bound)
    }
}

impl fmt::Debug for BotRng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BotRng").finish_non_exhaustive()
    }
}
