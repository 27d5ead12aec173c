// A Dekabès bot. Make `score` smarter, then see if it helped:
//
//     dekabes check bot.rhai
//     dekabes match bot.rhai greedy --games 1000

// Try another value with --set DOUBLE=8, or let `dekabes tune` find one.
const DOUBLE = 10;

// The turn has hand, ends, history, hand_sizes, lacks and more.
// To debug, use `print` and run with --trace.
fn score(turn, m) {
    m.tile.weight + if m.tile.is_double { DOUBLE } else { 0 }
}

// Returns one entry of turn.legal.
fn choose(turn) {
    let best = turn.legal[0];
    for m in turn.legal {
        if score(turn, m) > score(turn, best) {
            best = m;
        }
    }
    best
}
