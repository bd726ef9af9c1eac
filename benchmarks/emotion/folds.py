"""The shipped recipes over CREMA-D's five speaker folds."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec import structs

from kowairo.emotion.model import Estimates, Model
from kowairo.interfaces import Samples
from kowairo.training.corpora.corpus import PLANE
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.findings import findings
from kowairo.training.emotion.fitting import fit_model
from kowairo.training.emotion.material import listed
from kowairo.training.emotion.search import search
from kowairo.training.emotion.search_report import tables
from kowairo.training.emotion.shipped import DESIGNS, measured, training_examples
from kowairo.training.evaluation import metrics
from kowairo.training.evaluation.document import as_text
from kowairo.training.evaluation.folds import grouped, splits
from kowairo.training.evaluation.label_metrics import merged
from kowairo.training.evaluation.predictions import cross_validate, gathered, predict


def show(title: str, data: Dataset, points: Samples) -> None:
    targets = data.targets

    def figures(rows: object) -> dict[str, float]:
        return metrics.scores(points[rows], targets[rows], PLANE)

    values, intervals = figures(slice(None)), metrics.intervals(figures, data.speakers)
    parts = [
        "{} {:.4f} ({:.3f} to {:.3f})".format(name, values[name], *intervals[name])
        for name in ("distance", "ccc_valence", "ccc_arousal")
    ]
    print(f"{title:36} n={len(points):4}", *parts, flush=True)


def default(corpora: Path, recognized: bool) -> None:
    """The default's figures, what each of its parts gives, and how mild emotion fares."""
    data = measured("default", training_examples("default", corpora))
    test = measured("default", listed(corpora, "crema-d"), recognized)
    found: dict[str, list[Estimates]] = {}
    rows = []
    for fold in sorted(set(test.column("fold"))):
        model = fit_model(data.subset(data.column("fold") != fold), DESIGNS["default"])
        rows.append(np.flatnonzero(own := test.column("fold") == fold))
        for title, variant in variants(model, test.subset(own)).items():
            found.setdefault(title, []).append(predict(*variant))
    for title, parts in found.items():
        show(title, test, gathered(parts, rows).points)
    labels, emotions = merged(gathered(found["default"], rows).labels), test.column("emotion")
    for level in ("LO", "MD", "HI"):
        for name in ("happy", "angry", "sad"):
            own = (test.column("level") == level) & (emotions == name)
            votes = [test.column(f"votes_{word}")[own].astype(int) for word in (name, "neutral")]
            print(
                f"{name}, acted at level {level}: recall {(labels[own] == name).mean():.2f}; "
                f"more listeners heard it than neutral in {(votes[0] > votes[1]).mean():.2f}"
            )


def variants(model: Model, data: Dataset) -> dict[str, tuple[Model, Dataset]]:
    """The model with one part taken away at a time. Nothing is fitted again."""
    estimator, gains = model.normalized, model.normalized.network_gains
    share = np.array(model.description.fitting.network_share, np.float32)
    free = replace(model, classifier=None)
    svrs = replace(
        estimator,
        coefficients=estimator.coefficients / (1 - share),
        intercepts=estimator.intercepts / (1 - share),
        network_gains=None,
    )
    networks = replace(
        estimator,
        coefficients=0 * estimator.coefficients,
        intercepts=0 * estimator.intercepts,
        network_gains=gains / share,
    )
    wordless = [
        replace(one, prosody=one.prosody[[0, 0, 0]], normalized=False) for one in data.measurements
    ]
    return {
        "default": (model, data),
        "without the reference and DTW": (model, replace(data, measurements=wordless)),
        "without the classifier": (free, data),
        "the same, SVRs alone": (replace(free, normalized=svrs), data),
        "the same, networks alone": (replace(free, normalized=networks), data),
    }


def paper(corpora: Path, recognized: bool) -> None:
    data = measured("paper", training_examples("paper", corpora), recognized)
    design, crema = DESIGNS["paper"], data.corpora == "crema-d"
    plain = structs.replace(design, features=structs.replace(design.features, combination={}))
    for title, each in (("paper", design), ("not normalised", plain)):
        for note, texts in (("", None), (", sentences held out", data.column("text"))):
            parts = splits(data.column("fold"), texts)
            show(title + note, data.subset(crema), cross_validate(data, each, parts).points)


def timed_search(corpora: Path, recognized: bool) -> None:
    """The paper's size: 3,700 utterances in 12 folds, each of several of CREMA-D's speakers."""
    data = measured("paper", listed(corpora, "crema-d")[:3700], recognized)
    start = time.perf_counter()
    outcome = search(
        data, DESIGNS["paper"].fitting, grouped(data.speakers, 12).astype(str), nested=False
    )
    results = findings(data, outcome, PLANE)
    print(as_text(tables(results)[:4]), f"\n{time.perf_counter() - start:.0f} s")
