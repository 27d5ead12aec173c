//! Each fact, and a table's rules, as sentences in the player's language.

use super::facts::{Fact, OpeningReason};
use super::names::SeatNames;
use crate::game::{
    DekabesRule, End, Ends, Illegal, Mode, Move, OpenerRule, Reason, Rules, Seat, Side, TeamBlockRule,
    TiesRule, Tile, TileSet,
};
use crate::language::{listed, tr};
use crate::table::stored::PlayerOutcome;
use crate::text::shortened;

/// Marks up the word that a line stresses.
pub type Emphasis<'a> = &'a dyn Fn(&str) -> String;

/// How the two ends of the line are told apart.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum EndNames {
    /// As a terminal draws them, and as they are typed.
    #[default]
    LeftAndRight,
    /// A page bends the line, so either end may lie on either side.
    Numbers,
}

impl EndNames {
    /// `ends` are those before the move.
    pub fn move_name(self, played: Move, ends: Ends) -> String {
        match (self, ends) {
            (Self::LeftAndRight, _) => move_name(played),
            (Self::Numbers, Some(ends)) => {
                tr!("tile-on-number", tile = played.tile, number = ends[played.end as usize])
            }
            (Self::Numbers, None) => played.tile.to_string(),
        }
    }
}

pub fn line(fact: &Fact, names: &SeatNames, end_names: EndNames, emphasis: Emphasis) -> String {
    // A message whose subject is a seat has a `.you` form for the reader's own.
    macro_rules! about {
        ($seat:expr, $id:literal $($variables:tt)*) => {
            tr!(if names.is_reader($seat) { concat!($id, ".you") } else { $id }, name = names.of($seat) $($variables)*)
        };
    }
    match *fact {
        Fact::GameStart { game, mode, rules } => {
            let table = rules.describe(mode).join(", ");
            tr!("game-start", game, table, sides = sides(names, mode), target = rules.target)
        }
        Fact::RoundStart { round, stake: 1 } => tr!("round-start", round),
        Fact::RoundStart { round, stake } => tr!("round-start-with-stake", round, stake),
        Fact::HandDealt { seat, hand } => tr!("hand-dealt", name = name(names, seat), tiles = tiles(hand)),
        Fact::Opens { seat, tile, reason } => {
            about!(seat, "opens", tile, reason = opening_reason(reason, tile))
        }
        Fact::Plays { seat, tile, end, leaving: leaving @ [left, right] } => match end_names {
            EndNames::LeftAndRight => about!(seat, "plays", tile, end = end_name(end), left, right),
            EndNames::Numbers => {
                about!(seat, "plays-on-number", tile, number = tile.other(leaving[end as usize]), left, right)
            }
        },
        Fact::Draws { seat, tile: Some(tile) } => about!(seat, "draws", tile),
        Fact::Draws { seat, tile: None } => about!(seat, "draws", tile = tr!("a-tile")),
        Fact::Passes { seat, lacking } => about!(seat, "passes", numbers = listed(lacking.iter(), "nor")),
        Fact::Forfeits { seat, reason, game_goes_on } => {
            let forfeit = match reason {
                Reason::Resigned => about!(seat, "resigns"),
                _ => about!(
                    seat,
                    "forfeits",
                    reason = tr!(&format!("forfeit-{}", reason.name().replace('_', "-")))
                ),
            };
            if game_goes_on { format!("{forfeit} {}", tr!("referee-stands-in")) } else { forfeit }
        }
        Fact::ForfeitDetail(ref detail) => shortened(detail, 400),
        Fact::Domino { seat } => about!(seat, "domino"),
        Fact::Dekabes { seat } => format!("{} {}", emphasis(&tr!("dekabes-cry")), about!(seat, "dekabes")),
        Fact::Blocked => tr!("blocked"),
        Fact::HandLeft { seat, hand, weight } => {
            tr!("hand-left", name = name(names, seat), tiles = tiles(hand), weight)
        }
        Fact::LightestHand { seat } => about!(seat, "lightest-hand"),
        Fact::LighterTeam => tr!("lighter-team"),
        Fact::Tie => tr!("tie"),
        Fact::NobodyScores { next_stake } => tr!("nobody-scores", count = next_stake),
        Fact::ForfeitedSeatScoresNothing => tr!("forfeited-scores-nothing"),
        Fact::Scores { side, points, streak } => {
            tr!("scores", count = points, side = side_name(names, side), streak)
        }
        Fact::StreakBroken { side, streak } => tr!("streak-broken", streak, side = side_name(names, side)),
        Fact::GameWon { side, rounds } => tr!("game-won", winning = wins(names, side), count = rounds),
        Fact::GameWonByForfeit { side } => tr!("game-won-by-forfeit", winning = wins(names, side)),
        Fact::NoWinner { rounds } => tr!("no-winner", count = rounds),
        Fact::OfStandIn(ref fact) => {
            line(fact, &names.with_stand_in(fact.actor().unwrap_or_default()), end_names, emphasis)
        }
    }
}

pub fn name(names: &SeatNames, seat: Seat) -> String {
    if names.is_reader(seat) { tr!("you") } else { names.of(seat).to_owned() }
}

pub fn side_name(names: &SeatNames, side: Side) -> String {
    listed(names.seats_of(side).into_iter().map(|seat| name(names, seat)), "and")
}

