"""Learn `teams` by self-play PPO, then play it. It needs dekabes and torch 2.9+.

It has two hidden layers of 128, a critic that sees every hand, the Muon optimizer,
and an entropy bonus that decays.

python scripts/ppo.py train model.pt --choices 30000000
dekabes match "python scripts/ppo.py play model.pt" smart --games 2000 --start-time 60s
"""

import argparse
import os
import time

import numpy as np
import torch
from torch import Tensor, nn

import dekabes

TABLES, STEPS, MINIBATCH, EPOCHS = 2048, 16, 2048, 2
ADAM_RATE, MUON_RATE, ENTROPY_BONUS, CLIP, GAE_LAMBDA = 2e-3, 0.015, 0.15, 0.2, 0.5
PART = dekabes.OBSERVATION
INPUTS, HIDDEN_INPUTS = 131, 3 * (28 + 7)

# Each tile's two numbers, which numbers it carries, and the tile for two numbers.
TILES = [dekabes.Move.from_action(action).tile for action in range(0, 56, 2)]
HIGH, LOW = torch.tensor([list(tile) for tile in TILES]).T
CARRIES = torch.tensor([[float(n in tile) for n in range(7)] for tile in TILES])
TILE_OF = torch.tensor([dekabes.Tile(a, b).index for a in range(7) for b in range(7)])


def relabel(observation: Tensor) -> tuple[Tensor, Tensor]:
    """The network's inputs, and for each relabelled tile the real one.

    The numbers are put in order: the open ends, then the rest by how many we hold.
    Positions that differ only in their numbers' names then look alike.
    """
    seen = observation[:, : PART["hand_sizes"].stop].float()
    hand, played = seen[:, PART["hand"]], seen[:, PART["played"]].view(-1, 4, 28)
    left, right = seen[:, PART["ends"]].chunk(2, dim=1)
    held = hand @ CARRIES
    rank = 400 * left + 200 * right + 8 * held + torch.arange(7)
    numbers = rank.argsort(dim=1, descending=True)
    tiles = TILE_OF[7 * numbers[:, HIGH] + numbers[:, LOW]]
    lacks = seen[:, PART["lacks"]].view(-1, 4, 7)
    by_number = torch.cat([lacks, played @ CARRIES / 2, held[:, None] / 2], dim=1)
    inputs = [
        hand.gather(1, tiles),
        played.sum(1).gather(1, tiles),
        by_number.gather(2, numbers[:, None].expand(-1, 9, -1)).flatten(1),
        (left * right).sum(1, keepdim=True),  # Then only the first number is open.
        numbers / 3 - 1,  # Their weights decide a blocked round.
        seen[:, PART["hand_sizes"]] / 2 - 2,
    ]
    return torch.cat(inputs, dim=1), tiles


def network(inputs: int, outputs: int) -> nn.Module:
    hidden = [nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()]
    return nn.Sequential(*hidden, nn.Linear(128, outputs))


def real_actions(tiles: Tensor) -> Tensor:
    """For each of the policy's outputs, the environment's action."""
    return (2 * tiles[:, :, None] + torch.arange(2)).flatten(1)


def log_chances(policy: nn.Module, inputs: Tensor, mask: Tensor) -> Tensor:
    scores: Tensor = policy(inputs)
    return scores.masked_fill(~mask, -30).log_softmax(1)


