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


def tile_number(tile: list[int]) -> int:
    return tile[0] * (tile[0] + 1) // 2 + tile[1]


def inputs_that_are_on(turn: Message) -> list[int]:
    inputs = [HAND + tile_number(tile) for tile in turn["hand"]]
    if ends := turn["ends"]:
        inputs += [ENDS + ends[0], ENDS + 7 + ends[1]]
    sizes = turn["hand_sizes"]
    for seat, lacks in enumerate(turn["lacks"]):
        place = (seat - turn["seat"]) % len(sizes)
        inputs.append(SIZES + 22 * place + sizes[seat])
        for number in lacks:
            inputs.append(LACKS + 7 * place + number)
    return inputs


def rate(turns: list[Message]) -> NDArray[np.float32]:
    """A row for each turn, with a score for each tile on each end."""
    values = np.zeros((len(turns), INPUTS), dtype=np.float32)
    values.put(
        [
            INPUTS * row + column
            for row, turn in enumerate(turns)
            for column in inputs_that_are_on(turn)
        ],
        1,
    )
    for layer in LAYERS[:-1]:
        values = np.maximum(values @ layer, 0)
    return values @ LAYERS[-1]


def choose(turns: list[Message]) -> list[Message]:
    scores = rate(turns)

    def best(row: int, legal: list[Message]) -> Message:
        def score(move: Message) -> float:
            column = 2 * tile_number(move["tile"]) + (move["end"] == "right")
            return scores.item(row, column)

        return max(legal, key=score)

    return [best(row, turn["legal"]) for row, turn in enumerate(turns)]


def main() -> None:
    # A batch makes many objects at once, and Python's usual limit would have it search
    # them for garbage over and over.
    gc.set_threshold(100_000)
    batch = {} if "--single" in sys.argv else {"batch": 256}
    for line in sys.stdin:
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
