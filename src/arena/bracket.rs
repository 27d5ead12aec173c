//! A knockout's bracket: who meets whom, and when a match between two bots is decided.

use serde::Serialize;

use super::stats::GameRecord;
use crate::transcript::RunHeader;

/// A match that is still level after `first_to` sets goes on for at most this many more.
pub const EXTRA_SETS: u64 = 10;
/// Each set is a deal played from both sides.
const SET_GAMES: u64 = 2;

#[derive(Clone, Debug)]
pub struct Bracket {
    pub first_to: u32,
    /// The first round, with its byes, comes first. Entrants are given by their seeding, from 0.
    pub rounds: Vec<Vec<Meeting>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Meeting {
    /// `None` for a bye, or while the meeting before is undecided.
    pub entrants: [Option<usize>; 2],
    pub games: u64,
    pub wins: [u32; 2],
    pub points: [u64; 2],
    pub winner: Option<(usize, Decision)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Bye,
    Wins,
    Points,
    Seeding,
}

/// How far an entrant got, furthest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Champion,
    /// In a knockout that is not finished.
    StillIn,
    /// It shares its `place` with all who lost in that `round`, which counts from 0.
    Out {
        place: usize,
        round: usize,
    },
}

impl Progress {
    pub fn place(self) -> Option<usize> {
        match self {
            Self::Champion => Some(1),
            Self::StillIn => None,
            Self::Out { place, .. } => Some(place),
        }
    }

    /// Like `champion` or `semi-final`.
    pub fn reached(self) -> String {
        match self {
            Self::Champion => "champion".to_owned(),
            Self::StillIn => "still in".to_owned(),
            Self::Out { place, round } => round_name(round, place - 1).to_lowercase(),
        }
    }
}

/// The name of a `round`, counted from 0, that has so many `meetings`.
pub fn round_name(round: usize, meetings: usize) -> String {
    match meetings {
        1 => "Final".to_owned(),
        2 => "Semi-final".to_owned(),
        4 => "Quarter-final".to_owned(),
        _ => format!("Round {}", round + 1),
    }
}

/// The match that is being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DueMatch {
    /// How many matches were played before it.
    pub number: usize,
    /// The better seed first.
    pub entrants: [usize; 2],
    pub next_game: u64,
}

impl Bracket {
    /// The best seeds get the byes, and meet each other as late as they can.
    pub fn new(entrants: usize, first_to: u32) -> Self {
        let mut places = vec![0];
        while places.len() < entrants.max(2) {
            let last = 2 * places.len() - 1;
            places = places.into_iter().flat_map(|seed| [seed, last - seed]).collect();
        }
        let sizes = std::iter::successors(Some(places.len() / 2), |&size| (size > 1).then_some(size / 2));
        let mut bracket =
            Self { first_to, rounds: sizes.map(|size| vec![Meeting::default(); size]).collect() };
        for (index, &[better, worse]) in places.as_chunks().0.iter().enumerate() {
            bracket.rounds[0][index].entrants = [Some(better), (worse < entrants).then_some(worse)];
            if worse >= entrants {
                bracket.decide(0, index, better, Decision::Bye);
            }
        }
        bracket
    }

    /// The bracket of a whole knockout, before its first game.
    pub fn of(header: &RunHeader) -> Option<Self> {
        let first_to = header.first_to.filter(|_| header.only_game.is_none() && header.names.len() >= 2)?;
        Some(Self::new(header.names.len(), first_to))
    }

    /// Each match has this many game numbers, so that no game's number depends on how long other matches were.
    pub fn games_per_match(first_to: u32) -> u64 {
        SET_GAMES * (u64::from(first_to) + EXTRA_SETS)
    }

    pub fn champion(&self) -> Option<usize> {
        self.rounds.last()?[0].winner.map(|(entrant, _)| entrant)
    }

    /// How far each entrant got, by seed.
    pub fn progress(&self) -> Vec<Progress> {
        let entrants = self.rounds[0].iter().flat_map(|meeting| meeting.entrants).flatten().count();
        let mut progress = vec![Progress::StillIn; entrants];
        for (round, meetings) in self.rounds.iter().enumerate() {
            for (_, loser) in meetings.iter().filter_map(Meeting::winner_and_loser) {
                progress[loser] = Progress::Out { place: meetings.len() + 1, round };
            }
        }
        if let Some(champion) = self.champion() {
            progress[champion] = Progress::Champion;
        }
        progress
    }

