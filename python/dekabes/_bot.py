"""A bot's side of the protocol."""

import json
import math
import sys
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from contextlib import redirect_stdout
from typing import Any

from ._native import Move, Speaker, Tile, Turn

AnyMove = Move | Tile | str | Sequence[int] | Mapping[str, Any]
Options = MutableMapping[str, Any]


def run_bot(
    choose: Callable[[Turn], AnyMove],
    *,
    name: str | None = None,
    options: Options | None = None,
    batch: int | None = None,
    skip_forced: bool = False,
) -> None:
    """Speak the protocol on stdin and stdout, and ask `choose` for each move.

    Meanwhile `print` goes to stderr, and an exception in `choose` forfeits that game.
    To say why it moved, return `{"tile": move.tile, "end": move.end, "note": "..."}`.

    `options` holds the defaults for `--set` and `tune`, and is updated in place.
    `batch` lets the referee send that many games' turns at once, which is faster;
    use it only if the bot remembers nothing between turns. With `skip_forced`,
    `choose` is not asked when there is only one legal move.
    """
    _serve(choose, False, options, name=name, batch=batch, skip_forced=skip_forced)


def run_batched_bot(
    choose: Callable[[list[Turn]], Iterable[AnyMove]],
    *,
    name: str | None = None,
    options: Options | None = None,
    batch: int = 256,
    skip_forced: bool = False,
) -> None:
    """As `run_bot`, but `choose` gets up to `batch` turns and returns a move for each.

    The turns are of different games, and a neural network can rate them in one call.
    """
    _serve(choose, True, options, name=name, batch=batch, skip_forced=skip_forced)


def _serve(
    choose: Callable[[Any], object],
    takes_batches: bool,
    given_options: Options | None,
    **ready: object,
) -> None:
    if not callable(choose):
        raise TypeError(f"`choose` must be a function, not {type(choose).__name__}")
    options = {} if given_options is None else given_options
    if not isinstance(options, MutableMapping):
        raise TypeError(f"`options` must be a dict, not {type(options).__name__}")
    for key, value in options.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"option {key} must be finite, not {value}")
        if not isinstance(value, int | float | str):
            raise TypeError(f"option {key} must be an int, a float, a bool or a str")
    speaker = Speaker(
        json.dumps({"type": "ready", "options": dict(options), **ready}),
        choose,
        takes_batches,
        lambda changes: options.update(json.loads(changes)),
    )
    sys.stdout.flush()
    referee = sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        for line in sys.stdin.buffer:
            referee.write(speaker.answer(line))
            referee.flush()
