"""A short run of the PPO example. It needs torch."""

import subprocess
import sys

from conftest import summary


def test_it_learns_to_beat_greedy(monkeypatch):
    # On a busy machine, torch's threads spend most of their time waiting for each other.
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    train = ["scripts/ppo.py", "train", "model.pt", "--choices", "400000"]
    subprocess.run([sys.executable, *train], check=True)
    played = summary(
        'match "python scripts/ppo.py play model.pt" greedy --games 400 --seed 1'
    )
    ppo = played["entrants"][0]
    assert ppo["forfeits"] == 0 and ppo["interval"][0] > 0.65
