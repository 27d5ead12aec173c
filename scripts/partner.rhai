// A team player: leave open what the partner probably holds, and what the rivals probably do not.
// It works in every mode, since without a partner there are just rivals.
//
//     dekabes match scripts/partner.rhai scripts/blocker.rhai --games 1000

fn choose(turn) {
    let moves = turn.legal.map(|m| #{ m: m, score: score(turn, m) });
    moves.reduce(|best, it| if it.score > best.score { it } else { best }, moves[0]).m
}

fn score(turn, m) {
    let ends = turn.ends_after(m);
    let ways_in = turn.hand.filter(|tile| tile != m.tile && fits(tile, ends)).len();
    let score = m.tile.weight + 5.0 * ways_in + if m.tile.is_double { 12 } else { 0 };

    // The next rival matters most, because the ends will have changed before the others play.
    score += 25.0 * chance_to_be_stuck(turn, turn.next, ends);
    if turn.partner != () {
        score -= 12.0 * chance_to_be_stuck(turn, turn.partner, ends);
    }
    score
}

// It treats the tiles as independent, which is near enough.
fn chance_to_be_stuck(turn, seat, ends) {
    let chance = 1.0;
    for tile in turn.unseen {
        if fits(tile, ends) {
            chance *= 1.0 - turn.chance(seat, tile);
        }
    }
    chance
}

fn fits(tile, ends) {
    ends[0] in tile || ends[1] in tile
}
