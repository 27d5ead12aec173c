#!/usr/bin/env python3
"""A numpy network as a batching bot. It has 103,000 weights, which are not trained.

dekabes match scripts/network.py random

With --single it asks for no batches, as `dekabes bench` has it do for comparison.
"""

import gc
import json
import sys
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Message = dict[str, Any]

# Where each part of the input starts: the hand, the ends, and for each seat, counted
# from ours, the numbers that it lacks and how many tiles it holds.
HAND, ENDS, LACKS, SIZES, INPUTS = 0, 28, 42, 70, 158
MOVES = 2 * 28
WIDTHS = [INPUTS, 256, 200, MOVES]

RANDOM = np.random.default_rng(1)
LAYERS = [
    RANDOM.standard_normal(shape, dtype=np.float32) / np.float32(shape[0] ** 0.5)
    for shape in pairwise(WIDTHS)
]

# By a tile's high number: the number of its first tile, the one with a blank.
FIRST_TILE = [high * (high + 1) // 2 for high in range(7)]


def inputs_of(turn: Message) -> bytearray:
    inputs = bytearray(INPUTS)
    for high, low in turn["hand"]:
        inputs[HAND + FIRST_TILE[high] + low] = 1
    if ends := turn["ends"]:
        inputs[ENDS + ends[0]] = inputs[ENDS + 7 + ends[1]] = 1
    sizes, own_seat = turn["hand_sizes"], turn["seat"]
    for seat, lacks in enumerate(turn["lacks"]):
        place = (seat - own_seat) % len(sizes)
        inputs[SIZES + 22 * place + sizes[seat]] = 1
        for number in lacks:
            inputs[LACKS + 7 * place + number] = 1
    return inputs


def rate(turns: list[Message]) -> NDArray[np.float32]:
    """A row for each turn, with a score for each tile on each end."""
    inputs = np.frombuffer(b"".join(map(inputs_of, turns)), np.uint8)
    values = inputs.reshape(-1, INPUTS).astype(np.float32)
    for layer in LAYERS[:-1]:
        values = np.maximum(values @ layer, 0)
    return values @ LAYERS[-1]


def choose(turns: list[Message]) -> list[Message]:
    scores, moves = rate(turns), []
    for row, turn in enumerate(turns):
        best, best_score = turn["legal"][0], -np.inf
        for move in turn["legal"]:
            high, low = move["tile"]
            column = 2 * (FIRST_TILE[high] + low) + (move["end"] == "right")
            if (score := scores.item(row, column)) > best_score:
                best, best_score = move, score
        moves.append(best)
    return moves


def main() -> None:
    # A batch makes many objects at once, and Python's usual limit would have it search
    # them for garbage over and over.
    gc.set_threshold(100_000)
    batch = {} if "--single" in sys.argv else {"batch": 256}
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "hello":
            answer = {"type": "ready", "history": False, **batch}
        elif message["type"] == "turn":
            answer = choose([message])[0]
        elif message["type"] == "turns":
            answer = {"moves": choose(message["turns"])}
        else:
            continue
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
