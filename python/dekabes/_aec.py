"""The PettingZoo environment."""

import copy
import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import ACTIONS, OBSERVATION_SIZE, OBSERVATION_VERSION, Table, Turn

try:
    from gymnasium.spaces import Box, Dict, Discrete
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
except ModuleNotFoundError as missing:
    advice = "dekabes.env needs PettingZoo: pip install pettingzoo"
    raise ModuleNotFoundError(advice, name=missing.name) from missing

Observation = dict[str, NDArray[Any]]


class DominoesEnv(AECEnv):  # type: ignore[misc]
    """One game, with an agent for each seat. The referee draws and passes for them.

    At its end each seat of the winning side gets 1, and the other sides share -1.
    A game that `max_rounds` stops is truncated, and rewards nobody.
    """

    agents: list[str]
    agent_selection: str
    terminations: dict[str, bool]
    truncations: dict[str, bool]
    _table: Table
    _seed: int
    _games: int
    _actions: list[int]
    # Kept until the next play, so that its random numbers go on.
    _turn: Turn | None = None
    # An earlier release's pickle has no such field, and goes on with its seed.
    _is_seeded = True
    metadata: dict[str, Any] = {  # noqa: RUF012 (PettingZoo reads it from the class)
        "name": f"dekabes_v{OBSERVATION_VERSION}",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, mode: str, rules: Mapping[str, str | int] | None, render_mode: str | None
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'render_mode is "ansi" or "human", not {render_mode!r}')
        if not isinstance(rules, Mapping | None):
            raise TypeError(f"`rules` must be a dict, not {type(rules).__name__}")
        self.render_mode = render_mode
        self._mode, self._rules = mode, dict(rules or {})
        self._begin(secrets.randbits(64), 1)
        self._games = 0
        self._is_seeded = False
        self.possible_agents = list(self.agents)
        self.action_spaces = {agent: Discrete(ACTIONS) for agent in self.agents}
        self.observation_spaces = {
            agent: Dict(
                observation=Box(0, 255, (OBSERVATION_SIZE,), np.uint8),
                action_mask=Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self.agents
        }

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Start the next game, or with a seed that seed's first."""
        if seed is not None:
            self._begin(seed, 1)
            self._is_seeded = True
        elif self._is_seeded:
            self._begin(self._seed, self._games + 1)
        else:
            # A seed for each game, so that no copy of this environment shares it.
            self._begin(secrets.randbits(64), self._games + 1)
        self._show()

    def observe(self, agent: str) -> Observation:
        """What that seat knows. Its mask is empty unless it is to play."""
        if agent not in self.possible_agents:
            raise ValueError(f"the agents are {self.possible_agents}, not {agent!r}")
        observation, mask = self._table.observe(self.possible_agents.index(agent))
        return {
            "observation": np.frombuffer(bytearray(observation), np.uint8),
            "action_mask": np.frombuffer(bytearray(mask), np.int8),
        }

    def step(self, action: int | None) -> None:
        """Play an action of the mask. Any other raises ValueError, and changes nothing."""
        if not self.agents:
            raise ValueError("the game is over; call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} must play, so its action cannot be None")
        self._table.play(action)
        self._actions.append(action)
        self._turn = None
        if self._table.seat is None:
            self.rewards = dict(zip(self.agents, self._table.rewards))
            is_truncated = self._table.is_truncated
            self.terminations = dict.fromkeys(self.agents, not is_truncated)
            self.truncations = dict.fromkeys(self.agents, is_truncated)
            self._accumulate_rewards()
        else:
            self.agent_selection = self.possible_agents[self._table.seat]
        self._show()

    def turn(self) -> Turn:
        """The turn that is due, with the whole toolkit."""
        if self._turn is None:
            self._turn = self._table.turn()
        return self._turn

    def render(self) -> str | None:
        """The table as the seat to play sees it. In "human" mode it is printed."""
        if self.render_mode != "human":
            return self._table.text()
        print(self._table.text())
        return None

    def close(self) -> None:
        """It holds nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        turn = None if self._table.seat is None else copy.copy(self.turn())
        return {**self.__dict__, "_table": None, "_turn": turn}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy gets its table by playing the same game again."""
        self.__dict__.update(state, _actions=list(state["_actions"]))
        self._table = Table(self._mode, self._rules, self._seed, max(1, self._games))
        for action in self._actions:
            self._table.play(action)

    def _begin(self, seed: int, game: int) -> None:
        self._table = Table(self._mode, self._rules, seed, game)
        self._seed, self._games = seed, game
        self._actions = []
        self._turn = None
        self.agents = [f"seat_{seat}" for seat in range(len(self._table.rewards))]
        self.agent_selection = f"seat_{self._table.seat}"
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()
