#!/usr/bin/env python3
"""Holds `review --versus` against matches: versus.py MODE OLD NEW MATCH_GAMES REVIEW_GAMES

A bot is a SPEC, and then any options, as in `scripts/montecarlo.rhai,DEALS=100`.
SPRTs are run on new seeds until they have played MATCH_GAMES, and together they are the long match.
A review's time includes playing the games that it reads, which are OLD's against `smart`.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BOUNDS = "0,30"
SHORT_REVIEWS = 10
# A normal estimate has the right sign 95% of the time if it lies this many errors from 0.
SURE_SIGN = 1.645
# One worker plays no game that the SPRT then drops, and no clock ends a game on a busy machine.
QUIET = ["--concurrency", "1", "--move-time", "60s"]


def dekabes(*arguments: str | int | Path) -> tuple[Any, float]:
    """Its result, and the CPU time of it and its bots."""
    before = os.times()
    command = ["dekabes", *map(str, arguments), "--json"]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(output), sum(os.times()[2:4]) - sum(before[2:4])


def bot(name: str, text: str) -> list[str]:
    spec, *options = text.split(",")
    return [f"{name}={spec}", *(f"--set={name}.{option}" for option in options)]


@dataclass
class Pair:
    mode: str
    old: list[str]
    new: list[str]
    folder: Path

    def play(self, seed: int, *arguments: str | int) -> tuple[Any, float]:
        log = self.folder / f"{seed}.jsonl"
        flags = ["--mode", self.mode, "--seed", str(seed), "--log", str(log), *QUIET]
        return dekabes("match", *arguments, *flags)

    def long_match(self, games: int) -> tuple[Any, list[float]]:
        """NEW's results, and the time of each SPRT."""
        times: list[float] = []
        while games > 0:
            test, time = self.play(len(times), *self.new, *self.old, "--sprt", BOUNDS)
            times.append(time)
            games -= test["games"]
        report, _ = dekabes("report", *self.folder.iterdir())
        return next(it for it in report["entrants"] if it["name"] == "new"), times

    def review(self, seed: int, games: int) -> tuple[Any, float]:
        _, playing = self.play(seed, *self.old, "smart", "--games", games)
        log = self.folder / f"{seed}.jsonl"
        flags = ["--bot", "old", "--games", str(games), *QUIET]
        review, asking = dekabes("review", log, *flags, "--versus", *self.new)
        return review["versus"], playing + asking


def measure(pair: Pair, match_games: int, review_games: int) -> None:
    new, times = pair.long_match(match_games)
    low, high = new["interval"]
    sprt_time = statistics.mean(times)
    print(f"match: {new['win_rate']:.1%} ({low:.1%} to {high:.1%}) of {new['games']}")
    print(f"SPRT: {sprt_time:.2f}s, the mean of {len(times)}")

    versus, time = pair.review(10**6, review_games)
    low, high = versus["interval"]
    gain, margin = 100 * versus["gain"], 100 * (high - low) / 2
    needed = max(2 / review_games, (SURE_SIGN * margin / 1.96 / gain) ** 2)
    print(f"review: {gain:+.3f} ±{margin:.3f} a choice")
    print(f"time for a 95% sure sign: {needed * time / sprt_time:.2f} of the SPRT's")

    sets = int(sprt_time / 10 / time * review_games / 2)
    if sets == 0:
        print("a tenth of the SPRT's time reviews no set")
        return
    reviews = [pair.review(10**6 + 1 + it, 2 * sets) for it in range(SHORT_REVIEWS)]
    right = sum(it["gain"] * (new["win_rate"] - 0.5) > 0 for it, _ in reviews)
    share = statistics.mean(time for _, time in reviews) / sprt_time
    print(f"in {share:.2f} of it: the match's sign in {right} of {SHORT_REVIEWS}")


def main() -> None:
    mode, old, new, match_games, review_games = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        pair = Pair(mode, bot("old", old), bot("new", new), Path(folder))
        measure(pair, int(match_games), int(review_games))


if __name__ == "__main__":
    main()
