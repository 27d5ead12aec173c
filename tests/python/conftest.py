"""These tests run against an installed wheel; `.ci/python` builds one."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
MODES = ["draw", "block7", "block14", "three", "teams", "cutthroat"]
HOUSE_RULES = {
    "target": 2,
    "opener": "winner",
    "dekabes": "off",
    "team_block": "team_total",
    "ties": "stack",
    "max_rounds": 5,
}
PATIENT = "--move-time 60s --start-time 120s --exit-time 60s"

# A background job starts with SIGINT ignored, and the Ctrl-C tests would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scripts").symlink_to(PROJECT / "scripts")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def run(line, code=0):
    ran = subprocess.run(
        ["dekabes", *shlex.split(line)], check=False, capture_output=True, text=True
    )
    assert ran.returncode == code, ran.stdout + ran.stderr
    return ran


def summary(line):
    return json.loads(run(f"{line} {PATIENT} --json").stdout)


def games(line):
    """A match's transcript, without its `run` line."""
    return run(f"match {line} {PATIENT} --log -").stdout.splitlines()[1:]
