// Imagine many deals that fit what we have seen, try every move on each, and play the one
// that scores most. Trying the moves on the same deals takes much of the luck out.
//
//     dekabes match scripts/montecarlo.rhai smart

const DEALS = 1000;

fn choose(turn) {
    let legal = turn.legal;
    if legal.len() == 1 {
        return legal[0];
    }
    let points = legal.map(|m| 0);
    for n in 0..DEALS {
        let deal = turn.sample();
        for (m, i) in legal {
            points[i] += deal.after(m).playout();
        }
    }
    legal[points.index_of(points.max())]
}
