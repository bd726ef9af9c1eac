"""A measured corpus, as arrays."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kowairo.emotion.embedding import is_speech
from kowairo.errors import KowairoError
from kowairo.interfaces import Samples
from kowairo.prosody import functionals
from kowairo.prosody.groups import GROUPS, METHODS, NAMES, Combination
from kowairo.text import printable
from kowairo.training.corpora.corpus import UNIT, Corpus, Example, Scale, speaker_names
from kowairo.training.measurement import Measurement, Measurer
from kowairo.training.parallel import spread

log = logging.getLogger(__name__)

_BATCH = 32
_NAMED_FAULTS = 5


@dataclass(frozen=True)
class Dataset:
    examples: list[Example]
    measurements: list[Measurement]
    scale: Scale = UNIT
    skipped: Counter[str] = field(default_factory=Counter)

    def __len__(self) -> int:
        return len(self.examples)

    def __add__(self, other: "Dataset") -> "Dataset":
        return Dataset(self.examples + other.examples, self.measurements + other.measurements)

    def subset(self, keep: Iterable[Any], reason: str | None = None) -> "Dataset":
        """The rows where `keep` is true. With a `reason`, the others count as skipped."""
        rows = [row for row, kept in enumerate(keep) if kept]
        skipped = self.skipped + Counter({reason: len(self) - len(rows)} if reason else {})
        examples, measurements = (
            [self.examples[r] for r in rows],
            [self.measurements[r] for r in rows],
        )
        return Dataset(examples, measurements, self.scale, skipped)

    def column(self, name: str) -> NDArray[np.str_]:
        """A column of the manifest."""
        return np.array([example.clip.value(name) for example in self.examples], str)

    def measured(self, name: str) -> NDArray[Any]:
        """A field of Measurement, for every row."""
        return np.array([getattr(measurement, name) for measurement in self.measurements])

    def heard_by(self, head: Samples | None) -> "Dataset":
        """With the rows that a model's speech head rejects marked as not heard."""
        measurements = [
            replace(one, heard=one.heard and is_speech(one.embedding, head))
            for one in self.measurements
        ]
        return replace(self, measurements=measurements)

    @property
    def rated(self) -> bool:
        """Whether the rows have targets. Either all have, or none."""
        return self.examples[0].target is not None

    @property
    def corpora(self) -> NDArray[np.str_]:
        return np.array([example.corpus for example in self.examples], str)

    @property
    def speakers(self) -> NDArray[np.str_]:
        return speaker_names(self.examples)

    @property
    def calm(self) -> NDArray[np.bool_]:
        return np.array([example.calm for example in self.examples])

    @property
    def targets(self) -> Samples:
        return np.array([example.target for example in self.examples], np.float32)

    @property
    def weights(self) -> Samples:
        return np.array([example.weight for example in self.examples], np.float32)

    def inputs(self, combination: Combination) -> Samples:
        """Each row's 384 prosodic values under this normalisation, then its embedding."""
        values = combined(self.measured("prosody"), combination)
        return np.hstack([values, self.measured("embedding")])

    def counts(self) -> dict[str, Any]:
        """What was used and what was skipped."""
        return {
            "used": len(self),
            "speakers": len(set(self.speakers)),
            "without_reference": int((~self.measured("normalized")).sum()),
            "skipped": dict(self.skipped),
        }


def combined(prosody: Samples, combination: Combination) -> Samples:
    """Shape (n, 3, 384) to (n, 384). Groups are normalised apart, so this only picks columns."""
    methods = np.zeros(len(NAMES), int)
    for group, method in combination.items():
        methods[GROUPS[group]] = METHODS.index(method)
    picks = np.repeat(methods, len(functionals.NAMES))
    return np.ascontiguousarray(prosody[:, picks, np.arange(len(picks))])


def measure(corpus: Corpus, job: Measurer) -> Dataset:
    """Measure every example, or find it in the cache. Unreadable ones are named and left out."""
    results = spread(job, corpus.examples, _BATCH, "features")
    faults = list(dict.fromkeys(printable(item) for item in results if isinstance(item, str)))
    rows = [
        row for row in zip(corpus.examples, results, strict=True) if not isinstance(row[1], str)
    ]
    if not rows:
        raise KowairoError(f"no recording can be used: {faults[0]}")
    for fault in faults[:_NAMED_FAULTS]:
        log.warning("skipped: %s", fault)
    if len(faults) > _NAMED_FAULTS:
        log.warning("skipped %d more", len(faults) - _NAMED_FAULTS)
    skipped = corpus.skipped + Counter({"unreadable audio": len(results) - len(rows)})
    measurements = [item for item in results if isinstance(item, Measurement)]
    return Dataset([example for example, _ in rows], measurements, corpus.scale, skipped)
