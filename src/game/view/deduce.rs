//! What follows directly from a turn.

use crate::game::{Action, Move, Pip, Seat, TileSet, Turn};

impl Turn<'_> {
    /// The tiles that are neither on the table nor in this hand.
    pub fn unseen(&self) -> TileSet {
        let played = self.history().filter_map(|action| match action {
            Action::Play { tile, .. } => Some(tile),
            _ => None,
        });
        self.mode().tiles() - self.hand() - played.collect()
    }

    /// The open numbers after `candidate`, if it is legal.
    pub fn ends_after(&self, candidate: Move) -> Option<[Pip; 2]> {
        self.judge(candidate.into()).ok().map(|legal| legal.leaves(self.ends()))
    }

    /// Whether `candidate` would end the round with a dekabès.
    pub fn is_dekabes(&self, candidate: Move) -> bool {
        self.hand() == candidate.tile.into() && self.rules().dekabes.rewards(candidate.tile, self.ends())
    }

    /// Whether the choice can matter: a last tile wins on either end.
    pub(crate) fn is_real_choice(&self) -> bool {
        self.legal().len() > 1 && self.hand().len() > 1
    }

    /// The other seat of this side, in `teams`.
    pub fn partner(&self) -> Option<Seat> {
        self.mode().seats_of(self.side()).find(|&seat| seat != self.seat())
    }

    /// The seats of the other sides, in the order that they play from now.
    pub fn rivals(&self) -> impl Iterator<Item = Seat> {
        self.mode().seats_from(self.seat()).filter(|&seat| self.mode().side_of(seat) != self.side())
    }
}
