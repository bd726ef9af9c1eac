"""The shipped recipes over CREMA-D's five speaker folds."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from msgspec import structs
from scipy.ndimage import uniform_filter1d

from kowairo.audio.conversion import read_audio
from kowairo.emotion.model import Description, recentred
from kowairo.interfaces import Samples
from kowairo.training.corpora.corpus import PLANE, Example
from kowairo.training.corpora.degradation import reverberated, with_noise
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.findings import findings
from kowairo.training.emotion.fitting import fit_model
from kowairo.training.emotion.search import search
from kowairo.training.emotion.search_report import tables
from kowairo.training.emotion.shipped import DESIGNS, listed, measured, training_examples
from kowairo.training.evaluation import metrics
from kowairo.training.evaluation.document import as_text
from kowairo.training.evaluation.folds import Split, grouped, splits
from kowairo.training.evaluation.predictions import Predictions, cross_validate, gathered, predict

ALL = slice(None)


def show(title: str, data: Dataset, estimates: Samples, rows: object = ALL) -> None:
    found, targets, speakers = estimates[rows], data.targets[rows], data.speakers[rows]

    def figures(some: object) -> dict[str, float]:
        return metrics.scores(found[some], targets[some], PLANE)

    values, intervals = figures(ALL), metrics.intervals(figures, speakers)
    parts = [
        "{} {:.4f} ({:.3f} to {:.3f})".format(name, values[name], *intervals[name])
        for name in ("distance", "ccc_valence", "ccc_arousal")
    ]
    print(f"{title:36} n={len(found):4}", *parts, flush=True)


def cross_validated(title: str, data: Dataset, design: Description, texts: bool = False) -> None:
    """Test on CREMA-D's own recordings. A fold's degraded copies are held out with it."""
    clean = np.array([t.corpus == "crema-d" and t.change is None for t in data.examples])
    parts = splits(data.column("fold"), data.column("text") if texts else None)
    found = cross_validate(data, design, [Split(train, test & clean) for train, test in parts])
    show(title, data.subset(clean), found.estimates)


def designed(name: str, **fitting: object) -> tuple[Description, Description]:
    """A shipped design with other fitting, and the same without normalisation."""
    design = structs.replace(
        DESIGNS[name], fitting=structs.replace(DESIGNS[name].fitting, **fitting)
    )
    return design, structs.replace(
        design, features=structs.replace(design.features, combination={})
    )


def paper(corpora: Path) -> None:
    data = measured("paper", training_examples("paper", corpora))
    for title, design in zip(("paper", "baseline"), designed("paper"), strict=True):
        cross_validated(title, data, design)
        cross_validated(f"{title}, sentences held out", data, design, texts=True)


def sentences(corpora: Path) -> None:
    data = measured("default", training_examples("default", corpora))
    cross_validated("sentences held out", data, DESIGNS["default"], texts=True)


def ablation(corpora: Path) -> None:
    data = measured("default", training_examples("default", corpora))
    bare = replace(
        data, measurements=[replace(m, embedding=m.embedding[:0]) for m in data.measurements]
    )
    normalized, plain = designed("default", networks=0, prosody_weight=1.0)
    cross_validated("prosody", bare, plain)
    cross_validated("normalised prosody", bare, normalized)
    cross_validated("embedding", data, designed("default", prosody_weight=0.0)[1])
    cross_validated("the SVRs alone", data, designed("default", networks=0)[0])


def in_room(response: Samples, noise: Samples, samples: Samples) -> Samples:
    return with_noise(reverberated(samples, response), noise, 10)


def flattened(response: Samples) -> Samples:
    """The room's echoes alone: a response that was recorded with a clap has the clap's spectrum."""
    spectrum = np.fft.rfft(response)
    power = uniform_filter1d(np.abs(spectrum) ** 2, len(spectrum) // 40)  # over 200 Hz
    return np.fft.irfft(spectrum / np.sqrt(power + power.max() / 1000)).astype(np.float32)


def default(corpora: Path, every: int = 1) -> None:
    """Recognition takes most of the time, so it can be kept to every nth recording."""
    data = measured("default", training_examples("default", corpora))
    examples = listed(corpora, "crema-d")
    response = read_audio(corpora / "noise/rir_clap.wav")
    noises = [read_audio(corpora / f"noise/{n}.wav") for n in ("doing_the_dishes", "exercise_bike")]

    def noisy(room: Samples) -> list[Example]:
        return [
            replace(
                example, change=partial(in_room, room, noises[n % 2][n * 997 :][:90_000].copy())
            )
            for n, example in enumerate(examples[1::7])
        ]

    given = measured("default", examples)
    tests = {
        "recognised text": measured("default", examples[::every], recognized=True),
        "the same, given text": measured("default", examples[::every]),
        "all, given text": given,
        "all, no text": replace(
            given,
            measurements=[
                replace(m, prosody=m.prosody[[0, 0, 0]], normalized=False)
                for m in given.measurements
            ],
        ),
        "every seventh": measured("default", examples[1::7]),
        "the same in a noisy room": measured("default", noisy(response)),
        "the same without the clap's colour": measured("default", noisy(flattened(response))),
    }
    folds = sorted(set(given.column("fold")))
    models = [fit_model(data.subset(data.column("fold") != f), DESIGNS["default"]) for f in folds]
    found = {}
    for title, test in tests.items():
        rows = [test.column("fold") == fold for fold in folds]
        parts = [predict(model, test.subset(own)) for model, own in zip(models, rows, strict=True)]
        found[title] = gathered(parts, list(map(np.flatnonzero, rows)))
        show(title, test, found[title].estimates)
        unsure = np.mean(np.array(found[title].labels()) == "uncertain")
        print(f"    confidence {found[title].confidences.mean():.2f}, uncertain {unsure:.1%}")
        if title in ("recognised text", "all, given text"):
            details(test, found[title])
    enrolment(given, found["all, given text"])


def details(data: Dataset, found: Predictions) -> None:
    for sex in "FM":
        show(f"sex {sex}", data, found.estimates, data.column("sex") == sex)
    show("under a second", data, found.estimates, data.measured("seconds") < 1)
    thirds = metrics.thirds(metrics.distances(found.estimates, data.targets), found.confidences)
    print(f"distance by confidence {np.round(thirds, 3)}, ratio {thirds[2] / thirds[0]:.3f}")


def enrolment(data: Dataset, found: Predictions) -> None:
    """How far subtracting a share of the speaker's mean calm estimate helps on the rest."""
    calm, speakers = data.column("emotion") == "neutral", data.speakers
    zero, rated_zero = (
        np.array([values[calm & (speakers == name)].mean(0) for name in speakers])
        for values in (found.estimates, data.targets)
    )
    for share in (0, 0.25, 0.5, 0.75, 1):
        moved = recentred(found.estimates, zero, share)
        votes, relative = (
            metrics.distances(moved, targets)[~calm].mean()
            for targets in (data.targets, data.targets - rated_zero)
        )
        print(f"share {share}: {votes:.3f} from the votes, {relative:.3f} from those less the calm")


def timed_search(corpora: Path) -> None:
    """The paper's size: 3,700 utterances in 12 folds, each of several of CREMA-D's speakers."""
    data = measured("paper", listed(corpora, "crema-d")[:3700])
    start = time.perf_counter()
    outcome = search(
        data, DESIGNS["paper"].fitting, grouped(data.speakers, 12).astype(str), nested=False
    )
    results = findings(data, outcome, PLANE)
    print(as_text(tables(results)[:4]), f"\n{time.perf_counter() - start:.0f} s")
