// The smallest useful bot: get rid of the heaviest tile that fits.
//
//     dekabes match scripts/greedy.rhai random

// The referee calls `choose` whenever this seat must play. `turn.legal` is never empty,
// and the answer is one of its entries.
fn choose(turn) {
    let legal = turn.legal;
    let best = legal[0];
    for m in legal {
        if m.tile.weight > best.tile.weight {
            best = m;
        }
    }
    best
}
