#!/usr/bin/env python3
"""A language model plays, and its reasoning becomes each move's note.

dekabes match scripts/llm.py smart --games 2 --log games.jsonl \\
    --set MODEL=llama3.2 --move-time llm=5m
dekabes replay games.jsonl

It needs a server with an OpenAI-style chat endpoint. The default address is Ollama's.
For another, set LLM_URL, and LLM_KEY if it takes a key.
"""

import json
import os
import re
import sys
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

Message = dict[str, Any]

# These are not options, because a log records those.
URL = os.environ.get("LLM_URL", "http://localhost:11434/v1/chat/completions")
KEY = os.environ.get("LLM_KEY")

OPTIONS: dict[str, Any] = {"MODEL": "llama3.2", "TEMPERATURE": 0.0, "TRIES": 3}

INSTRUCTIONS = """You are playing Haitian double-six dominoes. A move matches a tile to \
an end of the line. Whoever plays their last tile wins the round. If nobody can play, \
the lightest hand wins it. A side's streak grows as it wins rounds, and drops to 0 \
when another side wins one.
Reason in a few sentences. Then end with a line like this:
MOVE: 6-3 left"""

MOVE_LINE = re.compile(r"\bMOVE\W*(\d)\W+(\d)(?:.*?(left|right))?", re.IGNORECASE)
# The referee would keep the start of a longer note, but the conclusion is at the end.
NOTE_CHARS = 1900


class ModelError(Exception):
    """The server gave no answer."""


def tile_name(tile: list[int]) -> str:
    return f"{tile[0]}-{tile[1]}"


def move_name(move: Message) -> str:
    return f"{tile_name(move['tile'])} {move['end']}"


def legal_moves(turn: Message) -> str:
    return "Your legal moves: " + ", ".join(map(move_name, turn["legal"])) + "."


def describe(turn: Message) -> str:
    """The turn in words."""
    own = turn["seat"]
    lines = [
        f"You are seat {own}. Your hand: {' '.join(map(tile_name, turn['hand']))}."
    ]
    for seat, size in enumerate(turn["hand_sizes"]):
        if seat == own:
            continue
        is_partner = turn["mode"] == "teams" and seat % 2 == own % 2
        line = f"Seat {seat}, {'your partner' if is_partner else 'a rival'}, has {size}"
        line += " tile" if size == 1 else " tiles"
        if turn["lacks"][seat]:
            line += ", and no " + " or ".join(map(str, turn["lacks"][seat]))
        lines.append(line + ".")
    if turn["boneyard"]:
        lines.append(f"Tiles left to draw: {turn['boneyard']}.")
    rivals = list(turn["streaks"])
    streak = rivals.pop(turn["side"])
    lines.append(
        f"Your streak is {streak}, the best rival's is {max(rivals)}, "
        f"and {turn['rules']['target']} wins the game."
    )
    for action in turn["history"]:
        if action["type"] == "play":
            lines.append(f"Seat {action['seat']} played {move_name(action)}.")
        else:
            deed = "passed" if action["type"] == "pass" else "drew a tile"
            lines.append(f"Seat {action['seat']} {deed}.")
    if turn["ends"] is None:
        lines.append("You open the round.")
    else:
        left, right = turn["ends"]
        lines.append(f"The left end shows {left}, and the right end shows {right}.")
    return "\n".join([*lines, legal_moves(turn)])


def ask_model(chat: list[Message], seed: int) -> str:
    body = {
        "model": OPTIONS["MODEL"],
        "temperature": OPTIONS["TEMPERATURE"],
        "seed": seed,
        "messages": chat,
    }
    try:
        request = Request(URL, json.dumps(body).encode())
        request.add_header("Content-Type", "application/json")
        if KEY:
            request.add_unredirected_header("Authorization", f"Bearer {KEY}")
        # A proxy that the environment names could not reach a server on this machine.
        is_local = urlsplit(URL).hostname in ("localhost", "127.0.0.1", "::1")
        with build_opener(ProxyHandler({} if is_local else None)).open(
            request
        ) as reply:
            return str(json.load(reply)["choices"][0]["message"]["content"] or "")
    except HTTPError as error:
        # The server's own words go to stderr, which no log keeps.
        print(error.read(1000).decode(errors="replace"), file=sys.stderr)
        model = OPTIONS["MODEL"]
        raise ModelError(f"the server answered {error.code} for {model}") from error
    except (OSError, HTTPException) as error:
        print(f"{URL}: {error}", file=sys.stderr)
        raise ModelError("no server answered; start one, or set LLM_URL") from error
    except (ValueError, LookupError, TypeError) as error:
        print(f"{URL}: {error!r}", file=sys.stderr)
        raise ModelError("LLM_URL is not an OpenAI-style chat endpoint") from error


def move_in(answer: str, turn: Message) -> Message | None:
    """The legal move that the answer's last MOVE names."""
    named = MOVE_LINE.findall(answer)
    if not named:
        return None
    first, second, end = named[-1]
    tile = sorted([int(first), int(second)], reverse=True)
    moves: list[Message] = [move for move in turn["legal"] if move["tile"] == tile]
    # Only "left" is listed where the ends are alike, though either will do.
    ends_differ = turn["ends"] is not None and turn["ends"][0] != turn["ends"][1]
    if end and ends_differ:
        moves = [move for move in moves if move["end"] == end.lower()]
    return moves[0] if len(moves) == 1 else None


def note_of(answer: str) -> str:
    # Half of an emoji is not valid in the protocol's JSON.
    text = answer.encode(errors="replace").decode()
    return text if len(text) <= NOTE_CHARS else "..." + text[-NOTE_CHARS:]


def choose(turn: Message) -> Message:
    chat = [
        {"role": "system", "content": INSTRUCTIONS},
        {"role": "user", "content": describe(turn)},
    ]
    answer = ""
    for _ in range(OPTIONS["TRIES"]):
        answer = ask_model(chat, turn["seed"])
        if move := move_in(answer, turn):
            return {**move, "note": note_of(answer)}
        complaint = (
            f"That is not a legal move. {legal_moves(turn)} End with a MOVE line."
        )
        chat.append({"role": "assistant", "content": answer})
        chat.append({"role": "user", "content": complaint})
    excuse = "The model named no legal move, so this is the first. It last said:\n"
    return {**turn["legal"][0], "note": excuse + note_of(answer)}


def send(message: Message) -> None:
    print(json.dumps(message), flush=True)


def main() -> None:
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "hello":
            send({"type": "ready", "options": OPTIONS, "skip_forced": True})
        elif message["type"] == "options":
            OPTIONS.update(message["options"])
        elif message["type"] == "turn":
            try:
                send({"id": message["id"], **choose(message)})
            except ModelError as error:
                send({"type": "error", "detail": str(error)})


if __name__ == "__main__":
    main()
