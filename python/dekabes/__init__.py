"""Haitian double-six dominoes: write a bot, search with the real engine, or train one.

import dekabes

dekabes.run_bot(lambda turn: max(turn.legal, key=lambda move: move.tile.weight))
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from . import _native
from ._bot import run_batched_bot, run_bot
from ._decisions import Decision, decisions
from ._native import (
    ACTIONS,
    OBSERVATION_SIZE,
    OBSERVATION_VERSION,
    Deal,
    Move,
    Tile,
    Turn,
    position,
)
from ._vector import Step, VectorEnv

if TYPE_CHECKING:
    from ._aec import DominoesEnv

__version__ = _native.VERSION
__all__ = [
    "ACTIONS",
    "OBSERVATION",
    "OBSERVATION_SIZE",
    "OBSERVATION_VERSION",
    "Deal",
    "Decision",
    "Move",
    "Step",
    "Tile",
    "Turn",
    "VectorEnv",
    "decisions",
    "env",
    "position",
    "run_batched_bot",
    "run_bot",
    "tile",
]

OBSERVATION: Mapping[str, slice] = {
    name: slice(start, end) for name, start, end in _native.OBSERVATION_PARTS
}
"""Where each part of an observation is, by name."""

tile = Tile
"""The name that scripts have for it."""


def env(
    mode: str = "teams",
    *,
    rules: Mapping[str, str | int] | None = None,
    render_mode: str | None = None,
) -> DominoesEnv:
    """A PettingZoo AEC environment, in which an episode is a game.

    `rules` are house rules, like {"target": 2}. `render_mode` is "ansi" or "human".
    It needs the package's `pettingzoo` extra.
    """
    from ._aec import DominoesEnv

    return DominoesEnv(mode, rules, render_mode)
