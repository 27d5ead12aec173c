//! What there is to say about each event, in no language yet.

use crate::game::{
    End, EventView, Finish, GameEndReason, Mode, Move, OpenerRule, Pip, PipSet, PublicState, Reason,
    RoundEnd, Rules, Score, Seat, SeatEvent, SeatState, Side, TeamBlockRule, Tile, TileSet,
};

/// One line of narration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    GameStart {
        game: u64,
        mode: Mode,
        rules: Rules,
    },
    RoundStart {
        round: u32,
        stake: u32,
    },
    HandDealt {
        seat: Seat,
        hand: TileSet,
    },
    Opens {
        seat: Seat,
        tile: Tile,
        reason: OpeningReason,
    },
    Plays {
        seat: Seat,
        tile: Tile,
        end: End,
        leaving: [Pip; 2],
    },
    Draws {
        seat: Seat,
        tile: Option<Tile>,
    },
    Passes {
        seat: Seat,
        lacking: PipSet,
    },
    Forfeits {
        seat: Seat,
        reason: Reason,
        game_goes_on: bool,
    },
    ForfeitDetail(String),
    Domino {
        seat: Seat,
    },
    Dekabes {
        seat: Seat,
    },
    Blocked,
    HandLeft {
        seat: Seat,
        hand: TileSet,
        weight: u32,
    },
    LightestHand {
        seat: Seat,
    },
    LighterTeam,
    Tie,
    NobodyScores {
        next_stake: u32,
    },
    ForfeitedSeatScoresNothing,
    Scores {
        side: Side,
        points: u32,
        streak: u32,
    },
    StreakBroken {
        side: Side,
        streak: u32,
    },
    GameWon {
        side: Side,
        rounds: u32,
    },
    GameWonByForfeit {
        side: Side,
    },
    NoWinner {
        rounds: u32,
    },
    /// The referee did this, in a seat that has forfeited.
    OfStandIn(Box<Fact>),
}

/// Why a seat opens a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningReason {
    WonLastRound,
    OpenedTiedRound,
    /// It holds the heaviest double, or else tile, of all the hands.
    Heaviest,
    /// The same, of the team that opened the tied round.
    HeaviestOfTeam,
    /// It opened the tied round, and this is its own heaviest.
    HeaviestOfHand,
}

impl Fact {
    /// What to say about `event`, given the state `before` it.
    pub(super) fn about(event: &SeatEvent, before: &SeatState) -> Vec<Self> {
        let credited = |fact: Self| match fact.actor() {
            Some(seat) if before.has_forfeited(seat) => Self::OfStandIn(Box::new(fact)),
            _ => fact,
        };
        Self::about_seats(event, before).into_iter().map(credited).collect()
    }

    pub(super) fn actor(&self) -> Option<Seat> {
        match *self {
            Self::Opens { seat, .. }
            | Self::Plays { seat, .. }
            | Self::Draws { seat, .. }
            | Self::Passes { seat, .. }
            | Self::Domino { seat }
            | Self::Dekabes { seat }
            | Self::LightestHand { seat } => Some(seat),
            _ => None,
        }
    }

    fn about_seats(event: &SeatEvent, before: &SeatState) -> Vec<Self> {
        let mode = before.public.mode;
        vec![match *event {
            SeatEvent::GameStart { game, mode, rules, .. } => Self::GameStart { game, mode, rules },
            SeatEvent::RoundStart { round, stake, .. } => Self::RoundStart { round, stake },
            SeatEvent::Play { seat, tile, end } => match before.ends() {
                None => Self::Opens { seat, tile, reason: opening_reason(&before.public) },
                ends => Self::Plays { seat, tile, end, leaving: Move { tile, end }.leaves(ends) },
            },
            SeatEvent::Draw { seat, tile } => Self::Draws { seat, tile },
            SeatEvent::Pass { seat } => {
                Self::Passes { seat, lacking: before.ends().into_iter().flatten().collect() }
            }
            SeatEvent::Forfeit { seat, reason } => {
                let is_still_in =
                    |side: &Side| *side != mode.side_of(seat) && !before.public.score.forfeited[side.index()];
                Self::Forfeits { seat, reason, game_goes_on: mode.sides().filter(is_still_in).count() > 1 }
            }
            SeatEvent::RoundEnd(ref end) => {
                return [round_result(end, &before.public), scoring(end, before)].concat();
            }
            SeatEvent::GameEnd(end) => match (end.winner, end.reason) {
                (None, _) => Self::NoWinner { rounds: end.rounds },
                (Some(side), GameEndReason::Forfeit) => Self::GameWonByForfeit { side },
                (Some(side), _) => Self::GameWon { side, rounds: end.rounds },
            },
        }]
    }

