//! Luce ratings: a side wins in proportion to `10^(rating / 400)`. With two sides that is Bradley-Terry.

use std::collections::BTreeMap;

use super::GameRecord;
use super::sample::Z;
use super::sparse::{Columns, Solver, SparseMatrix, dot};
use crate::game::{PerSeat, Side};

const ELO_PER_UNIT: f64 = 400.0 / std::f64::consts::LN_10;
/// A weak prior toward the average, which keeps an unbeaten entrant's rating finite.
const PRIOR_SPREAD_ELO: f64 = 1000.0;
/// A prior worth this many sets of ordinary variance for each entrant, so that mirrored sets do not look exact.
const PRIOR_SETS: f64 = 2.0;
const MOST_NEWTON_STEPS: usize = 100;
/// How many entrants' intervals are solved for side by side.
const LANES: usize = 16;
/// Ratings are rounded to this fraction of an Elo, so that equal records tie whatever the order of the arithmetic.
const STEPS_PER_ELO: f64 = 1e6;

/// How often each result came up. It grows with the tables, not with the games.
pub type Sets = BTreeMap<SetResult, u64>;

/// Who made up a side: two partners, or one entrant twice.
pub type Team = [usize; 2];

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

    /// An entrant may come twice.
    pub fn entrants(&self) -> impl Iterator<Item = usize> {
        self.teams.into_iter().flatten()
    }

    pub fn wins(&self) -> impl Iterator<Item = (Team, u32)> {
        self.teams.into_iter().zip(self.wins)
    }

    /// Each team's wins, with the games that nobody won shared out.
    fn scores(&self) -> impl Iterator<Item = (Team, f64)> {
        let shared = f64::from(self.games - self.wins.iter().sum::<u32>()) / self.teams.len() as f64;
        self.wins().map(move |(team, wins)| (team, f64::from(wins) + shared))
    }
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
    let (strengths, fit) = likeliest_strengths(sets, entrants);
    let seats: u64 = sets.iter().map(|(result, times)| times * result.teams.len() as u64).sum();
    let prior_share = (PRIOR_SETS * entrants as f64 / seats.max(1) as f64).min(1.0);
    let groups = groups(entrants, sets.keys().map(SetResult::entrants));
    let mut sizes = vec![0_usize; entrants];
    let mut totals = vec![0.0; entrants];
    for (&group, strength) in groups.iter().zip(&strengths) {
        sizes[group] += 1;
        totals[group] += strength;
    }
    // The weight of `other` in the difference between `entrant` and its group's average.
    let contrast = |entrant: usize, other: usize| {
        let in_average = f64::from(groups[other] == groups[entrant]) / sizes[groups[entrant]] as f64;
        f64::from(other == entrant) - in_average
    };
    let solver = Solver::new(&fit.curvature);
    let mut variances = Vec::new();
    for first in (0..entrants).step_by(LANES) {
        let rated: [usize; LANES] = std::array::from_fn(|lane| (first + lane).min(entrants - 1));
        let contrasts: Columns<LANES> =
            (0..entrants).map(|other| rated.map(|entrant| contrast(entrant, other))).collect();
        variances.extend(fit.variances(&contrasts, &solver.solve(&contrasts), prior_share));
    }
    let rate = |entrant: usize| {
        let group = groups[entrant];
        let elo = ELO_PER_UNIT * (strengths[entrant] - totals[group] / sizes[group] as f64);
        let margin = (sizes[group] > 1).then(|| ELO_PER_UNIT * Z * variances[entrant].sqrt());
        // Adding 0 turns -0 into 0.
        Rating { group, elo: (elo * STEPS_PER_ELO).round() / STEPS_PER_ELO + 0.0, margin }
    };
    (0..entrants).map(rate).collect()
}

/// Newton's method. A step is capped, since the curvature far from the answer is misleadingly small.
fn likeliest_strengths(sets: &Sets, entrants: usize) -> (Vec<f64>, Fit) {
    let mut strengths = vec![0.0; entrants];
    let mut fit = Fit::at(&strengths, sets);
    for _ in 0..MOST_NEWTON_STEPS {
        let step = Solver::new(&fit.curvature).solve(&fit.gradient);
        let longest = step.iter().fold(0.0_f64, |longest, [step]| longest.max(step.abs()));
        for (strength, [step]) in strengths.iter_mut().zip(step) {
            *strength += step / longest.max(1.0);
        }
        if longest < 1e-9 {
            break;
        }
        fit = Fit::at(&strengths, sets);
    }
    (strengths, fit)
}

