#!/usr/bin/env python3
"""A Dekabès bot. Make `score` smarter, then see if it helped:

dekabes check bot.py
dekabes match bot.py greedy --games 1000
"""

import gc
import json
import sys
from typing import Any

Message = dict[str, Any]

# Try another value with --set DOUBLE=8, or let `dekabes tune` find one.
OPTIONS: dict[str, float] = {"DOUBLE": 0}

# "bot.py --batch" gets many games' turns at once, with no "history": much faster.
# Use it only while the bot remembers nothing from one turn to the next.
SPEED = {"batch": 100, "history": False} if "--batch" in sys.argv else {}


def score(turn: Message, move: Message) -> float:
    """Rate a move, like {"tile": [6, 3], "end": "left"}.

    The turn has "hand", "ends", "history", "hand_sizes", "lacks" and more.
    To debug, print to sys.stderr and run with --trace: stdout is for the referee.
    """
    high, low = move["tile"]
    weight: int = high + low
    return weight + OPTIONS["DOUBLE"] if high == low else weight


def choose(turn: Message) -> Message:
    """Return one entry of turn["legal"]."""
    legal: list[Message] = turn["legal"]
    return max(legal, key=lambda move: score(turn, move))


def send(message: Message) -> None:
    # Without the flush, the referee would wait for a line that is still in our buffer.
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()


def main() -> None:
    # A batch makes many objects at once, and Python's usual limit would have it search
    # them for garbage over and over.
    gc.set_threshold(100_000)
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "hello":
            send({"type": "ready", "options": OPTIONS, **SPEED})
        elif message["type"] == "options":
            OPTIONS.update(message["options"])
        elif message["type"] == "turn":
            send({"id": message["id"], **choose(message)})
        elif message["type"] == "turns":
            send({"moves": [choose(turn) for turn in message["turns"]]})
        # Any other type of message needs no answer.


if __name__ == "__main__":
    main()
