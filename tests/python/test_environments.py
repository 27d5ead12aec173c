"""`VectorEnv`, `env`, the observation and `decisions`."""

import copy
import hashlib
import json
import multiprocessing
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import dekabes
from conftest import HOUSE_RULES, MODES, PROJECT, run
from dekabes import OBSERVATION, Move, VectorEnv

every_table = pytest.mark.parametrize(
    ("mode", "rules"),
    [(mode, rules) for mode in MODES for rules in (None, HOUSE_RULES)],
)


def random_steps(envs, count):
    """Each step, with the actions that are played after it."""
    generator, step = np.random.default_rng(1), envs.reset()
    for _ in range(count):
        actions = (
            step.action_mask * (1 + generator.random(step.action_mask.shape))
        ).argmax(1)
        yield step, actions
        step = envs.step(actions)


def digest(envs):
    arrays = (array for step, _ in random_steps(envs, 60) for array in step)
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()


@every_table
def test_pettingzoo_accepts_it(mode, rules):
    def make(render_mode=None):
        return dekabes.env(mode=mode, rules=rules, render_mode=render_mode)

    api_test(make(), num_cycles=300)
    seed_test(make)
    render_test(make)


def test_an_agent_is_rewarded_with_its_side_and_shown_only_its_own_hand():
    env = dekabes.env(render_mode="ansi")
    env.reset(seed=1)
    shown = {
        dekabes.Tile(int(a), int(b))
        for a, b in re.findall(r"\[(\d)\|(\d)\]", env.render())
    }
    assert shown == set(env.turn().hand)
    with pytest.raises(ValueError, match="illegal"):
        env.step(55)
    rewards = {}
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, *_ = env.last()
        assert terminated or (seen["observation"] == env.turn().observation()).all()
        env.step(
            None
            if terminated
            else env.turn()
            .choice_of("smart" if agent in ("seat_1", "seat_3") else "random")
            .action
        )
    assert rewards == {"seat_0": -1, "seat_1": 1, "seat_2": -1, "seat_3": 1}
    assert "win" in env.render()


@every_table
def test_an_observation_is_all_that_the_seat_was_sent_and_no_more(mode, rules):
    """The referee's own tests show that a turn's message tells no secret."""
    envs = VectorEnv(4, mode, rules=rules, seed=1, hands=True)
    for step, _ in random_steps(envs, 80):
        for table, observation in enumerate(step.observation):
            message = json.loads(repr(envs.turn(table)))
            turn = dekabes.Turn(json.dumps(message))
            assert (observation == turn.observation()).all()
            assert (step.action_mask[table] == turn.action_mask()).all()
            assert step.seat[table] == turn.seat and len(turn.legal) > 1
            read = read_back(observation)
            assert read == {key: message[key] for key in read}
            hands = step.hands[table]
            assert (hands[0] == observation[OBSERVATION["hand"]]).all()
            assert (hands.sum(1) == observation[OBSERVATION["hand_sizes"]]).all()


def read_back(observation):
    """The fields of a turn's message, by the manual's table."""
    part = {name: observation[place].tolist() for name, place in OBSERVATION.items()}
    mode = MODES[part["mode"].index(1)]
    seats = {"three": 3, "teams": 4, "cutthroat": 4}.get(mode, 2)
    seat, boneyard, stake, round_number, _ = part["progress"]

    def by_seat(values):
        return [values[(other - seat) % seats] for other in range(seats)]

    def tile(index):
        return list(Move.from_action(2 * index).tile)

    def event(who, what):
        actor = {"seat": (seat + who - 1) % seats}
        if what < 57:
            move = Move.from_action(what - 1)
            return {"type": "play", **actor, "tile": list(move.tile), "end": move.end}
        drawn = {"tile": tile(what - 59)} if what > 58 else {}
        return {"type": "pass" if what == 57 else "draw", **actor, **drawn}

    history = [
        event(*it) for it in np.reshape(part["history"], (-1, 2)).tolist() if it[0]
    ]
    played = np.reshape(part["played"], (4, 28))
    assert sorted(
        (it["seat"], it["tile"]) for it in history if it["type"] == "play"
    ) == sorted(
        ((seat + who) % seats, tile(index)) for who, index in np.argwhere(played)
    )
    lacks = [np.flatnonzero(row).tolist() for row in np.reshape(part["lacks"], (4, 7))]
    return {
        "mode": mode,
        "seat": seat,
        "round": round_number,
        "boneyard": boneyard,
        "stake": stake,
        "hand": [tile(index) for index in np.flatnonzero(part["hand"])],
        "ends": (np.flatnonzero(part["ends"]) % 7).tolist() or None,
        "lacks": by_seat(lacks),
        "hand_sizes": by_seat(part["hand_sizes"]),
        "streaks": by_seat(part["streaks"])[: 2 if mode == "teams" else seats],
        "history": history,
    }


