// Ten things that may matter in a move, each with a weight of 0, so that it starts with no idea.
// `dekabes tune` finds the weights; docs/improving.md says how well.

const WEIGHT = 0.0;       // For each pip that the move gets rid of.
const DOUBLE = 0.0;
const HELD = 0.0;         // For each of our tiles that carries an open number afterwards.
const UNSEEN = 0.0;       // For each unseen tile that does.
const SAME_ENDS = 0.0;
const NEXT_LACKS = 0.0;   // For each open number that the next seat has passed on.
const PARTNER_LACKS = 0.0;
const LAST_OF_KIND = 0.0; // For each number that we no longer hold afterwards.
const ONLY_OURS = 0.0;    // For each open number that nobody else can match.
const DEKABES = 0.0;      // If our last tile would then fit both ends.

fn choose(turn) {
    let legal = turn.legal;
    if legal.len() == 1 {
        return legal[0];
    }
    let scores = legal.map(|m| score(turn, m));
    legal[scores.index_of(scores.reduce(|most, it| max(most, it), scores[0]))]
}

fn score(turn, m) {
    let ends = turn.ends_after(m);
    let held = turn.hand_counts;
    let unseen = turn.unseen_counts;
    let lacks = turn.lacks;
    let score = WEIGHT * m.tile.weight / 4;
    if m.tile.is_double { score += DOUBLE; }
    if ends[0] == ends[1] { score += SAME_ENDS; }
    for number in if m.tile.is_double { [m.tile.high] } else { [m.tile.high, m.tile.low] } {
        held[number] -= 1;
        if held[number] == 0 { score += LAST_OF_KIND; }
    }
    for number in ends {
        score += HELD * held[number] + UNSEEN * unseen[number];
        if number in lacks[turn.next] { score += NEXT_LACKS; }
        if turn.partner != () && number in lacks[turn.partner] { score += PARTNER_LACKS; }
        if unseen[number] == 0 && held[number] > 0 { score += ONLY_OURS; }
    }
    if turn.hand.len() == 2 && tile(ends[0], ends[1]) in turn.hand { score += DEKABES; }
    score
}
