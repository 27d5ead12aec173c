"""Times random choices in VectorEnv and in OpenSpiel, with an observation for each.

It needs the dekabes package and open_spiel. Each line is one pair, on one core.
"""

import random
import statistics
import time
from importlib import import_module

import numpy as np

import dekabes

PAIRS, SECONDS, TABLES = 5, 1.0, 4096


def vector_env() -> float:
    """Choices a second, picking the actions included."""
    envs, generator = dekabes.VectorEnv(TABLES, seed=1), np.random.default_rng(1)
    step, start, choices = envs.reset(), time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        lots = generator.integers(1, 256, step.action_mask.shape, np.uint8)
        step = envs.step((lots * step.action_mask).argmax(1))
        choices += TABLES
    return choices / (time.perf_counter() - start)


def open_spiel() -> float:
    """Moves a second. Forced ones count too, which they do not in VectorEnv."""
    import_module("open_spiel.python.games")
    game = import_module("pyspiel").load_game("python_team_dominoes")
    start, moves = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(random.choice(state.chance_outcomes())[0])
            else:
                state.observation_tensor()
                state.apply_action(random.choice(state.legal_actions()))
                moves += 1
    return moves / (time.perf_counter() - start)


pairs = [(vector_env(), open_spiel()) for _ in range(PAIRS)]
for ours, theirs in pairs:
    print(f"{ours:,.0f} and {theirs:,.0f} a second: {ours / theirs:.0f} times")
print(f"median: {statistics.median(a / b for a, b in pairs):.0f} times")