def train(path: str, choices: int, seed: int) -> None:
    torch.manual_seed(seed)
    policy, critic = network(INPUTS, 56), network(INPUTS + HIDDEN_INPUTS, 1)
    # Muon learns the hidden layers' weights from fewer choices than Adam does.
    weights = [*policy.parameters(), *critic.parameters()]
    layers = "0.weight", "2.weight"
    hidden = [it.get_parameter(name) for it in (policy, critic) for name in layers]
    adam = torch.optim.Adam([it for it in weights if it not in set(hidden)])
    muon = torch.optim.Muon(hidden, weight_decay=0)
    envs = dekabes.VectorEnv(TABLES, "teams", seed=seed, episode="round", hands=True)
    step, start = envs.reset(), time.monotonic()

    def look(step: dekabes.Step) -> tuple[Tensor, Tensor, Tensor]:
        """The critic's inputs (the policy's come first), the actions, and the team."""
        inputs, tiles = relabel(torch.from_numpy(step.observation))
        hands = torch.tensor(step.hands)[:, 1:].float()
        hands = hands.gather(2, tiles[:, None].expand(-1, 3, -1))
        hands = torch.cat([hands, hands @ CARRIES / 2], dim=2)
        sign = 1 - 2 * (torch.from_numpy(step.seat) % 2)
        return torch.cat([inputs, hands.flatten(1)], dim=1), real_actions(tiles), sign

    updates = max(1, choices // (TABLES * STEPS))
    for update in range(updates):
        rows, outcomes = [], []
        with torch.no_grad():
            for _ in range(STEPS):
                inputs, actions, sign = look(step)
                mask = torch.from_numpy(step.action_mask).gather(1, actions)
                logs = log_chances(policy, inputs[:, :INPUTS], mask)
                # The largest of these is a sample of the policy.
                noisy = logs - torch.rand_like(logs).clamp(min=1e-9).log().neg().log()
                pick = noisy.masked_fill(~mask, -torch.inf).argmax(1, keepdim=True)
                step = envs.step(actions.gather(1, pick)[:, 0].numpy())
                rows.append((inputs, mask, pick, logs.gather(1, pick), critic(inputs)))
                outcomes.append((sign, step.reward[:, 0].clip(-2, 2), ~step.done))
            # Teams take turns, so advantages are worked out for side 0, then turned.
            inputs, _, sign = look(step)
            later, gain, advantages = (
                sign * critic(inputs)[:, 0],
                torch.zeros(TABLES),
                [],
            )
            for row, (sign, reward, goes_on) in zip(rows[::-1], outcomes[::-1]):
                value, ahead = sign * row[4][:, 0], later + GAE_LAMBDA * gain
                gain = torch.tensor(reward) + torch.tensor(goes_on) * ahead - value
                later = value
                advantages.append((sign * gain)[:, None])
        data = [*map(torch.cat, zip(*rows)), torch.cat(advantages[::-1])]

        left = 1 - update / updates
        adam.param_groups[0]["lr"] = ADAM_RATE * left
        muon.param_groups[0]["lr"] = MUON_RATE * left
        order = torch.cat([torch.randperm(TABLES * STEPS) for _ in range(EPOCHS)])
        for batch in order.view(-1, MINIBATCH):
            inputs, mask, pick, old_log, value, gain = (it[batch] for it in data)
            logs = log_chances(policy, inputs[:, :INPUTS], mask)
            ratio, scaled = (logs.gather(1, pick) - old_log).exp(), gain / gain.std()
            worth = torch.min(ratio * scaled, ratio.clamp(1 - CLIP, 1 + CLIP) * scaled)
            entropy = -(logs.exp() * logs).sum(1).mean()
            error = (critic(inputs) - value - gain).square().mean()
            (error - worth.mean() - ENTROPY_BONUS * left * entropy).backward()
            for optimizer in adam, muon:
                optimizer.step()
                optimizer.zero_grad()
        if update % 50 == 0 or update == updates - 1:
            done, seconds = (update + 1) * TABLES * STEPS, time.monotonic() - start
            print(f"{done:,} choices, {seconds:.0f}s, entropy {entropy.item():.2f}")
            torch.save(policy.state_dict(), path)


def play(path: str) -> None:
    torch.set_num_threads(1)
    policy = network(INPUTS, 56).requires_grad_(False)
    policy.load_state_dict(torch.load(path))

    def choose(turns: list[dekabes.Turn]) -> list[dekabes.Move]:
        inputs, tiles = relabel(
            torch.tensor(np.array([t.observation() for t in turns]))
        )
        actions = real_actions(tiles)
        mask = torch.tensor(np.array([t.action_mask() for t in turns])).gather(
            1, actions
        )
        best = policy(inputs).masked_fill(~mask, -torch.inf).argmax(1, keepdim=True)
        return list(
            map(dekabes.Move.from_action, actions.gather(1, best)[:, 0].tolist())
        )

    dekabes.run_batched_bot(choose, name="ppo", skip_forced=True)
    os._exit(0)  # Unloading torch takes longer than the referee waits.


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["train", "play"])
    parser.add_argument("model", help="the file of weights")
    parser.add_argument("--choices", type=int, default=30_000_000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if given.command == "train":
        train(given.model, given.choices, given.seed)
    else:
        play(given.model)