    pub fn due(&self) -> Option<DueMatch> {
        let is_played = |meeting: &&Meeting| meeting.winner.is_none_or(|(_, how)| how != Decision::Bye);
        let mut played = self.rounds.iter().flatten().filter(is_played).enumerate();
        let (number, meeting) = played.find(|(_, meeting)| meeting.winner.is_none())?;
        let [a, b] = [meeting.entrants[0]?, meeting.entrants[1]?];
        let next_game = number as u64 * Self::games_per_match(self.first_to) + meeting.games + 1;
        Some(DueMatch { number, entrants: [a.min(b), a.max(b)], next_game })
    }

    /// Whether `record` is of the game that is due.
    pub fn expects(&self, record: &GameRecord) -> bool {
        self.due().is_some_and(|due| {
            due.next_game == record.game
                && due.entrants.iter().all(|entrant| record.sides_of(*entrant).count() == 1)
        })
    }

    /// Counts the game that was due. Returns whether it decides its match.
    pub fn add(&mut self, record: &GameRecord) -> bool {
        let undecided = |(round, meetings): (usize, &Vec<Meeting>)| {
            Some((round, meetings.iter().position(|it| it.winner.is_none())?))
        };
        let Some((round, index)) = self.rounds.iter().enumerate().find_map(undecided) else { return false };
        let meeting = &mut self.rounds[round][index];
        meeting.games += 1;
        for (place, entrant) in meeting.entrants.into_iter().flatten().enumerate() {
            for side in record.sides_of(entrant) {
                meeting.wins[place] += u32::from(record.winner == Some(side));
                meeting.points[place] += u64::from(record.sides[side.index()].points);
            }
        }
        let Some((winner, how)) = meeting.outcome(self.first_to) else { return false };
        self.decide(round, index, winner, how);
        true
    }

    fn decide(&mut self, round: usize, index: usize, winner: usize, how: Decision) {
        self.rounds[round][index].winner = Some((winner, how));
        if let Some(next) = self.rounds.get_mut(round + 1) {
            next[index / 2].entrants[index % 2] = Some(winner);
        }
    }
}

impl Meeting {
    /// `None` for a bye, or while it is undecided.
    pub fn winner_and_loser(&self) -> Option<(usize, usize)> {
        let (winner, _) = self.winner?;
        Some((winner, self.entrants.into_iter().flatten().find(|&entrant| entrant != winner)?))
    }

    /// Only whole sets decide, so that both bots have had each deal.
    fn outcome(&self, first_to: u32) -> Option<(usize, Decision)> {
        let [a, b] = [self.entrants[0]?, self.entrants[1]?];
        let ahead =
            |[first, second]: [u64; 2]| (first != second).then_some(if first > second { a } else { b });
        let by_wins = ahead(self.wins.map(u64::from)).map(|winner| (winner, Decision::Wins));
        if self.games == Bracket::games_per_match(first_to) {
            let by_points = ahead(self.points).map(|winner| (winner, Decision::Points));
            return by_wins.or(by_points).or(Some((a.min(b), Decision::Seeding)));
        }
        by_wins.filter(|_| self.games.is_multiple_of(SET_GAMES) && self.wins[0].max(self.wins[1]) >= first_to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_seeds_get_the_byes_and_meet_last() {
        let bracket = Bracket::new(6, 3);
        let entrants =
            |round: usize| Vec::from_iter(bracket.rounds[round].iter().map(|meeting| meeting.entrants));
        assert_eq!(entrants(0), [[Some(0), None], [Some(3), Some(4)], [Some(1), None], [Some(2), Some(5)]]);
        assert_eq!(entrants(1), [[Some(0), None], [Some(1), None]]);
        assert_eq!(bracket.due(), Some(DueMatch { number: 0, entrants: [3, 4], next_game: 1 }));
    }

    #[test]
    fn a_match_ends_at_a_whole_set_by_wins_then_points_then_seeding() {
        let outcome = |games, wins, points| {
            Meeting { entrants: [Some(5), Some(2)], games, wins, points, winner: None }.outcome(3)
        };
        assert_eq!(outcome(3, [3, 0], [9, 0]), None);
        assert_eq!(outcome(4, [3, 1], [0, 9]), Some((5, Decision::Wins)));
        assert_eq!(outcome(4, [2, 0], [9, 0]), None);
        assert_eq!(outcome(24, [12, 12], [9, 0]), None);
        assert_eq!(outcome(26, [1, 0], [0, 9]), Some((5, Decision::Wins)));
        assert_eq!(outcome(26, [13, 13], [9, 0]), Some((5, Decision::Points)));
        assert_eq!(outcome(26, [13, 13], [9, 9]), Some((2, Decision::Seeding)));
    }
}
