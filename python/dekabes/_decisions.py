"""A log as training rows."""

import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from ._native import LoggedGames, Move, Turn


class Decision(NamedTuple):
    """A turn, its move, and the transcript's `round_end` and `game_end` lines.

    `round_end` is None if a forfeit ended the game during the round.
    """

    turn: Turn
    move: Move
    round_end: dict[str, Any] | None
    game_end: dict[str, Any]


def decisions(
    path: str | os.PathLike[str], *, bot: str | None = None, forced: bool = True
) -> Iterator[Decision]:
    """Each move that a player made in a transcript, reading a game at a time.

    `bot` keeps only the player with that name, and `forced=False` leaves out turns
    with one legal move. A game that breaks the rules raises ValueError.
    """
    if path != "-":
        os.stat(path)
    return _rows(LoggedGames(path), bot, forced)


def _rows(games: LoggedGames, bot: str | None, forced: bool) -> Iterator[Decision]:
    names: set[str] = set()
    for game in games:
        players = game.players
        names.update(players)
        game_end = json.loads(game.game_end)
        round_number = 0
        round_end = None
        for turn, move in game:
            if bot in (None, players[turn.seat]) and (forced or len(turn.legal) > 1):
                if turn.round != round_number:
                    round_number = turn.round
                    round_end = json.loads(game.round_end(round_number))
                yield Decision(turn, move, round_end, game_end)
    if bot is not None and bot not in names:
        raise ValueError(f"the log has no player {bot!r}; it has {sorted(names)}")
