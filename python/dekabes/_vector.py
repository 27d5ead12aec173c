"""Many tables in one call."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ._native import ACTIONS, OBSERVATION_SIZE, Tables, Turn

# A bot that only searches starts sooner without numpy, so it is imported when needed.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Step(NamedTuple):
    """Arrays with a row for each table. They are new at each step, and yours to keep.

    `observation`, `action_mask`, `seat` and `hands` are of the choice that is now due.
    Where `done` is true that is in a new episode, and `reward` has each side's
    reward for the last one. `truncated` is true too if `max_rounds` stopped it.
    `hands` is None unless it was asked for.
    """

    observation: NDArray[np.uint8]
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int64]
    reward: NDArray[np.float32]
    done: NDArray[np.bool_]
    hands: NDArray[np.uint8] | None
    truncated: NDArray[np.bool_]


class VectorEnv:
    """`count` tables, stepped together. Forced moves are played, and games restart.

    `rules` are house rules, like {"target": 2}, and `seats` gives seats to built-ins,
    like {1: "smart", 3: "smart"}. An `episode` is a "game" or a "round". The results
    are the same on any number of `threads`. With `hands`, each step has every hand
    too, for a critic. `log` is a new file for the transcript of each finished game.
    """

    def __init__(
        self,
        count: int,
        mode: str = "teams",
        *,
        seed: int | None = None,
        rules: Mapping[str, str | int] | None = None,
        seats: Mapping[int, str] | None = None,
        episode: Literal["game", "round"] = "game",
        threads: int = 1,
        hands: bool = False,
        log: str | os.PathLike[str] | None = None,
    ) -> None:
        if episode not in ("game", "round"):
            raise ValueError(f'an episode is a "game" or a "round", not {episode!r}')
        for name, value in [("rules", rules), ("seats", seats)]:
            if not isinstance(value, Mapping | None):
                raise TypeError(f"`{name}` must be a dict, not {type(value).__name__}")
        if log is not None and os.path.isfile(log) and os.path.getsize(log) > 0:
            raise FileExistsError(f"{log} is not empty; remove it, or name another log")
        self._tables = Tables(
            count,
            mode,
            dict(rules or {}),
            seed,
            list((seats or {}).items()),
            episode == "round",
            threads,
            hands,
            log,
        )
        self._count, self._gives_hands = count, hands
        # Kept until the next step, so that their random numbers go on.
        self._turns: dict[int, Turn] = {}

    def __len__(self) -> int:
        return self._count

    @property
    def seed(self) -> int:
        """The seed that it was given, or that it drew."""
        return self._tables.seed

    def reset(self, seed: int | None = None) -> Step:
        """Start a new game at every table. With a seed, start that seed's first games."""
        return self._arrays(self._tables.reset(seed))

    def step(self, actions: ArrayLike) -> Step:
        """Play an action at each table. If any is illegal, raise and change nothing."""
        import numpy as np

        given = np.asarray(actions)
        if given.shape != (self._count,):
            raise ValueError(f"actions need shape ({self._count},), not {given.shape}")
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {given.dtype}")
        return self._arrays(self._tables.step(given.astype(np.int64).tobytes()))

    def turn(self, table: int) -> Turn:
        """The turn that is due at one table, with the whole toolkit."""
        return self._turns.setdefault(table, self._tables.turn(table))

    def close(self) -> None:
        """Let go of the log. Games that have not ended are not in it."""
        self._tables.close()

    def _arrays(self, data: bytearray) -> Step:
        import numpy as np

        self._turns.clear()
        start = 0

        def take(kind: type, *shape: int) -> NDArray[Any]:
            nonlocal start
            size = self._count * math.prod(shape)
            array: NDArray[Any] = np.frombuffer(data, kind, size, start)
            start += array.nbytes
            return array.reshape(self._count, *shape)

        reward = take(np.float32, self._tables.sides)
        observation, mask = take(np.uint8, OBSERVATION_SIZE), take(np.bool_, ACTIONS)
        seat, done = take(np.uint8).astype(np.int64), take(np.bool_)
        truncated = take(np.bool_)
        hands = take(np.uint8, 4, 28) if self._gives_hands else None
        return Step(observation, mask, seat, reward, done, hands, truncated)
