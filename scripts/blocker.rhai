// Give each move a score, and play the best. This bot tries to leave numbers open that it
// holds and that the next player has passed on.
//
//     dekabes match scripts/blocker.rhai greedy --games 1000

// Top-level constants work in every function, and are the bot's options. See whether a change helps:
//
//     dekabes match scripts/blocker.rhai scripts/blocker.rhai --set BLOCK=20 --games 1000
const DOUBLE = 12;     // A double fits only one number, so play it while you can.
const WAY_IN = 6;      // For each tile of ours that still fits afterwards.
const BLOCK = 10;      // For each open end that the next player cannot match.

fn choose(turn) {
    let best = ();
    let best_score = 0;
    for m in turn.legal {
        let score = score(turn, m);
        if best == () || score > best_score {
            best = m;
            best_score = score;
        }
    }
    best
}

fn score(turn, m) {
    let ends = ends_left_by(turn, m);

    // A light hand wins a blocked round.
    let score = m.tile.weight;
    if m.tile.is_double {
        score += DOUBLE;
    }

    for tile in turn.hand {
        if tile != m.tile && (ends[0] in tile || ends[1] in tile) {
            score += WAY_IN;
        }
    }

    // The next seat is a rival in every mode. `lacks` lists the numbers it cannot hold.
    let lacks = turn.lacks;
    let next = (turn.seat + 1) % lacks.len();
    for number in ends {
        if number in lacks[next] {
            score += BLOCK;
        }
    }
    score
}

// The two open numbers once `m` is played. Before the opening, `turn.ends` is `()`.
fn ends_left_by(turn, m) {
    let ends = turn.ends;
    if ends == () {
        return [m.tile.high, m.tile.low];
    }
    let side = if m.end == "left" { 0 } else { 1 };
    ends[side] = m.tile.weight - ends[side];
    ends
}
