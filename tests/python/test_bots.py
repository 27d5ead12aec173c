"""`run_bot`, and the toolkit."""

import copy
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import dekabes
from conftest import MODES, PATIENT, PROJECT, games, run, summary
from dekabes import Move, Tile

POSITION = "teams; hand 6-3 5-5 4-1 3-2 2-0 1-1 1-0; moves 6-6 6-2l pass"


def write_bot(code):
    Path("bot.py").write_text(f"import dekabes\n{code}\n")


@pytest.mark.parametrize("mode", MODES)
def test_monte_carlo_plays_as_its_script_does(mode):
    flags = f"smart --mode {mode} --games 1 --seed 1 --rule max_rounds=3 --set DEALS=5"
    assert games(f"scripts/montecarlo.py {flags}") == games(
        f"scripts/montecarlo.rhai {flags}"
    )


def test_an_entrant_cannot_borrow_expert():
    write_bot("dekabes.run_bot(lambda turn: turn.choice_of('expert:1'))")
    league = "league cup bot.py smart --games 2 --rule max_rounds=1"
    assert "cannot borrow" in summary(league)["first_forfeits"][0]["detail"]
    assert summary(f"{league} --allow-expert")["first_forfeits"] == []


def test_likely_deals_and_values_are_those_of_a_script():
    Path("bot.rhai").write_text(
        "fn choose(turn) { for n in 0..9 { print(turn.value(turn.sample_likely().playout())); } turn.legal[0] }"
    )
    write_bot(
        "def choose(turn):\n"
        "    for _ in range(9): print(turn.value(turn.sample_likely().playout()))\n"
        "    return turn.legal[0]\n"
        "dekabes.run_bot(choose)"
    )
    asked = summary(f"ask bot.rhai bot.py '{POSITION}' --effort 10")
    values = [[float(it) for it in bot["prints"].split()] for bot in asked["bots"]]
    assert values[0] == values[1] and len(set(values[0])) > 1


@pytest.mark.parametrize(
    "call",
    [
        "run_bot(greedy)",
        "run_bot(greedy, batch=16, skip_forced=True)",
        "run_batched_bot(lambda turns: map(greedy, turns))",
    ],
)
def test_a_bot_that_prints_passes_check_and_plays_the_same_in_batches(call):
    write_bot(
        f"greedy = lambda turn: print(1) or turn.choice_of('greedy')\ndekabes.{call}"
    )
    run(f"check bot.py {PATIENT}")
    flags = "smart --games 20 --seed 1"
    assert games(f"a=bot.py {flags}") == games(f"a=greedy {flags}")


@pytest.mark.parametrize(
    "call", ["run_bot(pick)", "run_batched_bot(lambda turns: map(pick, turns))"]
)
def test_a_dict_may_have_a_note(call):
    write_bot(
        "def pick(turn):\n"
        "    move = turn.legal[0]\n"
        "    note = [None, f'è{move.tile}', 0.5][turn.seat]\n"
        "    return {'tile': move.tile, 'end': move.end, 'note': note}\n"
        f"dekabes.{call}"
    )
    log = games("bot.py bot.py bot.py --mode three --games 6 --seed 1 --rule target=1")
    plays = [event for event in map(json.loads, log) if event["type"] == "play"]
    expected = [[None, "è{}-{}".format(*it["tile"]), "0.5"][it["seat"]] for it in plays]
    assert plays and [play.get("note") for play in plays] == expected


@pytest.mark.parametrize(
    "call", ["run_bot(pick)", "run_batched_bot(lambda turns: list(map(pick, turns)))"]
)
@pytest.mark.parametrize(
    ("fault", "detail"), [("1 / 0", "ZeroDivisionError"), ("7", "Move.from_action")]
)
def test_an_exception_loses_its_own_game(call, fault, detail):
    write_bot(
        f"pick = lambda t: {fault} if t.game == 9 else t.legal[0]\ndekabes.{call}"
    )
    played = summary("match bot.py smart --games 20 --seed 1")
    (first,) = played["first_forfeits"]
    assert (played["entrants"][0]["forfeits"], first["game"]) == (1, 9)
    assert first["reason"] == "script_error" and detail in first["detail"]