/// The log-posterior's derivatives at some strengths. The matrices have a cell for each pair that met.
struct Fit {
    gradient: Columns<1>,
    curvature: SparseMatrix,
    /// The sum over sets of each one's gradient times itself.
    scatter: SparseMatrix,
}

/// An entrant's part in one side of a set.
struct Member {
    entrant: usize,
    side: usize,
    /// How much of the side it is.
    share: f64,
    /// That the side wins a game.
    chance: f64,
    /// The side's wins, less those expected.
    residual: f64,
}

impl Fit {
    fn at(strengths: &[f64], sets: &Sets) -> Self {
        let prior = (ELO_PER_UNIT / PRIOR_SPREAD_ELO).powi(2);
        let mut fit = Self {
            gradient: strengths.iter().map(|strength| [-prior * strength]).collect(),
            curvature: SparseMatrix::diagonal(strengths.len(), prior),
            scatter: SparseMatrix::diagonal(strengths.len(), prior),
        };
        for (result, &times) in sets {
            let members = members(result, strengths);
            for own in &members {
                fit.gradient[own.entrant][0] += times as f64 * own.share * own.residual;
                for other in &members {
                    let weight = times as f64 * own.share * other.share;
                    let covariance = own.chance * (f64::from(own.side == other.side) - other.chance);
                    let games = f64::from(result.games);
                    fit.curvature.add(own.entrant, other.entrant, weight * games * covariance);
                    fit.scatter.add(own.entrant, other.entrant, weight * own.residual * other.residual);
                }
            }
        }
        fit
    }

    /// The sandwich estimate for each contrast of strengths, which takes the noise from how whole sets really varied.
    /// The curvature maps the `influences` to the `contrasts`.
    fn variances(
        &self,
        contrasts: &[[f64; LANES]],
        influences: &[[f64; LANES]],
        prior_share: f64,
    ) -> [f64; LANES] {
        let mut scattered = vec![[0.0; LANES]; influences.len()];
        self.scatter.multiply(influences, &mut scattered);
        let observed = dot(influences, &scattered);
        let modelled = dot(influences, contrasts);
        std::array::from_fn(|lane| observed[lane] + prior_share * modelled[lane])
    }
}

fn members(result: &SetResult, strengths: &[f64]) -> Vec<Member> {
    let power = |[a, b]: Team| strengths[a].midpoint(strengths[b]).exp();
    let total: f64 = result.teams.iter().map(|&team| power(team)).sum();
    let mut members = Vec::with_capacity(4);
    for (side, (team, score)) in result.scores().enumerate() {
        let chance = power(team) / total;
        let residual = score - f64::from(result.games) * chance;
        let partners = if team[0] == team[1] { &team[..1] } else { &team[..] };
        let share = 1.0 / partners.len() as f64;
        members.extend(partners.iter().map(|&entrant| Member { entrant, side, share, chance, residual }));
    }
    members
}

/// The groups of entrants that games link, and so can be compared. For each entrant, this gives the first of those
/// that it is linked to by some chain of `tables`.
pub fn groups<T: IntoIterator<Item = usize>>(
    entrants: usize,
    tables: impl IntoIterator<Item = T>,
) -> Vec<usize> {
    // Union-find: each entrant points to an earlier one of its group, and the first to itself.
    let mut links: Vec<usize> = (0..entrants).collect();
    for table in tables {
        let mut seated = table.into_iter();
        let Some(first) = seated.next() else { continue };
        for other in seated {
            let [a, b] = [first, other].map(|entrant| first_of(&mut links, entrant));
            links[a.max(b)] = a.min(b);
        }
    }
    (0..entrants).map(|entrant| first_of(&mut links, entrant)).collect()
}

/// It halves the path on its way, which keeps later searches short.
fn first_of(links: &mut [usize], mut entrant: usize) -> usize {
    while links[entrant] != entrant {
        links[entrant] = links[links[entrant]];
        entrant = links[entrant];
    }
    entrant
}

pub fn group_count(groups: &[usize]) -> usize {
    groups.iter().enumerate().filter(|&(entrant, &first)| entrant == first).count()
}