def test_the_observation_is_the_released_one_and_the_manuals():
    for line in (
        (PROJECT / "fixtures/released/observation-1.jsonl").read_text().splitlines()
    ):
        sample = json.loads(line)
        observation = dekabes.position(sample["position"]).observation()
        assert observation.tobytes().hex() == sample["observation"]
    assert (
        f"[{dekabes.OBSERVATION_SIZE} bytes]"
        in (PROJECT / "docs/python.md").read_text()
    )
    turn = VectorEnv(1, rules=HOUSE_RULES).reset().observation[0]
    assert turn[OBSERVATION["rules"]].tolist() == [2, 1, 2, 1, 1]


def test_threads_change_nothing_and_the_seed_does():
    def make(**keywords):
        return VectorEnv(37, "draw", seats={1: "smart"}, hands=True, **keywords)

    digests = [digest(make(seed=1, threads=n, log=f"log{n}")) for n in (1, 2, 5, 64)]
    assert len(set(digests)) == 1 and digest(make(seed=2)) != digests[0]
    assert Path("log1").read_text() == Path("log5").read_text() != ""
    envs = make(seed=1)
    first, second, again = envs.reset(), envs.reset(), envs.reset(seed=1)
    assert (first.hands != second.hands).any() and (first.hands == again.hands).all()


@every_table
@pytest.mark.parametrize("episode", ["game", "round"])
def test_its_log_verifies_and_has_its_choices_and_rewards(mode, rules, episode):
    envs = VectorEnv(
        1,
        mode,
        rules=rules,
        seed=1,
        seats={1: "greedy"},
        episode=episode,
        log="log.zst",
    )
    steps = list(random_steps(envs, 900))
    envs.close()
    run("verify log.zst")
    rows = list(dekabes.decisions("log.zst", bot="agent", forced=False))[
        : len(steps) - 1
    ]
    assert len(rows) > 100
    for index, (turn, move, round_end, game_end) in enumerate(rows[:-1]):
        (step, actions), (after, _) = steps[index : index + 2]
        assert (step.observation[0] == turn.observation()).all() and actions[
            0
        ] == move.action
        following = rows[index + 1].turn
        is_last = following.game != turn.game or (
            episode == "round" and following.round != turn.round
        )
        ending = round_end if episode == "round" else game_end
        expected = np.zeros(len(turn.streaks))
        if is_last and ending["winner"] is not None:
            expected[:] = -ending.get("points", 1) / (len(expected) - 1)
            expected[ending["winner"]] = ending.get("points", 1)
        assert after.done[0] == is_last and after.reward[0] == pytest.approx(expected)
        is_stopped = episode == "game" and game_end["reason"] == "max_rounds"
        assert after.truncated[0] == (is_last and is_stopped)


def test_an_illegal_action_changes_no_table():
    envs, twin = VectorEnv(8, seed=1), VectorEnv(8, seed=1)
    with pytest.raises(ValueError, match="reset"):
        envs.step([0] * 8)
    mask, _ = envs.reset().action_mask, twin.reset()
    legal = mask.argmax(1)
    for actions, error, reason in [
        ([*legal[:7], mask[7].argmin()], ValueError, "table 7: action"),
        ([*legal[:7], 256 + legal[7]], ValueError, "0 to 55"),
        (legal[:7], ValueError, "shape"),
        (legal * 1.0, TypeError, "integers"),
    ]:
        with pytest.raises(error, match=reason):
            envs.step(actions)
    assert (envs.step(legal).observation == twin.step(legal).observation).all()


