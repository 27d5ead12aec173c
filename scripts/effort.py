#!/usr/bin/env python3
"""Measures what `expert:N` gains over `expert`: effort.py MODE CHOICES N...

Each choice is from its own game between `smart` bots. A separate search values the moves.
"""

import json
import random
import statistics
import subprocess
import sys
from collections.abc import Iterator
from typing import Any


def dekabes(*arguments: str, stdin: str = "") -> str:
    command = ["dekabes", *arguments]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, check=True
    ).stdout


def choices(mode: str) -> Iterator[str]:
    """Positions that have more than one legal move."""
    for seed in range(sys.maxsize):
        game = ["--mode", mode, "--games", "1", "--seed", str(seed), "--log", "-"]
        log = dekabes("match", "smart", "smart", *game)
        seats = [
            event["seat"]
            for event in map(json.loads, log.splitlines())
            if event["type"] == "play"
        ]
        play = random.Random(seed).randrange(len(seats))
        turn = seats[: play + 1].count(seats[play])
        place = ["--from", "-", "--seat", str(seats[play]), "--turn", str(turn)]
        asked = json.loads(
            dekabes("ask", "greedy", *place, "--effort", "10", "--json", stdin=log)
        )
        if len(asked["turn"]["legal"]) > 1:
            yield asked["position"]


def ask(position: str, bots: list[str], effort: int) -> Any:
    flags = ["--effort", str(effort), "--json"]
    return json.loads(dekabes("ask", *bots, position, *flags))


def gains(position: str, bots: list[str]) -> list[float]:
    """In percentage points of the chance to win the game."""
    moves = [bot["move"] for bot in ask(position, ["expert", *bots], 10)["bots"]]
    if all(move == moves[0] for move in moves):
        return [0.0] * len(bots)
    ranking = ask(position, ["greedy"], 300)["ranking"]
    values = {(*it["tile"], it["end"]): 100 * it["value"] for it in ranking}
    usual, *others = (values[(*move["tile"], move["end"])] for move in moves)
    return [value - usual for value in others]


def main() -> None:
    mode, count, *efforts = sys.argv[1:]
    bots = [f"expert:{effort}" for effort in efforts]
    rows = [gains(line, bots) for _, line in zip(range(int(count)), choices(mode))]
    for bot, column in zip(bots, zip(*rows)):
        margin = 1.96 * statistics.stdev(column) / len(column) ** 0.5
        differs = sum(gain != 0 for gain in column) / len(column)
        mean = statistics.mean(column)
        print(f"{bot}: {mean:+.3f} ±{margin:.3f} a choice; differs in {differs:.0%}")


if __name__ == "__main__":
    main()