    /// The hands dealt and the cause of a forfeit, as far as `view` has them.
    pub fn revealed_by(view: &EventView, mode: Mode) -> Vec<Self> {
        let mut facts = Vec::new();
        for (seat, hand) in mode.seats().zip(view.dealt) {
            facts.extend(hand.map(|hand| Self::HandDealt { seat, hand }));
        }
        let has_resigned = matches!(view.event, SeatEvent::Forfeit { reason: Reason::Resigned, .. });
        if !has_resigned && let Some(detail) = view.forfeit_detail {
            facts.push(Self::ForfeitDetail(detail.to_owned()));
        }
        facts
    }

    /// Whether it lists a seat's tiles.
    pub fn is_hand(&self) -> bool {
        matches!(self, Self::HandDealt { .. } | Self::HandLeft { .. })
    }

    /// Whether it is indented under the line before it.
    pub(super) fn is_detail(&self) -> bool {
        self.is_hand() || matches!(self, Self::ForfeitDetail(_))
    }
}

fn opening_reason(public: &PublicState) -> OpeningReason {
    let follows_a_tie = public.score.stake > 1;
    match (public.rules.opener == OpenerRule::Winner && public.round > 1, follows_a_tie) {
        (true, false) => OpeningReason::WonLastRound,
        (true, true) => OpeningReason::OpenedTiedRound,
        (false, false) => OpeningReason::Heaviest,
        (false, true) if public.mode == Mode::Teams => OpeningReason::HeaviestOfTeam,
        (false, true) => OpeningReason::HeaviestOfHand,
    }
}

fn round_result(end: &RoundEnd, public: &PublicState) -> Vec<Fact> {
    let finish = match (end.result, end.seat) {
        (Finish::Dekabes, Some(seat)) => Fact::Dekabes { seat },
        (Finish::Domino, Some(seat)) => Fact::Domino { seat },
        _ => Fact::Blocked,
    };
    let hands = (public.mode.seats().zip(end.hands).zip(end.weights))
        .filter(|((_, hand), _)| !hand.is_empty())
        .map(|((seat, hand), weight)| Fact::HandLeft { seat, hand, weight });
    let weighs_teams = public.mode == Mode::Teams && public.rules.team_block == TeamBlockRule::TeamTotal;
    let block_ruling = match end.seat {
        None => Some(Fact::Tie),
        Some(_) if end.result != Finish::Blocked => None,
        Some(_) if weighs_teams => Some(Fact::LighterTeam),
        Some(seat) => Some(Fact::LightestHand { seat }),
    };
    [finish].into_iter().chain(hands).chain(block_ruling).collect()
}

fn scoring(end: &RoundEnd, before: &SeatState) -> Vec<Fact> {
    let PublicState { mode, rules, score, .. } = &before.public;
    let Some(winner) = end.winner else {
        return vec![Fact::NobodyScores { next_stake: Score::stake_after_a_tie(rules, score.stake) }];
    };
    let streak = end.streaks.get(winner.index()).copied().unwrap_or(0);
    let points = match end.points {
        0 => Fact::ForfeitedSeatScoresNothing,
        points => Fact::Scores { side: winner, points, streak },
    };
    let broken = (mode.sides().filter(|&side| side != winner && before.streak(side) > 0))
        .map(|side| Fact::StreakBroken { side, streak: before.streak(side) });
    [points].into_iter().chain(broken).collect()
}
