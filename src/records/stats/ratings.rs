//! Luce ratings: a side wins in proportion to `10^(rating / 400)`. With two sides that is Bradley-Terry.

use std::collections::BTreeMap;

use super::GameRecord;
use super::sample::Z;
use crate::game::{PerSeat, Side};

const ELO_PER_UNIT: f64 = 400.0 / std::f64::consts::LN_10;
/// A weak prior toward the average, which keeps an unbeaten entrant's rating finite.
const PRIOR_SPREAD_ELO: f64 = 1000.0;
/// A prior worth this many sets of ordinary variance for each entrant, so that mirrored sets do not look exact.
const PRIOR_SETS: f64 = 2.0;

/// How often each result came up. It grows with the tables, not with the games.
pub type Sets = BTreeMap<SetResult, u64>;

/// Who made up a side: two partners, or one entrant twice.
type Team = [usize; 2];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SetResult {
    /// Sorted.
    teams: PerSeat<Team>,
    wins: [u32; 4],
    pub games: u32,
}

fn team(record: &GameRecord, side: Side) -> Team {
    let members = record.mode.seats_of(side).map(|seat| record.entrants[seat.index()]);
    members.fold([usize::MAX, 0], |[low, high], member| [low.min(member), high.max(member)])
}

impl SetResult {
    pub fn new(record: &GameRecord) -> Self {
        let mut teams: PerSeat<Team> = record.mode.sides().map(|side| team(record, side)).collect();
        teams.sort_unstable();
        Self { teams, wins: [0; 4], games: 0 }
    }

    pub fn is_table_of(&self, record: &GameRecord) -> bool {
        self.teams == Self::new(record).teams
    }

    pub fn add(&mut self, record: &GameRecord) {
        self.games += 1;
        if let Some(winner) = record.winner.map(|side| team(record, side)) {
            self.wins[self.teams.partition_point(|&team| team < winner)] += 1;
        }
    }

    /// Each team's wins, with the games that nobody won shared out.
    fn scores(&self) -> impl Iterator<Item = (Team, f64)> {
        let shared = f64::from(self.games - self.wins.iter().sum::<u32>()) / self.teams.len() as f64;
        self.teams.iter().zip(self.wins).map(move |(&team, wins)| (team, f64::from(wins) + shared))
    }
}

/// `[a][b]`: the games that `a` won with `b` on another side.
pub fn cross_table(sets: &Sets, entrants: usize) -> Vec<Vec<u64>> {
    let mut beat = vec![vec![0; entrants]; entrants];
    for (result, &times) in sets {
        let present: std::collections::BTreeSet<usize> = result.teams.iter().flatten().copied().collect();
        for (team, wins) in result.teams.iter().zip(result.wins) {
            for &winner in present.iter().filter(|it| team.contains(it)) {
                present
                    .iter()
                    .filter(|it| !team.contains(it))
                    .for_each(|&loser| beat[winner][loser] += times * u64::from(wins));
            }
        }
    }
    beat
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    /// Entrants that no chain of games links are in different groups.
    pub group: usize,
    /// Over its group's average.
    pub elo: f64,
    /// Half of the 95% interval. Alone in its group, it has none.
    pub margin: Option<f64>,
}

pub fn ratings(sets: &Sets, entrants: usize) -> Vec<Rating> {
    let mut strengths = vec![0.0; entrants];
    // Newton's method. A step is capped, since the curvature far from the answer is misleadingly small.
    let (fit, inverse) = until_converged(|| {
        let fit = Fit::at(&strengths, sets);
        let inverse = invert(fit.curvature.clone());
        let step = times(&inverse, &fit.gradient);
        let longest = step.iter().fold(0.0_f64, |longest, it| longest.max(it.abs()));
        strengths.iter_mut().zip(&step).for_each(|(strength, step)| *strength += step / longest.max(1.0));
        ((fit, inverse), longest < 1e-9)
    });
    // The sandwich estimate, which takes the noise from how whole sets really varied.
    let seats: u64 = sets.iter().map(|(result, times)| times * result.teams.len() as u64).sum();
    let prior_share = (PRIOR_SETS * entrants as f64 / seats.max(1) as f64).min(1.0);
    let groups = super::groups(entrants, sets.keys().map(|result| result.teams.into_iter().flatten()));
    let rate = |entrant: usize| {
        let group = groups[entrant];
        let size = groups.iter().filter(|&&other| other == group).count();
        let in_average = |other: usize| f64::from(groups[other] == group) / size as f64;
        let contrast: Vec<f64> =
            (0..entrants).map(|other| f64::from(other == entrant) - in_average(other)).collect();
        let influence = times(&inverse, &contrast);
        let variance =
            dot(&influence, &times(&fit.scatter, &influence)) + prior_share * dot(&influence, &contrast);
        let margin = (size > 1).then(|| ELO_PER_UNIT * Z * variance.sqrt());
        Rating { group, elo: ELO_PER_UNIT * dot(&contrast, &strengths), margin }
    };
    (0..entrants).map(rate).collect()
}

fn until_converged<T>(mut step: impl FnMut() -> (T, bool)) -> T {
    (0..100).find_map(|_| Some(step()).filter(|(_, has_converged)| *has_converged)).unwrap_or_else(step).0
}

type Matrix = Vec<Vec<f64>>;

/// The log-posterior's derivatives at some strengths.
struct Fit {
    gradient: Vec<f64>,
    curvature: Matrix,
    /// The sum over sets of each one's gradient times itself.
    scatter: Matrix,
}

impl Fit {
    fn at(strengths: &[f64], sets: &Sets) -> Self {
        let prior = (ELO_PER_UNIT / PRIOR_SPREAD_ELO).powi(2);
        let diagonal = identity(strengths.len(), prior);
        let mut fit = Self {
            gradient: strengths.iter().map(|it| -prior * it).collect(),
            curvature: diagonal.clone(),
            scatter: diagonal,
        };
        for (result, &times) in sets {
            let (times, games) = (times as f64, f64::from(result.games));
            let power = |[a, b]: Team| strengths[a].midpoint(strengths[b]).exp();
            let total: f64 = result.teams.iter().map(|&team| power(team)).sum();
            let sides: Vec<(Team, f64, f64)> = result
                .scores()
                .map(|(team, score)| (team, power(team) / total, score - games * power(team) / total))
                .collect();
            for (side, &(team, chance, residual)) in sides.iter().enumerate() {
                for member in team {
                    fit.gradient[member] += times * residual / 2.0;
                    for (other_side, &(others, other_chance, other_residual)) in sides.iter().enumerate() {
                        for other in others {
                            fit.curvature[member][other] +=
                                times * games * chance * (f64::from(side == other_side) - other_chance) / 4.0;
                            fit.scatter[member][other] += times * residual * other_residual / 4.0;
                        }
                    }
                }
            }
        }
        fit
    }
}

fn identity(size: usize, scale: f64) -> Matrix {
    (0..size).map(|row| (0..size).map(|column| if row == column { scale } else { 0.0 }).collect()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let scale = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|cell| *cell /= scale);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(index, _)| index != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
        }
    }
    matrix
}
