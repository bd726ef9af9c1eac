"""What a search found, arranged as in the paper."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kowairo.language.pronunciation import pronouncer
from kowairo.prosody.groups import GROUPS, METHODS, PAPER_BEST
from kowairo.training.emotion.dataset import Dataset
from kowairo.training.emotion.search import COMBINATIONS, Outcome
from kowairo.training.evaluation import metrics
from kowairo.training.evaluation.metrics import Values, improvement
from kowairo.training.evaluation.summary import on_scale


def _index(combination: Mapping[str, str]) -> int:
    whole: Any = dict.fromkeys(GROUPS, "none") | dict(combination)
    return COMBINATIONS.index(whole)


def findings(data: Dataset, outcome: Outcome, axes: Sequence[str]) -> dict[str, Any]:
    """Tables II-V, the curves of figures 3 and 4, and section IV-G, ready for JSON."""
    estimates, targets = on_scale(outcome.estimates, data.scale), on_scale(data.targets, data.scale)
    errors, speakers = metrics.distances(estimates, targets), data.speakers
    means = errors.mean(1, dtype=float)
    gains, best = improvement(means[0], means), int(means.argmin())
    prosodic = [group for group in GROUPS if group != "mfcc"]
    rows = {
        "baseline": estimates[0],
        "division": estimates[_index(dict.fromkeys(prosodic, "division"))],
        "subtraction": estimates[_index(dict.fromkeys(prosodic, "subtraction"))],
        "paper_best": estimates[_index(PAPER_BEST)],
        "best": estimates[best],
    }
    chosen: Counter[int] = Counter()
    if outcome.nested is not None:
        rows["nested"] = estimates[outcome.nested, np.arange(len(data))]
        chosen.update(outcome.nested.tolist())

    def gain(found: Values) -> dict[str, Any]:
        error = metrics.distances(found, targets)

        def rate(some: Any) -> dict[str, float]:
            return {"gain": float(improvement(errors[0, some].mean(), error[some].mean()))}

        return rate(slice(None)) | {"interval": metrics.intervals(rate, speakers).get("gain")}

    return {
        "counts": data.counts(),
        "axes": list(axes),
        "scale": list(data.scale),
        "performance": {
            name: metrics.scores(found, targets, axes) | gain(found) for name, found in rows.items()
        },
        "best": COMBINATIONS[best],
        "nested_choices": [COMBINATIONS[n] | {"utterances": k} for n, k in chosen.most_common()],
        "variations": {
            group: {m: float(gains[_index(COMBINATIONS[best] | {group: m})]) for m in METHODS}
            for group in GROUPS
        },
        "speakers": {
            name: _compared(errors[0, speakers == name], errors[best, speakers == name])
            for name in np.unique(speakers).tolist()
        },
        "correlations": _correlations(data, errors[0], errors[best]),
        "combinations": [
            combination | {"distance": float(mean), "gain": float(rate)}
            for combination, mean, rate in zip(COMBINATIONS, means, gains, strict=True)
        ],
    }


def _compared(baseline: Values, best: Values) -> dict[str, float]:
    before, after = float(baseline.mean()), float(best.mean())
    return {"baseline": before, "best": after, "gain": float(improvement(before, after))}


def _correlations(data: Dataset, baseline: Values, best: Values) -> dict[str, dict[str, Any]]:
    """Section IV-G. Rates explode where the baseline is nearly right, so differences too."""
    words = np.array(
        [
            sum(bool(sounds.of_reading(reading)) for _, reading in sounds.words(measured.text))
            for example, measured in zip(data.examples, data.measurements, strict=True)
            for sounds in [pronouncer(example.language_of(measured.text))]
        ]
    )
    causes = {
        "speaking_speed": words / data.measured("seconds"),
        "words": words,
        "emotion_length": np.linalg.norm(data.targets, axis=1),
    }
    effects = {"rate": improvement(baseline, best), "difference": baseline - best}
    return {
        name: {
            kind: float(np.corrcoef(cause, effect)[0, 1]) if cause.std() * effect.std() else None
            for kind, effect in effects.items()
        }
        for name, cause in causes.items()
    }
