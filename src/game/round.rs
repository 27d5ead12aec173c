//! One round with every hand open. Small and `Copy`, so that a search can use it as it is.

use super::moves::Line;
use super::{
    Action, Deal, DekabesRule, Ends, Hands, Mode, Move, Moves, Rules, Seat, Side, TeamBlockRule, Tile,
    TileSet,
};
use crate::text::named_enum;

/// Who may open a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// The heaviest double, or failing that the heaviest tile, of all hands or of one side's.
    Heaviest(Option<Side>),
    /// This seat, with any tile.
    Free(Seat),
}

impl Opening {
    /// The tile that would open: the heaviest double, or else the heaviest tile.
    #[inline]
    pub fn heaviest(tiles: TileSet) -> Option<Tile> {
        let heaviest_double = (tiles & TileSet::DOUBLES).first();
        heaviest_double.or_else(|| tiles.iter().max_by_key(|tile| (tile.weight(), tile.high())))
    }
}

named_enum! {
    /// How a round ended.
    pub enum Finish as "result" {
        /// A seat played its last tile.
        Domino = "domino",
        /// A seat's last tile fitted both ends, which counts double.
        Dekabes = "dekabes",
        /// Every seat passed, and one side was lightest.
        Blocked = "blocked",
        /// Every seat passed, and the lightest weight was shared across sides.
        Tie = "tie",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub finish: Finish,
    /// `None` for a tie.
    pub winner: Option<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Open,
    /// The seat to move has played its last tile, onto these ends.
    Out {
        last: Tile,
        ends: Ends,
    },
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    hands: [TileSet; 4],
    line: Line,
    mode: Mode,
    opener: Seat,
    to_move: Seat,
    passes_in_a_row: u8,
    stage: Stage,
    /// Drawn from the back.
    boneyard: [Tile; 14],
    boneyard_len: u8,
}

impl Round {
    #[inline(always)]
    pub fn new(mode: Mode, deal: &Deal, opening: Opening) -> Self {
        // With an empty hand for each missing seat, the loops have a fixed length.
        let hands = deal.hands().into_inner();
        let (opener, tiles) = match opening {
            Opening::Free(seat) => (seat, TileSet::ALL),
            Opening::Heaviest(side) => {
                let seats =
                    Seat::ALL.into_iter().filter(|&seat| side.is_none_or(|side| mode.side_of(seat) == side));
                let held = seats.fold(TileSet::EMPTY, |held, seat| held | hands[seat.index()]);
                let tile = Opening::heaviest(held).expect("a dealt hand has tiles");
                // A sum, because `position` would stop at a branch that is often mispredicted.
                let holder = (0..4).map(|seat| seat * usize::from(hands[seat].contains(tile))).sum();
                (Seat::new(holder).expect("one hand holds it"), tile.into())
            }
        };
        Self::arranged(mode, &hands, &deal.boneyard(), opener, Moves::opening(tiles))
    }

    /// A round about to be opened by `opener` with one of the `playable` moves.
    #[inline(always)]
    pub fn arranged(mode: Mode, hands: &[TileSet], boneyard: &[Tile], opener: Seat, playable: Moves) -> Self {
        let mut round = Self {
            hands: [TileSet::EMPTY; 4],
            line: Line::unopened(playable),
            mode,
            opener,
            to_move: opener,
            passes_in_a_row: 0,
            stage: Stage::Open,
            boneyard: [Tile::default(); 14],
            boneyard_len: boneyard.len() as u8,
        };
        round.hands.iter_mut().zip(hands).for_each(|(slot, &hand)| *slot = hand);
        round.boneyard.iter_mut().zip(boneyard.iter().rev()).for_each(|(slot, &tile)| *slot = tile);
        round
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn opener(&self) -> Seat {
        self.opener
    }

    #[allow(clippy::wrong_self_convention, reason = "the seat to move, not a conversion")]
    pub fn to_move(&self) -> Seat {
        self.to_move
    }

    pub fn ends(&self) -> Ends {
        self.line.ends()
    }

    pub fn hand(&self, seat: Seat) -> TileSet {
        self.hands[seat.index()]
    }

    pub fn hands(&self) -> Hands {
        Hands::from_array_len(self.hands, self.mode.seat_count())
    }

    pub fn boneyard_len(&self) -> usize {
        usize::from(self.boneyard_len)
    }

    pub fn is_over(&self) -> bool {
        !matches!(self.stage, Stage::Open)
    }

    /// The moves of the seat to move; none if it is stuck.
    pub fn legal(&self) -> Moves {
        self.line.moves(self.hand(self.to_move))
    }

    /// Plays an entry of [`Round::legal`].
    #[inline(always)]
    pub fn play(&mut self, chosen: Move) {
        debug_assert!(!self.is_over() && self.legal().contains(chosen));
        let hand = &mut self.hands[self.to_move.index()];
        *hand = hand.without(chosen.tile);
        if hand.is_empty() {
            self.stage = Stage::Out { last: chosen.tile, ends: self.line.ends() };
        } else {
            self.to_move = self.mode.after(self.to_move);
        }
        self.line = self.line.after(chosen);
        self.passes_in_a_row = 0;
    }

    /// Draws one tile, or passes, for a seat that has no move.
    #[inline]
    pub fn draw_or_pass(&mut self) -> Action {
        debug_assert!(!self.is_over() && self.legal().is_empty());
        let seat = self.to_move;
        if self.boneyard_len > 0 {
            self.boneyard_len -= 1;
            let tile = self.boneyard[self.boneyard_len()];
            self.hands[seat.index()] = self.hand(seat).with(tile);
            return Action::Draw { seat, tile: Some(tile) };
        }
        self.passes_in_a_row += 1;
        if usize::from(self.passes_in_a_row) == self.mode.seat_count() {
            self.stage = Stage::Blocked;
        }
        self.to_move = self.mode.after(seat);
        Action::Pass { seat }
    }

    /// How the round ended; `None` while it is open.
    #[inline]
    pub fn outcome(&self, rules: &Rules) -> Option<Outcome> {
        match self.stage {
            Stage::Open => None,
            Stage::Out { last, ends } => {
                let finish = if rules.dekabes.rewards(last, ends) { Finish::Dekabes } else { Finish::Domino };
                Some(Outcome { finish, winner: Some(self.to_move) })
            }
            Stage::Blocked => {
                let winner = self.lightest(rules.team_block);
                let finish = if winner.is_some() { Finish::Blocked } else { Finish::Tie };
                Some(Outcome { finish, winner })
            }
        }
    }

    /// The seat that wins a block, unless it is a tie.
    fn lightest(&self, rule: TeamBlockRule) -> Option<Seat> {
        let mode = self.mode;
        let own = self.hands.map(TileSet::weight);
        let counted = match rule {
            TeamBlockRule::TeamTotal if mode == Mode::Teams => {
                [0, 1, 0, 1].map(|side| own[side] + own[side + 2])
            }
            _ => own,
        };
        let best =
            mode.seats_from(self.opener).min_by_key(|seat| (counted[seat.index()], own[seat.index()]))?;
        let is_shared = mode.seats().any(|seat| {
            counted[seat.index()] == counted[best.index()] && mode.side_of(seat) != mode.side_of(best)
        });
        (!is_shared).then_some(best)
    }
}

impl DekabesRule {
    /// Whether going out with `last` on `ends` counts double.
    pub(crate) fn rewards(self, last: Tile, ends: Ends) -> bool {
        let Some([left, right]) = ends else { return false };
        let fits_both = !last.is_double() && last.carries(left) && last.carries(right);
        match self {
            Self::AnyEnds => fits_both,
            Self::DistinctEnds => fits_both && left != right,
            Self::Off => false,
        }
    }
}