@pytest.mark.parametrize(
    ("code", "error", "reason"),
    [
        ("VectorEnv(0)", ValueError, "from 1"),
        ("VectorEnv(10**12)", ValueError, "1048576"),
        ("VectorEnv(1, 'team')", ValueError, "teams"),
        ("VectorEnv(1, seed=-1)", ValueError, "a seed"),
        ("VectorEnv(1, threads=0)", ValueError, "threads"),
        ("VectorEnv(1, rules={'target': 0})", ValueError, "target"),
        ("VectorEnv(1, rules=['target=1'])", TypeError, "dict"),
        ("VectorEnv(1, seats={4: 'smart'})", ValueError, "seat"),
        (
            "VectorEnv(1, 'draw', seats={0: 'smart', 1: 'smart'})",
            ValueError,
            "every seat",
        ),
        ("VectorEnv(1, episode='set')", ValueError, "round"),
        ("VectorEnv(1, log='notes')", FileExistsError, "not empty"),
        ("dekabes.env(mode='chess')", ValueError, "mode"),
        ("dekabes.env().step(None)", ValueError, "must play"),
        ("dekabes.decisions('missing')", FileNotFoundError, "missing"),
        ("list(dekabes.decisions('notes'))", ValueError, "notes:1"),
    ],
)
def test_a_bad_argument_raises_with_the_reason(code, error, reason):
    Path("notes").write_text("mine")
    with pytest.raises(error, match=reason):
        eval(code)
    assert Path("notes").read_text() == "mine"


def test_decisions_stop_at_a_forfeit_and_name_the_players():
    log = PROJECT / "fixtures/cases/legal/forfeit-two-sides.jsonl"
    rows = list(dekabes.decisions(log))
    assert len(rows) == log.read_text().count('"type":"play"')
    assert (rows[-1].round_end, rows[-1].game_end["reason"]) == (None, "forfeit")
    with pytest.raises(ValueError, match="no player 'nobody'"):
        list(dekabes.decisions(log, bot="nobody"))


def test_a_copy_of_an_environment_plays_on_by_itself():
    env = dekabes.env(mode="draw")
    env.reset(seed=1)
    env.reset()
    for _ in range(20):
        env.step(env.turn().legal[-1].action)
    before = repr(env.turn())
    for twin in copy.deepcopy(env), pickle.loads(pickle.dumps(env)):
        assert repr(twin.turn()) == before
        twin.step(twin.turn().legal[0].action)
    assert repr(env.turn()) == before


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_step_that_would_take_hours(threads):
    experts = dict.fromkeys([1, 2, 3], "expert:1000000")
    envs = VectorEnv(4096, seed=1, seats=experts, threads=threads)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        envs.reset()
    with pytest.raises(ValueError, match="reset"):
        envs.turn(0)


@pytest.mark.parametrize(("max_rounds", "target"), [(1, 20), (10_000, 1)])
def test_max_rounds_truncates_and_a_win_terminates(max_rounds, target):
    rules = {"max_rounds": max_rounds, "target": target}
    is_stopped = max_rounds == 1
    env = dekabes.env(rules=rules)
    env.reset(seed=1)
    endings = []
    for _ in env.agent_iter():
        _, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            endings.append((terminated, truncated))
            env.step(None)
        else:
            env.step(env.turn().legal[0].action)
    assert endings == [(not is_stopped, is_stopped)] * 4
    steps = [step for step, _ in random_steps(VectorEnv(8, rules=rules, seed=1), 40)]
    assert any(step.done.any() for step in steps)
    assert all((step.truncated == (step.done & is_stopped)).all() for step in steps)


