// Plays as `expert` does. It imagines deals on which the others' plays so far make sense, tries
// each move on them, and adds up the chance of winning the game rather than the round's points.
//
//     dekabes match scripts/reader.rhai expert

const DEALS = 1200;   // The most to imagine for one choice.
const BATCH = 100;    // After each batch of deals, moves that have fallen behind are dropped.
const PATIENCE = 1.0; // How far behind is too far.

fn choose(turn) {
    let moves = turn.legal;
    let totals = moves.map(|m| 0.0);
    // What the round is worth: luck in the totals grows with this, and with the root of the deals.
    let worth = turn.value(turn.stake) - turn.value(-turn.stake);
    let deals = 0;
    while moves.len() > 1 && deals < DEALS {
        for n in 0..BATCH {
            let deal = turn.sample_likely();
            for (m, i) in moves {
                totals[i] += turn.value(deal.after(m).playout());
            }
        }
        deals += BATCH;
        let enough = totals.max() - PATIENCE * worth * sqrt(deals.to_float());
        moves = moves.filter(|m, i| totals[i] >= enough);
        totals = totals.filter(|total| total >= enough);
    }
    moves[totals.index_of(totals.max())]
}
