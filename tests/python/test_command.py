"""The `dekabes` command that the wheel installs."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import dekabes
from conftest import PATIENT, games, run, summary


def test_it_has_the_packages_version_and_exit_codes():
    assert run("--version").stdout == f"dekabes {dekabes.__version__}\n"
    assert "no such" in run("verify missing.jsonl", code=2).stderr.lower()
    command = [sys.executable, "-m", "dekabes", "--help"]
    assert "Usage: dekabes" in subprocess.check_output(command, text=True)


@pytest.mark.parametrize("hosting", ["", "--trust-scripts", "--sandbox"])
def test_it_runs_scripts(hosting):
    flags = f"smart --games 6 --seed 1 {hosting}"
    assert games(f"scripts/greedy.rhai {flags}") == games(f"greedy {flags}")


@pytest.mark.parametrize("hosting", ["", "--trust-scripts"])
def test_a_script_is_held_to_its_memory_limit(hosting):
    Path("bot.rhai").write_text('fn choose(turn) { let s = "x"; loop { s += s; } }')
    played = summary(f"match bot.rhai smart --games 1 --memory-limit 64M {hosting}")
    assert "memory limit" in played["first_forfeits"][0]["detail"]


def test_a_sandboxed_bot_can_import_the_package():
    played = summary(
        "match scripts/montecarlo.py smart --games 1 --set DEALS=2 --sandbox"
    )
    assert played["first_forfeits"] == []


def test_ctrl_c_leaves_whole_games():
    line = (
        f"dekabes match scripts/greedy.rhai smart --games 99999999 --log log {PATIENT}"
    )
    with subprocess.Popen(line.split(), stdout=subprocess.PIPE) as running:
        while not (Path("log").exists() and Path("log").stat().st_size > 100_000):
            assert running.poll() is None
            time.sleep(0.05)
        running.send_signal(signal.SIGINT)
        assert running.wait() == 130
    run("verify log")