def samples_by_every_route():
    env = dekabes.env()
    env.reset(seed=1)
    envs = VectorEnv(2, seed=1)
    envs.reset()
    turn = dekabes.Turn(repr(env.turn()))
    pickled = pickle.dumps(turn)
    routes = [
        env.turn,
        lambda: envs.turn(1),
        lambda: copy.copy(turn),
        lambda: copy.deepcopy(turn),
        lambda: pickle.loads(pickle.dumps(turn)),
        lambda: pickle.loads(pickled),
        lambda: copy.copy(pickle.loads(pickled)),
        lambda: copy.copy(env).turn(),
        lambda: pickle.loads(pickle.dumps(env)).turn(),
    ]
    return [[repr(route().sample()) for _ in range(50)] for route in routes]


def test_a_turns_random_numbers_never_restart_and_a_seed_repeats_them():
    samples = samples_by_every_route()
    assert [len(set(route)) for route in samples] == [50] * len(samples)
    assert samples == samples_by_every_route()


def test_to_copy_a_turn_leaves_its_own_numbers_as_they_were():
    turn = dekabes.position("teams; hand 6-6 5-5 4-1 3-2 2-0 1-1 1-0")
    untouched = dekabes.Turn(repr(turn))
    pickle.dumps(turn)
    copy.copy(turn)
    assert turn.rand() == untouched.rand()


def in_a_fork(function):
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()

    def work():
        try:
            results.put(function())
        except ValueError as error:
            results.put(str(error))

    child = context.Process(target=work)
    child.start()
    child.join()
    assert child.exitcode == 0
    return results.get()


@pytest.mark.parametrize("seed", [None, 1])
def test_copies_share_their_next_games_only_if_a_seed_was_given(seed):
    def next_hands(env):
        env.reset()
        return b"".join(env.observe(it)["observation"].tobytes() for it in env.agents)

    env = dekabes.env()
    env.reset(seed=seed)
    hands = [
        next_hands(copy.deepcopy(env)),
        next_hands(pickle.loads(pickle.dumps(env))),
        in_a_fork(lambda: next_hands(env)),
        next_hands(env),
    ]
    assert len(set(hands)) == (4 if seed is None else 1)

    envs = VectorEnv(2, seed=seed, hands=True)
    runs = [in_a_fork(lambda: (envs.seed, digest(envs))) for _ in range(2)]
    runs.append((envs.seed, digest(envs)))
    assert len({games for _, games in runs}) == (3 if seed is None else 1)
    for its_seed, games in runs:
        assert digest(VectorEnv(2, seed=its_seed, hands=True)) == games


def test_a_fork_leaves_the_log_to_its_parent():
    envs = VectorEnv(2, seed=1, rules={"target": 1}, log="log")
    assert "after the fork" in in_a_fork(envs.reset)
    in_a_fork(envs.close)
    list(random_steps(envs, 50))
    envs.close()
    assert list(dekabes.decisions("log"))


def bytes_taken_by(code):
    """How far it raises the peak memory of a new process."""
    script = f"""
import dekabes, numpy, pathlib
def peak():
    status = pathlib.Path("/proc/self/status").read_text()
    return 1024 * int(status.split("VmHWM:")[1].split()[0])
before = peak()
{code}
print(peak() - before)
"""
    return int(subprocess.check_output([sys.executable, "-c", script]))


needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@needs_proc
def test_decisions_take_little_more_memory_than_a_games_text():
    rules = "--rule target=20 --rule max_rounds=4000"
    run(f"match random random {rules} --games 1 --seed 1 --log log")
    size = Path("log").stat().st_size
    assert size > 5_000_000
    assert bytes_taken_by("for _ in dekabes.decisions('log'): pass") < 4 * size


@needs_proc
def test_a_log_is_not_held_in_memory_until_its_games_end():
    code = """
rules = dict(target=20, max_rounds=40)
envs = dekabes.VectorEnv(500, rules=rules, seed=1, log={})
step = envs.reset()
for _ in range(600):
    step = envs.step(step.action_mask.argmax(1))
"""
    taken = bytes_taken_by(code.format("'log'")) - bytes_taken_by(code.format(None))
    assert taken < Path("log").stat().st_size / 3