/// "you and North against East and West".
pub fn sides(names: &SeatNames, mode: Mode) -> String {
    mode.sides().map(|side| side_name(names, side)).collect::<Vec<_>>().join(&format!(" {} ", tr!("against")))
}

pub fn outcome_name(outcome: PlayerOutcome) -> String {
    tr!(match outcome {
        PlayerOutcome::Won => "outcome-won",
        PlayerOutcome::Lost => "outcome-lost",
        PlayerOutcome::Forfeited => "outcome-forfeited",
        PlayerOutcome::NoWinner => "outcome-no-winner",
    })
}

/// `6-6 6-3 1-0`.
pub fn tiles(tiles: TileSet) -> String {
    tiles.iter().map(|tile| tile.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn end_name(end: End) -> String {
    tr!(match end {
        End::Left => "left",
        End::Right => "right",
    })
}

/// `6-3 left`, which can be typed as it stands.
pub fn move_name(Move { tile, end }: Move) -> String {
    format!("{tile} {}", end_name(end))
}

/// The broken rule, as a sentence for the person.
pub fn explain(rule: Illegal) -> String {
    match rule {
        Illegal::NotInHand(tile) => tr!("illegal-not-in-hand", tile),
        Illegal::WrongOpening { tile, required } => tr!("illegal-opening", tile, required),
        Illegal::FitsNeither { tile, ends: [left, right] } => tr!("illegal-fits-neither", tile, left, right),
        Illegal::WrongEnd { tile, end, open } => tr!("illegal-wrong-end", tile, end = end_name(end), open),
        Illegal::WhichEnd(tile) => tr!("illegal-which-end", tile),
        Illegal::Pass => tr!("illegal-pass"),
        Illegal::Draw => tr!("illegal-draw"),
    }
}

/// The start of a sentence: "You win", "ana wins" or "ana and jo win".
fn wins(names: &SeatNames, side: Side) -> String {
    match names.seats_of(side)[..] {
        [own, partner] if names.is_reader(own) => tr!("team-wins.you", partner = names.of(partner)),
        [first, partner] => tr!("team-wins", name = names.of(first), partner = names.of(partner)),
        [own] if names.is_reader(own) => tr!("seat-wins.you"),
        _ => tr!("seat-wins", name = side_name(names, side)),
    }
}

fn opening_reason(reason: OpeningReason, tile: Tile) -> String {
    let heaviest = tr!(if tile.is_double() { "heaviest-double" } else { "heaviest-tile" });
    match reason {
        OpeningReason::WonLastRound => tr!("won-last-round"),
        OpeningReason::OpenedTiedRound => tr!("opened-tied-round"),
        OpeningReason::Heaviest => heaviest,
        OpeningReason::HeaviestOfTeam => tr!("heaviest-of-team", heaviest),
        OpeningReason::HeaviestOfHand => tr!("heaviest-of-hand", heaviest),
    }
}

/// A line for each rule.
pub fn rules_text(mode: Mode, rules: &Rules) -> String {
    let seats = match mode {
        Mode::Draw => "rules-seats-draw",
        Mode::Block7 => "rules-seats-block7",
        Mode::Three => "rules-seats-three",
        Mode::Teams => "rules-seats-teams",
        Mode::Block14 | Mode::Cutthroat => "rules-seats",
    };
    let opener = match rules.opener {
        OpenerRule::Heaviest => "rules-heaviest-opens",
        OpenerRule::Winner => "rules-winner-opens",
    };
    let stuck = if mode == Mode::Draw { "rules-match-or-draw" } else { "rules-match-or-pass" };
    let block = match rules.team_block {
        TeamBlockRule::TeamTotal if mode == Mode::Teams => "rules-lighter-team",
        _ => "rules-lightest-hand",
    };
    let dekabes = match rules.dekabes {
        DekabesRule::AnyEnds => "rules-dekabes",
        DekabesRule::DistinctEnds => "rules-dekabes-distinct",
        DekabesRule::Off => "rules-dekabes-off",
    };
    let ties = match rules.ties {
        TiesRule::Double => "rules-ties-double",
        TiesRule::Stack => "rules-ties-stack",
    };
    let line = |id| tr!(id, seats = mode.seat_count(), tiles = mode.hand_size(), target = rules.target);
    [seats, opener, stuck, block, dekabes, ties, "rules-streak"].map(line).join("\n")
}

/// A few words for each rule that is not the usual one.
pub fn house_rules(rules: &Rules) -> Vec<String> {
    let usual = Rules::default();
    let changes = [
        (rules.target != usual.target, "house-target"),
        (rules.opener == OpenerRule::Winner, "house-winner-opens"),
        (rules.dekabes == DekabesRule::DistinctEnds, "house-dekabes-distinct"),
        (rules.dekabes == DekabesRule::Off, "house-dekabes-off"),
        (rules.team_block == TeamBlockRule::TeamTotal, "house-lighter-team"),
        (rules.ties == TiesRule::Stack, "house-ties-stack"),
        (rules.max_rounds != usual.max_rounds, "house-max-rounds"),
    ];
    let changed = changes.into_iter().filter(|&(is_changed, _)| is_changed);
    changed.map(|(_, id)| tr!(id, target = rules.target, rounds = rules.max_rounds)).collect()
}
