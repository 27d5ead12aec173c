#!/usr/bin/env python3
"""A Dekabès bot. Make `choose` smarter, then see if it helped:

dekabes check bot.py
dekabes match bot.py greedy --games 1000
"""

import json
import sys
from typing import Any

Message = dict[str, Any]


def choose(turn: Message) -> Message:
    """Return one entry of turn["legal"], like {"tile": [6, 3], "end": "left"}.

    The turn also has "hand", "ends", "history", "hand_sizes", "lacks" and more.
    To debug, print to sys.stderr and run with --trace: stdout is for the referee.
    """
    legal: list[Message] = turn["legal"]
    return max(legal, key=lambda move: sum(move["tile"]))


def send(message: Message) -> None:
    # Without the flush, the referee would wait for a line that is still in our buffer.
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            send({"type": "ready"})
        elif message["type"] == "turn":
            send({"id": message["id"], **choose(message)})
        # Any other type of message needs no answer.


if __name__ == "__main__":
    main()