def test_options_arrive_with_their_types():
    write_bot(
        'given = {"W": 1.0, "N": 1}\n'
        "dekabes.run_bot(lambda turn: print(given) or turn.legal[0], options=given)"
    )
    asked = run(f"ask bot.py '{POSITION}' --set W=2 --set N=3 {PATIENT}")
    assert "{'W': 2.0, 'N': 3}" in asked.stdout


def test_a_turn_has_every_field_of_its_message():
    run("match smart greedy --mode draw --games 2 --seed 1 --log log")
    for turn, *_ in dekabes.decisions("log"):
        message = json.loads(repr(turn))
        assert message.pop("type") == "turn"
        assert {key: getattr(turn, key) for key in message} == message
        assert repr(pickle.loads(pickle.dumps(turn))) == repr(turn)


def test_the_toolkit_has_every_name_in_the_scripting_manual():
    manual = (PROJECT / "docs/scripting.md").read_text()
    toolkit = manual.split("## The toolkit")[1].split("## In Rust")[0]
    owners = {"turn": dekabes.Turn, "deal": dekabes.Deal, "tile": Tile, "m": Move}
    names = set(re.findall(r"`(turn|deal|tile|m)\.(\w+)", toolkit))
    assert len(names) > 25
    assert [name for owner, name in names if not hasattr(owners[owner], name)] == []


def test_deductions_and_search():
    turn = dekabes.position(POSITION)
    assert (turn.seat, turn.next, turn.partner, turn.rivals) == (3, 0, 1, [0, 2])
    assert turn.legal == [
        Move("6-3", "right"),
        Move((2, 3), "left"),
        Move("2-0", "left"),
    ]
    assert Tile(3, 6) in turn.legal and 6 in turn.hand[0] and (5, 5) in set(turn.hand)
    assert sum(turn.chance(2, tile) for tile in turn.unseen) == pytest.approx(7)
    assert dekabes.position(turn.position()).hand == turn.hand
    deal = turn.sample()
    played = copy.copy(deal)
    while not played.is_over:
        # Our side plays for the most points, and the other for the fewest.
        best = max if played.seat % 2 == turn.side else min
        played.play(
            best(played.legal, key=lambda move: played.after(move).solve(10**8))
        )
    assert played.playout() == deal.solve(10**8) and deal.solve(1) is None


@pytest.mark.parametrize(
    ("code", "error", "reason"),
    [
        ("Tile(7, 0)", ValueError, "0 to 6"),
        ("Move('6-3', 'up')", ValueError, "left"),
        ("Move.from_action(56)", ValueError, "0 to 55"),
        ("dekabes.Turn('{}')", ValueError, "missing field"),
        ("dekabes.position('teams; hand 6-6')", ValueError, "tile"),
        ("turn.ends_after('5-5')", ValueError, "5-5"),
        ("turn.ends_after(None)", TypeError, "not NoneType"),
        ("turn.is_dekabes({})", ValueError, "tile"),
        ("turn.chance(4, '6-5')", ValueError, "seat"),
        ("turn.chance(-1, '6-5')", ValueError, "from 0"),
        ("turn.choice_of('clever')", ValueError, "not a built-in"),
        ("turn.rand(0)", ValueError, "from 1"),
        ("turn.sample().after('4-4')", ValueError, "seat 3 is to play"),
        ("turn.sample().solve(-1)", ValueError, "negative"),
        ("dekabes.run_bot(None)", TypeError, "function"),
        ("dekabes.run_bot(print, batch=0)", ValueError, "from 1"),
        ("dekabes.run_bot(print, options={'A': []})", TypeError, "option A"),
    ],
)
def test_a_bad_argument_raises_with_the_reason(code, error, reason):
    with pytest.raises(error, match=reason):
        eval(code, globals(), {"turn": dekabes.position(POSITION)})


def test_the_manuals_examples_run():
    blocks = (PROJECT / "docs/python.md").read_text().split("```")[1::2]
    run("match smart greedy --games 4 --log games.jsonl")
    tags = []
    for tag, code in (block.split("\n", 1) for block in blocks):
        tags.append(tag)
        Path("example.py").write_text(code)
        if tag == "python":
            subprocess.run([sys.executable, "example.py"], check=True)
        elif tag == "python bot":
            played = summary(
                "match example.py greedy --games 20 --seed 1 --set DEALS=20"
            )
            assert played["entrants"][0]["wins"] > 15
    assert (tags.count("python"), tags.count("python bot")) == (4, 1)
