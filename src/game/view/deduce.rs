//! What follows directly from a turn.

use crate::game::{Action, Move, OpenerRule, Opening, Pip, PublicState, Seat, Tile, TileSet, Turn};

impl Turn<'_> {
    /// The tiles that are neither on the table nor in this hand.
    pub fn unseen(&self) -> TileSet {
        self.mode().tiles() - self.hand() - self.public.history.played()
    }

    /// For each number, 0 to 6: how many tiles in this hand carry it.
    ///
    /// ```
    /// let turn = dekabes::Turn::from_position("teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6")?;
    /// assert_eq!(turn.hand_counts(), [2, 3, 2, 2, 1, 1, 1]);
    /// assert_eq!(turn.unseen_counts(), [5, 4, 5, 5, 6, 6, 5]);
    /// # Ok::<(), dekabes::PositionError>(())
    /// ```
    pub fn hand_counts(&self) -> [usize; 7] {
        counts_by_number(self.hand())
    }

    /// For each number, 0 to 6: how many [unseen](Turn::unseen) tiles carry it.
    pub fn unseen_counts(&self) -> [usize; 7] {
        counts_by_number(self.unseen())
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

    /// The seat that plays after this one.
    pub fn next(&self) -> Seat {
        self.mode().after(self.seat())
    }

    /// The other seat of this side, in `teams`.
    pub fn partner(&self) -> Option<Seat> {
        self.mode().seats_of(self.side()).find(|&seat| seat != self.seat())
    }

    /// The seats of the other sides, in the order that they play from now.
    pub fn rivals(&self) -> impl Iterator<Item = Seat> {
        self.mode().seats_from(self.seat()).filter(|&seat| self.mode().side_of(seat) != self.side())
    }

    /// Who opened the round and with which tile, or who is about to and with its first legal tile.
    pub(crate) fn first_play(&self) -> (Seat, Tile) {
        match self.history().next() {
            Some(Action::Play { seat, tile, .. }) => (seat, tile),
            _ => (self.seat(), self.legal().first().expect("a turn has a legal move").tile),
        }
    }

    /// Per seat: the tiles that it cannot have been dealt, because it would have opened with one of them.
    pub(crate) fn not_dealt(&self) -> [TileSet; 4] {
        let (opener, tile) = self.first_play();
        let mut not_dealt = [TileSet::EMPTY; 4];
        if let Opening::Heaviest(side) = self.public.opening(opener) {
            let outranks = |&other: &Tile| Opening::heaviest(TileSet::from(tile).with(other)) != Some(tile);
            let outranking: TileSet = TileSet::ALL.iter().filter(outranks).collect();
            for seat in self.mode().seats() {
                if side.is_none_or(|side| self.mode().side_of(seat) == side) {
                    not_dealt[seat.index()] = outranking;
                }
            }
        }
        not_dealt
    }
}

impl PublicState {
    /// The rule by which `opener` came to open this round. A stake above 1 shows that the last round was a tie.
    pub fn opening(&self, opener: Seat) -> Opening {
        if self.rules.opener == OpenerRule::Winner && self.round > 1 {
            Opening::Free(opener)
        } else {
            Opening::Heaviest((self.score.stake > 1).then(|| self.mode.side_of(opener)))
        }
    }
}

fn counts_by_number(tiles: TileSet) -> [usize; 7] {
    let mut counts = [0; 7];
    Pip::all().for_each(|pip| counts[pip.index()] = (tiles & TileSet::carrying(pip)).len());
    counts
}
