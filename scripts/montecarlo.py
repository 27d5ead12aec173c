"""montecarlo.rhai in Python: dekabes match scripts/montecarlo.py smart"""

import dekabes

OPTIONS = {"DEALS": 1000}


def choose(turn: dekabes.Turn) -> dekabes.Move:
    legal = turn.legal
    points = [0] * len(legal)
    for _ in range(OPTIONS["DEALS"]):
        deal = turn.sample()
        for index, move in enumerate(legal):
            points[index] += deal.after(move).playout()
    return legal[points.index(max(points))]


dekabes.run_bot(choose, options=OPTIONS, skip_forced=True)
