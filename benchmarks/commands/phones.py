"""Train the network that reads phones from the output of Whisper base's encoder. Needs PyTorch.

    python -m benchmarks.commands.phones DATA NITECH.htsvoice OUTPUT [--without SPEAKER...]

Nothing of a test split, neither test voice and no listed command is used.
"""

import argparse
import os
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import torch
from benchmarks.commands.phones_speech import Example, parts
from rapidfuzz.distance import Levenshtein
from safetensors.numpy import save_file
from torch import nn
from torch.nn import functional

from kowairo.commands.phone_scores import PAUSE, audible
from kowairo_plugins.whisper.scoring import REACHES

WIDTH, HIDDEN, BATCH = 160, 256, 16
TEMPERATURE = 1.7  # the network is too sure of voices that it has not heard


class Network(nn.Module):
    """As `scoring.phone_probabilities`, on utterances that are laid end to end."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.input, self.output = nn.Linear(512, WIDTH), nn.Linear(WIDTH, classes)
        self.widen = nn.ModuleList(nn.Linear(3 * WIDTH, HIDDEN) for _ in REACHES)
        self.narrow = nn.ModuleList(nn.Linear(HIDDEN, WIDTH) for _ in REACHES)

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        state = self.input(frames)
        for reach, widen, narrow in zip(REACHES, self.widen, self.narrow, strict=True):
            padded = functional.pad(
                functional.rms_norm(state, [WIDTH], eps=1e-5), (0, 0, reach, reach)
            )
            context = torch.cat([padded[n * reach :][: len(state)] for n in range(3)], 1)
            state = state + narrow(functional.dropout(widen(context).relu(), 0.1, self.training))
        return self.output(state).log_softmax(1)


def masked(frames: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Without a sixth of its dimensions, and with the others a little off."""
    size = frames.shape[1]
    kept = (random.random(size, "f4") > 0.15) / np.float32(0.85)
    return (frames + 0.15 * random.standard_normal(size, "f4")) * kept


def train(examples: list[Example], held_out: dict, epochs: int) -> tuple[dict, list[str]]:
    """The weights, by connectionist temporal classification, and the names of the phones."""
    names = [PAUSE, *sorted({phone for _, phones in examples for phone in audible(phones)})]
    labels = [[names.index(phone) for phone in audible(phones)] for _, phones in examples]
    sample = np.concatenate([frames for frames, _ in examples[::10]]).astype("f4")
    centre, scale = sample.mean(0), sample.std(0)

    def standard(frames: np.ndarray) -> np.ndarray:
        return (torch.from_numpy(frames).float().numpy() - centre) / scale

    torch.manual_seed(0)
    network, random, steps = Network(len(names)), np.random.default_rng(0), len(examples) // BATCH
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-3, epochs * steps, pct_start=0.1)
    for epoch in range(epochs):
        for rows in np.array_split(random.permutation(len(examples)), steps):
            frames = [masked(standard(examples[row][0]), random) for row in rows]
            lengths = list(map(len, frames))
            logs = network(torch.from_numpy(np.concatenate(frames))).split(lengths)
            loss = functional.ctc_loss(
                nn.utils.rnn.pad_sequence(logs),
                torch.tensor([label for row in rows for label in labels[row]]),
                lengths,
                [len(labels[row]) for row in rows],
                zero_infinity=True,
            )
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            schedule.step()
        network.eval()
        errors = {
            speaker: phone_error(lambda x: network(torch.from_numpy(standard(x))), own, names)
            for speaker, own in {"trained on": examples[::50], **held_out}.items()
        }
        network.train()
        print(f"epoch {epoch + 1}:", *(f"{k} {v:.1%}" for k, v in errors.items()), flush=True)
    weights = {name: value.numpy().T for name, value in network.state_dict().items()}
    weights["input.weight"] = weights["input.weight"] / scale[:, None]
    weights["input.bias"] = weights["input.bias"] - centre @ weights["input.weight"]
    for name in ("output.weight", "output.bias"):
        weights[name] = weights[name] / TEMPERATURE
    return weights, names


@torch.no_grad()
def phone_error(network, examples: list[Example], names: list[str]) -> float:
    wrong = 0
    for frames, phones in examples:
        best = network(frames).argmax(1).unique_consecutive().tolist()
        wrong += Levenshtein.distance([names[n] for n in best if n], audible(phones))
    return wrong / sum(len(audible(phones)) for _, phones in examples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "nitech", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--without", nargs="+", default=[], help="speakers to fit the odds on")
    parser.add_argument("--epochs", type=int, default=7)
    arguments = parser.parse_args()
    examples, held_out = [], {}
    for speaker, made in parts(arguments.data, arguments.nitech):
        if speaker not in arguments.without:
            examples += made()
        elif len(held_out.setdefault(speaker, [])) < 200:
            held_out[speaker] += made()[:200]
    weights, names = train(examples, held_out, arguments.epochs)
    halved = {name: np.ascontiguousarray(array, "f2") for name, array in weights.items()}
    save_file(halved, arguments.output, {"phones": " ".join(names)})


if __name__ == "__main__":
    main()
