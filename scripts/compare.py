"""Times random play in two Python domino packages: `pip install dominoes open_spiel`."""

import random
import time
from collections.abc import Callable
from importlib import import_module

SECONDS = 3


def dominoes_round() -> None:
    game = dominoes.Game.new(starting_domino=dominoes.Domino(6, 6))
    while game.result is None:
        game.make_move(*random.choice(game.valid_moves))


def open_spiel_round() -> None:
    state = team_dominoes.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(random.choice(state.chance_outcomes())[0])
        else:
            state.apply_action(random.choice(state.legal_actions()))


def rate(play: Callable[[], None]) -> float:
    start, rounds = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        play()
        rounds += 1
    return rounds / (time.perf_counter() - start)


dominoes = import_module("dominoes")
import_module("open_spiel.python.games")
team_dominoes = import_module("pyspiel").load_game("python_team_dominoes")
print(f"dominoes: {rate(dominoes_round):.0f} rounds/s")
print(f"open_spiel: {rate(open_spiel_round):.0f} rounds/s")
